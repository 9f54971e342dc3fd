"""Which changes a hint may ask for. Each brings the tower nearer by one fixed measure, so no tower can come again."""

from functools import cache

import numpy as np

from turmbau.base.tolerances import LEAST_BUILDING_MARGIN_DEG, LEAST_MARGIN_DEG
from turmbau.cards.conditions import OneTower, Symmetric
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.placing import free_ways
from turmbau.geometry.symmetry import is_symmetric
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.solver.colouring import colourings, miscount
from turmbau.solver.masks import Towers, color_masks
from turmbau.solver.rebuilding import Admission, Change
from turmbau.solver.setting import Setting
from turmbau.solver.spots import shape_of
from turmbau.solver.task import Task

_Tower = tuple[Piece, ...]


def nearing(task: Task) -> Admission:
    measure = cache(lambda tower: remoteness(task, tower))

    @cache
    def admits(before: _Tower, change: Change) -> bool:
        return measure(change.after) < measure(before) and _can_be_done(before, change, task.setting)

    return admits


def remoteness(task: Task, tower: _Tower) -> tuple[object, ...]:
    """In this order: bricks too few or too many, cards that no swaps would mend, frailty, and bricks to be swapped.

    A last entry puts the rest in some order, since one card may take two moves. It all comes from what the judge sees,
    so it has only so many values, and a tower that settles or is saved keeps its own.
    """
    wrong_count = miscount(task.deck, [piece.color for piece in tower])
    if not tower:
        return (wrong_count,)
    shape = shape_of(tower, task.setting, Symmetric() in task.conditions and is_symmetric(Boxes.of(tower)))
    table = own = color_masks(tower)
    if not wrong_count:
        table = colourings(task.deck, len(tower))
        table = table[:, (np.bitwise_count(table) == np.bitwise_count(own)).all(axis=0)]
    towers = Towers(shape, np.zeros(table.shape[1], dtype=int), dict(zip(COLORS, table, strict=True)))
    broken = np.sum([~towers.meet(condition) for condition in (*task.conditions, OneTower())], axis=0)
    misplaced = np.bitwise_count(table & ~own).sum(axis=0)[broken == broken.min()]
    looks = (rows[:, 0].tolist() for rows in (shape.on_floor, shape.orientations, np.bitwise_count(shape.touches)))
    is_frail = not task.setting.bears(tower, LEAST_MARGIN_DEG)
    return wrong_count, int(broken.min()), is_frail, int(misplaced.min()), sorted(zip(*looks, strict=True))


def _can_be_done(before: _Tower, change: Change, setting: Setting) -> bool:
    """A brick needs a way out and a way in, and the rest must stand while it is in the hand."""
    lifted, put = ([piece for piece in tower if piece.id in change.bricks] for tower in (before, change.after))
    if change.kind == "swap":
        return lifted[0].size_mm == lifted[1].size_mm
    rest = [piece for piece in before if piece not in lifted]
    if not rest:
        return True
    has_ways = all(free_ways(piece, rest) for piece in (*lifted, *put))
    return has_ways and (not lifted or setting.bears(rest, LEAST_BUILDING_MARGIN_DEG))
