"""`turmbau/DiceTower-v0`: stack 21 dice with an unsteady hand."""

import random
from typing import Any

import numpy as np

from turmbau.envs.aiming import AIMS, COLUMN_NUMBERS, aim_mm, column_numbers, column_orbit
from turmbau.envs.common import ForOne, Mask, Observation, Options
from turmbau.play.dice import DICE, Stacking, parse_steadiness, sound_aim
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene


class DiceTower(ForOne):
    """A step sets one die, and earns 1 if it stays. The episode ends when a die falls, or with the last one."""

    def __init__(self, hand: str | float = "normal", **options: Any) -> None:
        super().__init__(Options(**options), COLUMN_NUMBERS, AIMS)
        self._steadiness = parse_steadiness(str(hand))

    def _stacking_for(self, seed: int) -> Stacking:
        given = self._options
        return Stacking(self._steadiness, random.Random(seed), None if given.quick else given.engine, given.sizes)

    def _begin(self, seed: int) -> None:
        self._stacking = self._stacking_for(seed)

    def _act(self, action: int | None) -> tuple[float, bool, bool]:
        if action is None:  # every aim is allowed, so the episode is over
            return 0.0, True, False
        stays = self._stacking.place(aim_mm(action, self._stacking.column, self._options.sizes))
        return float(stays), not stays or len(self._stacking.column) == DICE, False

    def _observe(self) -> tuple[Observation, Mask, dict[str, Any]]:
        column = self._stacking.column
        return column_numbers(column), np.ones(AIMS, np.int8), {"height": len(column)}

    def _sight(self) -> tuple[Scene, Orbit]:
        return self._stacking.scene, column_orbit(self._options.sizes)

    def _bot_return(self, seed: int) -> float:
        stacking, earned = self._stacking_for(seed), 0
        while earned < DICE and stacking.place(sound_aim(stacking.column)):
            earned += 1
        return float(earned)
