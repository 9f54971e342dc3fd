"""This is now `Separation.resting`."""

from turmbau.geometry.separation import Separation

resting = Separation.resting
