"""Which of PyBullet's solvers moves a group of pieces, and how finely.

The direct solver is exact for level stacks, but it only estimates the friction that holds a lean, and its cost is cubic
in the joints. The iterative one gets friction right, and is as stiff as a group calls for and can afford.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low

from turmbau.base.tolerances import BEARING_GAP_MM, BOUNCE_MM_S, CALM_MM_S, TOUCH_MM
from turmbau.physics.bodies import Body, Group
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.engines.bullet.forms import BRISK_MM_S
from turmbau.physics.engines.bullet.neighbours import Neighbours
from turmbau.physics.engines.bullet.rolling import may_roll
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.scene.shapes.parts import Hull

EMBED_MM = 0.0001  # Bullet sees a contact only once two boxes overlap, and exact contact makes a column sway
_RATES_HZ = [steps * TICK_HZ for steps in (1, 2, 4, 8, 12, 16, 24, 32, 48, 64)]  # few, so that groups share arenas
_TRAVEL_MM = 1.5  # the farthest a piece moves in one step, and so the deepest it digs in
_BOUNCE_HZ = 960  # a landing then digs in too little to spoil the bounce
_SOFT_FROM = 0.2  # three dice; below it, the iterative solver converges within a step

_MOST_DIRECT_JOINTS = 30
_DIRECT_JOINTS_A_TICK = 7  # with fewer, more than one step a tick costs little
_FALLBACK_ITERATIONS = 100  # at an exact tie it hands a step to the iterative solver, with the last step's forces
_IMPACT_FALLBACK_ITERATIONS = 500  # those are no help in an impact
_DIRECT_TRAVEL_MM = 2 * _TRAVEL_MM  # the price of a tall tower's collapse keeping up with real time
_LANDING_HZ = 400  # for one piece
_SWAYING_TICKS = 12  # for which such a stack keeps its tuning
_DIG_MM = 0.4  # how far a slow landing may dig in

_HZ_PER_ROOT_SOFTNESS = 400.0
_TUMBLING_MM_S = 150.0  # when most of a group is this fast, there is no stack left to keep stiff
_TUMBLING_RAD_S = 2.0
_HANDFUL = 6
_ITERATIONS = (12, 24, 48)  # with fewer, a tall stack flutters; a step that converges takes only what it needs
_SETUP_ITERATIONS = 10  # finding a step's contacts costs as much as these
_BUDGET = 4.6e6  # joints × steps × iterations in a second: about two thirds of real time on one core
_GLIDE_RADII = 0.018  # in a step; from 0.02 on, Bullet loses a sliding contact, and the piece dips and trips on seams
_GLIDE_BUDGET = 3 * _BUDGET  # a glide is soon over
_PATIENCE_TICKS = tick_of(0.25)
_MOST_ITERATIONS = 192

# Of any contact but that of two sharp boxes, Bullet finds one point a step, and remembers it for a while.
_SHAPED_HZ = 3840  # a pillar then stands to within 1% of its limit
_SHAPED_DIRECT_HZ = 480
_SHAPED_TUMBLING_HZ = 1920
_SHAPED_BUDGET = 2 * _BUDGET
_PARTS_A_JOINT, _MOST_JOINTS_A_PIECE = 2, 150
_LIVELY_BOUNCE = 0.5  # undoing an impact's overlap adds to the rebound, which from here on needs the finest steps


@dataclass(frozen=True)
class Tuning:
    """How an arena steps. Groups with the same tuning can share one."""

    direct: bool
    hz: int
    iterations: int
    heaviest_g: float = 1.0
    """To within a factor of ten; only the direct solver needs it."""
    bounces: bool = True
    dull: bool = False
    """The iterative solver's joints are springs. This keeps a stack that is struck from bouncing on them."""
    firmly: bool = False
    """Whether anchors pull hard. A heap needs that, but it would make a tall stack flutter."""
    shaped: bool = False
    """Whether there may be other pieces than sharp boxes."""
    forgetful: bool = False
    """A point that such a piece finds on its way to a flush seam would stay in its way, as a wall."""
    anchored: bool = field(default=False, compare=False)
    """A contact then springs back while its friction suffices, so it cannot creep. But it keeps its first normal."""
    damped: bool = field(default=False, compare=False)
    """This takes out the sway on those springs, which rigid pieces would not have."""
    gliders: tuple[Body, ...] = field(default=(), compare=False)
    """The pieces that slide over flush seams, with nothing in their way."""


