"""What is wanted of a tower, as costs. Their unit is the logarithm of a chance, since bots weigh chances too."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.cards.conditions import Condition, OneTower, Symmetric, parts_of
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.symmetry import is_symmetric
from turmbau.scene.colors import COLORS
from turmbau.solver.bricks import brick_boxes
from turmbau.solver.colouring import miscount
from turmbau.solver.masks import Masks, Shapes, Towers, color_masks
from turmbau.solver.rebuilding import Change, Tower, colors_of
from turmbau.solver.spots import shape_of
from turmbau.solver.task import Task

CARD_COST = 12.0
_MISSING_BRICK_COST = 1.5 * CARD_COST  # so that adding a brick is progress even if it breaks a card
_SITE_FAULT_COST = CARD_COST / 2

Wish = tuple[Condition, float]
"""With what it costs to miss it."""


@dataclass(frozen=True)
class Idea:
    """A tower, the way to it, and what both cost."""

    start: Tower
    changes: tuple[Change, ...] = ()
    price: float = 0.0
    """Of the way."""
    shortfall: float = inf
    """What the tower misses of the aim's needs, the deck's bricks and the site."""
    cost: float = inf
    """Those two, and all else that the aim weighs."""

    @property
    def tower(self) -> Tower:
        return self.changes[-1].after if self.changes else self.start

    def steps(self) -> Iterator[tuple[Tower, Change]]:
        """Each change, with the tower before it."""
        return zip((self.start, *(change.after for change in self.changes)), self.changes, strict=False)


@dataclass(frozen=True)
class Aim:
    task: Task
    """It gives the deck's bricks, the site and the setting."""
    change_cost: float
    needs: Sequence[Wish]
    wishes: Sequence[Wish] = ()
    """They cost too, but a tower that misses them has no shortfall."""
    doubts: Callable[[Towers, Floats], Floats] | None = None
    """A last cost for each tower, given all its other costs."""

    @classmethod
    def of(cls, task: Task, change_cost: float) -> "Aim":
        """One tower that meets all the task's conditions."""
        return cls(task, change_cost, [(condition, CARD_COST) for condition in (*task.conditions, OneTower())])

    @cached_property
    def minds_symmetry(self) -> bool:
        """It is slow to tell, so it is worked out only then."""
        return any(Symmetric() in parts_of(condition) for condition, _ in (*self.needs, *self.wishes))

    def shape(self, tower: Tower) -> Shapes:
        return shape_of(tower, self.task.setting, self.minds_symmetry and is_symmetric(Boxes.of(tower)))

    def flaws(self, shapes: Shapes, tower: Tower, spots: Boxes | None = None) -> Floats:
        """The costs that no swap changes. With `spots`, each shape has the tower's last brick in one of them."""
        site_faults = self.task.site.faults(shapes, brick_boxes(tower if spots is None else tower[:-1]), spots)
        return _MISSING_BRICK_COST * miscount(self.task.deck, colors_of(tower)) + _SITE_FAULT_COST * site_faults

    def judge(self, shapes: Shapes, table: Masks, flaws: Floats, price: Floats | float) -> tuple[Floats, Floats]:
        """The shortfall and the cost of each shape in each colouring, as (shapes, colourings).

        The table is (colours, colourings); or (colours, shapes, 1), to give each shape its own colouring.
        """
        rows, *masks = np.broadcast_arrays(np.arange(len(shapes))[:, None], *table)
        towers = Towers(shapes, rows.ravel(), {color: mask.ravel() for color, mask in zip(COLORS, masks, strict=True)})

        def missed(wishes: Sequence[Wish]) -> Floats:
            costs = (cost * ~towers.meet(condition) for condition, cost in wishes)
            return np.reshape(sum(costs, np.zeros(rows.size)), rows.shape)

        shortfall = flaws[:, None] + missed(self.needs)
        cost = shortfall + missed(self.wishes) + price
        if self.doubts:
            cost += self.doubts(towers, cost.ravel()).reshape(rows.shape)
        return shortfall, cost

    def appraise(self, towers: Sequence[Tower], price: float = 0.0) -> list[Idea]:
        """Of towers of equally many bricks, and at least one."""
        shapes = [self.shape(tower) for tower in towers]
        table = np.stack([color_masks(tower) for tower in towers], axis=1)
        flaws = np.concatenate(list(map(self.flaws, shapes, towers)))
        shortfall, cost = self.judge(Shapes.joined(shapes), table, flaws, price)
        return [Idea(tower, (), price, shortfall[index, 0], cost[index, 0]) for index, tower in enumerate(towers)]
