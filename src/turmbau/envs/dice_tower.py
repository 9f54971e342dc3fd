"""Dice as numbers: the aims, the column and the camera; and `turmbau/DiceTower-v0`, which needs no more."""

import random
from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np

from turmbau.base.own_set import own_set
from turmbau.base.sizes import Sizes
from turmbau.envs.common import ForOne, Mask, Observation, Step
from turmbau.physics.episode import replay
from turmbau.play.dice import DICE, parse_steadiness, placement, set_down, sound_aim, standing
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.samples import dice_at

_STEPS_ASIDE, _STEPS_AN_EDGE = 4, 16
_ACROSS = 2 * _STEPS_ASIDE + 1
AIMS = _ACROSS**2
COLUMN_NUMBERS = 1 + 2 * DICE


def with_named_dice(sizes: Sizes, dice: str | None) -> Sizes:
    return own_set({"die_style": dice}, sizes, "dice")


def aim_mm(action: int, column: Sequence[Piece], sizes: Sizes) -> tuple[float, float]:
    """On a square grid around the middle of the top die, or of the tray."""
    x, y, _ = column[-1].position_mm if column else (0, 0, 0)
    (across, along), step_mm = divmod(action, _ACROSS), sizes.die_edge_mm / _STEPS_AN_EDGE
    return x + (across - _STEPS_ASIDE) * step_mm, y + (along - _STEPS_ASIDE) * step_mm


def column_numbers(column: Sequence[Piece]) -> Observation:
    """The height; then from the top down, each die's x and y from the top one, in edges."""
    numbers = np.zeros(COLUMN_NUMBERS, np.float32)
    if column:
        places = np.array([die.position_mm[:2] for die in reversed(column)])
        numbers[0] = len(column) / DICE
        numbers[1 : 1 + places.size] = np.clip((places - places[0]).ravel() / column[0].solid.width_mm, -1, 1)
    return numbers


def column_orbit(sizes: Sizes) -> Orbit:
    """It holds the tallest tower, and the throw beside it."""
    height_mm = DICE * sizes.die_edge_mm
    return Orbit((40, 0, 0.42 * height_mm), max(2.3 * height_mm, 700), 104, 16)


class DiceTower(ForOne):
    """A step sets one die, and earns 1 if it stays. The episode ends when a die falls, or with the last one."""

    def __init__(self, hand: str | float = "normal", dice: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._sizes = with_named_dice(self._sizes, dice)
        self._set_spaces(COLUMN_NUMBERS, AIMS)
        self._steadiness = parse_steadiness(str(hand), self._sizes)

    def _begin(self, seed: int) -> Step:
        self._rng, self._scene = random.Random(seed), dice_at([], sizes=self._sizes)
        self._column = self._scene.pieces
        return Step([0.0])

    def _act(self, seat: int, action: int | None) -> Step:
        if action is None:  # every aim is allowed, so the episode is over
            return Step([0.0], ended=True)
        stays = self._stack(aim_mm(action, self._column, self._sizes))
        return Step([float(stays)], ended=not stays or len(self._column) == DICE)

    def _stack(self, aim: tuple[float, float]) -> bool:
        """Whether the die stays, with all under it."""
        below, sizes = self._column, self._sizes
        if self._quick:
            places = set_down([die.position_mm[:2] for die in below], aim, self._steadiness, self._rng, sizes)
            self._scene = dice_at(places, sizes=sizes)
            self._column = self._scene.pieces
        else:
            actions = placement("Builder", below, aim, self._steadiness, self._rng, sizes)
            self._scene = replay(self._scene.with_pieces(below), actions, engine=self._engine).world.scene
            self._column = self._scene.pieces[: standing(self._scene.pieces, self._scene)]
        return len(self._column) > len(below)

    def _observe(self, seat: int) -> Observation:
        return column_numbers(self._column)

    def _mask(self, seat: int) -> Mask:
        return np.ones(AIMS, np.int8)

    def _own_info(self) -> dict[str, Any]:
        return {"height": len(self._column)}

    def _sight(self) -> tuple[Scene, Orbit]:
        return self._scene, column_orbit(self._sizes)

    def _bot_return(self, seed: int) -> float:
        twin, earned = copy(self), 0
        twin._begin(seed)
        while earned < DICE and twin._stack(sound_aim(twin._column)):
            earned += 1
        return float(earned)
