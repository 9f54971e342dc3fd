"""Free play."""

from turmbau.play.sandbox.document import Document
from turmbau.play.sandbox.free_play import Sandbox
from turmbau.play.sandbox.pinned import load_pinned, save_with_cards

__all__ = ["Document", "Sandbox", "load_pinned", "save_with_cards"]
