"""Free play."""

from turmbau.play.sandbox.box import Sandbox
from turmbau.play.sandbox.document import Document, Draft, encoded_with_cards, load_pinned, save_with_cards
from turmbau.play.sandbox.masses import weighing
from turmbau.play.sandbox.surveying import Survey, survey

__all__ = [
    "Document",
    "Draft",
    "Sandbox",
    "Survey",
    "encoded_with_cards",
    "load_pinned",
    "save_with_cards",
    "survey",
    "weighing",
]
