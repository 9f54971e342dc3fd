"""How near two convex parts come, or how deep they overlap.

Both are the distance from the origin to the surface of the parts' difference: all points of the first less all of the
second. GJK finds it from outside, and an expanding polytope from inside. Whatever rounding does to either, the gap that
is returned was measured along the normal that is returned, so it never errs towards more room.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from turmbau.base.tolerances import NEGLIGIBLE, TINY
from turmbau.geometry.convex.posed import Posed, PosedCylinder
from turmbau.geometry.convex.simplex import Nearest, Tip, at_tip, nearest_in, on_first
from turmbau.geometry.convex.triples import between_segments, crossed, dot, minus, scaled, square_to, stepped, unit
from turmbau.scene.rotations import ZERO, Vector, Z, vector

PRECISION_MM = 1e-7
_STALLED_MM = 1e-5  # where rounding stops GJK short of the precision, this much is good enough
_MOST_STEPS = 100  # only a deep overlap about a cylinder's axis takes them all, and its normal is known beforehand

_Side = tuple[float, Vector, int, int, int]
"""Of the polytope: its distance from the origin, its normal, and its tips, counter-clockwise from outside."""


class Approach(NamedTuple):
    gap_mm: float
    """Negative for an overlap: the shortest move that ends it."""
    normal: Vector
    """From the first to the second."""
    on_first: Vector

    @property
    def on_second(self) -> Vector:
        return stepped(self.on_first, self.normal, self.gap_mm)


def approach(
    first: Posed, second: Posed, most_mm: float = math.inf, shift: Vector = ZERO, least_mm: float = -math.inf
) -> Approach:
    """With the second moved by `shift`.

    A gap that is seen to be over `most_mm`, or an overlap with a gap under `least_mm`, is not worked out further.
    """
    rounding = first.rounding_mm + second.rounding_mm
    cores = _Difference(first, second, shift)
    nearest = cores.from_outside(most_mm + rounding)
    if cores.gap <= most_mm + rounding:
        cores.try_the_obvious()
        distance = math.sqrt(nearest[0])
        if least_mm + rounding < distance and distance - cores.gap > (_STALLED_MM if cores.gap > 0 else PRECISION_MM):
            nearest = cores.from_inside(nearest, least_mm + rounding)
    return Approach(cores.gap - rounding, cores.normal, stepped(on_first(nearest), cores.normal, first.rounding_mm))


class _Difference:
    """It remembers the widest gap between the cores along any direction that was tried."""

    def __init__(self, first: Posed, second: Posed, shift: Vector) -> None:
        self._first, self._second, self._shift = first, second, shift
        self.gap, self.normal = -math.inf, Z
        self._obvious = False

    def _tip(self, direction: Vector) -> Tip:
        x, y, z = direction
        (a, b, c), (d, e, f), (g, h, i) = self._first.tip(direction), self._second.tip((-x, -y, -z)), self._shift
        u, v, w = a - d - g, b - e - h, c - f - i
        gap = -(x * u + y * v + z * w)
        if gap > self.gap + NEGLIGIBLE * self._obvious:
            self.gap, self.normal = gap, direction
        return (u, v, w), (a, b, c)

    def from_outside(self, most_mm: float) -> Nearest:
        between = stepped(minus(self._second.middle, self._first.middle), self._shift, 1)
        nearest = at_tip(self._tip(unit(between) if math.hypot(*between) > TINY else Z))
        for _ in range(_MOST_STEPS):
            squared, point, tips, _ = nearest
            distance = math.sqrt(squared)
            if distance <= PRECISION_MM / 2 or self.gap > most_mm:
                break
            tip = self._tip(scaled(point, -1 / distance))
            if distance - self.gap <= PRECISION_MM or (nearer := nearest_in((*tips, tip)))[0] >= squared:
                break
            nearest = nearer
        return nearest

    def try_the_obvious(self) -> None:
        """Building is made of exact fits. Their normals are known exactly, and win a tie with any that is searched."""
        found = self.gap, self.normal
        self.gap = -math.inf
        for direction in self._obvious_normals():
            self._tip(direction)
        self._obvious = self.gap >= found[0] - NEGLIGIBLE or found[0] <= 0
        if self.gap < found[0] - NEGLIGIBLE:
            self.gap, self.normal = found

    def _obvious_normals(self) -> Iterator[Vector]:
        first, second, shift = self._first, self._second, self._shift
        if isinstance(first, PosedCylinder) and isinstance(second, PosedCylinder):
            moved = (stepped(end, shift, 1) for end in second.spine[:2])
            here, there = between_segments(*first.spine[:2], *moved)
            yield first.outwards(minus(there, here))
        for own, other, sign in ((first, second, 1), (second, first, -1)):
            if isinstance(own, PosedCylinder) and other.is_ball:
                yield scaled(own.outwards(stepped(minus(other.middle, own.middle), shift, sign)), sign)
            if own.flats:
                normals = own.normals[own.flats]
                gaps = normals @ np.multiply(shift, sign) - own.reach(normals) - other.reach(-normals)
                yield vector(sign * normals[gaps.argmax()])

    def from_inside(self, nearest: Nearest, least_mm: float) -> Nearest:
        tips = self._tetrahedron(nearest[2])
        if not tips:
            return nearest
        sides = [_side(tips, *corners) for corners in ((0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3))]
        for _ in range(_MOST_STEPS):
            depth, normal, _, _, _ = min(sides)
            if -depth < least_mm:
                return nearest
            if -self.gap - depth <= PRECISION_MM:
                break
            tips.append(self._tip(normal))
            if -self.gap - depth <= PRECISION_MM:
                break
            (x, y, z), kept, edges = tips[-1][0], [], set[tuple[int, int]]()
            for side in sides:
                height, (u, v, w), a, b, c = side
                if u * x + v * y + w * z - height > NEGLIGIBLE:
                    edges.update(((a, b), (b, c), (c, a)))
                else:
                    kept.append(side)
            sides = kept + [_side(tips, a, b, len(tips) - 1) for a, b in edges if (b, a) not in edges] or sides
        # One face of the difference is many sides, and the nearest point is in just one of them.
        level = min(sides)[0] + _STALLED_MM
        lowest = ([tips[corner] for corner in side[2:]] for side in sides if side[0] <= level)
        target = scaled(self.normal, -self.gap)
        return min((nearest_in([(minus(at, target), own) for at, own in each]) for each in lowest), key=lambda n: n[0])

    def _tetrahedron(self, start: Sequence[Tip]) -> list[Tip]:
        """Any with a volume will do, for it grows around the origin. None where both cores are points."""
        tips = list(start) if len(start) == 4 and abs(_volume(start)) > _STALLED_MM else [self._tip(self.normal)]
        while len(tips) < 4:
            base = tips[0][0]
            arms = [minus(tip[0], base) for tip in tips[1:]]
            across = self.normal if not arms else square_to(arms[0]) if len(arms) == 1 else unit(crossed(*arms))
            height, tip = max(
                (abs(dot(minus(tip[0], base), across)), tip) for tip in map(self._tip, (across, scaled(across, -1)))
            )
            if height <= PRECISION_MM:
                return []
            tips.append(tip)
        return tips if _volume(tips) > 0 else [tips[1], tips[0], *tips[2:]]


def _volume(tips: Sequence[Tip]) -> float:
    a, b, c = (minus(tip[0], tips[0][0]) for tip in tips[1:])
    return dot(crossed(a, b), c) / 6


def _side(tips: Sequence[Tip], a: int, b: int, c: int) -> _Side:
    base = tips[a][0]
    normal = crossed(minus(tips[b][0], base), minus(tips[c][0], base))
    length = math.hypot(*normal)
    if not length:
        return math.inf, Z, a, b, c
    normal = scaled(normal, 1 / length)
    return dot(normal, base), normal, a, b, c
