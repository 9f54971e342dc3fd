"""What happens in Würfelturm."""

from typing import Literal

from turmbau.play.messages import Event

Deed = Literal["begin", "pass", "straighten", "push", "blow", "shake", "slip", "join", "decline", "win"]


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


class Took(Event, frozen=True):
    """The dice that this seat felled."""

    seat: int
    count: int


class Noted(Event, frozen=True):
    """From a saved game of version 1 or 2, which kept only words."""

    text: str


DiceEvent = Did | Threw | ThrownAgain | Stacked | Took | Noted
