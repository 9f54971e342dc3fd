"""Cards and decks: the two in assets/decks/, and a user's own. docs/files.md describes the file."""

import json
import random
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from os import PathLike
from os.path import lexists
from pathlib import Path
from typing import Literal

import msgspec

from turmbau.base.errors import InputError, located, unknown
from turmbau.base.files import read_text, write_atomically
from turmbau.base.language import language as current_language
from turmbau.base.language import tr
from turmbau.base.names import look_of, require_visible
from turmbau.base.records import as_record, build, mend_names, open_versioned
from turmbau.base.resources import asset
from turmbau.base.spelling import printable, shortened, word
from turmbau.cards.conditions import Condition
from turmbau.cards.demands import BRICK_RULES, brick_rule

FORMAT = "turmbau-deck"
VERSION = 3
_NAMES_RULED_FROM = 3
MOST_CARDS = 50
MAX_DECK = 500
Origin = Literal["printed", "reported", "own"]
_LOOKS_LIKE_ID = re.compile(r"[^\W\d]{0,3}\d+")


@dataclass(frozen=True)
class Card:
    id: str
    """Empty for a card that was given as a sentence."""
    text: str
    value: int | None = None
    deck: str | None = None
    origin: Origin | None = None
    """printed: shown in the rulebook with this number; reported: quoted there or in a review; own: ours."""

    @cached_property
    def condition(self) -> Condition:
        from turmbau.cards.sentences import read_sentence  # late, as below: a check without cards starts quicker

        return read_sentence(self.text)

    @property
    def label(self) -> str:
        return f"{self.id}: {shown_text(self)}" if self.id else shown_text(self)

    def sentence(self, language: str = "en") -> str:
        """The card in standard wording: en or de."""
        from turmbau.cards.sentences import write_sentence

        return write_sentence(self.condition, language)


def typed_language(card: Card) -> str | None:
    """None for one of our own cards, which comes in both."""
    from turmbau.cards.sentences import language_of

    return None if card.id and card.deck in BRICK_RULES else language_of(card.text)


def language_of_cards(cards: Iterable[Card]) -> str:
    """That of most of the typed ones; English if that does not decide."""
    typed = Counter(map(typed_language, cards))
    return "de" if typed["de"] > typed["en"] else "en"


def reading(card: Card, language: str | None = None) -> str | None:
    """How a typed card was understood: in standard wording, and by default in its own language."""
    typed = typed_language(card)
    return typed and card.sentence(language or typed)


def shown_text(card: Card) -> str:
    """Our own cards follow the reader's language; a user's stay as typed."""
    return card.sentence(current_language()) if card.deck in BRICK_RULES and current_language() != "en" else card.text


@dataclass(frozen=True)
class Deck:
    name: str
    bricks: str
    """Whose brick rule it is played with: green or pink."""
    cards: tuple[Card, ...]


CardLike = str | Card | Condition
DeckLike = str | PathLike[str] | Deck


class _DeckRecord(msgspec.Struct):
    bricks: Literal["green", "pink"]
    name: str = ""
    cards: tuple[object, ...] = ()


class _CardRecord(msgspec.Struct):
    id: str
    value: int
    text: str
    origin: Origin | None = None


def _key(id: str) -> str:
    return re.sub(r"[\s-]", "", look_of(id)).casefold()


def _read_deck(text: str, path: Path) -> tuple[Deck, int]:
    """With the file's version."""
    record, version = open_versioned(text, FORMAT, VERSION)
    if version < _NAMES_RULED_FROM:
        mend_names(record, ("id",))
        mend_names(record, ("name",))
    head = build(_DeckRecord, record)
    with located("name"):
        require_visible(head.name)
    if not 0 < len(head.cards) <= MAX_DECK:
        raise InputError(tr("cards: a deck has from 1 to {most}, not {count}", most=MAX_DECK, count=len(head.cards)))
    name = head.name or path.stem
    cards = tuple(_read_card(entry, number, name) for number, entry in enumerate(head.cards, 1))
    return Deck(name, head.bricks, cards), version


def _read_card(entry: object, number: int, deck: str) -> Card:
    id = entry.get("id") if isinstance(entry, dict) else None
    with located(tr("card {id}", id=shortened(id) if id else number)):
        fields = build(_CardRecord, as_record(entry))
        require_visible(fields.id)
        if not look_of(fields.id):
            raise InputError(tr("id must not be empty"))
        return Card(" ".join(fields.id.split()), " ".join(fields.text.split()), fields.value, deck, fields.origin)


@cache
def _built_in(name: str) -> Deck:
    with located(path := asset("decks", f"{name}.json")):
        return _read_deck(path.read_text("utf-8-sig"), path)[0]


def built_in_decks() -> list[Deck]:
    return [_built_in(name) for name in BRICK_RULES]


