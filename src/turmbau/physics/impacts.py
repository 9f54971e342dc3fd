"""What hit what. It is worked out from the motions just before a knock, so it is the same for any engine."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from turmbau.base.tolerances import CALM_MM_S, IMPACT_MM_S, TOUCH_MM
from turmbau.geometry.boxes import UP, Bools, Floats, cross
from turmbau.geometry.separation import separate
from turmbau.physics.recording import POSITION, ROTATION, SPIN, VELOCITY, Motions
from turmbau.physics.shapes import boxes_at, nearest_on
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.pieces import diameter_mm
from turmbau.scene.rotations import Vector, vector

_PROJECTIONS = 12


@dataclass(frozen=True)
class Impact:
    time_s: float
    piece: str
    """The faster of the two."""
    other: str | None
    """None for the table."""
    speed_mm_s: float
    """At which the two surfaces closed in on each other."""
    at_mm: Vector


class _Moving:
    """Pieces at the start of a tick."""

    def __init__(self, motions: Motions) -> None:
        rows, radii = motions.rows, [diameter_mm(piece) / 2 for piece in motions.pieces]
        self.boxes = boxes_at(motions.pieces, rows[:, POSITION], rows[:, ROTATION])
        self._velocities, self._spins = rows[:, VELOCITY], rows[:, SPIN]
        self.speeds = np.linalg.norm(self._velocities, axis=1) + np.linalg.norm(self._spins, axis=1) * radii

    def velocity_at(self, index: int, points: Floats) -> Floats:
        return np.asarray(self._velocities[index] + cross(self._spins[index], points - self.boxes.centres[index]))


class _Approach(NamedTuple):
    piece: int
    other: int | None
    point: Floats
    normal: Floats
    """From the other to the piece."""
    gap_mm: float


def impacts_in_tick(tick: int, before: Motions, knocked: Collection[str], down: Vector) -> list[Impact]:
    moving, ids = _Moving(before), [piece.id for piece in before.pieces]
    gravity = np.outer(moving.speeds > CALM_MM_S, down) * GRAVITY_MM_S2  # a slower piece is taken to be supported
    impacts = []
    for piece, other, point, normal, gap_mm in _approaches(moving, np.isin(ids, list(knocked))):
        velocity, pull = moving.velocity_at(piece, point), gravity[piece]
        if other is not None:
            velocity, pull = velocity - moving.velocity_at(other, point), pull - gravity[other]
        closing, gaining = -float(velocity @ normal), -float(pull @ normal)
        speed = math.sqrt(max(closing**2 + 2 * gaining * gap_mm, 0))
        if closing > 0 and speed >= IMPACT_MM_S and gap_mm <= (closing + speed) / 2 * TICK_S + TOUCH_MM:
            flight_s = min(2 * gap_mm / (closing + speed), TICK_S)
            at_mm = point + moving.velocity_at(piece, point) * flight_s + gravity[piece] * flight_s**2 / 2
            hit = None if other is None else ids[other]
            impacts.append(Impact(tick * TICK_S + flight_s, ids[piece], hit, speed, vector(at_mm)))
    return sorted(impacts, key=lambda impact: impact.time_s)


def _approaches(moving: _Moving, knocked: Bools) -> Iterator[_Approach]:
    boxes, speeds = moving.boxes, moving.speeds
    reaches = (speeds + GRAVITY_MM_S2 * TICK_S) * TICK_S + TOUCH_MM
    for index in np.flatnonzero(knocked & (boxes.bottoms < reaches)).tolist():
        corners = boxes.corners[index]
        heights = corners[:, 2] + moving.velocity_at(index, corners)[:, 2] * TICK_S
        foot = corners[heights < heights.min() + TOUCH_MM].mean(axis=0)
        yield _Approach(index, None, foot, UP, max(float(foot[2]), 0))
    first, second = boxes.near_pairs(reaches[:, None])
    first, second = (side[knocked[first] | knocked[second]] for side in (first, second))
    faster, slower = np.where(speeds[first] >= speeds[second], (first, second), (second, first))
    own, others = boxes[faster], boxes[slower]
    apart, points = separate(others, own), own.centres
    for _ in range(_PROJECTIONS):  # to and fro between two boxes, a point closes in on where they are nearest
        points = nearest_on(own, nearest_on(others, points))
    gaps = np.maximum(apart.widest, 0).tolist()
    yield from map(_Approach, faster.tolist(), slower.tolist(), points, apart.widest_normals, gaps)
