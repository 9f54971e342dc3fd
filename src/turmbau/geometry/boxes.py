"""Sharp boxes: the quick way through the geometry, and what the solver and the building plans take bricks for."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import TINY
from turmbau.geometry.solids import Solids, axes_of
from turmbau.scene.pieces import Piece, box_solid
from turmbau.scene.rotations import vector
from turmbau.scene.shapes.parts import CORNER_SIGNS
from turmbau.scene.shapes.solid import Solid

_PATCH_MIDDLES = np.array(list(product((-2 / 3, 0, 2 / 3), repeat=2)))  # on a face that runs from −1 to 1


class Boxes(Solids):
    def __init__(self, centres: Floats, axes: Floats, halves: Floats) -> None:
        self.centres, self.axes = centres, axes
        self.halves = halves  # (n, 3): half the size along each of its own axes

    @staticmethod
    def of(pieces: Sequence[Piece]) -> "Boxes":
        return Boxes.posed(pieces, [piece.position_mm for piece in pieces], [piece.rotation for piece in pieces])

    @staticmethod
    def posed(pieces: Sequence[Piece], positions_mm: ArrayLike, rotations: ArrayLike) -> "Boxes":
        halves = np.array([piece.size_mm for piece in pieces], dtype=float).reshape(-1, 3) / 2
        return Boxes(np.array(positions_mm, dtype=float).reshape(-1, 3), axes_of(rotations), halves)

    @cached_property
    def shapes(self) -> Sequence[Solid]:
        return [box_solid(vector(size_mm)) for size_mm in self.sizes.tolist()]

    def __getitem__(self, chosen: Ints | Bools | list[int]) -> Self:
        return type(self)(self.centres[chosen], self.axes[chosen], self.halves[chosen])

    def at(self, centres: Floats) -> Self:
        return type(self)(centres, self.axes, self.halves)

    @cached_property
    def corners(self) -> Floats:
        return self.centres[:, None] + (CORNER_SIGNS * self.halves[:, None]) @ self.axes

    @cached_property
    def extents(self) -> Floats:
        """(n, 3): half the size of each box's bounds along the table's axes."""
        return (self.halves[:, None] @ np.abs(self.axes))[:, 0]

    @property
    def squared(self) -> bool:
        """Whether all lie along the table's axes, so that each fills its bounds."""
        return bool(np.count_nonzero(np.abs(self.axes) > TINY) == 3 * len(self))

    def bound_gaps(self, first: Ints | int, second: Ints) -> Floats:
        """(pairs, 3): between their bounds, along each of the table's axes; negative where those overlap."""
        return np.asarray(
            np.abs(self.centres[first] - self.centres[second]) - self.extents[first] - self.extents[second]
        )

    @property
    def bottoms(self) -> Floats:
        return self.centres[:, 2] - self.extents[:, 2]

    @property
    def tops(self) -> Floats:
        return self.centres[:, 2] + self.extents[:, 2]

    @property
    def lows(self) -> Floats:
        return self.centres - self.extents

    @property
    def highs(self) -> Floats:
        return self.centres + self.extents

    @property
    def sizes(self) -> Floats:
        return 2 * self.halves

    @property
    def thicknesses(self) -> Floats:
        return np.asarray(2 * self.halves.min(axis=1))

    @property
    def radii(self) -> Floats:
        return np.asarray(np.linalg.norm(self.halves, axis=1))

    def nearest_to(self, points: Floats) -> Floats:
        """(n, k, 3): the points of each box that are nearest to its own (n, k, 3)."""
        local = (points - self.centres[:, None]) @ self.axes.transpose(0, 2, 1)
        return self.centres[:, None] + np.clip(local, -self.halves[:, None], self.halves[:, None]) @ self.axes

    def patches_facing(self, wind: Floats) -> tuple[Floats, Floats]:
        facing, arms = self.axes @ wind, self.axes * self.halves[:, :, None]
        spans = np.stack([np.roll(arms, 1, axis=1), np.roll(arms, 2, axis=1)], axis=2)
        levers = (-np.sign(facing)[:, :, None] * arms)[:, :, None] + _PATCH_MIDDLES @ spans
        face_areas = 4e-6 * self.halves.prod(axis=1, keepdims=True) / self.halves * np.abs(facing)
        areas = np.repeat(face_areas / len(_PATCH_MIDDLES), len(_PATCH_MIDDLES), axis=1)
        return levers.reshape(*areas.shape, 3), areas

    def reach_along(self, directions: Floats) -> Floats:
        return (np.abs(directions @ self.axes.transpose(0, 2, 1)) @ self.halves[:, :, None])[..., 0]

    def ray_entries(self, origins: Floats, direction: Floats) -> Floats:
        starts = np.einsum("rnk,nak->rna", origins[:, None] - self.centres, self.axes)
        return self._entries(starts, direction)

    def are_hit(self, origins: Floats, direction: Floats) -> Bools:
        return np.isfinite(self._entries(np.einsum("nk,nak->na", origins - self.centres, self.axes), direction))

    def _entries(self, starts: Floats, direction: Floats) -> Floats:
        """`starts` are along each box's own axes."""
        slopes = self.axes @ direction
        slopes = np.where(np.abs(slopes) < TINY, TINY, slopes)
        middle, spread = -starts / slopes, self.halves / np.abs(slopes)
        enter, leave = (middle - spread).max(axis=-1), (middle + spread).min(axis=-1)
        return np.where((enter <= leave) & (leave > 0), np.maximum(enter, 0), np.inf)
