"""What goes into a game and what comes out of it: the bases of commands, stages, events and views."""

import re
from enum import StrEnum
from typing import Self

import msgspec

from turmbau.base.sizes import Sizes


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Command(msgspec.Struct, frozen=True, tag_field="do", tag=snake_case):
    """What a seat asks to do."""


class Wait(Command, frozen=True):
    """Changes nothing. It is on offer where the natural move is to let others go on."""


class GoOn(Command, frozen=True):
    """Leave a collapse or a result behind."""


class AnyStage(StrEnum):
    """A game's stages are each given with the reason why a command of another stage is refused in it."""

    why_not_now: str

    def __new__(cls, name: str, why_not_now: str = "") -> Self:
        stage = str.__new__(cls, name)
        stage._value_, stage.why_not_now = name, why_not_now
        return stage


class Event(msgspec.Struct, frozen=True, tag_field="event", tag=snake_case):
    """Something that happened. None names a card, so every seat gets them all."""


class View(msgspec.Struct, frozen=True, kw_only=True):
    """What one seat may know. Every field is a key of `Game.view`, and so is promised."""

    game: str
    seat: int | None
    """None for someone who only watches."""
    over: bool
    engine: str
    sizes: Sizes


def name_of(kind: type[Command]) -> str:
    return str(kind.__struct_config__.tag)
