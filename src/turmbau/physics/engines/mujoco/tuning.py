"""How finely MuJoCo steps a group, and how hard its contacts are."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from statistics import median_low

from turmbau.base.tolerances import BOUNCE_MM_S, CALM_MM_S
from turmbau.physics.bodies import Body, Group
from turmbau.physics.engines.mujoco.geoms import is_box
from turmbau.physics.engines.mujoco.spins import is_even_ball, is_wheel
from turmbau.physics.ticks import TICK_HZ
from turmbau.scene.rotations import rotate

_STEPS: tuple[int, ...] = (2, 4, 8, 16, 32, 64)  # in a tick; few, so that groups share arenas
_TRAVEL_RADII = 0.8  # in a step; gaps are closed along straight lines, and corners move on arcs
_STRIKING_HZ = 480  # the bounce begins only as its step ends, which shows where both pieces slide on
_SLOW_MM_S = 50.0
_GIVE = 5.0  # times MuJoCo's hardest contact; the solver needs fewer iterations for softer ones
# A stack that takes up its load swings past its sag, so it tips early by the square root of its give.
_STACKED_SHARE = 0.01  # of that give
_STACKED_MM_S = 10.0  # the give grows smoothly up to this speed, since a jump would jolt the stack
_LIVELY_MM_S = 2.0  # what bounces or rolls is never softer than at this speed, which would blunt both
_SOFTENING_MM_S = 100.0  # a fast piece is in no stack, so its give grows with the square of its speed...
_MOST_SOFTENING = 50.0  # ...by up to this
_MOST_LOAD = 20.0  # times a piece's own weight; under more, it would sag
_SOFT_FROM_LEVELS = 21  # a stack that is more pieces high sways unless its contacts are harder
_MOST_SHARED_PARTS = 32  # a model with a solid of more takes long to make, so it is not made anew for other groups
_WOBBLE = 1e-3  # of a cylinder's spin; with more across its axis, the steps must follow how that goes round
_MOST_EXACT = 120  # pieces; the exact solver would take minutes over more that all move


@dataclass(frozen=True)
class Tuning:
    steps: int
    exact: bool
    """The other solver costs the same for each contact, but nothing comes to rest in it."""
    kind: Hashable
    """Only groups of one kind share a model, so that boxes keep their quicker ways."""
    stacked: bool
    """Whether most of it lies still, or moves as one."""
    gives: dict[Body, float]
    """Of each body's contacts, for each gram."""


def tuning_for(group: Group, least_hz: float) -> Tuning:
    lively = [body for body in group if body.piece.bounce]
    if boxes := all(is_box(body.solid) for body in group):
        choices, turning_hz = _STEPS, max(body.speed_mm_s / body.radius_mm for body in group) / _TRAVEL_RADII
    else:
        choices, turning_hz = _steps_for_shapes(group)
        lively += filter(_spins_in_place, group)
    hz = max(least_hz, turning_hz, _STRIKING_HZ if _may_strike_in_a_slide(group) else 0)
    exact = len(group) <= _MOST_EXACT or median_low(body.speed_mm_s for body in group) < _SLOW_MM_S
    unrests = _unrests_mm_s(group) if exact else {body: max(body.speed_mm_s, _STACKED_MM_S) for body in group}
    levels = max(body.motion.position_mm[2] / body.width_mm for body in group)
    give = _GIVE * (_SOFT_FROM_LEVELS / max(levels, _SOFT_FROM_LEVELS)) ** 3
    as_if_g = max(body.piece.mass_g for body in group) / _MOST_LOAD
    stacked = median_low(unrests.values()) < _STACKED_MM_S
    for body in lively:
        unrests[body] = min(unrests[body], _LIVELY_MM_S)
    return Tuning(
        steps=next((steps for steps in choices if steps * TICK_HZ >= hz), _STEPS[-1]),
        exact=exact,
        kind=boxes or (any(len(body.solid.parts) > _MOST_SHARED_PARTS for body in group) and group),
        stacked=stacked,
        gives={body: _softened(give, unrest) / max(body.piece.mass_g, as_if_g) for body, unrest in unrests.items()},
    )


def _spins_in_place(body: Body) -> bool:
    if not is_wheel(body):
        return is_even_ball(body)
    i, j, k, w = body.motion.rotation
    *across, about_axis = rotate((-i, -j, -k, w), body.motion.spin_rad_s)
    return math.hypot(*across) < _WOBBLE * abs(about_axis)


def _steps_for_shapes(group: Group) -> tuple[tuple[int, ...], float]:
    """The steps that it may have in a tick, and the rate that it needs."""
    if len(group) == 1 and _spins_in_place(group[0]):  # its travel needs none, since the table is the same everywhere
        return ((1, *_STEPS) if abs(group[0].motion.velocity_mm_s[2]) < CALM_MM_S else _STEPS), 0.0
    return _STEPS, max(map(_turning_hz, group))


def _turning_hz(body: Body) -> float:
    """A spin that moves no surface needs no steps."""
    speed_mm_s = math.hypot(*body.motion.velocity_mm_s) if _spins_in_place(body) else body.speed_mm_s
    return speed_mm_s / body.radius_mm / _TRAVEL_RADII


def _may_strike_in_a_slide(group: Group) -> bool:
    fastest = max(group, key=attrgetter("speed_mm_s"))
    level_mm_s = math.hypot(*fastest.motion.velocity_mm_s[:2])
    return len(group) > 1 and level_mm_s > max(0.99 * fastest.speed_mm_s, BOUNCE_MM_S)


def _unrests_mm_s(group: Group) -> dict[Body, float]:
    """Each body's speed against the table, or against the next one up or down if that is less."""
    unrests = {body: body.speed_mm_s for body in group}
    for lower, upper in pairwise(sorted(group, key=lambda body: body.motion.position_mm[2])):
        if (apart := lower.motion.mm_s_from(upper.motion, max(lower.radius_mm, upper.radius_mm))) < _STACKED_MM_S:
            unrests[lower], unrests[upper] = min(unrests[lower], apart), min(unrests[upper], apart)
    return unrests


def _softened(give: float, unrest_mm_s: float) -> float:
    share = _STACKED_SHARE + (1 - _STACKED_SHARE) * min(unrest_mm_s / _STACKED_MM_S, 1) ** 2
    return share * give + min((unrest_mm_s / _SOFTENING_MM_S) ** 2, _MOST_SOFTENING)
