"""Compares conditions by the towers that meet them, whatever their form."""

from functools import cache

import numpy as np

from turmbau.geometry.facts import find_facts
from turmbau.scene.colors import COLORS
from turmbau.solver.colouring import colourings, random_towers
from turmbau.solver.library import shelf


@cache
def many_towers(bricks):
    return random_towers("pink", bricks, 4000, np.random.default_rng(bricks))


def mean_the_same(one, other):
    samples = map(many_towers, (5, 7, 9))
    return one == other or all((each.meet(one) == each.meet(other)).all() for each in samples)


class Seen:
    """A brick, as `typed_cards` looks at it."""


@cache
def towers():
    """Library shapes in many colourings, each with its facts and its bricks."""
    found = []
    for number in range(1500):
        count = 9 - number % 7 % 5
        content, table = shelf(count), colourings("pink", count)
        masks = table[:, number * 7919 % table.shape[1]]
        colors = [
            next(color for color, mask in zip(COLORS, masks, strict=True) if mask >> at & 1) for at in range(count)
        ]
        facts = find_facts(content.tower(number * 104729 % len(content.shapes), colors))
        seen = {id: Seen() for id in facts.pieces}
        for id, piece in facts.pieces.items():
            vars(seen[id]).update(color=piece.color, lie=piece.orientation, floor=piece.on_floor, top=piece.topmost)
            vars(seen[id]).update(mm=piece.top_mm, touches=[seen[other] for other in piece.touches])
            seen[id].on = [seen[other] for other in facts.supports[id]]
        found.append((facts, list(seen.values())))
    return found
