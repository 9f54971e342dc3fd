"""The same scene in other engines. Each is built first, so that only its stepping is timed."""

import math
import time
from dataclasses import dataclass

import numpy as np

from turmbau.base.tolerances import STANDS_DEG, STANDS_MM
from turmbau.physics.engines.bullet import clients
from turmbau.physics.ticks import TICK_HZ
from turmbau.physics.world import World

_LOOKS_A_SECOND = 20


@dataclass(frozen=True)
class Run:
    stands: bool
    drift_mm: float
    took_s: float
    until_known_s: float
    """What it would have taken by stopping as soon as a piece had moved too far."""


class Mujoco:
    def __init__(self, scene, step_s=0.002, option="", contact=""):
        import mujoco

        def numbers(values, factor=1.0):
            return " ".join(repr(float(value) * factor) for value in values)

        bodies = "".join(
            f'<body pos="{numbers(p.position_mm, 0.001)}" quat="{numbers(np.roll(p.rotation, 1))}"><freejoint/>'
            f'<geom type="box" size="{numbers(p.size_mm, 0.0005)}" mass="{p.mass_g / 1000}"/></body>'
            for p in scene.tower
        )
        self.model = mujoco.MjModel.from_xml_string(
            f'<mujoco><option timestep="{step_s}" gravity="{numbers(scene.table.down, 9.81)}" {option}/>'
            f'<default><geom friction="{scene.friction}" {contact}/></default>'
            f'<worldbody><geom type="plane" size="0 0 1"/>{bodies}</worldbody></mujoco>'
        )
        self.data, self._step, self._step_s = mujoco.MjData(self.model), mujoco.mj_step, step_s
        for push in scene.actions:
            self.data.qvel.reshape(-1, 6)[scene.tower.index(scene.piece(push.target)), :3] = np.divide(
                push.velocity_mm_s, 1000
            )

    def advance(self, seconds):
        self._step(self.model, self.data, round(seconds / self._step_s))

    def poses(self):
        return self.data.qpos.reshape(-1, 7).copy()


def tuned_mujoco(setting, scene, option=""):
    """With the shortest stable time constant. The margin makes contacts exist from the first step."""
    step_s, impedance, cone, margin_mm = setting
    contact = f'solimp="{impedance} {impedance} 0.001" solref="{2 * step_s} 1" margin="{margin_mm / 1000}"'
    return Mujoco(scene, step_s, f'cone="{cone}" {option}', contact)


class DefaultBullet:
    def __init__(self, scene, rigid=False):
        """`rigid` bodies are quicker than its default ones, which are made for robots."""
        self._bullet = bullet = clients.bullet()  # imported without its banner
        if not bullet.isConnected():
            bullet.connect(bullet.DIRECT)
        bullet.resetSimulation()
        bullet.setGravity(*(9.81 * part for part in scene.table.down))
        floor = bullet.createMultiBody(0, bullet.createCollisionShape(bullet.GEOM_PLANE))
        self.bodies = [
            bullet.createMultiBody(
                piece.mass_g / 1000,
                bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=[side / 2000 for side in piece.size_mm]),
                basePosition=[part / 1000 for part in piece.position_mm],
                baseOrientation=piece.rotation,
                useMaximalCoordinates=rigid,
            )
            for piece in scene.tower
        ]
        for body in (floor, *self.bodies):
            bullet.changeDynamics(body, -1, lateralFriction=math.sqrt(scene.friction))  # Bullet multiplies two

    def advance(self, seconds):
        for _ in range(round(240 * seconds)):
            self._bullet.stepSimulation()

    def poses(self):
        return np.array([sum(self._bullet.getBasePositionAndOrientation(body), ()) for body in self.bodies])


class Ours:
    """An engine as turmbau sets it up, with holding off."""

    def __init__(self, engine, scene):
        self._world = World(scene, holding=False, engine=engine)

    def advance(self, seconds):
        for _ in range(round(TICK_HZ * seconds)):
            self._world.step()

    def poses(self):
        return np.array([(*np.divide(p.position_mm, 1000), *p.rotation) for p in self._world.scene.tower])


def watch(engine, seconds):
    """Leave the scene alone, and judge it by the ruling for "stands"."""
    start, took_s, known_s = engine.poses(), 0.0, None
    for _ in range(round(seconds * _LOOKS_A_SECOND)):
        began = time.process_time()
        engine.advance(1 / _LOOKS_A_SECOND)
        took_s += time.process_time() - began
        now = engine.poses()
        drift_mm = 1000 * np.linalg.norm(now[:, :3] - start[:, :3], axis=1).max()
        turned_deg = np.degrees(2 * np.arccos(np.abs((now[:, 3:] * start[:, 3:]).sum(axis=1)).clip(0, 1))).max()
        stands = bool(drift_mm <= STANDS_MM and turned_deg <= STANDS_DEG)
        known_s = known_s or (None if stands else took_s)
    return Run(stands, drift_mm, took_s, known_s or took_s)
