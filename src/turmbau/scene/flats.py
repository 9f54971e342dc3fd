"""The flat of a die's face, which alone carries in a column: the whole face of a sharp die, and less of any other."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from turmbau.base.sizes import Sizes
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.scene.builders import die
from turmbau.scene.rotations import ZERO
from turmbau.scene.shapes.parts import Hull


class Flat(NamedTuple):
    slabs: tuple[tuple[float, float, float], ...]
    """For each pair of opposite sides: the x and y of their normal, and how far they are from the middle."""
    area_mm2: float

    @property
    def like_square_mm(self) -> float:
        """The side of a square that a hand misses as often. Most misses are near, so the nearest sides count extra."""
        return (2 * math.sqrt(self.area_mm2) + 2 * min(half for _, _, half in self.slabs)) / 3


@lru_cache(maxsize=256)
def flat_of_die(sizes: Sizes) -> Flat:
    """All six are alike, and a quarter turn changes none."""
    (hull,) = die("die", ZERO, sizes=sizes).solid.parts
    assert isinstance(hull, Hull)
    heights = hull.corners[:, 2]
    rim = hull.corners[heights > heights.max() - ROUNDING_MM, :2]
    rim = rim[np.argsort(np.arctan2(rim[:, 1], rim[:, 0]))]
    starts, ends = rim[: len(rim) // 2], rim[1 : len(rim) // 2 + 1]
    lengths = np.linalg.norm(ends - starts, axis=1)
    normals = (ends - starts)[:, ::-1] * (1, -1) / lengths[:, None]
    halves = (normals * starts).sum(axis=1)
    slabs = tuple((x, y, half) for (x, y), half in zip(normals.tolist(), halves.tolist(), strict=True))
    return Flat(slabs, float(lengths @ halves))
