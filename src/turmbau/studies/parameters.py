"""What a study can be told, and how a sweep is written."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from turmbau.base.errors import InputError, located, require_between
from turmbau.base.records import choice
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.spelling import as_number, as_whole
from turmbau.cards.decks import Deck, as_deck
from turmbau.play.dice import parse_steadiness

MOST_VALUES, MOST_TRIALS = 200, 10**7


@dataclass(frozen=True)
class Parameter:
    name: str
    help: str
    read: Callable[..., Any]
    """Checks one value, as typed or as a Python object. For a file it is also handed the set and the engine."""
    default: Any = None
    takes: Literal["sweep", "one", "several", "flag", "file"] = "sweep"
    """A sweep makes a case of each value. Any other parameter goes to every trial as it is."""

    def settle(self, given: Any, sizes: Sizes = ASSUMED, engine: str | None = None) -> Any:
        given = self.default if given is None else given
        with located(self.name):
            if self.takes == "sweep":
                return list(dict.fromkeys(map(self.read, _swept(given))))
            if self.takes == "several":
                return [self.read(each) for each in _entries(given)]
            return self.read(given, sizes, engine) if self.takes == "file" else self.read(given)


def _entries(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given] * (given is not None)


def _swept(given: Any) -> list[Any]:
    """
    >>> _swept("1:2:0.5, 4")
    [1.0, 1.5, 2.0, '4']
    """
    values: list[Any] = []
    for entry in _entries(given):
        for part in entry.split(",") if isinstance(entry, str) else [entry]:
            values += [part] if not isinstance(part, str) else _range(part) if ":" in part else [part.strip()]
    if len(values) > MOST_VALUES:
        raise InputError(f"a sweep has at most {MOST_VALUES} values")
    return values


def _range(text: str) -> list[float]:
    first, last, step, *rest = [*map(_as_number, text.split(":")), 1.0]
    if len(rest) > 1 or not step > 0 or not 0 <= (steps := (last - first) / step) <= MOST_VALUES:
        raise InputError(f"{text.strip()!r} is no range of up to {MOST_VALUES} values; write FIRST:LAST:STEP")
    return [round(first + index * step, 9) for index in range(math.floor(steps + 1e-9) + 1)]


def _as_number(value: Any) -> float:
    return as_number(str(value))  # through text, which any kind of number can become


def number(low: float, high: float) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        require_between("each value", found := _as_number(value), low, high)
        return found + 0.0

    return read


def whole(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        return as_whole(number(low, high)(value))

    return read


def count_of(name: str, value: Any, low: int, high: int) -> int:
    with located(name):
        return whole(low, high)(value)


def one_of(choices: Sequence[str]) -> Callable[[Any], str]:
    return partial(choice, "value", choices=choices)


def hand_name(value: Any) -> str:
    name = f"{value:g}" if isinstance(value, float) else str(value).strip().lower()
    parse_steadiness(name)
    return name


def _deck_with_conditions(given: Any) -> Deck:
    """A card keeps its condition once it is read, and takes it along; else each batch would read it again."""
    for card in (deck := as_deck(given)).cards:
        _ = card.condition
    return deck


DECK = Parameter("deck", "green, pink, or a deck file.", _deck_with_conditions, "green", "one")
