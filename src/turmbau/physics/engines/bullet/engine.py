"""Advances the awake groups by a tick. Groups with the same tuning share an arena."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from turmbau.base.tolerances import BOUNCE_MM_S
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.physics.bodies import Body, Group, Motion, posed_solids
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.engines.bullet.arena import Arena
from turmbau.physics.engines.bullet.forms import Forms
from turmbau.physics.engines.bullet.tuning import EMBED_MM, Tuner, Tuning
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ, TICK_S
from turmbau.scene.materials import friction_of
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO

_TRIP_GRAVITIES = 0.15  # braking beyond what friction can do
_MOST_REDOS = {False: 1, True: 4}  # by whether there are other shapes, whose many corners trip more often
_MOST_GAIN = 0.002  # of the group's energy; undoing the overlaps of an impact gives less


class BulletEngine:
    def __init__(self, scene: Scene, disturbances: Disturbances) -> None:
        self._scene, self._disturbances = scene, disturbances
        self._forms = Forms()
        self._tuner = Tuner(disturbances, self._forms.shaped)
        self._arenas: list[Arena] = []
        self._homes: dict[Body, Arena] = {}
        self._tunings: dict[Group, Tuning] = {}
        self._after: dict[Body, Motion] = {}

    def motions(self) -> dict[Body, Motion]:
        return self._after

    def set_velocity(self, body: Body) -> None:
        self._tuner.pushed.add(body)
        if arena := self._homes.get(body):
            arena.set_velocity(body)

    def remove(self, body: Body) -> None:
        self._forms.forget(body)
        self._evict(body)

    def _evict(self, body: Body) -> None:
        if arena := self._homes.pop(body, None):
            arena.remove(body)

    def advance(self, groups: Sequence[Group]) -> None:
        for group in groups:
            _seat(group)
        self._forms.update(groups)
        self._tunings = self._tuner.tunings(groups)
        sharing: dict[Tuning, list[Group]] = {}
        for group in sorted(groups, key=len, reverse=True):
            sharing.setdefault(self._tunings[group], []).append(group)
        booked: list[Arena] = []
        for tuning, alike in sharing.items():
            booked.append(self._book(tuning, alike, booked))
        for arena, (tuning, alike) in zip(booked, sharing.items(), strict=True):
            arena.advance(tuning, alike)
        after = {body: arena.motion(body) for body, arena in self._homes.items()}
        for group, tuning in self._tunings.items():
            driven = self._disturbances.least_hz or not self._disturbances.loads.keys().isdisjoint(group)
            for _ in range(0 if driven or len(group) == 1 else _MOST_REDOS[tuning.shaped]):
                better = _remedy(group, tuning, after, self._scene)
                if better is None or better == tuning:
                    break
                self._redo(group, tuning := better)
                after |= {body: self._homes[body].motion(body) for body in group}
        self._after = after

    def _redo(self, group: Group, tuning: Tuning) -> None:
        """In an arena that has no other group, since those have had their tick."""
        for body in group:
            self._evict(body)
        arena = self._book(tuning, [group], [arena for arena in self._arenas if arena.handles])
        arena.advance(tuning, [group])

    def _book(self, tuning: Tuning, groups: Sequence[Group], booked: Sequence[Arena]) -> Arena:
        """If it can, where the largest group already is, because a moved piece loses its contacts' forces."""
        free = [arena for arena in self._arenas if arena.direct == tuning.direct and arena not in booked]
        if not free:
            free = [Arena(tuning.direct, self._scene, self._disturbances)]
            self._arenas += free
        arena = max(free, key=lambda arena: len(arena.handles.keys() & groups[0]))
        for group in groups:
            if any(arena.forms.get(body) != self._forms.of[body] for body in group):
                self._move_in(group, arena)
            arena.steady(group, self._tunings[group])
        return arena

    def _move_in(self, group: Group, arena: Arena) -> None:
        # Bullet follows a contact on the piece that came first. The small, upper ones are those that slide.
        smallest_first = sorted(group, key=lambda body: (body.radius_mm, -body.motion.position_mm[2]))
        for place, body in enumerate(smallest_first):
            if arena.forms.get(body) != (form := self._forms.of[body]):
                self._evict(body)
                arena.add(body, form, place)
                self._homes[body] = arena


def _enters_level(body: Body) -> bool:
    return not body.simulated and body.motion.velocity_mm_s[2] == 0 and body.motion.spin_rad_s == ZERO


def _seat(group: Group) -> None:
    """Set pieces that enter the engine at rest, or sliding, EMBED_MM into their supports, lowest first.

    With less, Bullet misses the contact for a step; with more, it would throw the piece out.
    """
    if not any(map(_enters_level, group)):
        return
    solids = posed_solids(group)
    supports: list[list[tuple[int, float]]] = [[] for _ in group]
    for contact in find_contacts(solids):
        if contact.normal[2] > 0.99:
            supports[contact.upper].append((contact.lower, min(contact.gaps_mm)))
    sinks = {FLOOR: 0.0}
    for index in np.argsort(solids.bottoms, kind="stable").tolist():
        body = group[index]
        if _enters_level(body) and supports[index]:
            sinks[index] = min(sinks.get(lower, 0.0) + gap for lower, gap in supports[index]) + EMBED_MM
            body.sink(sinks[index])


def _remedy(group: Group, tuning: Tuning, after: dict[Body, Motion], scene: Scene) -> Tuning | None:
    """Two rare faults of Bullet's show after a tick. It is then redone with this tuning, which avoids them.

    Nothing drives the group, and its bodies still have their motion from before the tick.
    """

    def change_mm_s(body: Body) -> float:
        return math.dist(after[body].velocity_mm_s, body.motion.velocity_mm_s)

    # A step that ends a hair past a seam makes Bullet see a wall. Steps of another length end elsewhere.
    roughest = max(friction_of(scene, body.piece) for body in group) if tuning.gliders else 0
    if any(change_mm_s(body) > (roughest + _TRIP_GRAVITIES) * GRAVITY_MM_S2 * TICK_S for body in tuning.gliders):
        return replace(tuning, hz=tuning.hz + TICK_HZ)

    # A piece that is made to bounce while it is wedged shoots out with energy from nowhere.
    if any(change_mm_s(body) > BOUNCE_MM_S / 2 for body in group):
        down = scene.table.down
        gain = sum(body.energy(after[body], down) - body.energy(body.motion, down) for body in group)
        if gain > _MOST_GAIN * sum(body.energy(body.motion, (0, 0, -1)) for body in group):
            return replace(tuning, bounces=False)
    return None
