"""Moves pieces with PyBullet. Outside, the units are millimetres and grams."""

import math
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import sub

from turmbau.base.tolerances import BOUNCE_MM_S
from turmbau.physics.bodies import Body, Group, Motion
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.engines.bullet.clients import Client, bullet
from turmbau.physics.engines.bullet.floors import Floors, Surface
from turmbau.physics.engines.bullet.forms import Form
from turmbau.physics.engines.bullet.rolling import Brakes, Push, is_braked, speeds_kept
from turmbau.physics.engines.bullet.shapes import shape_of
from turmbau.physics.engines.bullet.tuning import EMBED_MM, Tuning
from turmbau.physics.engines.bullet.units import PER_MM, scaled
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ, TICK_S
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO, Vector

# By whether the solver is direct; that one gives up on impulses of over 1,000 units.
_PER_GRAM = {False: 1e3, True: 1e-5}

_OVERLAP_DECAY_PER_S = 25.0  # any quicker, undoing overlaps would throw the top off a tall stack
_FORCE_DECAY_PER_S = 40.0  # of the forces that a step takes over from the last; the excess over the above damps
_DULL_FORCE_DECAY_PER_S = 300.0
_SWAY_DECAY_PER_S = 12.0
_FIRM_ANCHOR_SHARE = 0.4  # of its slip, undone in each step
_SETTLED_MM_S = 1e-4  # the iterative solver stops once no contact is off by more
_DIRECT_GIVE = 5e-7  # over the heaviest piece's mass; without any, four corners could share a load in many ways
_GRAVITY_GROWTH_PER_MM = 1.25e-6  # on average over a tick, at most

_MOST_WEIGHTS = 4  # of its group; a harder push is an impact, which does not brake for a whole tick
_TOUCHING_MM = 0.001  # a brisk piece is stopped across no wider gap
_TRIAL_STEPS, _TRIAL_HZ = 16, 7680  # in which a piece falls by BEARING_GAP_MM


