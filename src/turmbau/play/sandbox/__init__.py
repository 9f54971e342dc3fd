"""Free play."""

from turmbau.play.sandbox.document import Document, load_pinned, save_with_cards
from turmbau.play.sandbox.free_play import Sandbox
from turmbau.play.sandbox.masses import weighing

__all__ = ["Document", "Sandbox", "load_pinned", "save_with_cards", "weighing"]
