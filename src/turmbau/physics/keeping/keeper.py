"""What the world asks of whoever holds and wakes its bodies."""

from collections.abc import Sequence
from typing import Protocol

from turmbau.base.arrays import Floats
from turmbau.physics.bodies import Body, Group
from turmbau.scene.pieces import Piece


class Keeper(Protocol):
    """It plans a leg at a time: some ticks in which the same bodies are in the engine, and nothing else is in reach."""

    def forget(self) -> None:
        """A body has come, gone, jumped or been woken."""

    def wake_around(self, body: Body) -> None:
        """It is about to be taken away."""

    def longest_leg(self) -> int:
        """In ticks, from now."""

    def plan(self, driven: set[Body], tick: int, ticks: int) -> tuple[list[Group], Sequence[Body]]:
        """Wake and hold for a leg of so many ticks. It gives the groups that move in it, and the newly held bodies."""

    def end_leg(self) -> None:
        """All bodies are up to date."""

    def rows(self, engine_is_ahead: bool) -> tuple[list[Piece], Floats]:
        """Every piece, and its motion as a row."""
