"""Runs the bot seats of TowerBrix: who acts, and when. `planning.py` decides what they build."""

import random
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any

from turmbau.base.errors import IllegalMove, InputError
from turmbau.physics.ticks import TICK_S
from turmbau.play.bricks import commands, finales
from turmbau.play.bricks.events import Dealt, Did, towers_proposed
from turmbau.play.bricks.planning import plan
from turmbau.play.bricks.round import SOLVER
from turmbau.play.bricks.setup import BrickSetup
from turmbau.play.bricks.stages import AT_WORK, Stage
from turmbau.play.bricks.transfers import Carrier, Transfer, renamed, transfers_between
from turmbau.play.bricks.views import BrickView
from turmbau.play.building import BUILDING, Clear, Stow
from turmbau.play.messages import Command, GoOn, name_of

MOST_PROPOSALS = 40
WATCHED_PAUSE_S = 1.5
_THINKING_S = 1.0
_PATIENCE_S = 5.0  # with people at the table: how long it must have been left alone
_HELPING_FACTOR = 3  # a content bot waits this many times as long before it tries to help a person
_PROPOSALS_BEFORE_WAIVING = 4
_INTERRUPTIONS = {name_of(kind) for kind in (*BUILDING, commands.PauseBots, commands.GiveUp, commands.ShowSolution)}


