"""The resistance of round surfaces to rolling and spinning, which Rapier lacks. It is given once a tick."""

import math

from rapier3d import RigidBody, Vec3

from turmbau.base.tolerances import ROLLING_RESISTANCE
from turmbau.physics.bodies import Body
from turmbau.physics.engines.rapier.frame import UNIT_MM
from turmbau.physics.engines.rapier.space import Space
from turmbau.physics.ticks import TICK_S
from turmbau.scene.materials import friction_between
from turmbau.scene.model import Scene
from turmbau.scene.rotations import Z
from turmbau.scene.shapes.parts import Cylinder

_FLAT_COSINE = math.cos(ROLLING_RESISTANCE)  # tilted by less, a cylinder is still on its flat


def rolling_radius_mm(body: Body) -> float:
    """0 for what has no round surface, or tumbles from flat to flat, where its knocks take far more."""
    part = body.solid.parts[0]
    if isinstance(part, Cylinder):
        return part.rim_radius_mm
    return part.rounding_mm if part.rounding_mm > body.width_mm / 4 else 0.0


def brake(space: Space, body: Body, scene: Scene, steps: float) -> None:
    """By the pushes of the last step, of which a tick has so many."""
    rigid, radius = space.rigid[body], rolling_radius_mm(body) / UNIT_MM
    inertia, axis = min(body.moving_inertias) / UNIT_MM**2, rigid.rotation.transform_vector(Z)
    pushes = [(pair, push) for pair in space.contacts_of(body) if (push := pair.total_impulse() * steps).norm()]
    for pair, push in pushes:
        normal, most, spin = push.normalize(), ROLLING_RESISTANCE * radius * push.norm(), rigid.angvel
        other = next(each for each in space.owners(pair.collider1, pair.collider2) if each != space.handles[body])
        if other is not None:
            spin = spin - space.world.rigid_bodies[other].angvel
        twist = normal * spin.dot(normal)
        for turn, limit in ((spin - twist, most), (twist, most * friction_between(scene, body.piece, None))):
            if turn.norm():
                rigid.apply_torque_impulse(turn * -min(inertia, limit / turn.norm()))
        if len(pushes) == 1 and isinstance(part := body.solid.parts[0], Cylinder):  # a pinned rim does not race
            gain = _gain_of_lag(part, axis, push, spin, TICK_S / steps)
            _slow_wobble(rigid, most * _racing_rad_s(axis, normal, spin) + gain)


def _racing_rad_s(axis: Vec3, normal: Vec3, spin: Vec3) -> float:
    """How fast the contact of a leaning cylinder goes round its rim, which costs as much as any other rolling."""
    cosine = axis.dot(normal)
    if abs(cosine) > _FLAT_COSINE:
        return 0.0
    return abs(cosine * spin.dot(axis - normal * cosine)) / (1 - cosine**2)


def _gain_of_lag(cylinder: Cylinder, axis: Vec3, push: Vec3, spin: Vec3, step_s: float) -> float:
    """Rapier pushes where a step found the contact, which on a rim has raced on. That does work, as no push should."""
    normal, later = push.normalize(), (axis + spin.cross(axis) * (step_s / 2)).normalize()
    cosines = axis.dot(normal), later.dot(normal)
    if cosines[0] * cosines[1] <= 0 or not all(ROLLING_RESISTANCE < abs(each) < _FLAT_COSINE for each in cosines):
        return 0.0
    lag = _rim_point(cylinder, axis, normal) - _rim_point(cylinder, later, normal)
    return max(lag.cross(push).dot(spin), 0.0)


def _rim_point(cylinder: Cylinder, axis: Vec3, normal: Vec3) -> Vec3:
    """The one that lies farthest against the normal, from the cylinder's middle."""
    cosine = axis.dot(normal)
    across = (normal - axis * cosine).normalize()
    return (axis * math.copysign(cylinder.half_height_mm, cosine) + across * cylinder.rim_radius_mm) * (-1 / UNIT_MM)


def _slow_wobble(rigid: RigidBody, loss: float) -> None:
    """Only its spin, since nothing but friction may slow its centre."""
    if loss:
        of_spin = rigid.kinetic_energy() - rigid.mass * rigid.linvel.norm() ** 2 / 2
        rigid.angvel = rigid.angvel * math.sqrt(1 - loss / max(of_spin, loss))
