"""Free play."""

from turmbau.play.sandbox.free_play import Sandbox

__all__ = ["Sandbox"]
