"""The former home of `carries_its_weight`."""

from turmbau.physics.statics.shortcut import carries_its_weight

__all__ = ["carries_its_weight"]
