"""Moves pieces with PyBullet. Outside, the units are millimetres and grams."""

import math
import weakref
from collections.abc import Sequence
from operator import sub

from turmbau.base.tolerances import BOUNCE_MM_S
from turmbau.physics.bodies import Body, Group, Motion
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.engines.bullet.clients import Client, bullet
from turmbau.physics.engines.bullet.tuning import EMBED_MM, Tuning
from turmbau.physics.ticks import TICK_HZ, TICK_S
from turmbau.scene.model import Scene
from turmbau.scene.pieces import TABLE_REACH_MM
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector, axes, vector

# Bullet's own thresholds are absolute. In metres and kilograms it would drop the gyroscopic term, and solve all
# pieces within 40 mm of each other as one. The direct solver gives up on impulses of over 1,000 units.
_PER_MM = 0.1
_PER_GRAM = {False: 1e3, True: 1e-5}  # by whether the solver is direct

_OVERLAP_DECAY_PER_S = 25.0  # any quicker, undoing overlaps would throw the top off a tall stack
_FORCE_DECAY_PER_S = 40.0  # of the forces that a step takes over from the last; the excess over the above damps
_DULL_FORCE_DECAY_PER_S = 300.0
_SWAY_DECAY_PER_S = 12.0
_FIRM_ANCHOR_SHARE = 0.4  # of its slip, undone in each step
_SETTLED_MM_S = 1e-4  # the iterative solver stops once no contact is off by more
_DIRECT_GIVE = 5e-7  # over the heaviest piece's mass; without any, four corners could share a load in many ways
_GRAVITY_GROWTH_PER_MM = 1.25e-6  # on average over a tick, at most

_TRIMS_MM = [0.001 + 0.0006 * (5 * place % 13) for place in range(13)]  # neighbours get very different ones

_SLAB_HALVES_MM = (2 * TABLE_REACH_MM, 2 * TABLE_REACH_MM, 1e4)
_SLAB_AT_MM = (0.0, 0.0, -_SLAB_HALVES_MM[2])
_PAPER_G = 1e8  # only a body with mass drags others along; this much does not notice them
_PIECES, _TABLE, _PAPER = 1, 2, 4  # collision groups


def _scaled(vector: Vector, factor: float) -> Vector:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


