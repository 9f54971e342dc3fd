"""Vertical, horizontal or tilted."""

import math
from typing import Literal, get_args

import numpy as np

from turmbau.base.arrays import Bools
from turmbau.base.tolerances import LEVEL_DEG, NEGLIGIBLE
from turmbau.geometry.solids import Solids

Orientation = Literal["vertical", "horizontal", "tilted"]
ORIENTATIONS: tuple[Orientation, ...] = get_args(Orientation)


def _plumb_axes(solids: Solids) -> Bools:
    return np.abs(solids.axes[:, :, 2]) >= math.cos(math.radians(LEVEL_DEG)) - NEGLIGIBLE


def tilted(solids: Solids) -> Bools:
    return np.asarray(~_plumb_axes(solids).any(axis=1))


def orientations(solids: Solids) -> list[Orientation]:
    """A box is vertical when its one longest side is plumb; so a level die counts as horizontal."""
    result: list[Orientation] = []
    for plumb, halves in zip(_plumb_axes(solids).tolist(), solids.halves.tolist(), strict=True):
        if not any(plumb):
            result.append("tilted")
        else:
            result.append("vertical" if halves[plumb.index(True)] > sorted(halves)[1] else "horizontal")
    return result
