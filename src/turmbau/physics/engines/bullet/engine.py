"""Advances the awake groups by a tick. Groups with the same tuning share an arena."""

from collections.abc import Sequence

from turmbau.physics.bodies import Body, Group, Motion
from turmbau.physics.disturbances import Disturbances, Loads
from turmbau.physics.engines.bullet.arena import Arena, Tuning
from turmbau.physics.engines.bullet.mishaps import remedy
from turmbau.physics.engines.bullet.seating import seat
from turmbau.physics.engines.bullet.tuning import Tuner
from turmbau.scene.model import Scene


class BulletEngine:
    def __init__(self, scene: Scene, disturbances: Disturbances) -> None:
        self._scene, self._disturbances = scene, disturbances
        self._tuner = Tuner(disturbances)
        self._arenas: list[Arena] = []
        self._homes: dict[Body, Arena] = {}
        self._tunings: dict[Group, Tuning] = {}

    def close(self) -> None:
        for arena in self._arenas:
            arena.close()

    def set_velocity(self, body: Body) -> None:
        self._tuner.pushed.add(body)
        if arena := self._homes.get(body):
            arena.set_velocity(body)

    def remove(self, body: Body) -> None:
        if arena := self._homes.pop(body, None):
            arena.remove(body)

    def advance(self, groups: Sequence[Group], loads: Loads, time_s: float) -> dict[Body, Motion]:
        for group in groups:
            seat(group)
        self._tunings = self._tuner.tunings(groups, time_s)
        sharing: dict[Tuning, list[Group]] = {}
        for group in sorted(groups, key=len, reverse=True):
            sharing.setdefault(self._tunings[group], []).append(group)
        booked: list[Arena] = []
        for tuning, alike in sharing.items():
            booked.append(self._book(tuning, alike, booked))
        for arena, (tuning, alike) in zip(booked, sharing.items(), strict=True):
            arena.advance(tuning, alike, self._disturbances, loads, time_s)
        after = {body: arena.motion(body) for body, arena in self._homes.items()}
        for group, tuning in self._tunings.items():
            driven = self._disturbances.least_hz or not loads.keys().isdisjoint(group)
            if not driven and (better := remedy(group, tuning, after, self._scene)):
                self._redo(group, better, time_s)
                after |= {body: self._homes[body].motion(body) for body in group}
        return after

    def _redo(self, group: Group, tuning: Tuning, time_s: float) -> None:
        """In an arena that has no other group, since those have had their tick."""
        for body in group:
            self.remove(body)
        arena = self._book(tuning, [group], [arena for arena in self._arenas if arena.handles])
        arena.advance(tuning, [group], self._disturbances, {}, time_s)

    def _book(self, tuning: Tuning, groups: Sequence[Group], booked: Sequence[Arena]) -> Arena:
        """If it can, where the largest group already is, because a moved piece loses its contacts' forces."""
        free = [arena for arena in self._arenas if arena.direct == tuning.direct and arena not in booked]
        if not free:
            free = [Arena(tuning.direct, self._scene)]
            self._arenas += free
        arena = max(free, key=lambda arena: len(arena.handles.keys() & groups[0]))
        for group in groups:
            # Bullet follows a contact on the piece that came first. The small, upper ones are those that slide.
            smallest_first = sorted(group, key=lambda body: (body.radius_mm, -body.motion.position_mm[2]))
            for place, body in enumerate(smallest_first):
                if body not in arena.handles:
                    self.remove(body)
                    arena.add(body, place)
                    self._homes[body] = arena
                arena.steady(body, self._tunings[group])
        return arena
