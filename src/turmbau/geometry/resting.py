"""Which of two touching pieces rests on the other."""

import math

import numpy as np

from turmbau.base.tolerances import BEARING_GAP_MM, CROSSED_SINE, RESTS_DEG, ROUNDING_DEG
from turmbau.geometry.boxes import Bools, Ints
from turmbau.geometry.separation import Separation

_LEAST_LIFT = math.cos(math.radians(RESTS_DEG + ROUNDING_DEG))


def resting(apart: Separation, leaning: Bools) -> Ints:
    """For each touching pair: 1 if the second rests on the first, -1 if the first on the second, and else 0.

    They push each other along the axis that separates them best. Where a hair would choose another, all must agree.
    """
    gaps = np.where(leaning[:, None] | (apart.sines > CROSSED_SINE), apart.gaps, -np.inf)
    possible = gaps >= gaps.max(axis=1, keepdims=True) - BEARING_GAP_MM / 4
    up, down = ((~possible | (way * apart.normals[..., 2] >= _LEAST_LIFT)).all(axis=1) for way in (1, -1))
    return np.asarray(up.astype(int) - down)
