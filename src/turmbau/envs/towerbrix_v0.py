"""The whole base game of TowerBrix, for PettingZoo."""

from itertools import product
from typing import Any

import numpy as np
from pettingzoo.utils import OrderEnforcingWrapper

from turmbau.cards.decks import DeckLike, as_deck
from turmbau.envs.bricklaying import ACTIONS, Bricklaying
from turmbau.envs.common import ForSeveral, Mask, Observation, Step, counted
from turmbau.play.bricks import ROUNDS, BrickSetup, Mix, Stage, commands
from turmbau.play.core import MOST_SEATS, Seat
from turmbau.play.messages import GoOn

__all__ = ["env", "raw_env"]

_PASS, _SAY_NO, _DEAL = range(ACTIONS, ACTIONS + 3)
_MOST_TOTAL = 30
_MOST_CARDS = 18
_NUMBERS_A_SEAT = 5


class raw_env(Bricklaying, ForSeveral):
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
        super().__init__(BrickSetup(team, "base", as_deck(deck)), **options)
        self._most_turns = counted("most_turns", most_turns, 1)
        self._most_rounds = counted("most_rounds", most_rounds, 1)
        self._known_deals: dict[object, dict[int, commands.Deal]] = {}
        self._set_spaces("towerbrix_v0", players, self._observed + _NUMBERS_A_SEAT * seats + 3, _DEAL + _MOST_TOTAL + 1)

    def _begin(self, seed: int) -> Step:
        self._start_game(seed)
        self._turns = self._rounds = self._rewarded = 0
        return Step([0.0] * len(self.agents))

    @property
    def _deals(self) -> dict[int, commands.Deal]:
        """For each total, the allowed mix with about as many 2s as 3s. Only the last round has a say in that."""
        last = tuple((each.mix.total, each.ending) for each in self._view().attempts[-1:])
        if last not in self._known_deals:
            deals = (each for each in self._game.legal(0) if isinstance(each, commands.Deal))
            mixes = sorted((Mix(each.twos or 0, each.threes or 0) for each in deals), key=lambda mix: -mix.unevenness)
            self._known_deals[last] = {
                mix.total: commands.Deal(mix.twos, mix.threes) for mix in mixes if mix.total <= _MOST_TOTAL
            }
        return self._known_deals[last]

    def _act(self, seat: int, action: int | None) -> Step:
        if action is not None and action >= _DEAL:
            self._submit(seat, self._deals[action - _DEAL])
            self._wave_bots_in()
        elif action == _SAY_NO:
            self._submit(seat, commands.SayNo())
        elif action == _PASS or (action is not None and self._choose(seat, action)):
            self._end_turn()
        before, self._rewarded = self._rewarded, self._view().score
        rewards = [float(self._rewarded - before)] * len(self.agents)
        return Step(rewards, self._game.over, self._rounds >= self._most_rounds, self._turn)

    def _wave_bots_in(self) -> None:
        """Partners wait until the people have read their cards, and help with the whole tower only if asked."""
        self._game.advance()
        for seat, command in product(range(len(self.agents)), (commands.Ready(), commands.Invite())):
            if self._game.allows(seat, command):
                self._submit(seat, command)

    def _end_turn(self) -> None:
        self._turns += 1
        seat = self._turn
        if self._settle(seat).stage is Stage.BUILD:
            if self._turns < self._most_turns:
                return
            self._submit(seat, commands.GiveUp())
            self._game.advance()
        while self._game.allows(seat, GoOn()):
            self._submit(seat, GoOn())
        self._turns, self._rounds = 0, self._rounds + 1

    @property
    def _turn(self) -> int:
        return (self._rounds + self._turns) % len(self.possible_agents)

    def _observe(self, seat: int) -> Observation:
        view, count = self._view(seat), len(self._setup.team)
        numbers = [view.stage is Stage.CHOOSE, view.rounds_won / ROUNDS, self._turns / self._most_turns]
        for other in ((seat + step) % count for step in range(count)):
            mate = view.seats[other]
            backs = (mate.backs.count(value) / _MOST_CARDS for value in (2, 3))
            numbers += (mate.thumb, mate.said_no, *backs, other == self._turn)
        return np.concatenate([super()._observe(seat), numbers], dtype=np.float32)

    def _mask(self, seat: int) -> Mask:
        view, mask = self._view(seat), super()._mask(seat)
        if view.stage is Stage.CHOOSE:
            mask[[_DEAL + total for total in self._deals]] = 1
        elif not self._chosen:
            mask[_PASS], mask[_SAY_NO] = 1, len(view.seats) > 1 and not view.seats[seat].said_no
        return mask


def env(**options: Any) -> Any:
    return OrderEnforcingWrapper(raw_env(**options))
