"""A scene of boxes with its pushes and its shake, in bare engines. Each is built first, and only steps after that.

Each has its settings from the quickest to the most careful, uses one thread, and lets pieces sleep if it can.
"""

import math
from itertools import product

import numpy as np
from peer_engines import DefaultBullet, tuned_mujoco

from turmbau import Push, Shake
from turmbau.physics.engines.bullet import clients
from turmbau.physics.table_motion import Jolt


class Bare:
    """`poses` has a row for each piece: its position in metres, and its rotation."""

    step_s: float

    def __init__(self, scene):
        self._down, self._steps = 9.81 * np.array(scene.table.down), 0
        self._jolts = [Jolt(action, action.at_s) for action in scene.actions if isinstance(action, Shake)]
        places = {piece.id: place for place, piece in enumerate(scene.tower)}
        for push in scene.actions:
            if isinstance(push, Push):
                self._push(places[push.target], tuple(part / 1000 for part in push.velocity_mm_s))

    def advance(self, seconds):
        for _ in range(round(seconds / self.step_s)):
            for jolt in self._jolts:
                if (time_s := self._steps * self.step_s) < jolt.end_s + 2 * self.step_s:
                    self._pull(tuple(self._down - np.divide(jolt.acceleration_mm_s2(time_s, self.step_s), 1000)))
            self._step()
            self._steps += 1


def may_sleep(scene):
    """A changing gravity wakes nothing, and a scene that is left alone has to show that it stands awake."""
    return bool(scene.actions) and not any(isinstance(action, Shake) for action in scene.actions)


class BareRapier(Bare):
    """Its springs are as stiff as its substeps bear, and it looks ahead along each piece's way."""

    name, setting_words = "Rapier", "{} Hz, {} substeps"
    # Finding the contacts costs about as much as four substeps.
    SETTINGS = sorted(product((60, 120, 240, 480, 960), (4, 8, 16, 32)), key=lambda each: each[0] * (each[1] + 4))

    def __init__(self, scene, setting):
        import rapier3d as rp

        hz, substeps = setting
        self.step_s, self._world = 1 / hz, rp.PhysicsWorld(gravity=tuple(9.81 * part for part in scene.table.down))
        self._world.set_num_threads(1)
        tuning = self._world.integration_parameters
        tuning.dt, tuning.num_solver_iterations, tuning.length_unit = self.step_s, substeps, 0.05
        tuning.contact_softness = tuning.static_contact_softness = rp.SpringCoefficients(hz * substeps / 4, 10)
        material = {"friction": scene.friction, "restitution": scene.bounce}
        self._world.add_collider(rp.Collider.new(rp.SharedShape.halfspace((0, 0, 1)), **material))
        self._bodies = []
        for piece in scene.tower:
            pose = rp.Isometry3(tuple(part / 1000 for part in piece.position_mm), piece.rotation)
            body = rp.RigidBody.dynamic().position(pose).soft_ccd_prediction(0.1).can_sleep(bool(scene.actions))
            body = body.sleeping(may_sleep(scene))
            box = rp.SharedShape.cuboid(*(side / 2000 for side in piece.size_mm))
            collider = rp.Collider.new(box, density=1e6 * piece.mass_g / math.prod(piece.size_mm), **material)
            self._bodies.append(self._world.rigid_bodies[self._world.add_body(body, [collider])])
        self._step = self._world.step
        super().__init__(scene)

    def _push(self, place, velocity):
        self._bodies[place].linvel = velocity
        self._bodies[place].wake_up(True)

    def _pull(self, gravity):
        self._world.gravity = gravity
        self._world.wake_up_all()

    def poses(self):
        return np.array([body.translation.to_tuple() + body.rotation.to_tuple() for body in self._bodies])


class BareMujoco(Bare):
    name, setting_words = "MuJoCo", "{} Hz, {} cones"
    SETTINGS = tuple(product((250, 500, 1000), ("pyramidal", "elliptic")))

    def __init__(self, scene, setting):
        hz, cone = setting
        self.step_s = 1 / hz
        self._engine = tuned_mujoco((self.step_s, 0.9999, cone, 0.01), scene.with_actions(), 'solver="CG"')
        super().__init__(scene)

    def _step(self):
        self._engine.advance(self.step_s)

    def _push(self, place, velocity):
        self._engine.data.qvel.reshape(-1, 6)[place, :3] = velocity

    def _pull(self, gravity):
        self._engine.model.opt.gravity = gravity

    def poses(self):
        return self._engine.poses()[:, [0, 1, 2, 4, 5, 6, 3]]


class BareBullet(Bare):
    name, setting_words = "PyBullet", "{} Hz, {} iterations"
    SETTINGS = sorted(product((240, 480, 960), (20, 50, 200)), key=math.prod)

    def __init__(self, scene, setting):
        hz, iterations = setting
        self.step_s, self._engine, self._bullet = 1 / hz, DefaultBullet(scene, rigid=True), clients.bullet()
        self._bullet.setPhysicsEngineParameter(fixedTimeStep=self.step_s, numSolverIterations=iterations)
        for body in self._engine.bodies if may_sleep(scene) else ():
            self._bullet.changeDynamics(body, -1, activationState=self._bullet.ACTIVATION_STATE_ENABLE_SLEEPING)
        self._step, self.poses = self._bullet.stepSimulation, self._engine.poses
        super().__init__(scene)

    def _push(self, place, velocity):
        self._bullet.resetBaseVelocity(self._engine.bodies[place], velocity)

    def _pull(self, gravity):
        self._bullet.setGravity(*gravity)


PEERS = (BareRapier, BareBullet, BareMujoco)
