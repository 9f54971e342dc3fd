"""The whole base game of TowerBrix, for PettingZoo."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from pettingzoo.utils import OrderEnforcingWrapper

from turmbau.cards.decks import DeckLike, as_deck
from turmbau.envs import bricklaying
from turmbau.envs.common import ForSeveral, Mask, Observation, Step, counted
from turmbau.play.bricks import ROUNDS, BrickSetup, Mix, Stage, commands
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
        team = [Seat(f"Seat {seat}", seat >= players) for seat in range(seats)]
        setup = BrickSetup(team, "base", as_deck(deck), filtered=False)
        super().__init__(**options)
        self._layer = bricklaying.Bricklayer(replace(setup, engine=self._engine, quick=self._quick, sizes=self._sizes))
        self._most_turns = counted("most_turns", most_turns, 1)
        self._most_rounds = counted("most_rounds", most_rounds, 1)
        self._known_deals: dict[object, dict[int, commands.Deal]] = {}
        observed = self._layer.observed + _NUMBERS_A_SEAT * seats + 3
        self._set_spaces("towerbrix_v0", players, observed, _DEAL + _MOST_TOTAL + 1)

    def _begin(self, seed: int) -> Step:
        self._layer.begin(seed)
        self._turns = self._rounds = self._rewarded = 0
        return Step([0.0] * len(self.agents))

    @property
    def _deals(self) -> dict[int, commands.Deal]:
        """For each total, the allowed mix with about as many 2s as 3s. Only the last round has a say in that."""
        last = tuple((each.mix.total, each.ending) for each in self._layer.view().attempts[-1:])
        if last not in self._known_deals:
            deals = (each for each in self._layer.game.legal(0) if isinstance(each, commands.Deal))
            mixes = sorted((Mix(each.twos or 0, each.threes or 0) for each in deals), key=lambda mix: -mix.unevenness)
            self._known_deals[last] = {
                mix.total: commands.Deal(mix.twos, mix.threes) for mix in mixes if mix.total <= _MOST_TOTAL
            }
        return self._known_deals[last]

    def _act(self, seat: int, action: int | None) -> Step:
        layer = self._layer
        if action is not None and action >= _DEAL:
            layer.submit(seat, self._deals[action - _DEAL])
            self._wave_bots_in()
        elif action == _SAY_NO:
            layer.submit(seat, commands.SayNo())
        elif action == _PASS or (action is not None and layer.act(seat, action)):
            self._end_turn()
        before, self._rewarded = self._rewarded, layer.view().score
        rewards = [float(self._rewarded - before)] * len(self.agents)
        return Step(rewards, layer.game.over, self._rounds >= self._most_rounds, self._turn)

    def _wave_bots_in(self) -> None:
        """Partners wait until the people have read their cards, and help with the whole tower only if asked."""
        self._layer.game.advance()
        for seat, command in product(range(len(self.agents)), (commands.Ready(), commands.Invite())):
            if self._layer.game.allows(seat, command):
                self._layer.submit(seat, command)

    def _end_turn(self) -> None:
        self._turns += 1
        layer, seat = self._layer, self._turn
        if layer.settle(seat).stage is Stage.BUILD:
            if self._turns < self._most_turns:
                return
            layer.submit(seat, commands.GiveUp())
            layer.game.advance()
        while layer.game.allows(seat, GoOn()):
            layer.submit(seat, GoOn())
        self._turns, self._rounds = 0, self._rounds + 1

    @property
    def _turn(self) -> int:
        return (self._rounds + self._turns) % len(self.possible_agents)

    def _observe(self, seat: int) -> Observation:
        view, count = self._layer.view(seat), len(self._layer.setup.team)
        numbers = [view.stage is Stage.CHOOSE, view.rounds_won / ROUNDS, self._turns / self._most_turns]
        for other in ((seat + step) % count for step in range(count)):
            mate = view.seats[other]
            backs = (mate.backs.count(value) / _MOST_CARDS for value in (2, 3))
            numbers += (mate.thumb, mate.said_no, *backs, other == self._turn)
        return np.concatenate([self._layer.numbers(seat, seat == self._turn), numbers], dtype=np.float32)

    def _mask(self, seat: int) -> Mask:
        view, mask = self._layer.view(seat), self._layer.mask(seat, self._actions)
        if view.stage is Stage.CHOOSE:
            mask[[_DEAL + total for total in self._deals]] = 1
        elif not self._layer.chosen:
            mask[_PASS], mask[_SAY_NO] = 1, len(view.seats) > 1 and not view.seats[seat].said_no
        return mask

    def _sight(self) -> tuple[Scene, Orbit]:
        return self._layer.sight()


def env(**options: Any) -> Any:
    return OrderEnforcingWrapper(raw_env(**options))
