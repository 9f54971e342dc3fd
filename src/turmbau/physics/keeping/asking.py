"""Finds what has become still in a crowd, and asks statics about it.

A cluster that is still as a whole is held as a whole. Where only a part is, such as the fallen tail of a domino run,
that part is held for as long as the bodies that it leans on stay put.
"""

import math
from bisect import bisect
from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import Ints
from turmbau.physics.bodies import REST_TICKS, Body
from turmbau.physics.grouping import Reach
from turmbau.physics.keeping.crowd import Crowd
from turmbau.physics.keeping.holding import ASKING_TICKS, hold_part, hold_whole
from turmbau.physics.ticks import tick_of
from turmbau.scene.model import Scene

_LOOKING_TICKS = tick_of(0.1)
_LEAST_STILL_SHARE = 0.25  # of the awake bodies; holding fewer would save less than finding them costs
# A jumble costs statics more than it costs the engine to bring to rest. So it is asked about only if the table goes on.
_JUMBLE_TICKS = (REST_TICKS + 2 * _LOOKING_TICKS, 4 * REST_TICKS)
_LEAST_PART = 16  # pieces; fewer cost the engine less than they cost statics
_MOST_TOUCHES = 2.5  # of a piece, on average, in a cluster that is held in parts: a run has two, and a heap far more


class Asker:
    def __init__(self, table: Scene, reach: Reach) -> None:
        self._table, self._reach = table, reach
        self._asked_at: dict[Body, int] = {}
        self._looked_at = -math.inf

    def forget(self) -> None:
        self._asked_at.clear()

    def hold_what_is_still(self, crowd: Crowd, near: Ints, driven: set[Body], tick: int, way_mm: float) -> list[Body]:
        """Give the bodies that it has held. `near` are the held ones that an awake body may touch."""
        awake = crowd.at(crowd.awake)
        askew = set(crowd.at(crowd.awake[crowd.askew(crowd.awake)]))
        if not self._is_worth_a_look([body for body in awake if body not in driven], askew, tick):
            return []
        self._looked_at, newly_held = tick, list[Body]()
        clusters, touches = crowd.clusters(np.union1d(crowd.awake, near))
        for cluster in clusters:
            if driven.isdisjoint(cluster) and (awake := [body for body in cluster if not body.hold]):
                is_due = self._is_due(awake, not askew.isdisjoint(awake), tick)
                if is_due and not any(body.hold and body.hold.footing for body in cluster):
                    newly_held += self._ask_about_all(cluster, awake, tick)
                elif part := awake if is_due else self._still_part(crowd, awake, touches, tick, way_mm):
                    newly_held += self._ask_about_part(crowd, part, tick)
        return newly_held

    def _is_worth_a_look(self, awake: list[Body], askew: set[Body], tick: int) -> bool:
        still = [body for body in awake if body.still_ticks >= ASKING_TICKS[0] or body.untouched]
        if len(still) < len(awake) and tick - self._looked_at < _LOOKING_TICKS:
            return False
        if len(still) < _LEAST_STILL_SHARE * len(awake):
            return False
        return any(self._is_due([body], body in askew, tick) for body in still)

    def _is_due(self, awake: Sequence[Body], is_jumble: bool, tick: int) -> bool:
        """Whether one of the times for asking has come since statics was last asked about all of these."""
        since_ticks = tick - min(self._asked_at.get(body, -math.inf) for body in awake)
        still_ticks = min((body.still_ticks for body in awake if not body.untouched), default=None)
        if still_ticks is None:
            return since_ticks > 0
        times = _JUMBLE_TICKS if is_jumble else ASKING_TICKS
        return bisect(times, still_ticks) > bisect(times, still_ticks - since_ticks)

    def _ask_about_all(self, cluster: list[Body], awake: list[Body], tick: int) -> Sequence[Body]:
        self._asked_at.update(dict.fromkeys(awake, tick))
        holds = dict.fromkeys(body.hold for body in cluster)
        bodies = [*awake, *(body for hold in holds if hold for body in hold.bodies)]
        self._reach.link(body.piece.id for body in bodies)
        return hold_whole(bodies, self._table, long_still=all(body.still_ticks >= REST_TICKS for body in awake))

    def _still_part(self, crowd: Crowd, awake: list[Body], touches: Ints, tick: int, way_mm: float) -> list[Body]:
        """The bodies that rest, well away from all motion, if enough of them have not been asked about."""
        resting = [body for body in awake if body.rests]
        moving = [body for body in awake if body.still_ticks < ASKING_TICKS[0]]
        if not moving or len(resting) < _LEAST_PART or touches[crowd.numbers(awake)].mean() > _MOST_TOUCHES:
            return []
        numbers, berth_mm = crowd.numbers(resting), way_mm + max(body.radius_mm for body in moving)
        part = crowd.at(np.setdiff1d(numbers, crowd.reached(crowd.numbers(moving), berth_mm, numbers)))
        new = sum(tick - self._asked_at.get(body, -math.inf) > body.still_ticks for body in part)
        return part if new >= max(_LEAST_PART, len(part) / 2) else []

    def _ask_about_part(self, crowd: Crowd, part: list[Body], tick: int) -> Sequence[Body]:
        self._asked_at.update(dict.fromkeys(part, tick))
        return hold_part(part, crowd.neighbours, self._table)
