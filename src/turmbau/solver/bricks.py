"""Many bricks as the search and the plans see them: boxes, which reach less far aslant if their edges are rounded.

That is exact where a brick meets a flat, and between crossed edges. Elsewhere it takes two bricks for nearer than they
are, so a tower is confirmed with its true shapes.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.geometry.boxes import Boxes
from turmbau.scene.pieces import Piece
from turmbau.scene.shapes.parts import Hull


class _RoundedBoxes(Boxes):
    def __init__(self, centres: Floats, axes: Floats, halves: Floats, radii_mm: Floats) -> None:
        super().__init__(centres, axes, halves)
        self._radii_mm = radii_mm  # (n, 1)
        self._cores = Boxes(centres, axes, halves - radii_mm)

    def __getitem__(self, chosen: Ints | Bools | list[int]) -> Self:
        return type(self)(self.centres[chosen], self.axes[chosen], self.halves[chosen], self._radii_mm[chosen])

    def at(self, centres: Floats) -> Self:
        return type(self)(centres, self.axes, self.halves, self._radii_mm)

    @cached_property
    def extents(self) -> Floats:
        return np.asarray(self._cores.extents + self._radii_mm)

    def reach_along(self, directions: Floats) -> Floats:
        return np.asarray(self._cores.reach_along(directions) + self._radii_mm)


class BrickForm(NamedTuple):
    width_mm: float
    length_mm: float
    radius_mm: float = 0.0
    """Of its edges."""

    @property
    def halves(self) -> Floats:
        return np.array([self.width_mm / 2, self.width_mm / 2, self.length_mm / 2])

    def extents(self, axes: Floats) -> Floats:
        """Half its size along the table's axes, in each of these (..., 3, 3) poses."""
        return np.asarray((self.halves - self.radius_mm) @ np.abs(axes) + self.radius_mm)

    def boxes(self, centres: Floats, axes: Floats) -> Boxes:
        halves = np.tile(self.halves, (len(centres), 1))
        if not self.radius_mm:
            return Boxes(centres, axes, halves)
        return _RoundedBoxes(centres, axes, halves, np.full((len(centres), 1), self.radius_mm))


def brick_boxes(bricks: Sequence[Piece]) -> Boxes:
    sharp = Boxes.of(bricks)
    if all(brick.is_sharp_box for brick in bricks):
        return sharp
    radii_mm = [[part.rounding_mm for part in brick.solid.parts if isinstance(part, Hull)] for brick in bricks]
    return _RoundedBoxes(sharp.centres, sharp.axes, sharp.halves, np.array(radii_mm))
