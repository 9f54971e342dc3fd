"""The ids of the sandbox's new pieces, and the names by which a builder tells pieces apart.

>>> from turmbau.base.message import named, say
>>> from turmbau.scene.toys import toy
>>> by_name(say("nothing holds {piece}", piece=named(toy("tower_block-12", "tower_block"))))
'nothing holds tower block 12'
"""

import re
from collections.abc import Hashable
from functools import lru_cache

from turmbau.base.language import language, marked, tr
from turmbau.base.message import Mention, Phrase, Text, phrases
from turmbau.play.sandbox.table_edge import EDGE_ID
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector
from turmbau.scene.toys import toy_box

_SERIAL = re.compile(r"([^0-9]+)([1-9][0-9]*(?:-[0-9]+)?)")  # a building's pieces have a layer and a place
_SHAPE_TITLES = {"block": marked("Block"), "cylinder": marked("Cylinder"), "ball": marked("Ball")}
_GIVEN = [
    marked("Ledge"),
    marked("Bank"),
    marked("Footing"),
    marked("Post"),
    marked("Roof"),
    marked("Weight"),
    marked("Statue"),
]
"""In puzzles."""
_TITLES = _SHAPE_TITLES | {title.lower(): title for title in _GIVEN}


def stem_of(piece: Piece) -> str:
    """The start of the id for a new piece like this one, to which a number is added."""
    if piece.kind == "block":
        return f"{_block_called(piece.shape, piece.size_mm)}-"
    return "d" if piece.kind == "die" else f"{piece.color}-"


@lru_cache(maxsize=256)
def _block_called(shape: Hashable, size_mm: Vector) -> str:
    """A toy is known by its form, so it stays one in another colour or material."""
    for name, toy in toy_box().items():
        if (keys := toy.piece_keys)["size_mm"] == size_mm and keys["shape"] == shape:
            return name
    return shape if isinstance(shape, str) and shape in _SHAPE_TITLES else "block"


def name_of(piece: Mention | Piece) -> str:
    """plank-12 is "plank 12", or "Brettchen 12". An id that is not made like that stays as it was typed."""
    if piece.id == EDGE_ID:
        return tr("the table edge")
    if (serial := _SERIAL.fullmatch(piece.id)) and (title := _title(piece, stem=serial[1])):
        return f"{title if language() == 'de' else _as_common_noun(title)} {serial[2]}"
    return piece.id


def _title(piece: Mention | Piece, stem: str) -> str | None:
    if piece.kind == "die":
        return tr("Die") if stem == "d" else None
    if not stem.endswith("-"):
        return None
    word = stem.removesuffix("-")
    if piece.kind == "brick":
        return tr(word.capitalize()) if word == piece.color else None
    if word in toy_box():
        return toy_box()[word].title
    return tr(_TITLES[word]) if word in _TITLES else None


def _as_common_noun(title: str) -> str:
    """The letter of an "L block" stays a capital."""
    return title[0].lower() + title[1:] if title[1:2].islower() else title


def named_phrases(text: Text | Exception) -> list[Phrase]:
    return phrases(text, name_of)


def by_name(text: Text | Exception) -> str:
    """As `for_players`, where pieces must be told apart."""
    return "".join(phrase.words for phrase in named_phrases(text))
