"""Free play."""

from turmbau.play.sandbox.document import Document, load_pinned, save_with_cards
from turmbau.play.sandbox.free_play import Sandbox

__all__ = ["Document", "Sandbox", "load_pinned", "save_with_cards"]
