"""The resistance of round surfaces to rolling and spinning.

Bullet's own acts along two fixed axes, so it depends on the heading, and bends a ball's path. This one is a torque that
is set once a tick. It is so slight that a tick's worth of it changes a ball's speed by about 0.1 mm/s.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from turmbau.base.tolerances import CALM_MM_S, GLIDING_SINE, LEVEL_DEG, ROLLING_RESISTANCE
from turmbau.physics.bodies import Body
from turmbau.physics.ticks import TICK_S
from turmbau.scene.materials import friction_between
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO, Vector, Z, axes, vector
from turmbau.scene.shapes.parts import Cylinder

_FLAT_COSINE = math.cos(ROLLING_RESISTANCE)  # tilted by less, a piece is still on its flat
_UPRIGHT_COSINE = math.cos(math.radians(LEVEL_DEG))
_GRIPPING = 10 * ROLLING_RESISTANCE  # with this much friction, a piece that is braked does not skid

Pair = tuple[Body, Body | None]
"""None is the table."""


@dataclass(frozen=True, slots=True)
class Push:
    """At one point of a contact."""

    pair: Pair
    normal: Vector
    """Towards the first of the pair."""
    force: float
    """In g·mm/s²."""


@dataclass(frozen=True, slots=True)
class _Brake:
    spin_rad_s: Vector
    torque: Vector


def is_braked(body: Body) -> bool:
    """A box is not while it lies flat, or tumbles over narrow edges, where its knocks take far more."""
    part = body.solid.parts[0]
    if isinstance(part, Cylinder) or may_roll(body):
        return True
    return body.speed_mm_s < CALM_MM_S and _radius_mm(body, Z) > 0


def may_roll(body: Body) -> bool:
    """Whether it is a ball, a cylinder that does not stand, or a box that is more round than flat."""
    part = body.solid.parts[0]
    if isinstance(part, Cylinder):
        return abs(axes(body.motion.rotation)[2][2]) < _UPRIGHT_COSINE
    return part.rounding_mm > body.width_mm / 4


def _radius_mm(body: Body | None, normal: Vector) -> float:
    """Of its surface where that has this normal; 0 if it is not round there."""
    if body is None:
        return 0.0
    part = body.solid.parts[0]
    facing = [abs(_dot(axis, normal)) > _FLAT_COSINE for axis in axes(body.motion.rotation)]
    if isinstance(part, Cylinder):
        return 0.0 if facing[2] else part.rim_radius_mm
    return 0.0 if part.halves and any(facing) else part.rounding_mm


class Brakes:
    """Each aims to stop its pair's turning within the next tick, as far as its limit allows."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._last: dict[Pair, _Brake] = {}

    def torques(self, pushes: Iterable[Push]) -> dict[Body, Vector]:
        """In g·mm²/s², for the tick after those pushes."""
        spots: dict[Pair, Vector] = {}
        for push in pushes:
            if radius_mm := max(_radius_mm(body, push.normal) for body in push.pair):
                most = ROLLING_RESISTANCE * radius_mm * push.force
                spots[push.pair] = _plus(spots.get(push.pair, ZERO), push.normal, most)
        sharing = Counter(body for pair in spots for body in pair)
        self._last = {pair: self._brake(pair, spot, sharing) for pair, spot in spots.items() if any(spot)}
        torques: dict[Body, Vector] = {}
        for pair, brake in self._last.items():
            for body, way in zip(pair, (1, -1), strict=True):
                if body:
                    torques[body] = _plus(torques.get(body, ZERO), brake.torque, way)
        return torques

    def _brake(self, pair: Pair, spot: Vector, sharing: Mapping[Body | None, int]) -> _Brake:
        """The spot is the normal, as long as the greatest torque against rolling."""
        (body, other), most = pair, math.hypot(*spot)
        normal = _plus(ZERO, spot, 1 / most)
        friction = friction_between(self._scene, body.piece, other.piece if other else None)
        spin = _plus(body.motion.spin_rad_s, other.motion.spin_rad_s if other else ZERO, -1)
        last = self._last.get(pair) or _Brake(spin, ZERO)
        coming = vector(2 * now - was for now, was in zip(spin, last.spin_rad_s, strict=True))  # under the last torque

        # Too small an inertia only takes a few ticks longer. Too large a one would chatter.
        spun = rolled = 1 / sum(sharing[each] / min(each.moving_inertias) for each in pair if each)
        if other is None and friction > _GRIPPING:
            rolled += body.moving_mass_g * body.principal(body.motion).position_mm[2] ** 2 / sharing[body]

        (twist, roll), (last_twist, last_roll) = _split(coming, normal), _split(last.torque, normal)
        twist = min(max(last_twist - spun * twist / TICK_S, -friction * most), friction * most)
        roll = _plus(last_roll, roll, -rolled / TICK_S)
        return _Brake(spin, _plus(_plus(ZERO, roll, most / max(math.hypot(*roll), most)), normal, twist))


def speeds_kept(pushes: Iterable[Push]) -> dict[Body, float]:
    """For each piece that wobbles on something still, by its rim or on one, the share of its motion kept in a tick.

    Its contact races round a rim that hardly turns, which costs as much for each millimetre as any other rolling.
    A torque that is set once a tick could not follow it.
    """
    losses: dict[Body, float] = {}
    for push in pushes:
        for body, other in (push.pair, push.pair[::-1]):
            if not body or (other and other.speed_mm_s >= CALM_MM_S):
                continue
            if mm_s := max(_racing_mm_s(each, push.normal, body.motion.spin_rad_s) for each in push.pair if each):
                losses[body] = losses.get(body, 0) + ROLLING_RESISTANCE * push.force * mm_s * TICK_S
    return {body: math.sqrt(1 - loss / max(body.energy(body.motion, ZERO), loss)) for body, loss in losses.items()}


def _racing_mm_s(body: Body, normal: Vector, spin_rad_s: Vector) -> float:
    part = body.solid.parts[0]
    if not isinstance(part, Cylinder):
        return 0.0
    cosine, across = _split(normal, axes(body.motion.rotation)[2])
    if not GLIDING_SINE < abs(cosine) < _FLAT_COSINE:  # it lies or stands
        return 0.0
    return part.rim_radius_mm * abs(cosine * _dot(spin_rad_s, across)) / (1 - cosine**2)


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _plus(a: Vector, b: Vector, times: float) -> Vector:
    return (a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2])


def _split(whole: Vector, normal: Vector) -> tuple[float, Vector]:
    """How much of it is along the normal, and the rest."""
    along = _dot(whole, normal)
    return along, _plus(whole, normal, -along)
