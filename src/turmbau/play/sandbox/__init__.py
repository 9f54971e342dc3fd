"""Free play."""

from turmbau.play.sandbox.box import Sandbox
from turmbau.play.sandbox.document import Document, Draft, encoded_with_cards, load_pinned, save_with_cards
from turmbau.play.sandbox.edits import Edit, Prospect, foresee
from turmbau.play.sandbox.masses import weighing
from turmbau.play.sandbox.naming import by_name, name_of, named_phrases
from turmbau.play.sandbox.selection import Selection
from turmbau.play.sandbox.surveying import Survey, survey
from turmbau.play.sandbox.table_edge import edge_of, with_edge, without_edge

__all__ = [
    "Document",
    "Draft",
    "Edit",
    "Prospect",
    "Sandbox",
    "Selection",
    "Survey",
    "by_name",
    "edge_of",
    "encoded_with_cards",
    "foresee",
    "load_pinned",
    "name_of",
    "named_phrases",
    "save_with_cards",
    "survey",
    "weighing",
    "with_edge",
    "without_edge",
]