# The solver needs hundreds of iterations to pass a load down, and until then a flicked piece feels too little friction.
_FLICKED = Tuning(False, _RATES_HZ[-1], _MOST_ITERATIONS)


class Tuner:
    """Chooses each group's tuning, tick by tick."""

    def __init__(self, disturbances: Disturbances, shaped: Container[Group]) -> None:
        self._disturbances, self._shaped = disturbances, shaped
        self.pushed: set[Body] = set()
        """Since the last tick, or earlier if they still slip under a load."""
        self._last: dict[Body, Tuning] = {}
        self._calm_ticks: dict[Group, int] = {}
        self._good_for_ticks: dict[Group, int] = {}

    def tunings(self, groups: Sequence[Group]) -> dict[Group, Tuning]:
        calm = (group for group in groups if all(body.speed_mm_s < CALM_MM_S for body in group))
        self._calm_ticks = {group: self._calm_ticks.get(group, 0) + 1 for group in calm}
        hammered, good_for_ticks, self._good_for_ticks = self._disturbances.hammering, self._good_for_ticks, {}
        flicked, chosen = {group: self._flicked_under_load(group) for group in groups}, {}
        for group in groups:
            if flicked[group]:
                chosen[group] = replace(_FLICKED, shaped=group in self._shaped)
                continue
            last = self._last.get(group[0]) if all(body.simulated for body in group) else None
            if last and good_for_ticks.get(group) and _only_sways(group):
                chosen[group], self._good_for_ticks[group] = last, good_for_ticks[group] - 1
                continue
            chosen[group] = tuning = self._tuning(group, last, hammered)
            if tuning.direct and tuning == last and _only_sways(group):
                self._good_for_ticks[group] = _SWAYING_TICKS
        self._last = {body: tuning for group, tuning in chosen.items() for body in group}
        self.pushed = set().union(*flicked.values())
        return chosen

    def _tuning(self, group: Group, last: Tuning | None, hammered: bool) -> Tuning:
        least_hz, calm_ticks = self._disturbances.least_hz, self._calm_ticks.get(group, 0)
        shaped = group in self._shaped
        may_stay = last and last.anchored and last.shaped == shaped and not (shaped and any(map(may_roll, group)))
        if last and may_stay and calm_ticks > 1 and last.hz >= least_hz and not hammered:
            # Any change of stiffness would stir it up again, so only a heap that goes on creeping gets one.
            return _against_creep(group, last) if last.firmly and calm_ticks % _PATIENCE_TICKS == 0 else last
        least_hz = max(least_hz, _lively_hz(group))
        if shaped:
            calm = calm_ticks > 0 and not hammered
            return replace(self._for_shapes(group, last, least_hz, calm), dull=hammered, shaped=True)
        if len(group) == 1 or (len(group) <= _HANDFUL and not calm_ticks and all(map(_lies_or_tumbles, group))):
            return Tuning(False, _iterative_hz(group, least_hz), _ITERATIONS[-1])
        near = Neighbours(group)
        if near.gliders and not hammered and (gliding := _gliding(group, near, least_hz)):
            return gliding
        level = not (near.something_leans or self._disturbances.pull)  # paper would join all on it into one problem
        if level and near.softness > _SOFT_FROM and near.joints <= _MOST_DIRECT_JOINTS:
            return _direct(group, near, least_hz, last.hz if last and last.direct else None)
        return replace(_iterative(group, near, least_hz, calm=calm_ticks > 0 and not hammered), dull=hammered)

    def _for_shapes(self, group: Group, last: Tuning | None, least_hz: float, calm: bool) -> Tuning:
        if len(group) <= _HANDFUL and any(map(_tumbles, group)) and all(map(_lies_or_tumbles, group)):
            tumbling_hz = _BOUNCE_HZ if all(map(_is_boxy, group)) else _SHAPED_TUMBLING_HZ
            return _affordable(group, len(group), least_hz, tumbling_hz)
        fine_hz = max(_SHAPED_HZ, *(body.speed_mm_s / (_GLIDE_RADII * body.radius_mm) for body in group))
        if len(group) == 1:
            return _affordable(group, 1, least_hz, fine_hz)
        near, rolls = Neighbours(group), any(map(may_roll, group))
        tuning = _affordable(group, max(near.joints, len(group)), least_hz, fine_hz)
        if near.gliders and not calm:
            forgetful = max(near.gliders.values()) > BRISK_MM_S or bool(last and last.forgetful)
            return replace(tuning, forgetful=forgetful, gliders=tuple(near.gliders))
        level = not (rolls or near.interlock or near.something_leans or self._disturbances.pull)
        if level and near.softness > _SOFT_FROM and near.joints <= _MOST_DIRECT_JOINTS:
            if near.landings(BEARING_GAP_MM)[0].max(initial=0) > BOUNCE_MM_S:
                return replace(tuning, iterations=_IMPACT_FALLBACK_ITERATIONS)
            # With its long steps, a joint that loses a point plunges. Between discs, that happens all the time.
            if all(map(_is_boxy, group)):
                return _direct(group, near, max(least_hz, _SHAPED_DIRECT_HZ), last.hz if last and last.direct else None)
        steady = calm and not rolls  # an anchor would be a flat spot, and damping a brake
        damped = steady and (near.interlock or near.softness > _SOFT_FROM)
        return replace(tuning, firmly=steady and not level, anchored=steady, damped=damped)

    def _flicked_under_load(self, group: Group) -> set[Body]:
        set_off = {
            body for body in group if (body in self.pushed or not body.simulated) and body.speed_mm_s > CALM_MM_S
        }
        return set_off & Neighbours(group).loaded if set_off and len(group) > 1 else set()


