"""Runs the bot seats of a game of TowerBrix: who acts, and when. `planning.py` decides what they build."""

import random
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from turmbau.physics.ticks import TICK_S
from turmbau.play.bricks import finales
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.play.bricks.inference import View
from turmbau.play.bricks.planning import plan
from turmbau.play.bricks.round import NO_MOVING
from turmbau.play.bricks.transfers import Carrier, Move, moves_between, renamed
from turmbau.rules.bricks import Ending

MOST_PROPOSALS = 40
_THINKING_S = 1.0
_PATIENCE_S = 5.0  # with people at the table: how long it must have been left alone
_HELPING_FACTOR = 3  # a content bot waits this many times as long before it tries to help a person
_PROPOSALS_BEFORE_WAIVING = 4


class BrickBots:
    """With no person at the table, the bots also deal, declare, judge and give up."""

    def __init__(self, game: BrickGame, total: int = 12, learns: bool = True, pause_s: float = 0.0) -> None:
        self.paused = False
        self.carrier: Carrier | None = None
        self.proposals = 0
        """The towers proposed in this round."""
        self._game, self._total, self._learns, self._pause_s = game, total, learns, pause_s
        self._rng = random.Random(game.setup.seed)
        self._alone = all(mate.bot for mate in game.setup.team)
        self._round = game.round
        self._thought: tuple[Future[Any], int, int] | None = None
        self._idle_s = 0.0
        self._last_seat = -1

    @property
    def _builders(self) -> list[int]:
        round = self._game.round
        return [seat for seat, mate in enumerate(round.team) if mate.bot and seat != round.blind_seat]

    @property
    def thinking_seat(self) -> int | None:
        return self._thought[1] if self._thought else None

    @property
    def active(self) -> bool:
        """Whether they will do something if time passes."""
        game = self._game
        if self.carrier or self._thought or (self._alone and game.stage is not Stage.OVER):
            return True
        return (
            game.stage is Stage.BUILD
            and not self.paused
            and bool(self._builders)
            and not self._settled
            and not game.round.held
            and not game.round.steadied
        )

    @property
    def _settled(self) -> bool:
        round = self._game.round
        return round.unfinished is None and (round.demand is None or round.demand.holds)

    def make_way(self) -> None:
        """A person is at work: drop any plan, and wait afresh."""
        if self.carrier:
            self.carrier.stop()
        self.carrier, self._thought, self._idle_s = None, None, 0.0

    def show_solution(self) -> None:
        """Build the solver's tower, for a team that gave up."""
        game = self._game
        game.require(Stage.OPEN)
        if game.solution and game.solution.scene:
            self.make_way()
            game.round.clear(0)
            self.carrier = Carrier(game.round, 0, moves_between([], renamed(game.solution.scene.pieces, [])))

    def step(self) -> None:
        """Advance the game by one tick, acting first."""
        game = self._game
        if game.round is not self._round:
            self._round, self.proposals = game.round, 0
            self.make_way()
        if self.carrier and game.stage not in (Stage.BUILD, Stage.OPEN):
            self.make_way()
        if self.carrier:
            self.carrier.step()
            self.carrier = None if self.carrier.done else self.carrier
        elif self._thought:
            self._take_thought()
        elif not (
            game.round.table.moving or game.round.held or game.round.steadied or game.round.unread or game.waiting
        ):
            self._idle_s += TICK_S
            if game.stage is Stage.BUILD:
                self._build()
            elif self._alone and self._idle_s >= self._pause_s:
                self._run_the_game()
        game.step()

    def _build(self) -> None:
        game, round = self._game, self._game.round
        if self._idle_s < (_THINKING_S if self._alone else _PATIENCE_S) or self.paused or not self._builders:
            return
        if self._settled:
            if self._alone:
                game.declare()
            return
        if self._alone and (self.proposals >= MOST_PROPOSALS or (round.challenge == NO_MOVING and not round.supply)):
            game.give_up()
            return
        unhappy = [seat for seat in self._builders if not round.thumbs[seat]]
        if self._alone and round.may_waive and unhappy and self.proposals >= _PROPOSALS_BEFORE_WAIVING:
            round.waive(unhappy[0], [verdict.holds for verdict in round.verdicts(unhappy[0])].index(False))
        elif unhappy or self._alone or not round.brick_rule.holds or self._idle_s >= _HELPING_FACTOR * _PATIENCE_S:
            round.take_thumbs_as_meant()
            self._last_seat = seat = min(unhappy or self._builders, key=lambda seat: (seat <= self._last_seat, seat))
            thinking = game.worker.submit(
                plan, View.of(round, seat, game.deck.cards), self._rng.getrandbits(32), self._learns
            )
            self._thought = (thinking, seat, len(round.history))

    def _take_thought(self) -> None:
        assert self._thought
        (future, seat, seen), game = self._thought, self._game
        if not future.done():
            return
        self._thought, self._idle_s = None, 0.0
        if game.stage is Stage.FINALE:
            finale, _ = future.result()
            game.perform(finale) if finale else game.give_up()
        elif game.stage is Stage.BUILD and seen == len(game.round.history) and not game.round.held:
            moves: list[Move] = future.result()
            self.proposals += 1
            # Where nothing can be taken back, each brick is put up for thumbs before the next.
            if game.round.challenge == NO_MOVING:
                moves = moves[: 2 if moves and moves[0].with_next else 1]
            self.carrier = Carrier(game.round, seat, moves) if moves else None

    def _run_the_game(self) -> None:
        game, self._idle_s = self._game, 0.0
        if game.stage is Stage.CHOOSE:
            game.deal(game.match.mix_near(self._total))
        elif game.stage is Stage.JUDGE:
            game.judge_next()
        elif game.stage is Stage.FINALE and game.setup.challenge:
            rehearsal = game.worker.submit(
                finales.rehearse, game.setup.challenge, game.round.team[0].name, game.round.table.last_rest, game.engine
            )
            self._thought = (rehearsal, 0, 0)
        elif game.stage in (Stage.OPEN, Stage.RESULT):
            game.go_on()


@dataclass(frozen=True)
class RoundRecord:
    cards: list[str]
    ending: Ending
    points: int
    proposals: int
    told: str


def play_out(game: BrickGame, total: int = 12, learns: bool = True, most_rounds: int = 12) -> list[RoundRecord]:
    """Let a table of bots play to the end, or until so many rounds have been played."""
    bots, records = BrickBots(game, total, learns), list[RoundRecord]()
    while not game.match.over and len(records) < most_rounds:
        score = game.match.score
        bots.step()
        if game.stage is Stage.RESULT:
            cards = [card.id for card in game.round.cards]
            records.append(RoundRecord(cards, game.ending, game.match.score - score, bots.proposals, game.result))
    return records
