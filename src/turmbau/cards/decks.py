"""Cards and decks: the two in assets/decks/, and a user's own. docs/files.md describes the file."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import msgspec

from turmbau.cards.conditions import Condition
from turmbau.cards.demands import BRICK_RULES
from turmbau.errors import InputError, located, unknown
from turmbau.files import read_text, write_atomically
from turmbau.language import language as current_language
from turmbau.language import tr
from turmbau.records import as_record, build, parse_json, require_known_keys, take_header, take_list, word
from turmbau.resources import asset

FORMAT = "turmbau-deck"
VERSION = 1
MAX_HAND = 50
MAX_DECK = 500
ORIGINS = ("printed", "reported", "own")
_LOOKS_LIKE_ID = re.compile(r"[^\W\d]{0,3}[ -]?\d+")


@dataclass(frozen=True)
class Card:
    id: str
    """Empty for a card that was given as a sentence."""
    text: str
    value: int | None = None
    deck: str | None = None
    origin: str | None = None
    """printed: shown in the rulebook with this number; reported: quoted there or in a review; own: ours."""

    @cached_property
    def condition(self) -> Condition:
        from turmbau.cards.sentences import read_sentence  # late, as below: a check without cards starts quicker

        return read_sentence(self.text)

    @property
    def label(self) -> str:
        """Our own cards follow the window's language; a user's stay as typed."""
        text = (
            self.sentence(current_language()) if self.deck in BRICK_RULES and current_language() != "en" else self.text
        )
        return f"{self.id}: {text}" if self.id else text

    def sentence(self, language: str = "en") -> str:
        """The card in standard wording: en or de."""
        from turmbau.cards.sentences import write_sentence

        if language not in ("en", "de"):
            raise unknown("language", language, ("en", "de"))
        return write_sentence(self.condition, "de" if language == "de" else "en")


@dataclass(frozen=True)
class Deck:
    name: str
    bricks: str
    """Whose brick rule it is played with: green or pink."""
    cards: tuple[Card, ...]


CardLike = str | Card | Condition
DeckLike = str | PathLike[str] | Deck


class _DeckRecord(msgspec.Struct):
    name: str
    bricks: str
    cards: list[object]


class _CardRecord(msgspec.Struct):
    id: str
    value: int
    text: str
    origin: str | None = None


def _key(id: str) -> str:
    return re.sub(r"[\s-]", "", id).casefold()


def _read_deck(path: Path, text: str | None = None) -> Deck:
    text = text or read_text(path)
    with located(path):
        record = as_record(parse_json(text))
        take_header(record, FORMAT, VERSION)
        require_known_keys(record, _DeckRecord)
        entries = take_list(record, "cards")
        head = build(_DeckRecord, {"name": path.stem, "cards": []} | record)
        if (bricks := word(head.bricks)) not in BRICK_RULES:
            raise unknown("bricks", head.bricks, BRICK_RULES)
        if not 0 < len(entries) <= MAX_DECK:
            raise InputError(
                tr("cards: a deck has from 1 to {max_deck}, not {entries}", max_deck=MAX_DECK, entries=len(entries))
            )
        cards = tuple(_read_card(entry, number, head.name) for number, entry in enumerate(entries, 1))
        uses = Counter(_key(card.id) for card in cards)
        for twice in (card for card in cards if uses[_key(card.id)] > 1):
            raise InputError(
                tr(
                    "card {id!r}: id is used {id2} times; each card needs its own",
                    id=twice.id,
                    id2=uses[_key(twice.id)],
                )
            )
    return Deck(head.name, bricks, cards)


def _read_card(entry: object, number: int, deck: str) -> Card:
    with located(
        tr("card {entry!r}", entry=entry["id"])
        if isinstance(entry, dict) and entry.get("id")
        else tr("card {number}", number=number)
    ):
        record = as_record(entry)
        if type(record.get("id")) is int:
            record["id"] = str(record["id"])
        fields = build(_CardRecord, record)
        if not fields.id.strip():
            raise InputError(tr("id must not be empty"))
        if fields.value not in (2, 3):
            raise InputError(tr("value must be 2 or 3, not {value}", value=fields.value))
        if (origin := fields.origin and word(fields.origin)) not in (None, *ORIGINS):
            raise unknown("origin", fields.origin, ORIGINS)
        return Card(fields.id.strip(), " ".join(fields.text.split()), fields.value, deck, origin)


@cache
def _built_in(name: str) -> Deck:
    return _read_deck(asset("decks", f"{name}.json"))


def built_in_decks() -> list[Deck]:
    return [_built_in(name) for name in BRICK_RULES]


def load_deck(name_or_path: str | PathLike[str]) -> Deck:
    """green, pink, or a deck file. Every sentence in a file is read at once, so that a mistake shows early."""
    if isinstance(name_or_path, str) and word(name_or_path) in BRICK_RULES:
        return _built_in(word(name_or_path))
    path = Path(name_or_path)
    if path.name == str(name_or_path) and not path.suffix and not path.exists():
        raise unknown("deck", path.name, (*BRICK_RULES, tr("or a deck file")))
    return _with_sentences_read(_read_deck(path), path)


def _with_sentences_read(deck: Deck, path: Path) -> Deck:
    for each in deck.cards:
        with located(path), located(tr("card {id!r}", id=each.id)), located("text"):
            _ = each.condition
    return deck


def save_deck(deck: Deck, path: Path) -> None:
    """Refuses a deck that `load_deck` would refuse."""
    cards = [{"id": each.id, "value": each.value, "origin": each.origin, "text": each.text} for each in deck.cards]
    record = {
        "format": FORMAT,
        "version": VERSION,
        "name": deck.name or path.stem,
        "bricks": deck.bricks,
        "cards": cards,
    }
    text = json.dumps(record, ensure_ascii=False, indent=1)
    _with_sentences_read(_read_deck(path, text), path)
    write_atomically(path, text.encode())


def as_deck(deck: DeckLike) -> Deck:
    return deck if isinstance(deck, Deck) else load_deck(deck)


def card(name: str, deck: Deck | None = None) -> Card:
    """The card with this id, in `deck` or else in the built-in decks; or a card for this sentence."""
    decks = [*filter(None, [deck]), *built_in_decks()]
    for known in (known for each in decks for known in each.cards):
        if _key(known.id) == _key(name):
            return known
    if _LOOKS_LIKE_ID.fullmatch(name.strip()):
        raise InputError(
            tr(
                "there is no card {name!r}. `turmbau cards` lists the ids; any other card can be given as its sentence",
                name=name,
            )
        )
    typed = Card("", " ".join(name.split()))
    _ = typed.condition
    return typed


def as_hand(cards: Iterable[CardLike], deck: Deck | None = None) -> list[Card]:
    entries = [cards] if isinstance(cards, str) else list(cards)
    if len(entries) > MAX_HAND:
        raise InputError(
            tr("{entries} cards are more than the limit of {max_hand}", entries=len(entries), max_hand=MAX_HAND)
        )
    return [card(entry, deck) if isinstance(entry, str) else _as_card(entry) for entry in entries]


def _as_card(entry: Card | Condition) -> Card:
    if isinstance(entry, Card):
        return entry
    from turmbau.cards.sentences import write_sentence

    written = Card("", write_sentence(entry))
    vars(written)["condition"] = entry  # fills the cache: it need not be read back
    return written


def deck_for(hand: Iterable[Card]) -> str:
    """pink if any of the cards is from that deck, else green."""
    return "pink" if any(each.deck == "pink" for each in hand) else "green"
