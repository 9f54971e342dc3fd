"""Compares conditions by the towers that meet them, whatever their form."""

from functools import cache

import numpy as np

from turmbau.scene.colors import COLORS
from turmbau.solver.colouring import colourings
from turmbau.solver.library import shelf
from turmbau.solver.masks import Towers


@cache
def many_towers(bricks):
    rng, shapes, table = np.random.default_rng(bricks), shelf(bricks).shapes, colourings("pink", bricks)
    masks = table[:, rng.integers(table.shape[1], size=4000)]
    return Towers(shapes, rng.integers(len(shapes), size=4000), dict(zip(COLORS, masks, strict=True)))


def mean_the_same(one, other):
    return all((many_towers(bricks).meet(one) == many_towers(bricks).meet(other)).all() for bricks in (5, 7, 9))
