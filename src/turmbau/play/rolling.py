"""How a ball leaves a hand: on the table, and rolling without a slip."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.placing import first_free
from turmbau.geometry.posing import solids_of
from turmbau.scene.actions import MAX_SPIN_RAD_S, AnyAction, Throw
from turmbau.scene.builders import ball
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, heading, vector

USUAL_BALL = ball("ball", 40, 190, ZERO, color="red")
RUN_UP_MM = 200.0  # to a point that is aimed at; far enough to see it coming
_SLOWEST_MM_S, _FASTEST_MM_S = 100.0, 3000.0


def roll(
    by: str,
    ball: Piece,
    through_mm: Vector,
    heading_deg: float,
    strength: float,
    others: Sequence[Piece],
    run_up_mm: float = 0.0,
) -> Throw:
    """Along the line through that point. It starts so far short of it, or farther where a piece is in the way."""
    radius_mm, way = ball.solid.radius_mm, np.array(heading(heading_deg))
    there = ball.moved((through_mm[0], through_mm[1], radius_mm))
    enter, leave = blocked_spans(solids_of([there]), solids_of(others), -way[None])
    back_mm = first_free(np.array([[run_up_mm]]), enter - TOUCH_MM, leave + TOUCH_MM)[0, 0]
    fastest_mm_s = min(_FASTEST_MM_S, MAX_SPIN_RAD_S * radius_mm)
    slowest_mm_s = min(_SLOWEST_MM_S, fastest_mm_s)
    speed_mm_s = slowest_mm_s + strength * (fastest_mm_s - slowest_mm_s)
    spin_rad_s = min(speed_mm_s / radius_mm, MAX_SPIN_RAD_S)
    return Throw(
        by=by,
        piece=there.moved(vector(there.position_mm - back_mm * way)),
        velocity_mm_s=vector(speed_mm_s * way),
        spin_rad_s=vector((-spin_rad_s * way[1], spin_rad_s * way[0], 0)),
    )


def rolled_ball(action: AnyAction | None) -> Piece | None:
    """If the action sets one going along the table."""
    if not isinstance(action, Throw) or action.velocity_mm_s[2]:
        return None
    piece = action.piece
    is_ball = abs(2 * piece.solid.radius_mm - piece.solid.width_mm) < TOUCH_MM / 10
    return piece if is_ball and piece.position_mm[2] <= piece.solid.radius_mm + TOUCH_MM else None
