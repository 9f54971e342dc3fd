"""Advances the awake groups by a tick. Groups that need the same rate share an arena."""

from collections.abc import Sequence

from turmbau.physics.bodies import Body, Group, Motion
from turmbau.physics.disturbances import Disturbances, Loads
from turmbau.physics.engines.mujoco.arena import Arena
from turmbau.physics.ticks import TICK_S
from turmbau.scene.model import Scene

_STEPS = (2, 4, 8, 16, 32, 64)
_TRAVEL_RADII = 0.6


class MujocoEngine:
    def __init__(self, scene: Scene, disturbances: Disturbances) -> None:
        self._scene, self._disturbances = scene, disturbances
        self._arenas: dict[Group, Arena] = {}

    def close(self) -> None:
        self._arenas = {}

    def remove(self, body: Body) -> None:
        self._arenas = {bodies: arena for bodies, arena in self._arenas.items() if body not in bodies}

    set_velocity = remove

    def advance(self, groups: Sequence[Group], loads: Loads, time_s: float) -> dict[Body, Motion]:
        sharing: dict[int, Group] = {}
        for group in groups:
            steps = self._steps(group)
            sharing[steps] = sharing.get(steps, ()) + group
        self._arenas = {
            bodies: self._arenas.get(bodies) or Arena(bodies, self._scene, self._disturbances)
            for bodies in sharing.values()
        }
        after: dict[Body, Motion] = {}
        for steps, bodies in sharing.items():
            after.update(zip(bodies, self._arenas[bodies].advance(steps, loads, time_s), strict=True))
        return after

    def _steps(self, group: Group) -> int:
        hz = max(self._disturbances.least_hz, max(body.speed_mm_s / body.radius_mm for body in group) / _TRAVEL_RADII)
        return next((steps for steps in _STEPS if steps >= hz * TICK_S - 1e-9), _STEPS[-1])
