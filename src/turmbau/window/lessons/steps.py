"""What a lesson is made of. It keeps no rule: it only watches a game's screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from turmbau.games.starting import Setup

_Screen = TypeVar("_Screen")


@dataclass(frozen=True)
class Step(Generic[_Screen]):
    """Its texts are marked, not yet translated. A button is named in “quotes”, as it is written."""

    title: str
    text: str | Callable[[_Screen], str]
    done: Callable[[_Screen], bool] | None
    """None for the last step."""


@dataclass(frozen=True)
class Chapter(Generic[_Screen]):
    """Steps that share one game."""

    setup: Callable[[], Setup]
    steps: Sequence[Step[_Screen]]
    spoilt: Callable[[_Screen], bool] = lambda screen: False
    """Whether the game has gone where the steps cannot follow, so that the chapter must begin again."""
    prepare: Callable[[_Screen], None] = lambda screen: None
