"""The space that bodies may take up within a tick. Plain Python is quicker here than numpy, as groups are small."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from turmbau.base.tolerances import REACH_MM
from turmbau.physics.ticks import TICK_S

if TYPE_CHECKING:
    from turmbau.physics.bodies import Body

AHEAD_S = 1.5 * TICK_S  # a piece may speed up within the tick

Bounds = tuple[float, float, float, float, float, float]
"""The least x, y and z, then the greatest."""


@dataclass(slots=True)
class Sweep:
    """Of a group: its bounds, and those of each body."""

    bounds: Bounds
    parts: list[Bounds]

    @staticmethod
    def of(bodies: Sequence["Body"]) -> "Sweep":
        if len(bodies) == 1:
            return Sweep(bounds := _swept(bodies[0], bodies[0].speed_mm_s), [bounds])
        fastest_mm_s = max(body.speed_mm_s for body in bodies)
        parts = [_swept(body, fastest_mm_s) for body in bodies]
        x0, y0, z0, x1, y1, z1 = zip(*parts, strict=True)
        return Sweep((min(x0), min(y0), min(z0), max(x1), max(y1), max(z1)), parts)

    def gap_mm(self, other: "Sweep") -> float:
        """At most the distance between the two; 0 or less if they meet."""
        least_mm = _gap_mm(self.bounds, other.bounds)
        if least_mm > 0 or len(self.parts) == len(other.parts) == 1:
            return least_mm
        least_mm = math.inf
        for own in self.parts:
            for theirs in other.parts if _gap_mm(own, other.bounds) < least_mm else ():
                if (least_mm := min(least_mm, _gap_mm(own, theirs))) <= 0:
                    return least_mm
        return least_mm


def _gap_mm(a: Bounds, b: Bounds) -> float:
    return max(a[0] - b[3], a[1] - b[4], a[2] - b[5], b[0] - a[3], b[1] - a[4], b[2] - a[5])


def _swept(body: "Body", fastest_mm_s: float) -> Bounds:
    """It sweeps along its path. What it may have of speed beyond that, by spin or by a hit, can go any way."""
    motion, (a, b, c) = body.motion, body.piece.size_mm
    (x, y, z), (vx, vy, vz), (i, j, k, w) = motion.position_mm, motion.velocity_mm_s, motion.rotation
    half_x = a * abs(0.5 - j * j - k * k) + b * abs(i * j - k * w) + c * abs(i * k + j * w)
    half_y = a * abs(i * j + k * w) + b * abs(0.5 - i * i - k * k) + c * abs(j * k - i * w)
    half_z = a * abs(i * k - j * w) + b * abs(j * k + i * w) + c * abs(0.5 - i * i - j * j)
    lands = z - half_z + AHEAD_S * vz < REACH_MM  # the table may turn it any way, too
    any_way = REACH_MM / 2 + AHEAD_S * (fastest_mm_s if lands else fastest_mm_s - math.hypot(vx, vy, vz))
    dx, dy, dz = AHEAD_S / 2 * vx, AHEAD_S / 2 * vy, AHEAD_S / 2 * vz
    half_x, half_y, half_z = half_x + any_way + abs(dx), half_y + any_way + abs(dy), half_z + any_way + abs(dz)
    return (x + dx - half_x, y + dy - half_y, z + dz - half_z, x + dx + half_x, y + dy + half_y, z + dz + half_z)
