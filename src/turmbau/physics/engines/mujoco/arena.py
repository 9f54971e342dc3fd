"""Some bodies in one MuJoCo model, stepped together."""

from collections.abc import Sequence

import mujoco
import numpy as np

from turmbau.geometry.boxes import Floats, cross
from turmbau.physics.bodies import Body, Motion
from turmbau.physics.disturbances import Disturbances, Loads
from turmbau.physics.engines.mujoco.contacts import ContactLaw
from turmbau.physics.engines.mujoco.models import TRIM_MM, model_and_data
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.model import Scene

_PER_NEWTON = 1e6
_LEAST_MARGIN_MM = 2 * TRIM_MM + 0.05
_FAST_SPIN_RAD_S = 3.0
_W_FIRST, _W_LAST = [3, 0, 1, 2], [4, 5, 6, 3]


class Arena:
    def __init__(self, bodies: Sequence[Body], scene: Scene, disturbances: Disturbances) -> None:
        self.bodies, self._disturbances = bodies, disturbances
        self._model, self._data = model, data = model_and_data(bodies, scene.friction, scene.floor_friction)
        self._law = ContactLaw(model, data)
        # Views of MuJoCo's own arrays, since each access through its bindings makes a new one.
        self._places, self._speeds = data.qpos.reshape(-1, 7), data.qvel.reshape(-1, 6)
        self._turns, self._applied = data.xmat[1:].reshape(-1, 3, 3), data.xfrc_applied[1:]
        self._pressed = data.qfrc_constraint.reshape(-1, 6)
        self._twists, self._gravity = data.qfrc_applied.reshape(-1, 6)[:, 3:], model.opt.gravity
        self._inertias = model.body_inertia[1:]
        self._all_cubes = not np.ptp(self._inertias, axis=1).any()
        self._margins = model.geom_margin[1:], model.body_margin[1:]
        self._loaded = False

        motions = [body.motion for body in bodies]
        self._places[:, :3] = [motion.position_mm for motion in motions]
        self._places[:, 3:] = np.array([motion.rotation for motion in motions])[:, _W_FIRST]
        mujoco.mj_kinematics(model, data)
        self._speeds[:, :3] = [motion.velocity_mm_s for motion in motions]
        self._speeds[:, 3:] = (np.array([motion.spin_rad_s for motion in motions])[:, None] @ self._turns)[:, 0]

    def advance(self, steps: int, loads: Loads, time_s: float) -> list[Motion]:
        """By one tick."""
        step_s, forces = TICK_S / steps, self._disturbances
        self._apply(loads)
        gravities = [forces.gravity_during(time_s + step * step_s, step_s) for step in range(steps)]
        gain_mm_s = TICK_S * GRAVITY_MM_S2 if not forces.least_hz else step_s * np.linalg.norm(gravities, axis=1).sum()
        reaches = np.array([body.speed_mm_s for body in self.bodies])
        self._margins[0][:] = self._margins[1][:] = _LEAST_MARGIN_MM + step_s * (reaches + gain_mm_s)
        for step, gravity in enumerate(gravities):
            self._gravity[:] = gravity
            self._step(step_s, self._paper_velocities(time_s, step, step_s) if forces.pulling else None)
        return self._motions()

    def _apply(self, loads: Loads) -> None:
        if self._loaded or loads:
            self._applied[:] = 0
            for place, body in enumerate(self.bodies):
                if body in loads:
                    self._applied[place] = _PER_NEWTON * np.ravel(loads[body])
        self._loaded = bool(loads)

    def _paper_velocities(self, time_s: float, step: int, step_s: float) -> Floats:
        """Of the floor under each geom."""
        riding = [self._disturbances.rides(body, time_s, (step + 0.5) * step_s) for body in self.bodies]
        return np.outer([False, *riding], self._disturbances.paper_velocity_mm_s(time_s + step * step_s, step_s))

    def _step(self, step_s: float, floor_mm_s: Floats | None) -> None:
        model, data = self._model, self._data
        if not self._all_cubes:
            self._centre_gyroscopic_torque(step_s)
        mujoco.mj_fwdPosition(model, data)
        mujoco.mj_fwdVelocity(model, data)
        mujoco.mj_fwdAcceleration(model, data)
        during, after = self._law.speeds(step_s, floor_mm_s)
        flying = ~self._pressed.any(axis=1, keepdims=True)
        during = np.where(flying, (during + self._speeds) / 2, during)  # which makes a free fall exact
        mujoco.mj_integratePos(model, data.qpos, during.ravel(), step_s)
        self._speeds[:] = after

    def _centre_gyroscopic_torque(self, step_s: float) -> None:
        """MuJoCo takes it at the start of a step, which would spin a tumbling block up."""
        spins, inertias = self._speeds[:, 3:], self._inertias
        at_start = cross(spins, inertias * spins)
        halfway = spins - step_s / 2 * at_start / inertias
        self._twists[:] = at_start - cross(halfway, inertias * halfway)

    def _motions(self) -> list[Motion]:
        mujoco.mj_kinematics(self._model, self._data)
        spins = (self._turns @ self._speeds[:, 3:, None])[..., 0]
        return [
            Motion((x, y, z), (qx, qy, qz, qw), (vx, vy, vz), (sx, sy, sz))
            for x, y, z, qw, qx, qy, qz, vx, vy, vz, sx, sy, sz in np.concatenate(
                [self._places, self._speeds[:, :3], spins], axis=1
            ).tolist()
        ]
