"""What hit what. It is worked out from the motions just before a knock, so it is the same for any engine."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import UP, Floats, cross
from turmbau.base.tolerances import CALM_MM_S, IMPACT_MM_S, TOUCH_MM
from turmbau.geometry.posing import solids_at
from turmbau.geometry.separation import nearest_points, separate
from turmbau.physics.bodies import POSITION, ROTATION, SPIN, VELOCITY
from turmbau.physics.recording import Motions
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.rotations import Vector, vector
from turmbau.scene.shapes.parts import CORNER_SIGNS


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


def impacts_in_tick(tick: int, before: Motions, knocked: Collection[str], down: Vector) -> list[Impact]:
    ids, rows = [piece.id for piece in before.pieces], before.rows
    solids, felt = solids_at(before.pieces, rows[:, POSITION], rows[:, ROTATION]), np.isin(ids, list(knocked))
    speeds = np.linalg.norm(rows[:, VELOCITY], axis=1) + np.linalg.norm(rows[:, SPIN], axis=1) * solids.radii
    loads_mm = np.array([piece.center_of_mass_mm for piece in before.pieces])
    mass_centres = solids.centres + (loads_mm[:, None] @ solids.axes)[:, 0]
    reaches = (speeds + GRAVITY_MM_S2 * TICK_S) * TICK_S + TOUCH_MM
    gravity = np.outer(speeds > CALM_MM_S, down) * GRAVITY_MM_S2  # a slower piece is taken to be supported

    def velocity_at(index: int, points: Floats) -> Floats:
        return np.asarray(rows[index, VELOCITY] + cross(rows[index, SPIN], points - mass_centres[index]))

    def impact(piece: int, other: int | None, point: Floats, normal: Floats, gap_mm: float) -> Impact | None:
        """If they close that gap hard enough. The normal points from the other to the piece."""
        velocity, pull = velocity_at(piece, point), gravity[piece]
        if other is not None:
            velocity, pull = velocity - velocity_at(other, point), pull - gravity[other]
        closing, gaining = -float(velocity @ normal), -float(pull @ normal)
        speed = math.sqrt(max(closing**2 + 2 * gaining * gap_mm, 0))
        if closing <= 0 or speed < IMPACT_MM_S or gap_mm > (closing + speed) / 2 * TICK_S + TOUCH_MM:
            return None
        flight_s = min(2 * gap_mm / (closing + speed), TICK_S)
        at_mm = point + velocity_at(piece, point) * flight_s + gravity[piece] * flight_s**2 / 2
        return Impact(tick * TICK_S + flight_s, ids[piece], None if other is None else ids[other], speed, vector(at_mm))

    impacts = []
    for index in np.flatnonzero(felt & (solids.bottoms < reaches)).tolist():
        outwards = np.vstack([CORNER_SIGNS @ solids.axes[index] / math.sqrt(3), -UP])
        corners = np.unique(solids[[index]].farthest_along(outwards)[0], axis=0)
        heights = corners[:, 2] + velocity_at(index, corners)[:, 2] * TICK_S
        foot = corners[heights < heights.min() + TOUCH_MM].mean(axis=0)
        impacts.append(impact(index, None, foot, UP, max(float(foot[2]), 0)))

    first, second = solids.near_pairs(reaches[:, None])
    first, second = (side[felt[first] | felt[second]] for side in (first, second))
    faster, slower = np.where(speeds[first] >= speeds[second], (first, second), (second, first))
    own, others = solids[faster], solids[slower]
    apart, (_, points) = separate(others, own), nearest_points(others, own)
    gaps_mm = np.maximum(apart.widest, 0).tolist()
    impacts += map(impact, faster.tolist(), slower.tolist(), points, apart.widest_normals, gaps_mm)
    return sorted(filter(None, impacts), key=lambda impact: impact.time_s)
