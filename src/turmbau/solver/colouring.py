"""Finds the library's towers that meet a hand: shapes are coloured one colour at a time, dropping failures early."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, combinations, permutations, zip_longest

import numpy as np

from turmbau.base.arrays import Ints
from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.conditions import Condition
from turmbau.cards.demands import STOCK
from turmbau.scene.colors import COLORS, Color
from turmbau.solver.library import Shelf, all_stand, on_foundations, shelves
from turmbau.solver.masks import Masks, Shapes, Towers, colors_named
from turmbau.solver.rebuilding import Tower
from turmbau.solver.setting import USUAL, Setting
from turmbau.solver.task import Task

_FIRST_BATCH = 32
_MOST_TOWERS = 300_000  # at once; it bounds the memory, and the time between looks at the clock

Candidates = Iterator[Tower | None]
"""Towers worth confirming, with a None after each stretch of work, so that the caller can stop in time."""


@cache
def brick_counts(deck: str) -> range:
    fewest, most = np.sum(list(STOCK[deck].values()), axis=0)
    return range(fewest, most + 1)


def miscount(deck: str, colors: Sequence[str | None]) -> int:
    """How many bricks are missing or too many."""
    stock = STOCK[deck].items()
    return sum(max(fewest - colors.count(color), colors.count(color) - most, 0) for color, (fewest, most) in stock)


@cache
def colourings(deck: str, bricks: int) -> Masks:
    """(colours, colourings): every way to colour this many bricks, as one mask for each of COLORS."""
    rows: list[tuple[int, ...]] = [()]
    for fewest, most in STOCK[deck].values():
        masks = [
            sum(1 << index for index in chosen)
            for size in range(fewest, most + 1)
            for chosen in combinations(range(bricks), size)
        ]
        rows = [(*row, mask) for row in rows for used in [sum(row)] for mask in masks if not mask & used]
    return np.array([row for row in rows if sum(row) == (1 << bricks) - 1], dtype=np.uint16).T


def random_towers(deck: str, bricks: int, count: int, rng: np.random.Generator, setting: Setting = USUAL) -> Towers:
    """Towers of the library, coloured with the deck's bricks."""
    shapes, table = Shapes.joined([part.shapes for part in shelves(bricks, setting)]), colourings(deck, bricks)
    colors = dict(zip(COLORS, table[:, rng.integers(table.shape[1], size=count)], strict=True))
    return Towers(shapes, rng.integers(len(shapes), size=count), colors)


def from_library(task: Task) -> Candidates:
    sieve, setting, layout = _Sieve(task.conditions, task.deck), task.setting, task.site.foundations
    is_sure = all_stand(setting)

    def from_shelves(bricks: int) -> Iterator[Candidates]:
        for part in shelves(bricks, setting):
            content = on_foundations(part, layout) if layout else part
            for batch in sieve.sift(content.shapes):
                yield towers(content, batch)

    def towers(content: Shelf, batch: list[tuple[int, list[Color]]]) -> Candidates:
        for shape, colors in batch:
            yield tuple(content.tower(shape, colors, setting)) if is_sure or _stands(content, shape, setting) else None

    for batch in chain.from_iterable(zip_longest(*map(from_shelves, brick_counts(task.deck)))):
        yield from batch or ()
        yield None


@lru_cache(maxsize=20_000)  # bots come upon the same shapes in plan after plan
def _stands(content: Shelf, shape: int, setting: Setting) -> bool:
    return setting.bears(content.tower(shape, ["grey"] * content.shapes.bricks, setting), LEAST_MARGIN_DEG)


@dataclass(frozen=True, eq=False)
class _Tree:
    """The colourings, sorted so that those that agree on the first colours lie together."""

    masks: dict[Color, Masks]
    starts: list[Ints]  # for each number of colours fixed, where each run begins, and a last end


@lru_cache(maxsize=64)
def _tree(deck: str, bricks: int, order: tuple[Color, ...]) -> _Tree:
    table = colourings(deck, bricks)[[COLORS.index(color) for color in order]]
    table = table[:, np.lexsort(table[::-1])]
    changes = np.logical_or.accumulate(table[:, 1:] != table[:, :-1], axis=0)
    starts = [np.flatnonzero(np.r_[True, changed, True]) for changed in (np.zeros_like(changes[0]), *changes)]
    return _Tree(dict(zip(order, table, strict=True)), starts)


class _Sieve:
    def __init__(self, conditions: Sequence[Condition], deck: str) -> None:
        self._deck = deck
        absent = tuple(color for color, (_, most) in STOCK[deck].items() if not most)
        named = [colors_named(condition) for condition in conditions]

        def stages(order: tuple[Color, ...]) -> list[int]:
            return [max((order.index(color) + 1 for color in colors), default=0) for colors in named]

        others = [color for color in COLORS if color not in absent]
        # The sooner a condition can be tested, the fewer towers are ever made.
        self._order = min(((*absent, *rest) for rest in permutations(others)), key=lambda order: sum(stages(order)))
        self._stages: list[list[Condition]] = [[] for _ in range(len(COLORS) + 1)]
        for condition, stage in zip(conditions, stages(self._order), strict=True):
            self._stages[stage].append(condition)

    def sift(self, shapes: Shapes) -> Iterator[list[tuple[int, list[Color]]]]:
        """In small batches, which may be empty: shapes that meet the hand, in order, each with one colouring."""
        tree = _tree(self._deck, shapes.bricks, self._order)
        among = np.arange(len(shapes))
        start, size = 0, _FIRST_BATCH
        while start < len(among):
            batch = among[start : start + size]
            for shape_of, rows in self._descend(shapes, tree, 0, batch, np.zeros(len(batch), dtype=int)):
                found, first = np.unique(shape_of, return_index=True)
                yield [
                    (int(shape), _colors(tree, row, shapes.bricks))
                    for shape, row in zip(found[:8], rows[first], strict=False)
                ]
            start, size = start + size, min(2 * size, 4096)

    def _descend(
        self, shapes: Shapes, tree: _Tree, stage: int, shape_of: Ints, runs: Ints
    ) -> Iterator[tuple[Ints, Ints]]:
        starts = tree.starts[stage]
        for condition in self._stages[stage]:
            rows = starts[runs]
            kept = Towers(shapes, shape_of, {color: tree.masks[color][rows] for color in colors_named(condition)}).meet(
                condition
            )
            shape_of, runs = shape_of[kept], runs[kept]
        if not len(runs) or not any(self._stages[stage + 1 :]):
            yield shape_of, starts[runs]
            return
        children = np.searchsorted(tree.starts[stage + 1], starts)
        counts = np.diff(children)
        # Starting small finds an easy hand's tower before much work is done.
        start, size, most = 0, 256, max(_MOST_TOWERS // int(counts.max()), 1)
        while start < len(runs):
            part = slice(start, start + size)
            each = counts[runs[part]]
            below = np.repeat(children[runs[part]] - np.cumsum(each) + each, each) + np.arange(each.sum())
            yield from self._descend(shapes, tree, stage + 1, np.repeat(shape_of[part], each), below)
            start, size = start + size, min(4 * size, most)


def _colors(tree: _Tree, row: int, bricks: int) -> list[Color]:
    masks = {color: int(column[row]) for color, column in tree.masks.items()}
    return [next(color for color, mask in masks.items() if mask >> index & 1) for index in range(bricks)]
