"""The bounce of a few bodies.

Rapier's own takes a face's corners one after the other, so a square hit turns the pieces, which only a crowd hides.
Here Rapier merely stops them. A share of that impulse is then given once more, where the whole of it acted.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rapier3d import ContactManifold, RigidBodyHandle, Vec3

from turmbau.base.tolerances import BOUNCE_MM_S
from turmbau.physics.bodies import Body
from turmbau.physics.engines.rapier.frame import UNIT_MM
from turmbau.physics.engines.rapier.space import Space
from turmbau.scene.materials import bounce_between, bounce_of
from turmbau.scene.model import Scene

_LEAST_SPEED = BOUNCE_MM_S / UNIT_MM
_LEAST_JUMP = _LEAST_SPEED / 8  # of the lighter body's centre, when it is hit at a corner


class _Bounce(NamedTuple):
    bodies: tuple[Body | None, Body | None]
    push: Vec3
    at: Vec3
    is_due: bool


class Bouncing:
    def __init__(self, space: Space, scene: Scene) -> None:
        self._space, self._scene = space, scene
        self._bodies: dict[RigidBodyHandle, Body] = {}
        self._before: dict[Body, tuple[Vec3, Vec3]] = {}
        self._begun: list[_Bounce] = []

    def take_over(self, bodies: Sequence[Body]) -> None:
        """For these, and no others."""
        space, were = self._space, self._before
        if space.world.integration_parameters.contact_clustering:
            bodies = ()  # the points of merged joints cannot be read
        self._before = {body: (Vec3.zeros(), Vec3.zeros()) for body in bodies}
        for body in (*were, *bodies):
            if body in space.rigid:
                space.set_bounce(body, 0.0 if body in self._before else bounce_of(self._scene, body.piece))
        self._bodies = {handle: body for body, handle in space.handles.items()} if bodies else {}

    def before_step(self) -> None:
        for body in self._before:
            rigid = self._space.rigid[body]
            self._before[body] = rigid.linvel, rigid.angvel

    def after_step(self) -> None:
        """A hit in a step's last substep is not over yet. Its bounce waits a step, or it would merely brake."""
        space, begun = self._space, self._begun
        hit = [body for body, (was, _) in self._before.items() if (space.rigid[body].linvel - was).norm() > _LEAST_JUMP]
        pairs = {(pair.collider1, pair.collider2): pair for body in hit for pair in space.contacts_of(body)}
        bounces: list[_Bounce] = []
        for (first, second), pair in pairs.items():
            one, other = (self._bodies.get(parent) if parent else None for parent in space.owners(first, second))
            bounces += filter(None, (self._bounce(manifold, one, other) for manifold in pair.manifolds))
        waits = not begun and not all(bounce.is_due for bounce in bounces)
        self._begun = bounces if waits else []
        for bounce in () if waits else (*begun, *bounces):
            for body, way in zip(bounce.bodies, (-1.0, 1.0), strict=True):
                if body and body in self._before:
                    space.rigid[body].apply_impulse_at_point(bounce.push * way, bounce.at)

    def _bounce(self, manifold: ContactManifold, first: Body | None, second: Body | None) -> _Bounce | None:
        data, points, rigids = manifold.data, manifold.points, self._space.world.rigid_bodies
        impulses = [(each, points[each.contact_id].impulse) for each in data.solver_contacts]
        impulse, normal, at = math.fsum(part for _, part in impulses), data.normal, Vec3.zeros()
        if impulse <= 0:
            return None
        for contact, part in impulses:
            at += Vec3(*data.solver_contact_world_points(contact, rigids)[0]) * (part / impulse)
        closing = (self._velocity_before(first, at) - self._velocity_before(second, at)).dot(normal)
        if closing < _LEAST_SPEED and not any(bounce.bodies == (first, second) for bounce in self._begun):
            return None
        piece, *other = (body.piece for body in (first, second) if body)
        share = bounce_between(self._scene, piece, other[0] if other else None)
        parting = (self._velocity(second, at) - self._velocity(first, at)).dot(normal)
        return _Bounce((first, second), normal * (impulse * share), at, parting > -_LEAST_JUMP)

    def _velocity(self, body: Body | None, at: Vec3) -> Vec3:
        return self._space.rigid[body].velocity_at_point(at) if body else Vec3.zeros()

    def _velocity_before(self, body: Body | None, at: Vec3) -> Vec3:
        if body is None or body not in self._before:
            return Vec3.zeros()
        velocity, spin = self._before[body]
        return velocity + spin.cross(at - Vec3(*self._space.rigid[body].center_of_mass))
