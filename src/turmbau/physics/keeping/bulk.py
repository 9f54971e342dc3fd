"""Holding and waking thousands of bodies, for an engine that is read only now and then.

A hold that something may reach within the leg is put into the engine, but wakes only if it is then disturbed. So the
dominoes just ahead of a wave are ready for it, and do not pass the alarm on down the line.
"""

from collections.abc import Collection, Sequence

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.physics.bodies import Body, Group
from turmbau.physics.engines import BulkEngine
from turmbau.physics.grouping import Reach
from turmbau.physics.keeping.asking import Asker
from turmbau.physics.keeping.crowd import Crowd
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_SHORT_LEG, _LONG_LEG = tick_of(1 / 30), tick_of(0.1)
_MOST_MORE = 0.25  # of the awake bodies; a long leg is not worth having more than that in the engine beside them


class BulkKeeper:
    def __init__(self, bodies: Collection[Body], table: Scene, mover: BulkEngine, reach: Reach, holding: bool) -> None:
        self._bodies, self._mover, self._reach = bodies, mover, reach
        self._asker = Asker(table, reach) if holding else None
        self._known: Crowd | None = None
        self._moved: list[Body] = []
        self._props: list[Body] = []

    @property
    def _crowd(self) -> Crowd:
        self._known = self._known or Crowd(self._bodies)
        return self._known

    def forget(self) -> None:
        self._known = None

    def wake_around(self, body: Body) -> None:
        for each in self._bodies:
            if not each.hold or body in each.hold.footing:
                each.wake()
        if self._asker:
            self._asker.forget()

    def longest_leg(self) -> int:
        crowd = self._crowd
        if not self._reach.are_linked(body.piece.id for body in crowd.at(crowd.awake)):
            return _SHORT_LEG  # in a long one they might meet, and blame could no longer tell them apart
        near = crowd.around(crowd.awake, crowd.farthest_way_mm(_LONG_LEG), crowd.held) if len(crowd.held) else ()
        return _LONG_LEG if len(near) <= _MOST_MORE * len(crowd.awake) else _SHORT_LEG

    def plan(self, driven: set[Body], tick: int, ticks: int) -> tuple[list[Group], Sequence[Body]]:
        crowd, newly_held = self._crowd, list[Body]()
        drawn_mm = ticks * TICK_S * max((body.gain_mm_s for body in driven), default=0.0)
        way_mm = crowd.farthest_way_mm(ticks) + drawn_mm
        ready, props = crowd.within_reach(way_mm)
        while self._wake_those_without_footing(near := np.concatenate([ready, props])):
            ready, props = crowd.within_reach(way_mm)
        if self._asker:
            newly_held = self._asker.hold_what_is_still(crowd, near, driven, tick, way_mm)
        if newly_held:
            crowd.update(crowd.numbers(newly_held))
            ready, props = crowd.within_reach(crowd.farthest_way_mm(ticks) + drawn_mm)
        moved = np.sort(np.concatenate([crowd.awake, ready]))
        self._hand_over(crowd.at(moved), crowd.at(props))
        return self._groups(moved, ticks), newly_held

    def _wake_those_without_footing(self, near: Ints) -> bool:
        crowd = self._crowd
        holds = dict.fromkeys(body.hold for body in crowd.at(near))
        woken = [hold for hold in holds if hold and hold.has_lost_its_footing]
        for hold in woken:
            hold.bodies[0].wake()
            crowd.update(crowd.numbers(hold.bodies))
        return bool(woken)

    def _hand_over(self, moved: list[Body], props: list[Body]) -> None:
        if (moved, props) == (self._moved, self._props):
            return
        staying = {*moved, *props}
        for body in (*self._moved, *self._props):
            if body not in staying:
                self._mover.remove(body)
        if props != self._props:
            self._mover.set_props(props)
        self._moved, self._props = moved, props

    def _groups(self, moved: Ints, ticks: int) -> list[Group]:
        """The engine needs no more than one. Where only round pieces move, a lone one may not need the engine."""
        only_round = not any(body.solid.box_halves and not body.rests for body in self._moved)
        if not only_round and self._reach.are_linked(body.piece.id for body in self._moved if not body.hold):
            self._reach.link(body.piece.id for body in self._moved)  # each held one is in reach of an awake one
            return [tuple(self._moved)]
        groups = [tuple(bodies) for bodies in self._crowd.neighbourhoods(moved, ticks)] if self._moved else []
        for group in groups:
            self._reach.link(body.piece.id for body in group)
        return groups if only_round else [tuple(self._moved)]

    def end_leg(self) -> None:
        self._crowd.update(self._crowd.numbers(self._moved))

    def rows(self, engine_is_ahead: bool) -> tuple[list[Piece], Floats]:
        rows = self._crowd.rows.copy()
        if engine_is_ahead:
            bodies, now = self._mover.rows()
            rows[self._crowd.numbers(bodies)] = now
        return self._crowd.pieces, rows
