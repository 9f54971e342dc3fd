"""Compares conditions by the towers that meet them, whatever their form."""

from functools import cache

import numpy as np

from turmbau.solver.colouring import random_towers


@cache
def many_towers(bricks):
    return random_towers("pink", bricks, 4000, np.random.default_rng(bricks))


def mean_the_same(one, other):
    return all((many_towers(bricks).meet(one) == many_towers(bricks).meet(other)).all() for bricks in (5, 7, 9))