def load_deck(name_or_path: str | PathLike[str]) -> Deck:
    """green, pink, or a deck file. Every sentence in a file is read at once, so that a mistake shows early."""
    if isinstance(name_or_path, str) and word(name_or_path) in BRICK_RULES:
        return _built_in(word(name_or_path))
    path = Path(name_or_path)
    if path.name == str(name_or_path) and not path.suffix and not lexists(path):
        raise unknown("deck", path.name, (*BRICK_RULES, tr("or a deck file")))
    return _playable_deck(read_text(path), path)


def with_former_readings(deck: Deck, version: int = 1) -> Deck:
    """Earlier versions skipped more brackets, and guessed at unclear cards. Each guess is spelt out and warned of."""
    from turmbau.cards.sentences import SentenceError, as_formerly_read

    def kept(card: Card) -> Card:
        try:
            _ = card.condition
        except SentenceError as error:
            if (text := as_formerly_read(card.text, version)) != card.text:
                told = tr("card {id}: {problem}. It is taken as “{text}”", id=card.id, problem=error, text=text)
                warnings.warn(printable(told), stacklevel=5)
                return replace(card, text=text)
        return card

    return replace(deck, cards=tuple(map(kept, deck.cards)))


def _playable_deck(text: str, path: Path) -> Deck:
    with located(path):
        deck, version = _read_deck(text, path)
        deck = with_former_readings(deck, version) if version < VERSION else deck
        require_playable(deck)
    return deck


def require_playable(deck: Deck) -> None:
    brick_rule(deck.bricks)
    uses = Counter(_key(each.id) for each in deck.cards)
    for each in deck.cards:
        with located(tr("card {id}", id=shortened(each.id))):
            if (count := uses[_key(each.id)]) > 1:
                raise InputError(tr("id is used {count} times; each card needs its own", count=count))
            if each.value not in (2, 3):
                raise InputError(tr("value must be 2 or 3, not {value}", value=each.value))
            with located("text"):
                _ = each.condition


def save_deck(deck: Deck, path: Path) -> None:
    """Refuses a deck that `load_deck` would refuse."""
    cards = [{"id": each.id, "value": each.value, "origin": each.origin, "text": each.text} for each in deck.cards]
    content = {"name": deck.name or path.stem, "bricks": deck.bricks, "cards": cards}
    text = json.dumps({"format": FORMAT, "version": VERSION} | content, ensure_ascii=False, indent=1)
    _playable_deck(text, path)
    write_atomically(path, text.encode())


def as_deck(deck: DeckLike) -> Deck:
    return deck if isinstance(deck, Deck) else load_deck(deck)


def card(name: str, deck: DeckLike | None = None) -> Card:
    """The card with this id, in `deck` or else in the built-in decks; or a card for this sentence."""
    key = _key(name)
    is_id = bool(_LOOKS_LIKE_ID.fullmatch(key))
    built_in = map(_built_in, BRICK_RULES if is_id else ())  # each is loaded only once it is reached
    for searched in chain([] if deck is None else [as_deck(deck)], built_in):
        for known in searched.cards:
            if _key(known.id) == key:
                return known
    if is_id:
        raise InputError(
            tr(
                "there is no card {name!r}. `turmbau cards` lists the ids; any other card can be given as its sentence",
                name=name,
            )
        )
    typed = Card("", printable(" ".join(name.split())))
    _ = typed.condition
    return typed


def as_cards(cards: Iterable[CardLike], deck: Deck | None = None) -> list[Card]:
    entries = [cards] if isinstance(cards, str) else list(cards)
    if len(entries) > MOST_CARDS:
        raise InputError(tr("{count} cards are more than the limit of {most}", count=len(entries), most=MOST_CARDS))
    return [card(entry, deck) if isinstance(entry, str) else _as_card(entry) for entry in entries]


def _as_card(entry: Card | Condition) -> Card:
    if isinstance(entry, Card):
        return entry
    from turmbau.cards.sentences import write_sentence

    written = Card("", write_sentence(entry))
    vars(written)["condition"] = entry  # fills the cache: it need not be read back
    return written


def mixes_for(deck: Deck, total: int) -> list[tuple[int, int]]:
    """The numbers of the deck's 3s and 2s that add up to `total`."""
    threes, twos = (sum(card.value == value for card in deck.cards) for value in (3, 2))
    return [(three, two) for three in range(threes + 1) for two in range(twos + 1) if 3 * three + 2 * two == total]


def draw_cards(deck: Deck, total: int, rng: random.Random) -> list[Card]:
    """A hand of that total value. Each mix is as likely as any other."""
    drawn = []
    for value, count in zip((3, 2), rng.choice(mixes_for(deck, total)), strict=True):
        drawn += rng.sample([card for card in deck.cards if card.value == value], count)
    return drawn
