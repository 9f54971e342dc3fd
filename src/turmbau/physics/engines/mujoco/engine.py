"""Advances the awake groups by a tick. Groups with the same steps and solver share an arena."""

from collections.abc import Sequence

from turmbau.physics.bodies import Body, Group, Motion
from turmbau.physics.disturbances import Disturbances, Loads
from turmbau.physics.engines.mujoco.arena import Arena
from turmbau.physics.engines.mujoco.models import build_of
from turmbau.physics.engines.mujoco.tuning import Tuning, tuning_for
from turmbau.scene.model import Scene


class MujocoEngine:
    def __init__(self, scene: Scene, disturbances: Disturbances) -> None:
        self._scene, self._disturbances = scene, disturbances
        self._arenas: dict[tuple[frozenset[Body], bool], Arena] = {}

    def close(self) -> None:
        self._arenas = {}

    def remove(self, body: Body) -> None:
        self._arenas = {key: arena for key, arena in self._arenas.items() if body not in key[0]}

    def set_velocity(self, body: Body) -> None:
        self.remove(body)  # an arena holds nothing that its bodies do not

    def advance(self, groups: Sequence[Group], loads: Loads, time_s: float) -> dict[Body, Motion]:
        sharing: dict[tuple[int, bool], dict[Body, Tuning]] = {}
        for group in groups:
            tuning = tuning_for(group, self._disturbances.least_hz)
            sharing.setdefault((tuning.steps, tuning.exact), {}).update(dict.fromkeys(group, tuning))
        former, self._arenas = self._arenas, {}
        after: dict[Body, Motion] = {}
        for (_, exact), tunings in sharing.items():
            key = (frozenset(tunings), exact)
            arena = former.get(key) or Arena(sorted(tunings, key=build_of), exact, self._scene, self._disturbances)
            self._arenas[key] = arena
            after |= arena.advance(tunings, loads, time_s)
        return after
