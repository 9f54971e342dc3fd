"""What happens in Würfelturm."""

from typing import Literal

from turmbau.play.messages import Event

Deed = Literal["begin", "pass", "straighten", "push", "blow", "shake", "slip", "keep", "join", "decline", "win"]
Felling = Literal["throw", "bump", "set_down", "straighten", "push", "blow", "shake", "several"]


class Did(Event, frozen=True):
    seat: int
    do: Deed


class Threw(Event, frozen=True):
    seat: int
    faces: tuple[int, ...]
    needed: int


class ThrownAgain(Event, frozen=True):
    count: int


class Stacked(Event, frozen=True):
    seat: int
    face: int


class Felled(Event, frozen=True):
    seat: int
    how: Felling
    count: int


class Restacked(Event, frozen=True):
    """The dice that nobody felled."""

    count: int


class Took(Event, frozen=True):
    """The dice that this seat felled."""

    seat: int
    count: int
    besides: int = 0
    """How many of them it did not fell. They go with the rest in the English edition."""


class Noted(Event, frozen=True):
    """From a saved game of version 1 or 2, which kept only words."""

    text: str


DiceEvent = Did | Threw | ThrownAgain | Stacked | Felled | Restacked | Took | Noted
