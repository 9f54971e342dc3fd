"""What Rapier asks about some contacts before it solves them: is it on the moving paper, or will they just pass by?

Each answer costs as much as solving the contact, so it asks only while the paper is pulled, and for a few passers.
"""

from collections.abc import Collection

from rapier3d import ActiveHooks, Collider, ContactModificationContext, Isometry3, RigidBodyHandle, Vec3

from turmbau.physics.bodies import Body
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.engines.rapier.colliders import TRIM_MM
from turmbau.physics.engines.rapier.frame import UNIT_MM, from_table
from turmbau.physics.engines.rapier.space import Space
from turmbau.scene.rotations import Vector

_FACING_COSINE = 0.999
_SQUARE_COSINE = 1 - 1e-6  # 1, but for rounding
_FLUSH = TRIM_MM / UNIT_MM  # faces that overlap by less still pass
_IN_PLACE = Isometry3()


class Surfaces:
    def __init__(self, space: Space, disturbances: Disturbances) -> None:
        self._space, self._world, self._disturbances = space, space.world, disturbances
        self._handles, self._colliders = space.handles, space.colliders
        self._tables = [space.world.colliders[table] for table in space.tables]
        self._passers: Collection[Body] = ()
        self._riders: set[RigidBodyHandle] = set()
        self._paper_velocity, self._pulled, self._step_s = Vec3.zeros(), False, 0.0

    def set_passers(self, bodies: Collection[Body]) -> None:
        for body in self._passers:
            if body not in bodies and body in self._colliders:
                _ask_about(self._colliders[body], False)
        for body in bodies:
            _ask_about(self._colliders[body], True)
        self._passers = bodies

    def step(self, since_s: float, step_s: float) -> None:
        """Have the world take a step, which begins so long into the tick."""
        disturbances, pull = self._disturbances, self._disturbances.pull
        self._step_s = step_s
        if pull:
            riders = [body for body in disturbances.riders if body in self._handles]
            self._riders = {self._handles[body] for body in riders if disturbances.rides(body, since_s)}
            self._paper_velocity = from_table(pull.velocity_mm_s(disturbances.time_s + since_s, step_s))
        if self._pulled != bool(pull):
            self._pulled = bool(pull)
            for table in self._tables:
                _ask_about(table, self._pulled)
        if not (pull or self._passers):
            return self._world.step()
        self._world.physics_hooks = self  # type: ignore[assignment]  # it needs only the hooks that are used
        try:
            self._world.step()
        finally:
            self._world.physics_hooks = None  # or neither would ever be freed

    def modify_solver_contacts(self, contact: ContactModificationContext) -> None:
        first, second = contact.rigid_body1, contact.rigid_body2
        if first is not None and second is not None:
            if _passes_by(contact, _own_normals(contact, self._space.only_boxes), self._step_s):
                contact.clear_solver_contacts()
        elif self._pulled and (first or second) in self._riders:
            contact.set_tangent_velocity(self._paper_velocity if first is None else -self._paper_velocity)


def _ask_about(collider: Collider, asks: bool) -> None:
    collider.active_hooks = ActiveHooks.MODIFY_SOLVER_CONTACTS if asks else ActiveHooks.NONE


def _own_normals(contact: ContactModificationContext, only_boxes: bool) -> tuple[Vector, Vector]:
    """Along each collider's axes. Rapier gives them along those of its part."""
    if only_boxes:
        return contact.local_n1.to_tuple(), contact.local_n2.to_tuple()
    rotations = (contact.colliders[each].rotation for each in (contact.collider1, contact.collider2))
    first, second = (each.inverse().transform_vector(contact.normal).to_tuple() for each in rotations)
    return first, second


def _passes_by(contact: ContactModificationContext, normals: tuple[Vector, Vector], step_s: float) -> bool:
    """Rapier puts a wall across the shortest way between two edges, even at a flush seam or in a near miss.

    It is none if the plane of a side of either one's bounds parts the two, now and at the end of the step.
    """
    if not contact.num_solver_contacts() or max(map(abs, normals[0] + normals[1])) > _SQUARE_COSINE:
        return False
    first, second = colliders = contact.colliders[contact.collider1], contact.colliders[contact.collider2]
    least = first.contact_skin + second.contact_skin - _FLUSH
    for (own, other), normal in zip((colliders, colliders[::-1]), normals, strict=True):
        gaps = _gaps(own, own.position, other, other.position)
        if sides := [side for side, gap in enumerate(gaps) if gap > least and abs(normal[side % 3]) < _FACING_COSINE]:
            gaps = _gaps(own, _pose_after(contact, own, step_s), other, _pose_after(contact, other, step_s))
            if any(gaps[side] > least for side in sides):
                return True
    return False


def _pose_after(contact: ContactModificationContext, collider: Collider, seconds: float) -> Isometry3:
    assert collider.parent and collider.position_wrt_parent
    after = contact.bodies[collider.parent].predict_position_using_velocity(seconds)
    pose: Isometry3 = after * collider.position_wrt_parent
    return pose


def _gaps(own: Collider, own_pose: Isometry3, other: Collider, other_pose: Isometry3) -> tuple[float, ...]:
    """How far the other lies beyond each of the six sides of its own bounds."""
    bounds, others = own.shape.compute_aabb(_IN_PLACE), other.shape.compute_aabb(own_pose.inverse() * other_pose)
    return (*(others.mins - bounds.maxs), *(bounds.mins - others.maxs))
