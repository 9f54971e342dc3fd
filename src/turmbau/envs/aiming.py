"""What the two dice environments share: the aims, the column as numbers, and the camera."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.sizes import Sizes
from turmbau.envs.common import Observation
from turmbau.play.dice import DICE
from turmbau.render.orbit import Orbit
from turmbau.scene.pieces import Piece

_STEPS_ASIDE, _STEPS_AN_EDGE = 4, 16
_ACROSS = 2 * _STEPS_ASIDE + 1
AIMS = _ACROSS**2
COLUMN_NUMBERS = 1 + 2 * DICE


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
        numbers[1 : 1 + places.size] = np.clip((places - places[0]).ravel() / column[0].size_mm[0], -1, 1)
    return numbers


def column_orbit(sizes: Sizes) -> Orbit:
    """It holds the tallest tower, and the throw beside it."""
    height_mm = DICE * sizes.die_edge_mm
    return Orbit((40, 0, 0.42 * height_mm), max(2.3 * height_mm, 700), 104, 16)
