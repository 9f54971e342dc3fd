"""A table that takes the same steps as the one on which it happened."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.processes import AtOnce
from turmbau.physics.bodies import ROTATION
from turmbau.physics.ticks import tick_of
from turmbau.play.hindsight.frames import Sight
from turmbau.play.table import LiveTable
from turmbau.scene.actions import AnyAction
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards


class Rerun(LiveTable):
    """The caller does the actions, which are in the order of their times."""

    def __init__(self, start: Scene, actions: Sequence[AnyAction], engine: str | None, blames: bool = False) -> None:
        began_with_an_action = bool(actions) and not tick_of(actions[0].at_s)
        super().__init__(start.with_pieces(()) if began_with_an_action else start, AtOnce(), blames, engine)
        if began_with_an_action:
            self.restore(start)
        self._spare = [piece for piece in start.pieces if piece.supply]

    def is_time_for(self, action: AnyAction) -> bool:
        return not self._episode or tick_of(action.at_s) <= self._episode.world.ticks

    @property
    def rows(self) -> tuple[Sequence[Piece], Floats]:
        if self._latest:
            return self._latest.world.rows
        tower = upwards(self.last_rest.tower)  # as a world will list them
        return tower, _rows_of(tower)

    @property
    def sight(self) -> Sight:
        pieces, rows = self.rows
        used = {piece.id for piece in pieces} if self._spare else ()
        spare = [piece for piece in self._spare if piece.id not in used]
        paper = self._episode.world.disturbances.paper if self._episode else self.last_rest.paper
        return Sight((*pieces, *spare), np.vstack([rows, _rows_of(spare)])[:, : ROTATION.stop], self.offset_mm, paper)


def _rows_of(pieces: Sequence[Piece]) -> Floats:
    rows = [(*each.position_mm, *each.rotation, *each.velocity_mm_s, *each.spin_rad_s) for each in pieces]
    return np.array(rows, float).reshape(len(pieces), 13)
