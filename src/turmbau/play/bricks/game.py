"""A running game of TowerBrix: what each command does, from the deal through building and judging to the score."""

import random
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from turmbau.base.errors import InputError, unknown
from turmbau.base.language import tr
from turmbau.judge import bonus_points
from turmbau.physics.engines import choose_engine
from turmbau.physics.ticks import TICK_S
from turmbau.play import building
from turmbau.play.bricks import commands, dealer, finales, rights, stages, views
from turmbau.play.bricks.crew import Briefing, Crew
from turmbau.play.bricks.events import BrickEvent, Collapsed, Dealt, Did, Proposed, Result, RoundEnded, towers_proposed
from turmbau.play.bricks.round import Round
from turmbau.play.bricks.setup import BOT_LEVELS, BrickSetup
from turmbau.play.bricks.stages import Stage
from turmbau.play.core import Core, Seat
from turmbau.play.messages import Command, GoOn, Wait, name_of
from turmbau.rules.bricks import Ending, Match, Mix
from turmbau.rules.seats import require_names
from turmbau.scene.model import Scene
from turmbau.solver.hints import Hint, hint
from turmbau.solver.solving import Solution

MOST_BOT_ROUNDS = 12  # a table of bots then leaves the game unfinished
_did = lru_cache(4096)(Did)  # a long game repeats a few events thousands of times, and keeps each once


