"""The sandbox's undo, in which each step counts by itself, even if the table has not rested since the one before."""

from collections.abc import Callable

from turmbau.play.building import Builder, Hand
from turmbau.play.table import LiveTable
from turmbau.scene.model import Scene


class StepwiseBuilder(Builder):
    def __init__(self, table: LiveTable, name_of: Callable[[int], str]) -> None:
        super().__init__(table, name_of)
        self._rest: Scene | None = None
        self._steps_at_rest = 0
        """How many there were to undo when the table left `_rest`."""
        self._before_lifting: Scene | None = None

    def remember(self) -> None:
        self.note_step(self.table.scene)

    def note_step(self, before: Scene) -> None:
        if self._rest is not self.table.last_rest or before is self._rest:
            self._rest, self._steps_at_rest = self.table.last_rest, len(self.earlier)
        self.earlier.append(before)
        self.undone.clear()
        self._lone_lifter = None

    def _take(self, seat: int, id: str) -> None:
        super()._take(seat, id)
        self._before_lifting = self.earlier[-1]

    def _ends_a_lifting(self, hand: Hand) -> bool:
        return bool(hand.lifted_from and self.earlier) and self.earlier[-1] is self._before_lifting

    def call_off(self, seat: int) -> None:
        if self._rest is self.table.last_rest:
            del self.earlier[self._steps_at_rest :]
        super().call_off(seat)
