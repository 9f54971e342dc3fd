"""What a screen is made of, as plain data for the window and the page. assets/page/types/ has the same shapes."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from turmbau.base.errors import unknown
from turmbau.play.messages import Command
from turmbau.render.looks import Rgb

Allows = Callable[[Command], bool]


class Field(msgspec.Struct, frozen=True):
    """A choice among a few values, each with its text."""

    name: str
    label: str
    value: str
    options: tuple[tuple[str, str], ...]


def require_offered(fields: Sequence[Field], name: str, value: str) -> None:
    if not (field := next((each for each in fields if each.name == name), None)):
        raise unknown("key", name, [each.name for each in fields])
    if value not in dict(field.options):
        raise unknown(name, value, dict(field.options))


class Offer(msgspec.Struct, frozen=True, omit_defaults=True):
    """A button."""

    text: str
    send: Any
    """What a press hands back, such as a game's command or a message to the host."""
    usual: bool = False
    """It is yellow, and in the window Space presses it. What loses a round or starts a clock needs a click."""
    on: bool | None = None
    """For a switch."""
    question: str | None = None
    """To ask first."""
    rare: bool = False
    """Whether a small screen may tuck it away."""
    tip: str = ""


class Status(msgspec.Struct, frozen=True):
    """What is going on in a game, and what can be done. The usual offer comes first."""

    title: str
    advice: str
    offers: Sequence[Offer]
    banner: str = ""
    fields: Sequence[Field] = ()


class SeatLine(msgspec.Struct, frozen=True):
    """The lobby and each game add what they show of a seat."""

    seat: int
    name: str
    paint: Rgb
    note: str
