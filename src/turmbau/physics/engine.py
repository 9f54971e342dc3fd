"""The one module that talks to PyBullet. Millimetres and grams outside, SI units inside."""

import ctypes
import math
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from turmbau.scene.pieces import TABLE_REACH_MM
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector
from turmbau.sizes import sizes
from turmbau.tolerances import EMBED_MM

_MM = 0.001
_SLAB_DEPTH_M = 10.0
_PAPER_KG = 1e5  # only a body with mass drags others along; this much does not notice them
_OUTPUT_LOCK = threading.Lock()


@dataclass(slots=True)
class Motion:
    position_mm: Vector
    rotation: Quaternion
    velocity_mm_s: Vector = ZERO
    spin_rad_s: Vector = ZERO


def _flush_c_output() -> None:
    with suppress(OSError, TypeError):  # Windows has no such handle, and does not buffer here
        ctypes.CDLL(None).fflush(None)


@contextmanager
def _silenced() -> Iterator[None]:
    """PyBullet prints from C on import and on a change of solver."""
    with _OUTPUT_LOCK, open(os.devnull, "w") as nowhere:  # noqa: PTH123
        for stream in (sys.stdout, sys.stderr):
            if stream is not None:
                stream.flush()
        _flush_c_output()
        saved = {}
        for descriptor in (1, 2):
            with suppress(OSError):  # it may be closed
                saved[descriptor] = os.dup(descriptor)
                os.dup2(nowhere.fileno(), descriptor)
        try:
            yield
        finally:
            _flush_c_output()
            for descriptor, copy in saved.items():
                os.dup2(copy, descriptor)
                os.close(copy)


@cache
def _bullet() -> Any:
    with _silenced():
        import pybullet
    return pybullet


def _scaled(vector: Vector, factor: float) -> Vector:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


class Engine:
    """A fresh PyBullet client with a table in it. Only a fresh one repeats a run bit for bit."""

    def __init__(self, direct: bool, friction: float, floor_friction: float) -> None:
        self._api = api = _bullet()
        self._client = client = api.connect(api.DIRECT)
        self.close = weakref.finalize(self, api.disconnect, client)
        api.setPhysicsEngineParameter(
            contactERP=0.2,
            contactSlop=EMBED_MM * _MM,
            deterministicOverlappingPairs=1,
            numSolverIterations=50,
            solverResidualThreshold=1e-14,
            warmStartingFactor=0.95,
            physicsClientId=client,
        )
        if direct:
            with _silenced():
                api.setPhysicsEngineParameter(
                    constraintSolverType=api.CONSTRAINT_SOLVER_LCP_DANTZIG,
                    globalCFM=1e-6,
                    physicsClientId=client,
                )
        # Bullet multiplies the two bodies' friction.
        self._grip = max(math.sqrt(friction), 1e-3)
        self._floor_grip = floor_friction / self._grip
        self._shapes: dict[Vector, int] = {}
        self._step_s = 0.0
        self._gravity = ZERO
        self._table = self._slab(0.0)
        self._paper: int | None = None

    def _body(self, half_m: Vector, mass_kg: float, at_m: Vector, rotation: Quaternion, grip: float) -> int:
        api, client = self._api, self._client
        if half_m not in self._shapes:
            self._shapes[half_m] = api.createCollisionShape(api.GEOM_BOX, halfExtents=half_m, physicsClientId=client)
        # Plain rigid bodies take friction along the way they slide; multibodies only along x and y.
        body: int = api.createMultiBody(
            mass_kg,
            self._shapes[half_m],
            -1,
            at_m,
            rotation,
            useMaximalCoordinates=True,
            physicsClientId=client,
        )
        api.changeDynamics(
            body,
            -1,
            lateralFriction=grip,
            restitution=math.sqrt(sizes().restitution),
            linearDamping=0,
            angularDamping=0,
            physicsClientId=client,
        )
        return body

    def _slab(self, mass_kg: float) -> int:
        half = (2 * TABLE_REACH_MM * _MM, 2 * TABLE_REACH_MM * _MM, _SLAB_DEPTH_M)
        return self._body(half, mass_kg, (0, 0, -_SLAB_DEPTH_M), UPRIGHT, self._floor_grip)

    def add(self, size_mm: Vector, mass_g: float, motion: Motion) -> int:
        half, at = _scaled(size_mm, _MM / 2), _scaled(motion.position_mm, _MM)
        body = self._body(half, mass_g / 1000, at, motion.rotation, self._grip)
        self.set_velocity(body, motion)
        if self._paper is not None:
            self.put_on_paper(body, False)
        return body

    def remove(self, body: int) -> None:
        self._api.removeBody(body, physicsClientId=self._client)

    def set_velocity(self, body: int, motion: Motion) -> None:
        self._api.resetBaseVelocity(body, _scaled(motion.velocity_mm_s, _MM), motion.spin_rad_s, self._client)

    def motion(self, body: int) -> Motion:
        position, rotation = self._api.getBasePositionAndOrientation(body, self._client)
        velocity, spin = self._api.getBaseVelocity(body, self._client)
        return Motion(_scaled(position, 1000), rotation, _scaled(velocity, 1000), spin)

    def press(self, body: int, force_n: Vector, torque_n_mm: Vector) -> None:
        """Apply a load during the next step. The torque is about the body's centre."""
        api, client = self._api, self._client
        centre = api.getBasePositionAndOrientation(body, client)[0]
        api.applyExternalForce(body, -1, force_n, centre, api.WORLD_FRAME, client)
        api.applyExternalTorque(body, -1, _scaled(torque_n_mm, _MM), api.WORLD_FRAME, client)

    def lay_paper(self, bodies: list[int]) -> None:
        """Add a second floor that has a velocity but stays put. `bodies` are all that are in the engine."""
        if self._paper is None:
            self._paper = self._slab(_PAPER_KG)
            self._api.setCollisionFilterPair(self._paper, self._table, -1, -1, False, self._client)
            for body in bodies:
                self.put_on_paper(body, False)

    def put_on_paper(self, body: int, riding: bool) -> None:
        self._api.setCollisionFilterPair(body, self._paper, -1, -1, riding, self._client)
        self._api.setCollisionFilterPair(body, self._table, -1, -1, not riding, self._client)

    def step(self, seconds: float, gravity_mm_s2: Vector, paper_mm_s: Vector = ZERO) -> None:
        api, client = self._api, self._client
        if seconds != self._step_s:
            self._step_s = seconds
            api.setTimeStep(seconds, client)
        if gravity_mm_s2 != self._gravity:
            self._gravity = gravity_mm_s2
            api.setGravity(*_scaled(gravity_mm_s2, _MM), client)
        if self._paper is not None:
            api.resetBasePositionAndOrientation(self._paper, (0, 0, -_SLAB_DEPTH_M), UPRIGHT, client)
            api.resetBaseVelocity(self._paper, _scaled(paper_mm_s, _MM), ZERO, client)
            self.press(self._paper, _scaled(gravity_mm_s2, -_MM * _PAPER_KG), ZERO)
        api.stepSimulation(client)
