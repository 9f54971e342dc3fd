"""What happens in TowerBrix, and how a round comes out."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from turmbau.play.messages import Event
from turmbau.rules.bricks import Ending

SOLVER = -1
"""Stands for a seat: the hand that builds the solver's tower."""
Reason = Literal[
    "met", "unmet", "fell", "time_up", "fell_for_good", "contradictory", "gave_up", "skipped",
    "slapped", "pulled", "rode_along", "shifted", "stuck", "slid_out", "noted",
]  # fmt: skip


class Result(Struct, frozen=True):
    ending: Ending
    reason: Reason
    about: tuple[str, ...] = ()
    """The ids of the unmet cards, with "" for the challenge; or the pulled brick; or an old file's words."""
    on_floor: int = 0
    points: int = 0
    bonus: int = 0


class Did(Event, frozen=True):
    """A seat gave this command."""

    seat: int
    do: str
    pieces: tuple[str, ...] = ()


class Dealt(Event, frozen=True):
    twos: int
    threes: int


class Proposed(Event, frozen=True):
    """A bot has thought of a tower."""

    seat: int


class Collapsed(Event, frozen=True): ...


class RoundEnded(Event, frozen=True):
    ending: Ending
    points: int
    towers: int
    """How many the bots proposed."""


BrickEvent = Did | Dealt | Proposed | Collapsed | RoundEnded


def towers_proposed(events: Sequence[BrickEvent]) -> int:
    """Since the last deal."""
    this_round = takewhile(lambda event: not isinstance(event, Dealt), reversed(events))
    return sum(isinstance(event, Proposed) for event in this_round)
