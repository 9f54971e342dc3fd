"""A running game of TowerBrix."""

import hashlib
import random
from collections.abc import Callable, Iterable
from dataclasses import replace

import msgspec

from turmbau.play.bricks import moves
from turmbau.play.bricks.commands import AT_WORK, COMMANDS, Stage
from turmbau.play.bricks.crew import Briefing, Crew
from turmbau.play.bricks.events import Dealt, RoundEnded, towers_proposed
from turmbau.play.bricks.showing import view_of
from turmbau.play.bricks.state import BrickState
from turmbau.play.bricks.views import BrickView
from turmbau.play.building import PutBack
from turmbau.play.core import Core, Seat
from turmbau.play.messages import Command
from turmbau.play.storing import without_early


class BrickGame(Core[BrickView]):
    COMMANDS = COMMANDS
    state: BrickState

    def __init__(self, state: BrickState, crew_for: Callable[[Briefing], Crew]) -> None:
        super().__init__(state, moves.check, moves.apply)
        self._crew_for = crew_for
        self._brief_bots()

    def _brief_bots(self) -> None:
        setup = self.state.setup
        # The cards follow from the game's seed, so the bots get only a digest of it.
        seed = None if setup.seed is None else hashlib.sha256(f"bots {setup.seed}".encode()).digest()
        briefing = Briefing(
            view=self._view_for_bots,
            submit=self._play,
            worker=self.state.worker,
            deck=setup.deck.cards,
            rng=random.Random(seed),
            level=setup.playing_level,
            learns=setup.bots_learn,
            automatic_thumbs=setup.automatic_thumbs,
            watched=self.state.watched,
        )
        needed = not setup.quick or any(mate.bot for mate in setup.team)  # even people may ask for the solver's tower
        self._bots = self._crew_for(briefing) if needed else Crew()
        self._bots.skip_past_events()

    def _view_for_bots(self, seat: int | None) -> BrickView:
        assert seat is None or self.state.is_bot(seat), "a bot may not look at a person's cards"
        return view_of(self.state, seat)

    def tick(self) -> None:
        if not self.over:
            moves.collect_answer(self.state)
            self._bots.act(self.pending)
            moves.tick(self.state)

    @property
    def pending(self) -> bool:
        return self.state.pending

    @property
    def busy(self) -> bool:
        state = self.state
        timed = state.stage is Stage.BUILD and state.limits.time_s is not None and not state.clock_waits
        return not self.over and (self.pending or timed or self._bots.active or state.table.explaining)

    def _runs_on(self, first_event: int) -> bool:
        """Beside people, the bots get one try at the tower."""
        if self.over or self.state.setup.only_bots or self.pending:
            return not self.over
        return self._bots.at_work if towers_proposed(self.state.events[first_event:]) else self._bots.active

    def keep_only_last(self, towers: int, events: int) -> None:
        """Bots know signals and events by their places. So many go at once, and events only while the bots are idle."""
        state = self.state
        del state.builder.earlier[:-towers]
        if len(state.signals) > towers:
            state.signals = state.signals[-(towers - towers // 10) :]
        remaining = without_early(state.events, events, Dealt, RoundEnded)
        if remaining is not state.events and not state.setup.only_bots and not self._bots.at_work:
            state.events = remaining
            self._bots.make_way()
            self._bots.skip_past_events()

    def _reseat(self, seat: int, successor: Seat) -> None:
        state = self.state
        self._bots.make_way()
        if state.builder.hands[seat].pieces and state.stage in AT_WORK:
            moves.apply(state, seat, PutBack())
        state.setup = replace(state.setup, team=(*state.seats[:seat], successor, *state.seats[seat + 1 :]))
        state.unread = tuple(other for other in state.unread if not state.is_bot(other))
        state.bots_paused = state.bots_paused and not state.setup.only_bots  # nobody could end the pause
        state.show_automatic_thumbs()
        self._brief_bots()

    def _candidates(self, seat: int | None) -> Iterable[Command]:
        return moves.candidates(self.state, seat, self._bots)

    def _view(self, seat: int | None) -> BrickView:
        view = view_of(self.state, seat)
        # The answer rests on what a watcher sees, and so is the same for every seat.
        awaited = self._bots.awaited(view if view.table else view_of(self.state, None))
        return msgspec.structs.replace(view, bots_wait_for=awaited)
