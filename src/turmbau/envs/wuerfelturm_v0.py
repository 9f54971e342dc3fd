"""The whole of Würfelturm, for PettingZoo."""

from dataclasses import replace
from typing import Any

import numpy as np
from pettingzoo.utils import OrderEnforcingWrapper

from turmbau.base.processes import AtOnce
from turmbau.base.records import choice
from turmbau.envs.common import ForSeveral, Mask, Observation, Step, counted
from turmbau.envs.dice_tower import AIMS, COLUMN_NUMBERS, aim_mm, column_numbers, column_orbit, with_named_dice
from turmbau.games.starting import start_game
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import DICE, EDITIONS, MOST_THROWN, DiceSeat, DiceSetup, Stage, commands, parse_steadiness
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene

__all__ = ["env", "raw_env"]

_THROW, _PASS = AIMS, AIMS + MOST_THROWN
_FACES = 6


class raw_env(ForSeveral):
    """A step throws, stacks a die at an aim, or passes. The winner earns 1, and the other seats share −1."""

    def __init__(
        self,
        players: int = 2,
        bots: int = 0,
        edition: str = "de",
        hand: str | float = "normal",
        most_turns: int = 500,
        dice: str | None = None,
        **options: Any,
    ) -> None:
        players = counted("players", players, 1, MOST_SEATS)
        seats = players + counted("bots", bots, int(players == 1), MOST_SEATS - players)
        super().__init__(**options)
        self._set_spaces("wuerfelturm_v0", players, COLUMN_NUMBERS + 2 * _FACES + 1 + 2 * seats, _PASS + 1)
        self._sizes = with_named_dice(self._sizes, dice)
        steadiness = parse_steadiness(str(hand), self._sizes)
        seated = [DiceSeat(f"Seat {seat}", seat >= players, steadiness) for seat in range(seats)]
        edition = choice("edition", edition, EDITIONS)
        self._setup = DiceSetup(seated, edition, False, engine=self._engine, quick=self._quick, sizes=self._sizes)
        self._most_turns = counted("most_turns", most_turns, 1)

    def _begin(self, seed: int) -> Step:
        self._game = start_game(replace(self._setup, seed=seed), AtOnce())
        return self._go_on()

    def _act(self, seat: int, action: int | None) -> Step:
        game = self._game
        if action is not None and action >= _THROW:
            game.submit(seat, commands.Pass() if action == _PASS else commands.ThrowDice(action - _THROW + 1))
        elif action is not None:
            game.submit(seat, commands.PickUp(aim_mm(action, self._view.tower, self._sizes), steady=True))
            game.advance()
            if game.allows(seat, commands.Release()):  # unless the hand has felled the tower already
                game.submit(seat, commands.Release())
        return self._go_on()

    def _go_on(self) -> Step:
        self._game.advance()
        view = self._view = self._game.view(None)  # the game has no secrets
        losing = -1 / (len(view.seats) - 1) if view.over else 0.0
        rewards = [1.0 if seat == view.winner else losing for seat in range(len(self.agents))]
        return Step(rewards, view.over, view.turns > self._most_turns, view.turn)

    def _observe(self, seat: int) -> Observation:
        view, count = self._view, len(self._view.seats)
        stacking, from_own = view.stage is Stage.STACK, [(seat + step) % count for step in range(count)]
        thrown = [die.face_up for die in view.thrown] if stacking else []
        numbers = [
            *(face == view.needed for face in range(1, _FACES + 1)),
            *(thrown.count(face) / MOST_THROWN for face in range(1, _FACES + 1)),
            stacking,
            *(view.seats[other].dice / DICE for other in from_own),
            *(other == view.turn for other in from_own),
        ]
        return np.concatenate([column_numbers(view.tower), numbers], dtype=np.float32)

    def _mask(self, seat: int) -> Mask:
        mask = np.zeros(_PASS + 1, np.int8)
        if self._view.stage is Stage.STACK:
            mask[:AIMS] = mask[_PASS] = 1
        else:
            mask[_THROW : _THROW + self._view.most_to_throw] = 1
        return mask

    def _sight(self) -> tuple[Scene, Orbit]:
        return self._view.table.scene, column_orbit(self._sizes)


def env(**options: Any) -> Any:
    return OrderEnforcingWrapper(raw_env(**options))
