"""This now lives in `placing.py`."""

from turmbau.geometry.placing import leaning_poses as leaning_poses
