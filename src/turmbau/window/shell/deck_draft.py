"""The deck editor's unsaved cards, in the user's folder. It is a deck file whose cards need not be right yet."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from turmbau.base.records import load_record, save_record
from turmbau.base.settings import user_file
from turmbau.cards.decks import FORMAT, VERSION, Card, Deck, Origin


class _Entry(msgspec.Struct):
    id: str = ""
    text: str = ""
    value: int | None = None
    origin: Origin | None = None


class _Draft(msgspec.Struct):
    name: str = ""
    bricks: Literal["green", "pink"] = "green"
    cards: tuple[_Entry, ...] = ()


def _file() -> Path:
    return user_file("deck-draft.json")


def _plain(text: str) -> str:
    """With a control character, the draft would not open again."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def keep_draft(deck: Deck) -> None:
    cards = tuple(_Entry(_plain(each.id), _plain(each.text), each.value, each.origin) for each in deck.cards)
    draft = _Draft(_plain(deck.name), "pink" if deck.bricks == "pink" else "green", cards)
    save_record(_file(), draft, FORMAT, VERSION)


def kept_draft() -> Deck | None:
    if not _file().exists():
        return None
    draft = load_record(_file(), _Draft, FORMAT, VERSION)
    cards = tuple(Card(each.id, each.text, each.value, None, each.origin) for each in draft.cards)
    return Deck(draft.name, draft.bricks, cards)


def drop_draft() -> None:
    with suppress(OSError):  # at worst it is offered once more
        _file().unlink()
