"""How finely MuJoCo steps a group, and how hard its contacts are."""

import math
from dataclasses import dataclass
from operator import attrgetter
from statistics import median_low

from turmbau.physics.bodies import Body, Group
from turmbau.physics.ticks import TICK_HZ

_STEPS = (2, 4, 8, 16, 32, 64)  # in a tick; few, so that groups share arenas
_TRAVEL_RADII = 0.8  # in a step; gaps are closed along straight lines, and corners move on arcs
_SLIDING_HZ = 480  # a slide ends half a step's travel short
_SLOW_MM_S = 50.0
_GIVE = 5.0  # times MuJoCo's hardest contact; the solver needs fewer iterations for softer ones
# A stack that takes up its load swings past its sag, so it tips early by the square root of its give.
_RESTING_SHARE = 0.02  # of that give; a group at rest needs few iterations anyway
_RESTING_MM_S = 10.0  # the give grows smoothly up to this speed, since a jump would jolt the stack
_MOST_LOAD = 20.0  # times a piece's own weight; under more, it would sag
_SOFT_FROM_LEVELS = 21  # a stack that is more pieces high sways unless its contacts are harder
_MOST_EXACT = 120  # pieces; the exact solver would take minutes over more that all move


@dataclass(frozen=True)
class Tuning:
    steps: int
    exact: bool
    """The other solver costs the same for each contact, but nothing comes to rest in it."""
    give: float
    as_if_g: float
    """A lighter piece gets contacts as hard as one of this mass would."""
    resting: bool
    """It may then be balanced on any corner of a joint."""


def tuning_for(group: Group, least_hz: float) -> Tuning:
    fastest = max(group, key=attrgetter("speed_mm_s"))
    turning_hz = max(body.speed_mm_s / body.radius_mm for body in group) / _TRAVEL_RADII
    hz = max(least_hz, turning_hz, _SLIDING_HZ if _slides(fastest) else 0)
    levels = max(body.motion.position_mm[2] / min(body.piece.size_mm) for body in group)
    small = len(group) <= _MOST_EXACT  # a larger one would take too long to settle on harder contacts
    resting = small and fastest.speed_mm_s < _RESTING_MM_S
    share = _RESTING_SHARE + (1 - _RESTING_SHARE) * (fastest.speed_mm_s / _RESTING_MM_S) ** 2 if resting else 1
    return Tuning(
        steps=next((steps for steps in _STEPS if steps * TICK_HZ >= hz), _STEPS[-1]),
        exact=small or median_low(body.speed_mm_s for body in group) < _SLOW_MM_S,
        give=share * _GIVE * (_SOFT_FROM_LEVELS / max(levels, _SOFT_FROM_LEVELS)) ** 3,
        as_if_g=max(body.piece.mass_g for body in group) / _MOST_LOAD,
        resting=resting,
    )


def _slides(body: Body) -> bool:
    return math.hypot(*body.motion.velocity_mm_s[:2]) > max(0.99 * body.speed_mm_s, _SLOW_MM_S)
