"""The bots' hands in TowerBrix: they think in the worker, carry bricks, and make way for people.

`experts.py` and `partners.py` say who acts, and when.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from turmbau.base.errors import IllegalMove, InputError
from turmbau.bots.bricks.mind import Mind
from turmbau.bots.bricks.transfers import Carrier
from turmbau.physics.ticks import TICK_S
from turmbau.play.bricks import (
    AT_WORK,
    SOLVER,
    BrickEvent,
    BrickView,
    Briefing,
    Crew,
    Dealt,
    Did,
    Stage,
    commands,
    setting_of,
)
from turmbau.play.building import BUILDING, Clear, Stow
from turmbau.play.messages import name_of
from turmbau.solver.rebuilding import Change, changes_between, renamed

_INTERRUPTIONS = {name_of(kind) for kind in (*BUILDING, commands.PauseBots, commands.GiveUp, commands.ShowSolution)}

Planner = Callable[[Mind], Sequence[Change]]


@dataclass(frozen=True)
class _Thought:
    seat: int
    answer: Future[Any]
    then: Callable[[BrickView, Any], None]


class Bots(Crew, ABC):
    """They take turns by what a watcher sees, and each plans from its own seat's view and the list of the deck."""

    def __init__(self, briefing: Briefing) -> None:
        self._view, self._submit, self._worker = briefing.view, briefing.submit, briefing.worker
        self._deck, self._learns, self._rng = briefing.deck, briefing.learns, briefing.rng
        self._seats = {seat for seat, mate in enumerate(self._view(None).seats) if mate.bot}
        self._carrier: Carrier | None = None
        self._thought: _Thought | None = None
        self._idle_s, self._events_seen = 0.0, 0

    @abstractmethod
    def _would_act(self, view: BrickView) -> bool:
        """Whether they will do something if the table is left alone for long enough."""

    @abstractmethod
    def _take_turn(self, view: BrickView) -> None:
        """Once a tick, while they would act."""

    @property
    def at_work(self) -> bool:
        return bool(self._carrier or self._thought) or self._owe_the_solution(self._view(None))

    @property
    def active(self) -> bool:
        if self._carrier or self._thought:
            return True
        return self._would_act(view := self._view(None)) or self._owe_the_solution(view)

    def _owe_the_solution(self, view: BrickView) -> bool:
        return any(map(_asks_for_solution, view.events[self._events_seen :]))

    def skip_past_events(self) -> None:
        self._events_seen = len(self._view(None).events)

    def act(self, pending: bool) -> None:
        view = self._follow_events()
        if self._carrier:
            self._carry(self._carrier, view)
        elif thought := self._thought:
            if thought.answer.done():
                self.make_way()
                thought.then(view, thought.answer.result())
        elif not pending and self._would_act(view):
            self._idle_s += TICK_S
            self._take_turn(view)

    def _builders(self, view: BrickView) -> list[int]:
        return [seat for seat in sorted(self._seats) if not view.seats[seat].blind]

    def _table_is_free(self, view: BrickView) -> bool:
        free = view.stage is Stage.BUILD and not view.bots_paused and not view.hands
        return free and bool(self._builders(view)) and all(seat.ready for seat in view.seats)

    def _is_by_a_person(self, event: BrickEvent) -> bool:
        return isinstance(event, Did) and event.seat != SOLVER and event.seat not in self._seats

    def _follow_events(self) -> BrickView:
        view = self._view(None)
        news, self._events_seen = view.events[self._events_seen :], len(view.events)
        peoples = {event.do for event in news if isinstance(event, Did) and self._is_by_a_person(event)}
        dismissed = name_of(commands.Invite) in peoples and not view.bots_invited
        interrupted = dismissed or peoples & _INTERRUPTIONS or any(isinstance(event, Dealt) for event in news)
        if not interrupted and not (self._carrier and view.stage not in AT_WORK):
            return view
        self.make_way()
        if any(map(_asks_for_solution, news)) and view.solution and view.stage is Stage.OPEN:
            with suppress(IllegalMove):
                self._submit(SOLVER, Clear())
            self._carrier = Carrier(SOLVER, changes_between((), renamed(view.solution.tower, ()), setting_of(view)))
        return self._view(None)

    def make_way(self) -> None:
        if carrier := self._carrier:
            with suppress(IllegalMove, InputError):
                if back := carrier.way_back(self._view(None)):
                    self._submit(carrier.seat, back)
            with suppress(IllegalMove):  # until there is nothing left to stow
                while True:
                    self._submit(carrier.seat, Stow())
            self._submit(carrier.seat, commands.Announce())
        if self._thought:
            self._thought.answer.cancel()
            self._submit(self._thought.seat, commands.Announce())
        self._carrier, self._thought, self._idle_s = None, None, 0.0

    def _carry(self, carrier: Carrier, view: BrickView) -> None:
        try:
            if command := carrier.next_command(view):
                self._submit(carrier.seat, command)
        except (IllegalMove, InputError):  # the table is no longer as it was planned for
            self.make_way()
        if carrier.done:
            self.make_way()

    def _think(self, seat: int, work: Callable[[], Any], then: Callable[[BrickView, Any], None]) -> None:
        self._thought = _Thought(seat, self._worker.submit(work), then)

    def _plan(self, seat: int, planner: Planner) -> None:
        self._submit(seat, commands.Announce("thinking"))
        planned_for = self._view(seat)

        def begin_unless_outdated(view: BrickView, changes: Sequence[Change]) -> None:
            if self._would_act(view) and view.stage is Stage.BUILD and len(view.signals) == len(planned_for.signals):
                self._begin(seat, changes, view)

        mind = Mind(planned_for, self._deck, np.random.default_rng(self._rng.getrandbits(32)), self._learns)
        self._think(seat, partial(planner, mind), begin_unless_outdated)

    def _begin(self, seat: int, changes: Sequence[Change], view: BrickView) -> None:
        self._submit(seat, commands.Announce("building"))
        # Where nothing can be taken back, each step is put up for thumbs before the next.
        self._carrier = Carrier(seat, changes[:1] if view.limits.bricks_stay else changes)


def is_finished(view: BrickView) -> bool:
    """Whether the tower is complete, has every thumb, and meets the challenge."""
    return view.unfinished is None and (view.demand is None or view.demand.holds)


def _asks_for_solution(event: BrickEvent) -> bool:
    return isinstance(event, Did) and event.do == name_of(commands.ShowSolution)