class BrickBots:
    """They take turns by what a watcher sees, and each plans from its own seat's view and the list of the deck.

    With no person at the table, they also deal, finish, judge and give up.
    """

    def __init__(
        self,
        view: Callable[[int | None], BrickView],
        submit: Callable[[int, Command], None],
        worker: Executor,
        setup: BrickSetup,
        watched: bool,
    ) -> None:
        self._view, self._submit, self._worker = view, submit, worker
        self._deck, self._learns, self._rng = setup.deck.cards, setup.bots_learn, random.Random(setup.seed)
        self._pause_s = WATCHED_PAUSE_S if watched else 0.0
        self._seats = {seat for seat, mate in enumerate(setup.team) if mate.bot}
        self._alone = len(self._seats) == len(setup.team)
        self._carrier: Carrier | None = None
        self._thought: tuple[Future[Any], int, int] | None = None
        self._idle_s, self._last_seat, self._events_seen = 0.0, -1, 0

    @property
    def at_work(self) -> bool:
        """Whether they are in the middle of something."""
        if self._carrier or self._thought:
            return True
        return any(self._asks_for_solution(event) for event in self._view(None).events[self._events_seen :])

    @property
    def active(self) -> bool:
        """Whether they will do something if time passes."""
        return self._alone or self.at_work or self._would_build(self._view(None))

    def _builders(self, view: BrickView) -> list[int]:
        return [seat for seat in sorted(self._seats) if not view.seats[seat].blind]

    def _would_build(self, view: BrickView) -> bool:
        free = view.stage is Stage.BUILD and not view.bots_paused and not view.hands
        settled = view.unfinished is None and (view.demand is None or view.demand.holds)
        return free and not settled and bool(self._builders(view)) and all(seat.ready for seat in view.seats)

    def _asks_for_solution(self, event: object) -> bool:
        return isinstance(event, Did) and event.do == name_of(commands.ShowSolution)

    def skip_past_events(self) -> None:
        self._events_seen = len(self._view(None).events)

    def act(self, pending: bool) -> None:
        """Once a tick. `pending` says that the last move is still taking effect."""
        view = self._follow_events()
        if self._carrier:
            self._carry(self._carrier, view)
        elif self._thought:
            self._take_thought(view)
        elif not pending and (self._alone or self._would_build(view)):
            self._idle_s += TICK_S
            if view.stage is Stage.BUILD:
                self._build(view)
            elif self._idle_s >= self._pause_s:
                self._run_the_game(view)

    def _follow_events(self) -> BrickView:
        view = self._view(None)
        news, self._events_seen = view.events[self._events_seen :], len(view.events)
        peoples = [event for event in news if isinstance(event, Did) and event.seat not in (SOLVER, *self._seats)]
        interrupted = any(event.do in _INTERRUPTIONS for event in peoples) or any(
            isinstance(each, Dealt) for each in news
        )
        if not interrupted and not (self._carrier and view.stage not in AT_WORK):
            return view
        self._make_way()
        if any(map(self._asks_for_solution, peoples)) and view.solution and view.stage is Stage.OPEN:
            with suppress(IllegalMove):
                self._submit(SOLVER, Clear())
            self._carrier = Carrier(SOLVER, transfers_between([], renamed(view.solution.tower, [])), view.bricks)
        return self._view(None)

    def _make_way(self) -> None:
        """Drop any plan, empty the hand, and wait afresh."""
        if self._carrier:
            with suppress(IllegalMove):  # until there is nothing left to stow
                while True:
                    self._submit(self._carrier.seat, Stow())
            self._submit(self._carrier.seat, commands.Announce())
        if self._thought:
            self._thought[0].cancel()
            self._submit(self._thought[1], commands.Announce())
        self._carrier, self._thought, self._idle_s = None, None, 0.0

    def _carry(self, carrier: Carrier, view: BrickView) -> None:
        try:
            if command := carrier.next_command(view):
                self._submit(carrier.seat, command)
        except (IllegalMove, InputError):  # the table is no longer as it was planned for
            self._make_way()
        if carrier.done:
            self._make_way()

    def _build(self, view: BrickView) -> None:
        if self._idle_s < (_THINKING_S if self._alone else _PATIENCE_S):
            return
        builders, proposals = self._builders(view), towers_proposed(view.events)
        unhappy = [seat for seat in builders if not view.seats[seat].thumb]
        if not self._would_build(view):
            self._submit(0, commands.Finish())
        elif self._alone and (proposals >= MOST_PROPOSALS or (view.limits.bricks_stay and not view.supply)):
            self._submit(0, commands.GiveUp())
        elif self._alone and view.may_waive and unhappy and proposals >= _PROPOSALS_BEFORE_WAIVING:
            met = [card.verdict and card.verdict.holds for card in self._view(unhappy[0]).cards]
            self._submit(unhappy[0], commands.Waive(unhappy[0], met.index(False)))
        elif unhappy or self._alone or view.unfinished == "bricks" or self._idle_s >= _HELPING_FACTOR * _PATIENCE_S:
            self._last_seat = seat = min(unhappy or builders, key=lambda seat: (seat <= self._last_seat, seat))
            self._submit(seat, commands.Announce("thinking"))
            thinking = self._worker.submit(plan, self._view(seat), self._deck, self._rng.getrandbits(32), self._learns)
            self._thought = (thinking, seat, len(view.signals))

    def _take_thought(self, view: BrickView) -> None:
        assert self._thought
        future, seat, signals_seen = self._thought
        if not future.done():
            return
        self._make_way()
        if view.stage is Stage.FINALE and self._alone:
            self._submit(seat, future.result()[0] or commands.GiveUp())
        elif view.stage is Stage.BUILD and signals_seen == len(view.signals):
            transfers: list[Transfer] = future.result()
            # Where nothing can be taken back, each brick is put up for thumbs before the next.
            if view.limits.bricks_stay:
                transfers = transfers[: 2 if transfers and transfers[0].with_next else 1]
            self._submit(seat, commands.Announce("building"))
            self._carrier = Carrier(seat, transfers, view.bricks)

    def _run_the_game(self, view: BrickView) -> None:
        self._idle_s = 0.0
        if view.stage is Stage.FINALE and view.limits.last_step and view.table:
            rehearsal = self._worker.submit(finales.rehearse, view.limits.last_step, view.table.resting, view.engine)
            self._thought = (rehearsal, 0, 0)
        else:
            self._submit(0, {Stage.CHOOSE: commands.Deal(), Stage.JUDGE: commands.JudgeNext()}.get(view.stage, GoOn()))
