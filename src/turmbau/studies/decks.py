"""A deck as a study's parameter. It travels whole, so that a worker needs no file."""

import json
from functools import lru_cache
from typing import Any

import msgspec

from turmbau.cards.decks import Deck, as_deck
from turmbau.studies.parameters import Parameter

DECK = Parameter("deck", "green, pink, or a deck file.", lambda deck: _packed(as_deck(deck)), "green", "one")


def _packed(deck: Deck) -> Any:
    return json.loads(msgspec.json.encode(deck))


@lru_cache(maxsize=4)
def _unpacked(text: str) -> Deck:
    return msgspec.json.decode(text, type=Deck)


def unpack_deck(packed: Any) -> Deck:
    """Cached, so that each card's sentence is read once."""
    return _unpacked(json.dumps(packed))
