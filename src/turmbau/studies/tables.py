"""Tables are laid out in `figures`."""

from turmbau.studies.figures import tables

__all__ = ["tables"]
