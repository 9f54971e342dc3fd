"""This now lives in `placing.py`."""

from turmbau.geometry.placing import ways_to_slide_out as ways_to_slide_out