class BrickGame(Core[views.BrickView]):
    COMMANDS, _NEXT_STAGES = stages.COMMANDS, stages.NEXT_STAGES

    def __init__(
        self, setup: BrickSetup, worker: Executor, watched: bool, crew_for: Callable[[Briefing], Crew]
    ) -> None:
        super().__init__(setup.team, Stage.CHOOSE, setup.sizes)
        self.setup, self._worker, self.engine = setup, worker, choose_engine(setup.engine)
        require_names([mate.name for mate in setup.team])
        if (setup.mode == "challenge") != (setup.challenge is not None):
            raise InputError(tr("a challenge's number belongs with the challenge mode, and that mode needs one"))
        if setup.mode == "intro" and setup.deck.bricks != "green":
            raise InputError(tr("the intro is played with a green deck"))
        if setup.bot_level not in BOT_LEVELS:
            raise unknown("bot level", setup.bot_level, BOT_LEVELS)
        match = Match.start(setup.mode, len(setup.team), setup.deck.cards, random.Random(setup.seed).getrandbits(64))
        self.events: list[BrickEvent] = []
        self.result: Result | None = None
        self.bots_paused = False
        self._job: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._watched, self._crew_for = watched, crew_for
        self._begin_round(dealer.Deal(match, {}))
        self.bots = self._new_bots()
        if self.round.is_blind(0):
            raise InputError(tr("challenge {number} needs two seats; a bot can fill one", number=setup.challenge))

    def _new_bots(self) -> Crew:
        setup = self.setup
        if setup.quick and not any(mate.bot for mate in setup.team):
            return Crew()
        briefing = Briefing(
            view=partial(views.bots_view, self),
            submit=self._submit_for_bot,
            worker=self._worker,
            deck=setup.deck.cards,
            rng=random.Random(setup.seed),
            level=setup.bot_level if setup.has_partners else "expert",
            learns=setup.bots_learn,
            automatic_thumbs=setup.automatic_thumbs,
            watched=self._watched,
        )
        return self._crew_for(briefing)

    def _reseat(self, seat: int, successor: Seat) -> None:
        self.bots.make_way()
        if self.round.builder.hands[seat].pieces and self._stage in stages.AT_WORK:
            self._apply(seat, building.PutBack())
        self._seats = tuple(successor if index == seat else mate for index, mate in enumerate(self.setup.team))
        self.setup = replace(self.setup, team=self._seats)
        self.round.reseat(self.setup)
        self.bots = self._new_bots()
        self.bots.skip_past_events()
        self.bots_paused = self.bots_paused and not self.setup.only_bots  # nobody could end the pause

    def _begin_round(self, deal: dealer.Deal) -> None:
        self.match, self.examples = deal.match, deal.examples
        self.round = Round(self.setup, self.match.shares, self._worker, self.engine)
        self.doing: dict[int, commands.Activity | None] = {}
        self.judged = 0
        """How many rulings have been read out."""
        self.solution: Solution | None = None
        self.hint: Hint | None = None
        self._finale: tuple[finales.Finale, Scene] | None = None
        self._enter(Stage.BUILD if self.match.shares else Stage.CHOOSE)
        if self.match.shares:
            self.events.append(Dealt(*(sum(card.value == value for card in self.match.dealt) for value in (2, 3))))

    def resume_at(self, stage: Stage, finale: finales.Finale | None = None) -> None:
        """Go on with a saved round, whose last step may be under way."""
        self._stage, self._finale = stage, (finale, self.round.table.last_rest) if finale else None
        self.bots.skip_past_events()
        if stage is Stage.OPEN:
            self._open_cards()
            self._collect_answer()

    @property
    def stage(self) -> Stage:
        return Stage(self._stage)

    @property
    def pending(self) -> bool:
        """Whether a move is still taking effect."""
        return self._stage in stages.PASSING or self._job is not None or self.round.table.moving

    @property
    def busy(self) -> bool:
        timed = self._stage is Stage.BUILD and self.round.limits.time_s is not None and not self.round.clock_waits
        return not self.over and (self.pending or timed or self.bots.active)

    def others_at_work(self, seat: int) -> bool:
        return self.bots.active or any(hand.pieces for other, hand in self.round.builder.hands.items() if other != seat)

    @property
    def suggested_mix(self) -> Mix:
        """People are offered their last total again, as far as the rules allow."""
        attempts = () if self.setup.only_bots else self.match.attempts
        return self.match.mix_near(attempts[-1].mix.total if attempts else self.setup.value)

    def mix_of(self, deal: commands.Deal) -> Mix:
        return self.suggested_mix if deal.twos is deal.threes is None else Mix(deal.twos or 0, deal.threes or 0)

    @property
    def _event_count(self) -> int:
        return len(self.events)

    def _why_not_now(self, command: Command) -> str:
        return tr(stages.WHY_NOT_NOW[self.stage])

    _candidates, _check, _view = rights.candidates, rights.check, views.view_for

    # Commands

    def _apply(self, seat: int | None, command: Command) -> None:
        assert seat is not None
        round = self.round
        if not isinstance(command, building.Hold | commands.Announce | Wait):
            self.events.append(_did(seat, name_of(type(command)), self._pieces_in(seat, command)))
        if isinstance(command, building.Building | commands.Ready | commands.Invite):
            round.unread.discard(seat)
        match command:
            case building.Building():
                self._build(seat, command)
            case commands.Deal():
                self._enter(Stage.DEALING)
                work = partial(dealer.deal, self.match, self.mix_of(command), command.extra_to, self.setup, self.engine)
                self._ask(work, self._begin_round)
            case commands.Invite():
                round.invited = command.invited
            case commands.Thumb():
                round.show_thumb(seat, command.up)
            case commands.SayNo():
                round.say_no(seat)
            case commands.Point():
                round.pointing = (seat, command.piece)
            case commands.Waive():
                round.waive(command.owner, command.index)
            case commands.AskHint() if not self._job:
                self._ask_hint()
            case commands.PauseBots():
                self.bots_paused = command.paused
            case commands.Announce():
                self.doing[seat] = command.doing
                if command.doing == "thinking" and round.unfinished != "bricks":
                    round.take_thumbs_as_meant()
                elif command.doing == "building":
                    self.events.append(Proposed(seat))
            case commands.Finish():
                self._enter(Stage.SETTLE)
                self._job = self.hint = None
                if not round.table.moving:
                    self._enter(Stage.JUDGE)
            case commands.JudgeNext():
                self._judge_next()
            case commands.LastStep():
                name, scene = self.setup.team[seat].name, round.table.last_rest
                finale = finales.action_for(command, name, scene, self.setup.grazing_touches)
                self._finale = (finale, scene)
                round.table.act(finale)
                self._enter(Stage.PERFORMING)
            case commands.GiveUp() if self._stage is Stage.FINALE:
                self._end(Result(Ending.FAILED, "skipped"))
            case commands.GiveUp():
                self._open_cards()
            case GoOn():
                self._go_on()
        self._collect_answer()

    def _pieces_in(self, seat: int, command: Command) -> tuple[str, ...]:
        if isinstance(command, building.Take | commands.Point | commands.PullBrick):
            return (command.piece,)
        if isinstance(command, building.Swap):
            return (command.first, command.second)
        held = [piece.id for piece in self.round.builder.hands[seat].pieces]
        if isinstance(command, building.PlaceHeld | building.PutBack):
            return tuple(held)
        return tuple(held[-1:]) if isinstance(command, building.Posing | building.Stow) else ()

    def _build(self, seat: int, command: building.Building) -> None:
        before = self.round.table.last_rest
        self.round.build(seat, command)
        if self.round.table.last_rest is not before:
            self.hint = None

    def _ask(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        self._job = (self._worker.submit(work), then)

    def _collect_answer(self) -> None:
        if self._job and self._job[0].done():
            (future, then), self._job = self._job, None
            then(future.result())

    def _ask_hint(self) -> None:
        scene, setup = self.round.table.last_rest, self.setup

        def keep(advice: Hint) -> None:
            self.hint = advice if scene is self.round.table.last_rest else None

        work = partial(
            hint,
            scene,
            self.round.cards,
            deck=setup.deck.bricks,
            challenge=setup.challenge,
            engine=self.engine,
            grazing_touches=setup.grazing_touches,
            sizes=self.sizes,
        )
        self._ask(work, keep)

    def _judge_next(self) -> None:
        rulings = views.rulings(self)
        if self.judged < len(rulings):
            self.judged += 1
        elif unmet := tuple(card.id for card in rulings if card.verdict and not card.verdict.holds):
            self._end(Result(Ending.FAILED, "unmet", unmet))
        elif self.round.limits.last_step:
            self._enter(Stage.FINALE)
        else:
            self._end(Result(Ending.WON, "met"))

    def _open_cards(self) -> None:
        self._enter(Stage.OPEN)
        self.round.open, self.round.unread = True, set()
        work = partial(dealer.solve_openly, self.round.cards, self.round.may_waive, self.setup, self.engine)
        self._ask(work, partial(setattr, self, "solution"))

    def _go_on(self) -> None:
        rounds = sum(isinstance(event, RoundEnded) for event in self.events)
        if self.solution and self._stage is Stage.OPEN:
            impossible = self.solution.status == "impossible"
            self._end(Result(Ending.REDRAWN, "contradictory") if impossible else Result(Ending.GAVE_UP, "gave_up"))
        elif self.match.over or (self.setup.only_bots and rounds >= MOST_BOT_ROUNDS):
            self._enter(Stage.OVER)
        else:
            self._begin_round(dealer.Deal(self.match, {}))

    def _end(self, result: Result) -> None:
        bonus, score = bonus_points(self.round.facts, self.sizes), self.match.score
        self.match = self.match.end_round(result.ending, bonus)
        points = self.match.score - score
        self.result = replace(result, points=points, bonus=bonus if points else 0)
        self.events.append(RoundEnded(result.ending, points, towers_proposed(self.events)))
        self.round.builder.hands.clear()
        self._job = self.hint = None
        self._enter(Stage.RESULT)

    # Time

    def _runs_on(self, first_event: int) -> bool:
        """Beside people, the bots get one try at the tower."""
        if self.over or self.setup.only_bots or self.pending:
            return not self.over
        return self.bots.at_work if towers_proposed(self.events[first_event:]) else self.bots.active

    def _tick(self) -> None:
        if self.over:
            return
        self._collect_answer()
        self.bots.act(self.pending)
        round = self.round
        if self._stage is Stage.BUILD and not round.clock_waits:
            round.elapsed_s += TICK_S
        if round.table.moving:
            self.hint = None
            round.table.step()
            if not round.table.moving:
                self._come_to_rest()
        if self._stage is Stage.BUILD and round.limits.time_s and round.elapsed_s >= round.limits.time_s:
            self._end(Result(Ending.FAILED, "time_up"))

    def _come_to_rest(self) -> None:
        round, fell = self.round, self.round.table.fell
        if fell:
            self.events.append(Collapsed())
        if self._finale:
            self._end(finales.judge_finale(*self._finale, round.table.last_rest, self.setup.grazing_touches))
            return
        round.observe()
        if fell and round.limits.bricks_stay and self._stage in (Stage.BUILD, Stage.SETTLE):
            self._end(Result(Ending.FAILED, "fell_for_good"))
        elif self._stage is Stage.SETTLE and (fell or not round.judgement.complete):
            self._end(Result(Ending.FELL, "fell"))
        elif self._stage is Stage.SETTLE:
            self._enter(Stage.JUDGE)
