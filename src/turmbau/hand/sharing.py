"""A hand at a table where others build too. They all see its piece, and may change the table at any time."""

from abc import abstractmethod
from contextlib import suppress

from turmbau.base.errors import IllegalMove, InputError
from turmbau.geometry.placing import lowered
from turmbau.hand.grip import Grip
from turmbau.play.building import Hold
from turmbau.scene.pieces import Piece

_HOVER_MM = 30.0


class SharedGrip(Grip):
    def _begin(self, piece: Piece | None, home: Piece | None = None) -> None:
        super()._begin(piece, home)
        self.shown = piece
        """Where all the screens see it: at its pose, or else hovering."""

    @abstractmethod
    def catch_up(self) -> None:
        """Follow the table as it is now."""

    def find_pose(self) -> None:
        super().find_pose()
        shown = self.pose or (self.piece and self._hovering(self.piece))
        if shown and shown != self.shown:
            self.shown = shown
            with suppress(IllegalMove, InputError):  # the round has ended, or the pointer is far out on the table
                self._show(Hold(shown.position_mm, shown.rotation))

    def _show(self, hold: Hold) -> None:
        self.submit(hold)

    def _hovering(self, piece: Piece) -> Piece:
        """Over the pointer; without one, over where it was last seen."""
        at = hit.point_mm if (hit := self.hit) else (self.shown or piece).position_mm
        x, y, z = lowered(piece.moved(at), self.scene.tower, at[2]).position_mm
        return piece.moved((x, y, z + _HOVER_MM))

    def _put_down(self, steady: bool) -> None:
        self.catch_up()
        super()._put_down(steady)
