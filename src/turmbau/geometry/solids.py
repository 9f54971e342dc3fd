"""Many posed pieces of any shape, as arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.scene.rotations import axes
from turmbau.scene.shapes.solid import Solid

_TABLE_WAYS = np.concatenate([-np.eye(3), np.eye(3)])


def axes_of(rotations: ArrayLike) -> Floats:
    """For each quaternion, the turned x, y and z axes as rows."""
    rows = np.asarray(rotations, dtype=float).reshape(-1, 4).tolist()
    return np.array([x + y + z for x, y, z in map(axes, rows)]).reshape(-1, 3, 3)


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
        alike: dict[Solid, list[int]] = {}
        for index, shape in enumerate(self.shapes):
            alike.setdefault(shape, []).append(index)
        for shape, indices in alike.items():
            answers[indices] = ask(shape, local[indices])
        return answers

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
        lows, highs = (self.lows - reach_mm).T, (self.highs + reach_mm).T
        starts_before_end = (lows[:, :, None] <= highs[:, None, :]).all(axis=0)
        first, second = np.nonzero(starts_before_end & starts_before_end.T)
        ordered = first < second
        return first[ordered], second[ordered]
