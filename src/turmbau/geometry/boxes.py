"""Many oriented boxes as arrays, and the questions asked of one box at a time.

Of this package, only `separation`, `contacts`, `stacks` and `orientation` also rely on a piece being a box.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from turmbau.base.tolerances import TINY
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Z, axes

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

UP: Floats = np.array(Z)
CORNER_SIGNS: Floats = np.array(list(product((-1.0, 1.0), repeat=3)))

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def cross(a: Floats, b: Floats) -> Floats:
    """As numpy.cross, which takes several times as long on small arrays."""
    return a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]


def axes_of(rotations: ArrayLike) -> Floats:
    """For each quaternion, the turned x, y and z axes as rows."""
    rows = np.asarray(rotations, dtype=float).reshape(-1, 4).tolist()
    return np.array([x + y + z for x, y, z in map(axes, rows)]).reshape(-1, 3, 3)


@dataclass(frozen=True, eq=False)
class Boxes:
    centres: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3): a box's own axes as rows
    halves: Floats  # (n, 3): half the size along each of them

    @staticmethod
    def of(pieces: Sequence[Piece]) -> "Boxes":
        return Boxes(
            np.array([piece.position_mm for piece in pieces], dtype=float).reshape(-1, 3),
            axes_of([piece.rotation for piece in pieces]),
            np.array([piece.size_mm for piece in pieces], dtype=float).reshape(-1, 3) / 2,
        )

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: Ints | Bools | list[int]) -> "Boxes":
        return Boxes(self.centres[chosen], self.axes[chosen], self.halves[chosen])

    def at(self, centres: Floats) -> "Boxes":
        return Boxes(centres, self.axes, self.halves)

    @cached_property
    def corners(self) -> Floats:
        """(n, 8, 3)"""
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
    def lengths(self) -> Floats:
        return np.asarray(2 * self.halves.max(axis=1))

    @property
    def thicknesses(self) -> Floats:
        return np.asarray(2 * self.halves.min(axis=1))

    def long_axis(self, index: int) -> Floats:
        return np.asarray(self.axes[index, self.halves[index].argmax()])

    def normal_at(self, index: int, point: Floats) -> Floats:
        """Outwards, at a point on that box."""
        local = self.axes[index] @ (point - self.centres[index]) / self.halves[index]
        axis = int(np.abs(local).argmax())
        return np.asarray(np.sign(local[axis]) * self.axes[index, axis])

    def radii_along(self, directions: Floats) -> Floats:
        """(n, k): how far each box reaches from its centre along (k, 3) directions, or along its own (n, k, 3)."""
        return (np.abs(directions @ self.axes.transpose(0, 2, 1)) @ self.halves[:, :, None])[..., 0]

    def near_pairs(self, reach_mm: float | Floats) -> tuple[Ints, Ints]:
        """The pairs i < j whose bounds meet when each box is grown by its reach: one, or (n, 3)."""
        grown = self.extents + reach_mm
        lows, highs = (self.centres - grown).T, (self.centres + grown).T
        starts_before_end = (lows[:, :, None] <= highs[:, None, :]).all(axis=0)
        first, second = np.nonzero(starts_before_end & starts_before_end.T)
        ordered = first < second
        return first[ordered], second[ordered]

    def ray_entries(self, origins: Floats, direction: Floats) -> Floats:
        """(rays, n): how far along `direction` each ray enters each box; infinite where it does not."""
        starts = np.einsum("rnk,nak->rna", origins[:, None] - self.centres, self.axes)
        slopes = self.axes @ direction
        slopes = np.where(np.abs(slopes) < TINY, TINY, slopes)
        middle, spread = -starts / slopes, self.halves / np.abs(slopes)
        enter, leave = (middle - spread).max(axis=2), (middle + spread).min(axis=2)
        return np.where((enter <= leave) & (leave > 0), np.maximum(enter, 0), np.inf)
