"""A running game of TowerBrix: from the deal, through building and judging, to the score."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import marked, tr
from turmbau.cards import demands
from turmbau.cards.decks import Card, Deck, load_deck
from turmbau.cards.meaning import Verdict
from turmbau.judge import bonus_points
from turmbau.physics.engines import choose_engine
from turmbau.play.bricks import dealer, finales
from turmbau.play.bricks.round import BLIND, SILENT, Round, Teammate
from turmbau.rules.bricks import Ending, Match, Mix
from turmbau.rules.seats import require_names
from turmbau.scene.model import Scene, Table
from turmbau.solver.hints import Hint, hint
from turmbau.solver.solving import Solution


class Stage(Enum):
    CHOOSE = marked("the cards have not been dealt yet")
    DEALING = marked("the cards are being dealt")
    BUILD = marked("the tower is still being built")
    JUDGE = marked("the tower is being judged")
    FINALE = marked("the challenge's last step comes first")
    OPEN = marked("the team has given up")
    RESULT = marked("the round is over")
    OVER = marked("the game is over")


@dataclass(frozen=True)
class BrickSetup:
    team: Sequence[Teammate] = (Teammate("Player 1"), Teammate("Bot 1", bot=True), Teammate("Bot 2", bot=True))
    """In challenge 10, the last seat is the blind one."""
    mode: str = "intro"
    deck: Deck | None = None
    challenge: int | None = None
    filtered: bool = True
    automatic_thumbs: bool = True
    seed: int | None = None
    table: Table = field(default_factory=Table)
    grazing_touches: bool = False
    engine: str | None = None


@dataclass(frozen=True)
class Ruling:
    """One step of the judging. Without a card, it is about the challenge."""

    card: Card | None
    seat: int | None
    verdict: Verdict


class BrickGame:
    def __init__(self, setup: BrickSetup, worker: Executor) -> None:
        self.setup, self.worker = setup, worker
        self.engine = choose_engine(setup.engine)
        self.deck = setup.deck or load_deck("green")
        require_names([mate.name for mate in setup.team])
        if (setup.mode == "challenge") != (setup.challenge is not None):
            raise InputError(tr("a challenge's number belongs with the challenge mode, and that mode needs one"))
        if setup.challenge is not None and demands.challenge(setup.challenge).number == BLIND and len(setup.team) < 2:
            raise InputError(tr("challenge 10 needs two seats; a bot can fill one"))
        if setup.mode == "intro" and self.deck.bricks != "green":
            raise InputError(tr("the intro is played with a green deck"))
        self.match = Match.start(
            setup.mode, len(setup.team), self.deck.cards, random.Random(setup.seed).getrandbits(64)
        )
        self.stage = Stage.CHOOSE
        self.ending = Ending.REDRAWN
        self.result = ""
        """How the last round ended, in words."""
        self._job: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._begin_round(dealer.Deal(self.match, {}))

    def _begin_round(self, deal: dealer.Deal) -> None:
        setup = self.setup
        self.match, self.examples = deal.match, deal.examples
        hands = self.match.hands or [()] * len(setup.team)
        self.round = Round(
            setup.team,
            hands,
            self.deck.bricks,
            setup.challenge,
            setup.automatic_thumbs,
            self.worker,
            setup.table,
            setup.grazing_touches,
            self.engine,
        )
        self.rulings: list[Ruling] = []
        """Those that have been read out."""
        self.solution: Solution | None = None
        self.hint: Hint | None = None
        self._unread: list[Ruling] | None = None
        self._finale: tuple[finales.Finale, Scene] | None = None
        self.stage = Stage.BUILD if self.match.hands else Stage.CHOOSE

    def require(self, *stages: Stage) -> None:
        if self.stage not in stages:
            raise IllegalMove(tr(self.stage.value))

    @property
    def cards_are_open(self) -> bool:
        return len(self.setup.team) == 1 or self.stage is Stage.OPEN

    @property
    def waiting(self) -> bool:
        """Whether the worker owes an answer."""
        return self._job is not None

    @property
    def pending(self) -> bool:
        """Whether the game goes on by itself for now."""
        unjudged = (self.stage is Stage.JUDGE and self._unread is None) or (self.stage is Stage.FINALE and self._finale)
        return bool(self.waiting or self.round.table.moving or unjudged)

    @property
    def cards_left_to_judge(self) -> bool:
        return self._unread != []

    def _ask(
        self, then: Callable[[Any], None], work: Callable[..., object], *arguments: object, **keywords: object
    ) -> None:
        self._job = (self.worker.submit(work, *arguments, **keywords), then)

    # Moves, in the order of a round

    def deal(self, mix: Mix, extra_to: Sequence[int] = ()) -> None:
        self.require(Stage.CHOOSE)
        self.match.deal(mix, extra_to)  # refuses a wrong mix here, not in the worker
        self.stage, setup = Stage.DEALING, self.setup
        self._ask(
            self._begin_round,
            dealer.deal,
            self.match,
            mix,
            extra_to,
            self.deck.bricks,
            setup.challenge,
            setup.filtered,
            self.engine,
        )

    def ask_hint(self) -> None:
        self.require(Stage.BUILD, Stage.OPEN)
        if not self.cards_are_open or (self.setup.challenge == SILENT and self.stage is Stage.BUILD):
            raise IllegalMove(
                tr("nobody may talk") if self.cards_are_open else tr("a hint would give secret cards away")
            )
        if not self.waiting:
            scene, cards = self.round.table.last_rest, self.round.cards

            def keep(advice: Hint) -> None:
                self.hint = advice if scene is self.round.table.last_rest else None

            self._ask(
                keep, hint, scene, cards, deck=self.deck.bricks, challenge=self.setup.challenge, engine=self.engine
            )

    def declare(self) -> None:
        """The team calls the tower finished."""
        self.require(Stage.BUILD)
        if reason := self.round.unfinished:
            raise IllegalMove(reason)
        self.stage, self.round.collapsed, self._job = Stage.JUDGE, False, None

    def judge_next(self) -> None:
        """Read out the next card; after the last, go on."""
        self.require(Stage.JUDGE)
        if self._unread is None:
            raise IllegalMove(tr("the tower must come to rest first"))
        if self._unread:
            self.rulings.append(self._unread.pop(0))
        elif broken := [ruling for ruling in self.rulings if not ruling.verdict.holds]:
            self._end(
                Ending.FAILED,
                tr(
                    "Not met: {broken}.",
                    broken=", ".join(each.card.id if each.card else tr("the challenge") for each in broken),
                ),
            )
        elif self.setup.challenge in finales.WITH_FINALE:
            self.stage = Stage.FINALE
        else:
            self._end(Ending.WON, tr("Every card is met."))

    def perform(self, finale: finales.Finale) -> None:
        self.require(Stage.FINALE)
        if self._finale:
            raise IllegalMove(tr("there is only one try"))
        self._finale = (finale, self.round.table.last_rest)
        self.round.table.act(finale)

    def give_up(self) -> None:
        """Lay the cards open. The team may go on building, and the solver has a try."""
        self.require(Stage.BUILD, Stage.FINALE)
        if self.stage is Stage.FINALE:
            self._end(Ending.FAILED, tr("The last step was not done."))
            return
        self._open_cards()

    def _open_cards(self) -> None:
        self.stage, self.round.open = Stage.OPEN, True
        cards = self.round.cards
        self._ask(
            lambda found: setattr(self, "solution", found),
            dealer.solve_openly,
            cards,
            self.deck.bricks,
            self.setup.challenge,
            self.round.may_waive,
            self.engine,
        )

    def go_on(self) -> None:
        """From an open try to its result, and from a result to the next round or the end."""
        self.require(Stage.OPEN, Stage.RESULT)
        if self.stage is Stage.RESULT:
            if self.match.over:
                self.stage = Stage.OVER
            else:
                self._begin_round(dealer.Deal(self.match, {}))
        elif not self.solution:
            raise IllegalMove(tr("the solver is still looking at the cards"))
        elif self.solution.status == "impossible":
            self._end(Ending.REDRAWN, tr("These cards contradict each other, so new ones are drawn at no cost."))
        else:
            self._end(Ending.GAVE_UP, tr("The team gave up."))

    def _end(self, ending: Ending, told: str) -> None:
        bonus = bonus_points(self.round.signal.facts)
        self.match, self.stage, self.ending, self._job = self.match.end_round(ending, bonus), Stage.RESULT, ending, None
        points = self.match.attempts[-1].points if ending is Ending.WON else 0
        self.result = (
            tr(
                "{told} {value} for the cards + {bonus} bonus = {points} points.",
                told=told,
                value=points - bonus,
                bonus=bonus,
                points=points,
            )
            if points
            else told
        )

    def resume_at(self, stage: Stage, judged: int) -> None:
        """Go on with a saved round, of whose cards so many had been read out."""
        self.stage = stage
        if stage is Stage.OPEN:
            self._open_cards()
        elif judged or stage is Stage.JUDGE:
            rulings = self._all_rulings()
            self.rulings, self._unread = rulings[:judged], rulings[judged:]

    # Time

    def step(self) -> None:
        if self._job and self._job[0].done():
            (future, then), self._job = self._job, None
            then(future.result())
        if self.stage in (Stage.CHOOSE, Stage.DEALING):
            return
        round = self.round
        round.step()
        if round.table.moving:
            self.hint = None
        elif self.stage is Stage.JUDGE and self._unread is None:
            self._begin_judging()
        elif self.stage is Stage.FINALE and self._finale:
            won, told = finales.judge_finale(*self._finale, round.table.last_rest)
            self._end(Ending.WON if won else Ending.FAILED, told)
        if self.stage is Stage.BUILD and round.lost:
            self._end(Ending.FAILED, round.lost)

    def _begin_judging(self) -> None:
        round = self.round
        if round.collapsed or not round.brick_rule.holds:
            self._end(Ending.FAILED if round.lost else Ending.FELL, tr("The tower fell while it was being judged."))
            return
        self._unread = self._all_rulings()

    def _all_rulings(self) -> list[Ruling]:
        round = self.round
        rulings = [
            Ruling(card, seat, verdict)
            for seat, hand in enumerate(round.hands)
            for card, verdict in zip(hand, round.verdicts(seat), strict=True)
        ]
        return [*rulings, Ruling(None, None, demand)] if (demand := round.demand) else rulings
