"""Many posed pieces of any shape, as arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.geometry.bounds import meeting_pairs
from turmbau.geometry.rays import passes_ball, ray_hits, wind_patches
from turmbau.scene.rotations import axes
from turmbau.scene.shapes.solid import Solid

_TABLE_WAYS = np.concatenate([-np.eye(3), np.eye(3)])
_FEW_ROTATIONS = 24  # up to so many, plain numbers are quicker than arrays


def axes_of(rotations: ArrayLike) -> Floats:
    """For each quaternion, the turned x, y and z axes as rows."""
    rows = np.asarray(rotations, dtype=float).reshape(-1, 4)
    if len(rows) > _FEW_ROTATIONS:
        return np.array(axes(rows.T)).transpose(2, 0, 1).copy()  # type: ignore[arg-type]
    return np.array([x + y + z for x, y, z in map(axes, rows.tolist())]).reshape(-1, 3, 3)


class Solids:
    """They never change. `posing.py` makes them."""

    def __init__(self, centres: Floats, axes: Floats, shapes: Sequence[Solid]) -> None:
        self.centres = centres  # (n, 3)
        self.axes = axes  # (n, 3, 3): a piece's own axes as rows
        self._shapes = shapes

    @property
    def shapes(self) -> Sequence[Solid]:
        return self._shapes

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: Ints | Bools | list[int]) -> Self:
        shapes = [self.shapes[index] for index in np.arange(len(self))[chosen].tolist()]
        return type(self)(self.centres[chosen], self.axes[chosen], shapes)

    def at(self, centres: Floats) -> Self:
        return type(self)(centres, self.axes, self.shapes)

    def reach_along(self, directions: Floats) -> Floats:
        """(n, k): how far each goes from its centre along (k, 3) directions, or along its own (n, k, 3).

        A piece need not go as far the opposite way.
        """
        local = directions @ self.axes.transpose(0, 2, 1)
        return self._by_shape(Solid.reach, local, np.empty(local.shape[:-1]))

    def farthest_along(self, directions: Floats) -> Floats:
        """(n, k, 3): a point of each that goes so far."""
        local = directions @ self.axes.transpose(0, 2, 1)
        return self.centres[:, None] + self._by_shape(Solid.support, local, np.empty(local.shape)) @ self.axes

    def _by_shape(self, ask: Callable[[Solid, Floats], Floats], local: Floats, answers: Floats) -> Floats:
        for shape, indices in self._alike.items():
            answers[indices] = ask(shape, local[indices])
        return answers

    @cached_property
    def _alike(self) -> dict[Solid, list[int]]:
        alike: dict[Solid, list[int]] = {}
        for index, shape in enumerate(self.shapes):
            alike.setdefault(shape, []).append(index)
        return alike

    @cached_property
    def _reaches(self) -> Floats:
        return self.reach_along(_TABLE_WAYS)

    @property
    def lows(self) -> Floats:
        """(n, 3): the least x, y and z of each."""
        return self.centres - self._reaches[:, :3]

    @property
    def highs(self) -> Floats:
        return self.centres + self._reaches[:, 3:]

    @property
    def bottoms(self) -> Floats:
        return self.lows[:, 2]

    @property
    def tops(self) -> Floats:
        return self.highs[:, 2]

    @cached_property
    def corners(self) -> Floats:
        """(n, 8, 3): of the box that holds each, along its own axes. They serve to frame it, and may lie off it."""
        own = np.array([shape.outer_corners for shape in self.shapes]).reshape(-1, 8, 3)
        return self.centres[:, None] + own @ self.axes

    @property
    def sizes(self) -> Floats:
        """(n, 3): of that box."""
        return np.array([shape.size_mm for shape in self.shapes]).reshape(-1, 3)

    @property
    def lengths(self) -> Floats:
        return np.asarray(self.sizes.max(axis=1))

    @property
    def thicknesses(self) -> Floats:
        return np.array([shape.width_mm for shape in self.shapes])

    @property
    def radii(self) -> Floats:
        """Of the ball about its centre that holds each."""
        return np.array([shape.radius_mm for shape in self.shapes])

    def long_axis(self, index: int) -> Floats:
        return np.asarray(self.axes[index, self.sizes[index].argmax()])

    def near_pairs(self, reach_mm: float | Floats) -> tuple[Ints, Ints]:
        """The pairs i < j whose bounds meet when each is grown by its reach: one, or (n, 3)."""
        return meeting_pairs(self.lows - reach_mm, self.highs + reach_mm)

    def ray_entries(self, origins: Floats, direction: Floats) -> Floats:
        """(rays, n): how far along a unit `direction` each ray enters each piece; infinite where it does not."""
        entries, to_centres = np.full((len(origins), len(self)), np.inf), self.centres - origins[:, None]
        near, ways = passes_ball(to_centres, direction, self.radii), self.axes @ direction
        for shape, indices in self._alike.items():
            rays, places = np.nonzero(near[:, indices])
            if len(pieces := np.take(indices, places)):
                starts = -(self.axes[pieces] @ to_centres[rays, pieces, :, None])[..., 0]
                entries[rays, pieces] = ray_hits(shape, starts, ways[pieces])[0]
        return entries

    def are_hit(self, origins: Floats, direction: Floats) -> Bools:
        """Whether each is met by a ray of its own, along a unit `direction`."""
        starts, ways = (self.axes @ (origins - self.centres)[..., None])[..., 0], self.axes @ direction
        hit = np.zeros(len(self), bool)
        for shape, indices in self._alike.items():
            hit[indices] = np.isfinite(ray_hits(shape, starts[indices], ways[indices])[0])
        return hit

    def normal_met(self, index: int, origin: Floats, direction: Floats) -> Floats:
        """Outwards, where that ray enters that piece."""
        own = self.axes[index]
        _, normals = ray_hits(self.shapes[index], (origin - self.centres[[index]]) @ own.T, direction[None] @ own.T)
        return np.asarray(normals[0] @ own)

    def patches_facing(self, wind: Floats) -> tuple[Floats, Floats]:
        """Each one's windward side, in patches: (n, k, 3) levers from its centre, and (n, k) m² across the wind."""
        points, areas_mm2 = map(np.array, zip(*map(wind_patches, self.shapes), strict=True))
        return points @ self.axes, 1e-6 * np.maximum(areas_mm2 @ self.axes @ -wind, 0)
