"""A guest's hand in TowerBrix. Finding a pose takes a while, so each hand leaves time for the others."""

import time

from turmbau.hand.bricks import BrickGrip
from turmbau.play.bricks import BrickView
from turmbau.scene.pieces import Piece

_REST_FACTOR = 5  # a hand waits this many times as long as its last pose took, so that six leave the host some time
_LONGEST_REST_S = 0.25


class GuestGrip(BrickGrip):
    _free_at = 0.0

    def _begin(self, piece: Piece | None, home: Piece | None = None) -> None:
        super()._begin(piece, home)
        self.pointer = None  # a finger has long left the place where it last aimed
        self._answered: object = None

    @property
    def _asked(self) -> object:
        return self.piece, self.pointer, self.leaning, self._view.table and self._view.table.resting

    @property
    def due(self) -> bool:
        """Whether the pose has yet to be found."""
        return self.piece is not None and self._asked != self._answered

    def keep_up(self, view: BrickView) -> None:
        self.follow(view)
        if self.due and time.perf_counter() >= self._free_at:
            began, self._answered = time.thread_time(), self._asked
            self.find_pose()
            self._free_at = time.perf_counter() + min(_REST_FACTOR * (time.thread_time() - began), _LONGEST_REST_S)