class Arena:
    """A table, and the bodies that have been added to it."""

    def __init__(self, direct: bool, scene: Scene, disturbances: Disturbances) -> None:
        self.direct, self._disturbances, self._per_gram = direct, disturbances, _PER_GRAM[direct]
        self.handles: dict[Body, int] = {}
        self._client = Client.borrow(direct)
        weakref.finalize(self, self._client.give_back).atexit = False
        self._set = self._client.setPhysicsEngineParameter
        self._set(
            contactSlop=EMBED_MM * _PER_MM,
            useSplitImpulse=0,  # or deep overlaps would follow another law than shallow ones
            deterministicOverlappingPairs=1,
            solverResidualThreshold=(_SETTLED_MM_S * _PER_MM) ** 2,
        )
        # Bullet multiplies the two bodies' friction.
        self._grip = max(math.sqrt(scene.friction), 1e-3)
        self._floor_grip = scene.floor_friction / self._grip
        self._bounce = math.sqrt(scene.bounce)
        self._tuning: Tuning | None = None
        self._pace: tuple[int, int] | None = None
        self._gravity: Vector | None = None
        self._steadied: dict[Body, tuple[bool, bool]] = {}
        self._table = self._box(_SLAB_HALVES_MM, 0, _SLAB_AT_MM, UPRIGHT, self._floor_grip)
        self._paper: int | None = None
        self._on_paper: dict[Body, bool] = {}
        self._leaving: list[int] = []
        """They stay until the arena is used again, because a full client is the quickest to empty."""

    def _box(self, halves: Vector, mass_g: float, at_mm: Vector, rotation: Quaternion, grip: float) -> int:
        at = _scaled(at_mm, _PER_MM)
        handle = self._client.add_box(_scaled(halves, _PER_MM), mass_g * self._per_gram, at, rotation)
        self._client.changeDynamics(
            handle, -1, lateralFriction=grip, restitution=self._bounce, linearDamping=0, angularDamping=0
        )
        return handle

    def add(self, body: Body, place_in_group: int) -> None:
        """A level piece is made a few micrometres slimmer, and each in a group by another amount.

        Where two edges coincide, Bullet finds other contact points at each step, and the joint jitters.
        """
        self._see_off()
        motion, trim_mm = body.motion, _TRIMS_MM[place_in_group % len(_TRIMS_MM)]
        plumb = [abs(axis[2]) > 0.99 for axis in axes(motion.rotation)]
        trims_mm = [trim_mm if any(plumb) and not up else 0 for up in plumb]
        halves = vector(map(sub, body.piece.solid.box_halves, trims_mm))
        self.handles[body] = self._box(halves, body.moving_mass_g, motion.position_mm, motion.rotation, self._grip)
        self.set_velocity(body)

    def remove(self, body: Body) -> None:
        self._leaving.append(self.handles.pop(body))
        self._steadied.pop(body, None)
        self._on_paper.pop(body, None)

    def _see_off(self) -> None:
        while self._leaving:
            self._client.removeBody(self._leaving.pop())

    def set_velocity(self, body: Body) -> None:
        velocity = _scaled(body.motion.velocity_mm_s, _PER_MM)
        self._client.resetBaseVelocity(self.handles[body], velocity, body.motion.spin_rad_s)

    def motion(self, body: Body) -> Motion:
        position, rotation = self._client.getBasePositionAndOrientation(self.handles[body])
        velocity, spin = self._client.getBaseVelocity(self.handles[body])
        return Motion(_scaled(position, 1 / _PER_MM), rotation, _scaled(velocity, 1 / _PER_MM), spin)

    def steady(self, body: Body, tuning: Tuning) -> None:
        if self._steadied.get(body, (False, False)) != (tuning.anchored, tuning.damped):
            self._steadied[body] = (tuning.anchored, tuning.damped)
            loss = tuning.damped * (1 - math.exp(-_SWAY_DECAY_PER_S))
            damping = {"linearDamping": loss, "angularDamping": loss}
            self._client.changeDynamics(self.handles[body], -1, frictionAnchor=tuning.anchored, **damping)

    def advance(self, tuning: Tuning, groups: Sequence[Group]) -> None:
        """By one tick. The groups hold all of its bodies."""
        self._see_off()
        forces, step_s, steps, done = self._disturbances, 1 / tuning.hz, tuning.hz // TICK_HZ, 0
        loaded = [(body, load) for body, load in forces.loads.items() if body in self.handles]
        if not forces.pull:
            self._take_paper_away()
        while done < steps:
            # One call takes many steps much quicker. Bullet counts them by dividing, which is exact for powers of two.
            alike = 1 if forces.least_hz or tuning != self._tuning else 2 ** int(math.log2(steps - done))
            now_s = forces.time_s + done * step_s
            gravity_mm_s2 = forces.gravity_during(now_s, step_s)
            for group in () if done else groups:
                self._aim_friction(group, gravity_mm_s2, min(steps, 8) / alike)
            for body, load in loaded:
                self._press(body, *load)
            if forces.pull:
                for body in self.handles:
                    self._put_on_paper(body, forces.rides(body, (done + 0.5) * step_s))
                self._move_paper(forces.pull.velocity_mm_s(now_s, step_s), gravity_mm_s2)
            self._step(tuning, alike, gravity_mm_s2)
            done += alike
        for group in () if forces.least_hz else groups:
            if len(group) == 1:
                self._make_flight_exact(group[0], step_s, gravity_mm_s2)

    def _make_flight_exact(self, body: Body, step_s: float, gravity_mm_s2: Vector) -> None:
        """Bullet moves a piece at its speed after each step, not its mean speed, so a free fall would run ahead."""
        client, handle = self._client, self.handles[body]
        velocity, spin = client.getBaseVelocity(handle)
        if_free = [was + pull * TICK_S for was, pull in zip(body.motion.velocity_mm_s, gravity_mm_s2, strict=True)]
        if math.dist(_scaled(velocity, 1 / _PER_MM), if_free) < _SETTLED_MM_S:
            position, rotation = client.getBasePositionAndOrientation(handle)
            ahead = _scaled(gravity_mm_s2, step_s * TICK_S / 2 * _PER_MM)
            client.resetBasePositionAndOrientation(handle, tuple(map(sub, position, ahead)), rotation)
            client.resetBaseVelocity(handle, velocity, spin)

    def _press(self, body: Body, force_n: Vector, torque_n_mm: Vector) -> None:
        """Apply a load during the next call that steps. The torque is about the body's centre."""
        client, handle, per_newton = self._client, self.handles[body], 1e6 * self._per_gram * _PER_MM
        centre = client.getBasePositionAndOrientation(handle)[0]
        client.applyExternalForce(handle, -1, _scaled(force_n, per_newton), centre, bullet().WORLD_FRAME)
        client.applyExternalTorque(handle, -1, _scaled(torque_n_mm, per_newton * _PER_MM), bullet().WORLD_FRAME)

    def _aim_friction(self, group: Group, gravity_mm_s2: Vector, times: float) -> None:
        """Make gravity grow very slightly with height, so many times over, during the next call that steps.

        Bullet limits friction along two axes, and turns one to where the pieces would slip without it. Under one
        gravity, two resting pieces show no such way; with fixed axes, friction would be up to √2 too high.
        """
        lowest = min(body.motion.position_mm[2] for body in group)
        for body in group:
            at = body.motion.position_mm
            if extra := times * _GRAVITY_GROWTH_PER_MM * (at[2] - lowest) * body.piece.mass_g:
                self._pull(self.handles[body], extra, gravity_mm_s2, at)

    def _pull(self, handle: int, mass_g: float, mm_s2: Vector, at_mm: Vector) -> None:
        force = _scaled(mm_s2, mass_g * self._per_gram * _PER_MM)
        self._client.applyExternalForce(handle, -1, force, _scaled(at_mm, _PER_MM), bullet().WORLD_FRAME)

    def _put_on_paper(self, body: Body, riding: bool) -> None:
        """The paper is a second floor, which has a velocity but stays put."""
        if self._paper is None:
            self._paper = self._box(_SLAB_HALVES_MM, _PAPER_G, _SLAB_AT_MM, UPRIGHT, self._floor_grip)
            self._client.setCollisionFilterGroupMask(self._paper, -1, _PAPER, 0)
            self._client.setCollisionFilterGroupMask(self._table, -1, _TABLE, 0)
        if self._on_paper.get(body) != riding:
            self._on_paper[body] = riding
            floor = _PAPER if riding else _TABLE
            self._client.setCollisionFilterGroupMask(self.handles[body], -1, _PIECES, _PIECES | floor)

    def _move_paper(self, velocity_mm_s: Vector, gravity_mm_s2: Vector) -> None:
        if self._paper is not None:
            self._client.resetBasePositionAndOrientation(self._paper, _scaled(_SLAB_AT_MM, _PER_MM), UPRIGHT)
            self._client.resetBaseVelocity(self._paper, _scaled(velocity_mm_s, _PER_MM), ZERO)
            self._pull(self._paper, -_PAPER_G, gravity_mm_s2, _SLAB_AT_MM)

    def _take_paper_away(self) -> None:
        if self._paper is not None:
            for body in self._on_paper:
                self._put_on_paper(body, False)
            self._client.removeBody(self._paper)
            self._paper = None

    def _step(self, tuning: Tuning, steps: int, gravity_mm_s2: Vector) -> None:
        if gravity_mm_s2 != self._gravity:
            self._gravity = gravity_mm_s2
            self._client.setGravity(*_scaled(gravity_mm_s2, _PER_MM))
        if (tuning.hz, steps) != self._pace:
            self._pace = (tuning.hz, steps)
            self._set(fixedTimeStep=steps / tuning.hz, numSubSteps=steps if steps > 1 else 0)
        if tuning == self._tuning:
            self._client.stepSimulation()
            return
        kept = 1 - (_DULL_FORCE_DECAY_PER_S if tuning.dull else _FORCE_DECAY_PER_S) / tuning.hz
        self._set(
            restitutionVelocityThreshold=BOUNCE_MM_S * _PER_MM if tuning.bounces else math.inf,
            numSolverIterations=tuning.iterations,
            contactERP=_OVERLAP_DECAY_PER_S / tuning.hz,
            frictionERP=_FIRM_ANCHOR_SHARE if tuning.firmly else _OVERLAP_DECAY_PER_S / tuning.hz,
            globalCFM=self.direct * _DIRECT_GIVE / (tuning.heaviest_g * self._per_gram * tuning.hz),
            # Bullet takes impulses over, and the same force gives another impulse in a step of another length.
            warmStartingFactor=kept * (self._tuning or tuning).hz / tuning.hz,
        )
        self._client.stepSimulation()
        self._set(warmStartingFactor=kept)
        self._tuning = tuning
