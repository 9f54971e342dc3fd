"""Where thousands of bodies are, as arrays, and how far apart they are at least."""

from collections.abc import Iterable

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import LEVEL_JOINT_COSINE, REACH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.solids import axes_of
from turmbau.physics.bodies import POSITION, ROTATION, SPIN, VELOCITY, Body, rows_of

_NEAREST = 6  # for each body, so many others are looked at closely; the rest count by their bounds
_PAIRS_AT_ONCE = 2**16
_OPPOSITE = [3, 4, 5, 0, 1, 2]


class Places:
    """Each body is known by its number, and counts as the box that just holds it."""

    def __init__(self, bodies: Iterable[Body]) -> None:
        self.bodies = list(bodies)
        self.pieces = [body.piece for body in self.bodies]
        self._numbers = {body: number for number, body in enumerate(self.bodies)}
        self.rows = rows_of(self.bodies)
        self.radii_mm = np.array([body.radius_mm for body in self.bodies])
        lows, highs = np.reshape([body.solid.lows_and_highs for body in self.bodies], (-1, 2, 3)).transpose(1, 0, 2)
        self._middles, self._halves = (lows + highs) / 2, (highs - lows) / 2
        self._centres, self._axes = np.empty_like(lows), np.empty((len(lows), 3, 3))
        self._bounds = np.empty((6, len(lows)))
        """Their least x, y and z, and their greatest with the sign turned. So one comparison tests all six."""
        self._pose(np.arange(len(lows)))

    def numbers(self, bodies: Iterable[Body]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, bodies), int)

    def at(self, numbers: Ints) -> list[Body]:
        return list(map(self.bodies.__getitem__, numbers.tolist()))

    def update(self, numbers: Ints) -> None:
        self.rows[numbers] = rows_of(self.at(numbers))
        self._pose(numbers)

    def _pose(self, numbers: Ints) -> None:
        self._axes[numbers] = axes = axes_of(self.rows[numbers, ROTATION])
        self._centres[numbers] = centres = self.rows[numbers, POSITION] + (self._middles[numbers, None] @ axes)[:, 0]
        extents = (self._halves[numbers, None] @ np.abs(axes))[:, 0]
        self._bounds[:, numbers] = np.hstack([centres - extents, -centres - extents]).T

    def speeds_mm_s(self, numbers: Ints) -> Floats:
        """Of their fastest corners, at most."""
        rows = self.rows[numbers]
        spins = np.linalg.norm(rows[:, SPIN], axis=1)
        return np.asarray(np.linalg.norm(rows[:, VELOCITY], axis=1) + spins * self.radii_mm[numbers])

    def askew(self, numbers: Ints) -> Bools:
        """Whether none of each one's own axes is upright."""
        return np.asarray(np.abs(self._axes[numbers, :, 2]).max(axis=1) < LEVEL_JOINT_COSINE)

    def around(self, sources: Ints, within_mm: float, among: Ints) -> Ints:
        """Those that come so near to the bounds of all the sources together."""
        limits = within_mm - self._bounds[:, sources].min(axis=1)[_OPPOSITE, None]
        return among.compress((self._bounds <= limits).all(axis=0)[among])

    def near_pairs(self, numbers: Ints, reaches_mm: float | Floats) -> tuple[Ints, Ints]:
        """By their places in `numbers`: those whose bounds meet, when each is grown by its reach."""
        return Boxes(self._centres[numbers], self._axes[numbers], self._halves[numbers]).near_pairs(reaches_mm)

    def touching(self, numbers: Ints) -> tuple[Ints, Ints]:
        first, second = self.near_pairs(numbers, REACH_MM / 2)
        touch = self._gaps_mm(numbers[first], numbers[second]) <= REACH_MM
        return first[touch], second[touch]

    def way_left_mm(self, sources: Ints, ways_mm: Floats, targets: Ints) -> Floats:
        """For each target, the most that any source has left of its way on meeting it; negative if none gets there."""
        most = max(_PAIRS_AT_ONCE // len(sources), 1)
        shares = (targets[first : first + most] for first in range(0, len(targets), most))
        return np.concatenate([self._way_left_mm(sources, ways_mm, share) for share in shares])

    def _way_left_mm(self, sources: Ints, ways_mm: Floats, targets: Ints) -> Floats:
        apart_mm = self._bounds[:, targets, None] + self._bounds[:, None, sources][_OPPOSITE]
        left_mm = ways_mm - apart_mm.max(axis=0, initial=0)
        row, column = np.nonzero(left_mm >= 0)
        if len(row) > _NEAREST * len(targets):
            row = np.repeat(np.arange(len(targets)), _NEAREST)
            column = np.argpartition(-left_mm, _NEAREST - 1, axis=1)[:, :_NEAREST].ravel()
        closely_mm = ways_mm[column] - self._gaps_mm(targets[row], sources[column])
        left_mm[row, column] = np.minimum(left_mm[row, column], closely_mm)
        return np.asarray(left_mm.max(axis=1))

    def _gaps_mm(self, first: Ints, second: Ints) -> Floats:
        """At most their distance: the widest gap across any of their faces."""
        own, other, halves = self._axes[first], self._axes[second], self._halves[..., None]
        apart, across = (self._centres[second] - self._centres[first])[..., None], np.abs(own @ other.mT)
        own_mm = np.abs(own @ apart) - halves[first] - across @ halves[second]
        other_mm = np.abs(other @ apart) - halves[second] - across.mT @ halves[first]
        return np.asarray(np.maximum(own_mm, other_mm).max(axis=(1, 2)))
