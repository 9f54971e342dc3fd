"""Fits a round of TowerBrix to the hand that the window shares with the sandbox."""

from collections.abc import Callable
from dataclasses import dataclass

from turmbau.play.bricks.round import Round
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece


@dataclass(frozen=True)
class SeatAtWork:
    """A round as one seat's hands see it."""

    round: Round
    seat: int

    @property
    def held(self) -> Piece | None:
        return self.round.held

    @property
    def steadied(self) -> Piece | None:
        return self.round.steadied

    @property
    def scene(self) -> Scene:
        return self.round.table.scene

    def turn_held(self, change: Callable[[Piece], Piece]) -> None:
        self.round.held = self.round.held and change(self.round.held)

    def put_down(self, pose: Piece) -> None:
        self.round.place(self.seat, pose)

    def steady(self, pose: Piece) -> None:
        self.round.steady(self.seat, pose)

    def swap(self, first: str, second: str) -> None:
        self.round.swap(self.seat, first, second)
