"""Holding and waking tick by tick, for an engine that moves each group on its own."""

from bisect import bisect
from collections.abc import Collection, Sequence

from turmbau.base.arrays import Floats
from turmbau.physics.bodies import Body, Group, rows_of
from turmbau.physics.engines import Engine
from turmbau.physics.grouping import Grouping, Reach, awake_groups
from turmbau.physics.keeping.holding import ASKING_TICKS, hold_whole
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece


class GroupKeeper:
    def __init__(self, bodies: Collection[Body], table: Scene, mover: Engine, reach: Reach, holding: bool) -> None:
        self._bodies, self._table, self._mover, self._reach, self._holding = bodies, table, mover, reach, holding
        self._grouping = Grouping(bodies)
        self._asked: dict[Group, int] = {}
        """For each awake group, how many of the times for asking statics had come by the last tick."""

    def forget(self) -> None:
        self._grouping.forget()

    def wake_around(self, body: Body) -> None:
        group = next(group for group in awake_groups(self._bodies)[0] if body in group)
        self._wake(group)
        for neighbour in group:
            neighbour.still_ticks = 0

    def longest_leg(self) -> int:
        return 1

    def plan(self, driven: set[Body], tick: int, ticks: int) -> tuple[list[Group], Sequence[Body]]:
        asked, self._asked, newly_held = self._asked, {}, list[Body]()
        for group in self._grouping.awake():
            if group not in asked or any(body.hold for body in group):
                self._wake(group)
            still_ticks = min((body.still_ticks for body in group if not body.untouched), default=None)
            due = 1 if still_ticks is None else bisect(ASKING_TICKS, still_ticks)
            asks = self._holding and due > asked.get(group, 0) and driven.isdisjoint(group)
            if asks and hold_whole(group, self._table, long_still=due == len(ASKING_TICKS)):
                newly_held += group
            else:
                self._asked[group] = due
        for body in newly_held:
            self._mover.remove(body)
        return list(self._asked), newly_held

    def _wake(self, group: Group) -> None:
        self._reach.link(body.piece.id for body in group)
        for body in group:
            if body.hold:
                body.wake()

    def end_leg(self) -> None:
        """It keeps no copy of their motions."""

    def rows(self, engine_is_ahead: bool) -> tuple[list[Piece], Floats]:
        return [body.piece for body in self._bodies], rows_of(self._bodies)