class Arena:
    """A table, and the bodies that have been added to it."""

    def __init__(self, direct: bool, scene: Scene, disturbances: Disturbances) -> None:
        self.direct, self._disturbances, self._per_gram = direct, disturbances, _PER_GRAM[direct]
        self.handles: dict[Body, int] = {}
        self.forms: dict[Body, Form] = {}
        self._client = Client.borrow(direct)
        weakref.finalize(self, self._client.give_back).atexit = False
        self._set = self._client.setPhysicsEngineParameter
        self._set(
            contactSlop=EMBED_MM * PER_MM,
            useSplitImpulse=0,  # or deep overlaps would follow another law than shallow ones
            deterministicOverlappingPairs=1,
            solverResidualThreshold=(_SETTLED_MM_S * PER_MM) ** 2,
        )
        self._scene, self._floors, self._brakes = scene, Floors(self._client, scene, self._per_gram), Brakes(scene)
        self._untried = False
        """Whether it has a new piece whose contacts Bullet finds one by one."""
        self._has_paper = False
        self._tuning: Tuning | None = None
        self._pace: tuple[int, int] | None = None
        self._gravity: Vector | None = None
        self._steadied: dict[Body, tuple[bool, bool]] = {}
        self._leaving: list[int] = []
        """They stay until the arena is used again, because a full client is the quickest to empty."""

    def add(self, body: Body, form: Form, place_in_group: int) -> None:
        self._see_off()
        client, mass, is_box = self._client, body.moving_mass_g * self._per_gram, form.solid.box_halves is not None
        shape = shape_of(client, body, form, place_in_group)
        motion = body.motion if shape.is_offset else body.principal(body.motion)
        self.handles[body] = handle = client.add(shape, mass, scaled(motion.position_mm, PER_MM), motion.rotation)
        self.forms[body] = form
        Surface.of_piece(self._scene, body.piece).give_to(client, handle)
        if not is_box or body.piece.inertia_g_mm2 or shape.is_offset:  # Bullet takes the inertia of the bounds
            inertias = scaled(body.moving_inertias, self._per_gram * PER_MM**2)
            client.changeDynamics(handle, -1, mass=mass, localInertiaDiagonal=inertias)
        if form.brisk:
            client.changeDynamics(handle, -1, contactProcessingThreshold=_TOUCHING_MM * PER_MM)
        self._untried |= not (is_box or form.brisk)
        self._floors.receive(body.piece, form.floor_halves_mm, handle)
        self.set_velocity(body)

    def remove(self, body: Body) -> None:
        self._floors.forget(self.handles[body])
        self._leaving.append(self.handles.pop(body))
        self._steadied.pop(body, None)
        del self.forms[body]

    def _see_off(self) -> None:
        while self._leaving:
            self._client.removeBody(self._leaving.pop())

    def set_velocity(self, body: Body) -> None:
        velocity = scaled(body.motion.velocity_mm_s, PER_MM)
        self._client.resetBaseVelocity(self.handles[body], velocity, body.motion.spin_rad_s)

    def motion(self, body: Body) -> Motion:
        position, rotation = self._client.getBasePositionAndOrientation(self.handles[body])
        velocity, spin = self._client.getBaseVelocity(self.handles[body])
        return body.own(Motion(scaled(position, 1 / PER_MM), rotation, scaled(velocity, 1 / PER_MM), spin))

    def steady(self, group: Group, tuning: Tuning) -> None:
        wanted = (tuning.anchored, tuning.damped)
        for body in group:
            if self._steadied.get(body, (False, False)) != wanted:
                self._steadied[body] = wanted
                loss = tuning.damped * (1 - math.exp(-_SWAY_DECAY_PER_S))
                damping = {"linearDamping": loss, "angularDamping": loss}
                self._client.changeDynamics(self.handles[body], -1, frictionAnchor=tuning.anchored, **damping)

    def advance(self, tuning: Tuning, groups: Sequence[Group]) -> None:
        """By one tick. The groups hold all of its bodies."""
        self._see_off()
        forces, step_s, steps, done = self._disturbances, 1 / tuning.hz, tuning.hz // TICK_HZ, 0
        loaded = [(body, load) for body, load in forces.loads.items() if body in self.handles]
        if self._has_paper and not forces.pull:
            self._floors.take_paper_away()
        self._has_paper = forces.pull is not None
        if self._untried:
            self._try_out(tuning)
        if tuning.shaped and any(map(is_braked, self.handles)):
            loaded += self._brake(groups)
        while done < steps:
            # One call takes many steps much quicker. Bullet counts them by dividing, which is exact for powers of two.
            alike = 1 if forces.least_hz or tuning != self._tuning else 2 ** int(math.log2(steps - done))
            now_s = forces.time_s + done * step_s
            gravity_mm_s2 = forces.gravity_during(now_s, step_s)
            for group in () if done else groups:
                if len(group) > 1:
                    self._aim_friction(group, gravity_mm_s2, min(steps, 8) / alike)
            for body, load in loaded:
                self._press(body, *load)
            for body in filter(self.handles.__contains__, forces.dragged):
                self._press(body, *forces.load_on(body, self.motion(body), done * step_s, step_s))
            if forces.pull:
                for body, handle in self.handles.items():
                    self._floors.put_on_paper(handle, forces.rides(body, (done + 0.5) * step_s))
                self._floors.move_paper(forces.pull.velocity_mm_s(now_s, step_s), gravity_mm_s2)
            self._step(tuning, alike, gravity_mm_s2)
            done += alike
        for group in () if forces.least_hz else groups:
            if len(group) == 1:
                self._make_flight_exact(group[0], step_s, gravity_mm_s2)

    def _try_out(self, tuning: Tuning) -> None:
        """Take some short steps from rest, and go back. Bullet then knows the contacts, which it finds one by one.

        Without that, pieces would drop for those steps, and the jolt would topple what only just stands.
        """
        client, self._untried = self._client, False
        states = [
            (handle, client.getBasePositionAndOrientation(handle), client.getBaseVelocity(handle))
            for handle in self.handles.values()
        ]
        for handle, _, _ in states:
            client.resetBaseVelocity(handle, ZERO, ZERO)
        trial, forces = replace(tuning, hz=_TRIAL_HZ, forgetful=False), self._disturbances
        gravity_mm_s2 = forces.gravity_during(forces.time_s, TICK_S)
        self._step(trial, 1, gravity_mm_s2)
        self._step(trial, _TRIAL_STEPS, gravity_mm_s2)
        for handle, pose, velocities in states:
            client.resetBasePositionAndOrientation(handle, *pose)
            client.resetBaseVelocity(handle, *velocities)

    def _brake(self, groups: Sequence[Group]) -> list[tuple[Body, tuple[Vector, Vector]]]:
        """Slow down what wobbles, and give the rolling resistance as loads."""
        pushes = list(self._pushes(groups))
        for body, share in speeds_kept(pushes).items():
            velocity, spin = scaled(body.motion.velocity_mm_s, share * PER_MM), scaled(body.motion.spin_rad_s, share)
            self._client.resetBaseVelocity(self.handles[body], velocity, spin)
        return [(body, (ZERO, scaled(torque, 1e-6))) for body, torque in self._brakes.torques(pushes).items()]

    def _pushes(self, groups: Sequence[Group]) -> Iterator[Push]:
        """In the last step."""
        if not self._pace:
            return
        # PyBullet divides the last step's impulse by the time of all steps in the call.
        per_unit = self._pace[1] / (self._per_gram * PER_MM)
        bodies = {handle: body for body, handle in self.handles.items()}
        hardest: dict[Body, float] = {}
        for group in groups:
            hardest |= dict.fromkeys(group, _MOST_WEIGHTS * GRAVITY_MM_S2 * sum(body.moving_mass_g for body in group))
        for _, first, second, _, _, _, _, normal, gap, force, *_ in self._client.getContactPoints():
            if force > 0 and gap <= _TOUCHING_MM * PER_MM:  # a point that is not heeded keeps its last force
                body, other = bodies.get(first), bodies.get(second)
                if body:
                    yield Push((body, other), normal, min(force * per_unit, hardest[body]))
                elif other:
                    yield Push((other, None), scaled(normal, -1), min(force * per_unit, hardest[other]))

    def _make_flight_exact(self, body: Body, step_s: float, gravity_mm_s2: Vector) -> None:
        """Bullet moves a piece at its speed after each step, not its mean speed, so a free fall would run ahead."""
        client, handle = self._client, self.handles[body]
        velocity, spin = client.getBaseVelocity(handle)
        if_free = [was + pull * TICK_S for was, pull in zip(body.motion.velocity_mm_s, gravity_mm_s2, strict=True)]
        if math.dist(scaled(velocity, 1 / PER_MM), if_free) < _SETTLED_MM_S:
            position, rotation = client.getBasePositionAndOrientation(handle)
            ahead = scaled(gravity_mm_s2, step_s * TICK_S / 2 * PER_MM)
            client.resetBasePositionAndOrientation(handle, tuple(map(sub, position, ahead)), rotation)
            client.resetBaseVelocity(handle, velocity, spin)

    def _press(self, body: Body, force_n: Vector, torque_n_mm: Vector) -> None:
        """Apply a load during the next call that steps. The torque is about the body's centre of mass."""
        client, handle, per_newton = self._client, self.handles[body], 1e6 * self._per_gram * PER_MM
        centre = client.getBasePositionAndOrientation(handle)[0]
        client.applyExternalForce(handle, -1, scaled(force_n, per_newton), centre, bullet().WORLD_FRAME)
        client.applyExternalTorque(handle, -1, scaled(torque_n_mm, per_newton * PER_MM), bullet().WORLD_FRAME)

    def _aim_friction(self, group: Group, gravity_mm_s2: Vector, times: float) -> None:
        """Make gravity grow very slightly with height, so many times over, during the next call that steps.

        Bullet limits friction along two axes, and turns one to where the pieces would slip without it. Under one
        gravity, two resting pieces show no such way; with fixed axes, friction would be up to √2 too high.
        """
        lowest = min(body.motion.position_mm[2] for body in group)
        for body in group:
            at = body.motion.position_mm
            if extra := times * _GRAVITY_GROWTH_PER_MM * (at[2] - lowest) * body.piece.mass_g:
                self._pull(self.handles[body], extra, gravity_mm_s2, body.principal(body.motion).position_mm)

    def _pull(self, handle: int, mass_g: float, mm_s2: Vector, at_mm: Vector) -> None:
        force = scaled(mm_s2, mass_g * self._per_gram * PER_MM)
        self._client.applyExternalForce(handle, -1, force, scaled(at_mm, PER_MM), bullet().WORLD_FRAME)

    def _step(self, tuning: Tuning, steps: int, gravity_mm_s2: Vector) -> None:
        if gravity_mm_s2 != self._gravity:
            self._gravity = gravity_mm_s2
            self._client.setGravity(*scaled(gravity_mm_s2, PER_MM))
        if (tuning.hz, steps) != self._pace:
            self._pace = (tuning.hz, steps)
            self._set(fixedTimeStep=steps / tuning.hz, numSubSteps=steps if steps > 1 else 0)
        if tuning == self._tuning:
            self._client.step(tuning.forgetful)
            return
        kept = 1 - (_DULL_FORCE_DECAY_PER_S if tuning.dull else _FORCE_DECAY_PER_S) / tuning.hz
        self._set(
            restitutionVelocityThreshold=BOUNCE_MM_S * PER_MM if tuning.bounces else math.inf,
            numSolverIterations=tuning.iterations,
            contactERP=_OVERLAP_DECAY_PER_S / tuning.hz,
            frictionERP=_FIRM_ANCHOR_SHARE if tuning.firmly else _OVERLAP_DECAY_PER_S / tuning.hz,
            globalCFM=self.direct * _DIRECT_GIVE / (tuning.heaviest_g * self._per_gram * tuning.hz),
            # Bullet takes impulses over, and the same force gives another impulse in a step of another length.
            warmStartingFactor=kept * (self._tuning or tuning).hz / tuning.hz,
        )
        self._client.step(tuning.forgetful)
        self._set(warmStartingFactor=kept)
        self._tuning = tuning
