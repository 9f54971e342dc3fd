"""A piece's shape, which is a box of even density: the measures of one piece, and many pieces as arrays.

Of this package, only `separation`, `contacts`, `stacks` and `orientation` also rely on a piece being a box.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from turmbau.base.tolerances import TINY
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, Vector, Z, axes

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

UP: Floats = np.array(Z)
CORNER_SIGNS: Floats = np.array(list(product((-1.0, 1.0), repeat=3)))

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_PATCH_MIDDLES = np.array(list(product((-2 / 3, 0, 2 / 3), repeat=2)))  # on a face that runs from −1 to 1


def cross(a: Floats, b: Floats) -> Floats:
    """As numpy.cross, which takes several times as long on small arrays."""
    return a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]


def axes_of(rotations: ArrayLike) -> Floats:
    """For each quaternion, the turned x, y and z axes as rows."""
    rows = np.asarray(rotations, dtype=float).reshape(-1, 4).tolist()
    return np.array([x + y + z for x, y, z in map(axes, rows)]).reshape(-1, 3, 3)


def halves_mm(piece: Piece) -> Vector:
    """Along its own axes. It is all that an engine, a mesh or an export needs to make the shape."""
    a, b, c = piece.size_mm
    return a / 2, b / 2, c / 2


def width_mm(piece: Piece) -> float:
    """Where it is thinnest."""
    return min(piece.size_mm)


def radius_mm(piece: Piece) -> float:
    """Of the ball about its centre that holds it."""
    return math.hypot(*piece.size_mm) / 2


def fastest_corner_mm_s(piece: Piece) -> float:
    """At most."""
    return math.hypot(*piece.velocity_mm_s) + math.hypot(*piece.spin_rad_s) * radius_mm(piece)


def inertias(piece: Piece, mass_g: float) -> Vector:
    """About its own axes, in g·mm², if it has that mass."""
    a, b, c = piece.size_mm
    squares = a * a + b * b + c * c
    return mass_g * (squares - a * a) / 12, mass_g * (squares - b * b) / 12, mass_g * (squares - c * c) / 12


def extents_mm(piece: Piece, rotation: Quaternion) -> Vector:
    """As `Boxes.extents`. For a few pieces, plain Python is quicker than numpy."""
    (a, b, c), (i, j, k, w) = piece.size_mm, rotation
    return (
        a * abs(0.5 - j * j - k * k) + b * abs(i * j - k * w) + c * abs(i * k + j * w),
        a * abs(i * j + k * w) + b * abs(0.5 - i * i - k * k) + c * abs(j * k - i * w),
        a * abs(i * k - j * w) + b * abs(j * k + i * w) + c * abs(0.5 - i * i - j * j),
    )


@dataclass(frozen=True, eq=False)
class Boxes:
    centres: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3): a box's own axes as rows
    halves: Floats  # (n, 3): half the size along each of them

    @staticmethod
    def of(pieces: Sequence[Piece]) -> "Boxes":
        return Boxes.posed(pieces, [piece.position_mm for piece in pieces], [piece.rotation for piece in pieces])

    @staticmethod
    def posed(pieces: Sequence[Piece], positions_mm: ArrayLike, rotations: ArrayLike) -> "Boxes":
        halves = np.array([piece.size_mm for piece in pieces], dtype=float).reshape(-1, 3) / 2
        return Boxes(np.array(positions_mm, dtype=float).reshape(-1, 3), axes_of(rotations), halves)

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

    @property
    def radii(self) -> Floats:
        return np.asarray(np.linalg.norm(self.halves, axis=1))

    def long_axis(self, index: int) -> Floats:
        return np.asarray(self.axes[index, self.halves[index].argmax()])

    def normal_at(self, index: int, point: Floats) -> Floats:
        """Outwards, at a point on that box."""
        local = self.axes[index] @ (point - self.centres[index]) / self.halves[index]
        axis = int(np.abs(local).argmax())
        return np.asarray(np.sign(local[axis]) * self.axes[index, axis])

    def nearest_to(self, points: Floats) -> Floats:
        """(n, k, 3): the points of each box that are nearest to its own (n, k, 3)."""
        local = (points - self.centres[:, None]) @ self.axes.transpose(0, 2, 1)
        return self.centres[:, None] + np.clip(local, -self.halves[:, None], self.halves[:, None]) @ self.axes

    def patches_facing(self, wind: Floats) -> tuple[Floats, Floats]:
        """Each box's windward side, in patches: (n, k, 3) levers from its centre, and (n, k) m² across the wind."""
        facing, arms = self.axes @ wind, self.axes * self.halves[:, :, None]
        spans = np.stack([np.roll(arms, 1, axis=1), np.roll(arms, 2, axis=1)], axis=2)
        levers = (-np.sign(facing)[:, :, None] * arms)[:, :, None] + _PATCH_MIDDLES @ spans
        face_areas = 4e-6 * self.halves.prod(axis=1, keepdims=True) / self.halves * np.abs(facing)
        areas = np.repeat(face_areas / len(_PATCH_MIDDLES), len(_PATCH_MIDDLES), axis=1)
        return levers.reshape(*areas.shape, 3), areas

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
