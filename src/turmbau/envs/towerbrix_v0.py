"""The whole base game of TowerBrix, for PettingZoo."""

from typing import Any

import numpy as np
from pettingzoo.utils import OrderEnforcingWrapper

from turmbau.base.processes import AtOnce
from turmbau.cards.decks import DeckLike, as_deck
from turmbau.envs import bricklaying
from turmbau.envs.common import ForSeveral, Mask, Observation, Options, counted
from turmbau.games.starting import start_game
from turmbau.play.bricks import ROUNDS, BrickSetup, BrickView, Mix, Stage, commands
from turmbau.play.core import MOST_SEATS, Seat
from turmbau.play.messages import GoOn
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene

__all__ = ["env", "raw_env"]

_PASS, _SAY_NO, _DEAL = range(bricklaying.ACTIONS, bricklaying.ACTIONS + 3)
_MOST_TOTAL = 30
_MOST_CARDS = 18
_NUMBERS_A_SEAT = 5


class raw_env(ForSeveral):
    """The agents take turns to move one brick or to pass, and all earn each round's points."""

    def __init__(
        self,
        players: int = 2,
        bots: int = 0,
        deck: DeckLike = "green",
        most_turns: int = 100,
        most_rounds: int = 6,
        **options: Any,
    ) -> None:
        players = counted("players", players, 1, MOST_SEATS)
        seats = players + counted("bots", bots, 0, MOST_SEATS - players)
        self._team = [Seat(f"Seat {seat}", seat >= players) for seat in range(seats)]
        self._deck, given = as_deck(deck), Options(**options)
        self._layer = bricklaying.Bricklayer(self._deck, given.quick)
        self._most_turns = counted("most_turns", most_turns, 1, 10**9)
        self._most_rounds = counted("most_rounds", most_rounds, 1, 10**9)
        self._known_deals: dict[object, dict[int, commands.Deal]] = {}
        observed = self._layer.observed + _NUMBERS_A_SEAT * seats + 3
        super().__init__("towerbrix_v0", given, players, observed, _DEAL + _MOST_TOTAL + 1)

    def _begin(self, seed: int) -> None:
        given = self._options
        chosen: dict[str, Any] = {"seed": seed, "engine": given.engine, "quick": given.quick}
        self._game = start_game(
            BrickSetup(self._team, "base", self._deck, filtered=False, sizes=given.sizes, **chosen), AtOnce()
        )
        self._turns = self._rounds = self._rewarded = 0
        self._layer.chosen = []
        self._views: dict[int, BrickView] = {}

    def _view(self, seat: int) -> BrickView:
        if seat not in self._views:
            self._views[seat] = self._game.view(seat)
        return self._views[seat]

    @property
    def _deals(self) -> dict[int, commands.Deal]:
        """For each total, the allowed mix with about as many 2s as 3s. Only the last round has a say in that."""
        last = tuple((each.mix.total, each.ending) for each in self._any_view.attempts[-1:])
        if last not in self._known_deals:
            deals = (each for each in self._game.legal(0) if isinstance(each, commands.Deal))
            mixes = sorted((Mix(each.twos or 0, each.threes or 0) for each in deals), key=lambda mix: -mix.unevenness)
            self._known_deals[last] = {
                mix.total: commands.Deal(mix.twos, mix.threes) for mix in mixes if mix.total <= _MOST_TOTAL
            }
        return self._known_deals[last]

    def _act(self, seat: int, action: int | None) -> None:
        game = self._game
        if action is None:
            return
        if action >= _DEAL:
            game.submit(seat, self._deals[action - _DEAL])
            self._wave_bots_in()
            self._views = {}
        elif action == _SAY_NO:
            game.submit(seat, commands.SayNo())
            self._views = {}
        elif action == _PASS or self._layer.act(game, seat, self._view(seat), action):
            self._end_turn()

    def _wave_bots_in(self) -> None:
        """Partners wait until the people have read their cards, and help with the whole tower only if asked."""
        self._game.advance()
        for seat in range(len(self.agents)):
            for command in (commands.Ready(), commands.Invite()):
                if self._game.allows(seat, command):
                    self._game.submit(seat, command)

    def _end_turn(self) -> None:
        self._turns += 1
        game, seat = self._game, self._turn
        self._views = {seat: bricklaying.settled(game, seat)}
        if self._view(seat).stage is Stage.BUILD:
            if self._turns < self._most_turns:
                return
            game.submit(seat, commands.GiveUp())
            game.advance()
        while game.allows(seat, GoOn()):
            game.submit(seat, GoOn())
        self._turns, self._rounds, self._views = 0, self._rounds + 1, {}

    def _take_rewards(self) -> list[float]:
        before, self._rewarded = self._rewarded, self._any_view.score
        return [float(self._rewarded - before)] * len(self.agents)

    @property
    def _any_view(self) -> BrickView:
        """For what every seat knows."""
        return self._view(next(iter(self._views), 0))

    @property
    def _turn(self) -> int:
        return (self._rounds + self._turns) % len(self.possible_agents)

    @property
    def _ended(self) -> bool:
        return self._game.over

    @property
    def _cut_off(self) -> bool:
        return self._rounds >= self._most_rounds

    def _observe(self, seat: int) -> Observation:
        view, count = self._view(seat), len(self._team)
        numbers = [view.stage is Stage.CHOOSE, view.rounds_won / ROUNDS, self._turns / self._most_turns]
        for other in ((seat + step) % count for step in range(count)):
            mate = view.seats[other]
            backs = (mate.backs.count(value) / _MOST_CARDS for value in (2, 3))
            numbers += (mate.thumb, mate.said_no, *backs, other == self._turn)
        return np.concatenate([self._layer.numbers(view, seat == self._turn), numbers], dtype=np.float32)

    def _mask(self, seat: int) -> Mask:
        view = self._view(seat)
        mask = self._layer.mask(view, self._actions)
        if view.stage is Stage.CHOOSE:
            mask[[_DEAL + total for total in self._deals]] = 1
        elif not self._layer.chosen:
            mask[_PASS], mask[_SAY_NO] = 1, len(self._team) > 1 and not view.seats[seat].said_no
        return mask

    def _sight(self) -> tuple[Scene, Orbit]:
        return bricklaying.sight(self._any_view)


def env(**options: Any) -> Any:
    return OrderEnforcingWrapper(raw_env(**options))
