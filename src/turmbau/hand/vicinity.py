"""The few pieces of a large build that can have a say in where the ghost goes, so that it keeps up with the pointer."""

import math
from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import NEIGHBOUR_MM
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.picking import Hit, solids_in_sight
from turmbau.scene.pieces import Piece


class Vicinity:
    """Around what is pointed at."""

    def __init__(self, held: Piece, hit: Hit, pieces: Sequence[Piece]) -> None:
        self._pieces, self._hit, solids = pieces, hit, solids_in_sight(pieces)
        self._own_mm = held.solid.radius_mm
        self._gaps_mm = gaps_between(solids.lows, solids.highs, hit.point_mm, hit.point_mm)

    @property
    def around(self) -> list[Piece]:
        near = self._gaps_mm <= 2 * self._own_mm + NEIGHBOUR_MM
        return [self._pieces[index] for index in np.flatnonzero(near).tolist()]

    def covers(self, pose: Piece) -> bool:
        """Whether all that could touch it there is `around`."""
        return math.dist(pose.position_mm, self._hit.point_mm) <= self._own_mm + NEIGHBOUR_MM / 2