def _affordable(group: Group, joints: int, least_hz: float, wanted_hz: float) -> Tuning:
    """For other shapes than boxes. A bowl stands on many of its parts, each of which is a joint to Bullet."""
    joints += sum(min(len(body.solid.parts) // _PARTS_A_JOINT, _MOST_JOINTS_A_PIECE) for body in group)
    affordable_hz = _BUDGET / (joints * (_SETUP_ITERATIONS + _ITERATIONS[0]))
    hz = _iterative_hz(group, max(least_hz, min(wanted_hz, affordable_hz)))
    affordable = _SHAPED_BUDGET / (joints * hz) - _SETUP_ITERATIONS
    return Tuning(False, hz, max((each for each in _ITERATIONS if each <= affordable), default=_ITERATIONS[0]))


def _is_boxy(body: Body) -> bool:
    return all(isinstance(part, Hull) and part.halves for part in body.solid.parts)


def _lively_hz(group: Group) -> int:
    """For a group in which a piece may bounce high within this tick."""
    lively = any((body.piece.bounce or 0) >= _LIVELY_BOUNCE for body in group)
    return _RATES_HZ[-1] if lively and max(map(_hitting_mm_s, group)) > BRISK_MM_S else 0


def _hitting_mm_s(body: Body) -> float:
    """A ball hits nothing by its spin."""
    return math.hypot(*body.motion.velocity_mm_s) if body.solid.parts[0].is_ball else body.speed_mm_s


def _tumbles(body: Body) -> bool:
    return math.hypot(*body.motion.spin_rad_s) > _TUMBLING_RAD_S


def _lies(body: Body) -> bool:
    return body.motion.position_mm[2] < body.width_mm / 2 + TOUCH_MM


def _lies_or_tumbles(body: Body) -> bool:
    """Then it is part of no stack, and glides on nothing."""
    return _lies(body) or _tumbles(body)


def _only_sways(group: Group) -> bool:
    """Nothing in it falls or is driven, but for a slow hand. So nothing can land hard."""
    return all(body.speed_mm_s < _DIG_MM * TICK_HZ if body.grip else body.calm_ticks for body in group)


def _rate(least_hz: float) -> int:
    return next((hz for hz in _RATES_HZ if hz >= least_hz), _RATES_HZ[-1])


def _direct(group: Group, near: Neighbours, least_hz: float, last_hz: int | None) -> Tuning:
    """A stack that only sways or tips needs very few steps."""
    cheap_hz = TICK_HZ * min((_DIRECT_JOINTS_A_TICK / max(near.joints, 1)) ** 2, 4)
    # Bullet finds a new joint's contacts only step by step, and then follows them across small gaps by itself.
    easing_hz, closed_mm = (last_hz / 4, BEARING_GAP_MM) if last_hz else (_LANDING_HZ, 2 * EMBED_MM)
    needs_hz = [cheap_hz, easing_hz, least_hz, near.fastest_slip_mm_s / _DIRECT_TRAVEL_MM]
    landings_mm_s, falling = near.landings(closed_mm)
    if len(landings_mm_s):
        # A landing passes up a stack by one joint a step, while the rest falls on.
        needs_hz += [_LANDING_HZ * math.sqrt(falling), min(landings_mm_s.max() / _DIG_MM, _BOUNCE_HZ)]
    heaviest_g = 10 ** round(math.log10(max(body.moving_mass_g for body in group)))
    hz = _rate(max(needs_hz))
    return Tuning(True, hz, _IMPACT_FALLBACK_ITERATIONS if hz >= _BOUNCE_HZ else _FALLBACK_ITERATIONS, heaviest_g)


def _iterative_hz(group: Group, least_hz: float) -> int:
    travel_mm = min(_TRAVEL_MM, min(body.width_mm for body in group) / 2)
    return _rate(max(_BOUNCE_HZ, least_hz, max(body.speed_mm_s for body in group) / travel_mm))


def _cost(near: Neighbours, hz: int, iterations: int) -> int:
    return near.joints * hz * (_SETUP_ITERATIONS + iterations)


def _stiff_hz(near: Neighbours) -> int:
    wanted = _rate(_HZ_PER_ROOT_SOFTNESS * math.sqrt(near.softness))
    return max((hz for hz in _RATES_HZ if hz <= wanted and _cost(near, hz, _ITERATIONS[0]) <= _BUDGET), default=0)


def _iterative(group: Group, near: Neighbours, least_hz: float, calm: bool) -> Tuning:
    """Small steps stiffen a stack more than iterations do, so they come first."""
    hz = _iterative_hz(group, least_hz)
    if median_low(body.speed_mm_s for body in group) < _TUMBLING_MM_S:
        hz = max(hz, _stiff_hz(near))
    iterations = max((each for each in _ITERATIONS if _cost(near, hz, each) <= _BUDGET / 2), default=_ITERATIONS[0])
    damped = calm and near.softness > _SOFT_FROM
    return Tuning(False, hz, iterations, firmly=calm and near.something_leans, anchored=calm, damped=damped)


def _gliding(group: Group, near: Neighbours, least_hz: float) -> Tuning | None:
    glide_hz = max(speed / (_GLIDE_RADII * body.radius_mm) for body, speed in near.gliders.items())
    hz, iterations = _rate(max(glide_hz, _iterative_hz(group, least_hz), _stiff_hz(near))), _ITERATIONS[1]
    if _cost(near, hz, iterations) > _GLIDE_BUDGET:
        return None
    return Tuning(False, hz, iterations, gliders=tuple(near.gliders))


def _against_creep(group: Group, last: Tuning) -> Tuning:
    more = min(2 * last.iterations, _MOST_ITERATIONS)
    creeps = any(body.still_ticks < _PATIENCE_TICKS / 2 for body in group)
    return replace(last, iterations=more) if creeps and _cost(Neighbours(group), last.hz, more) <= _BUDGET else last
