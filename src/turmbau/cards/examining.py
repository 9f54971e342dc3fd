"""Where a formula holds in one tower of any size. A set of bricks is a bit mask, as a Python int."""

import operator
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, compress, repeat
from typing import Any

import numpy as np

from turmbau.cards.conditions import TIE_MM, Height
from turmbau.cards.formulas import COMPARISONS, OTHER, And, Compare, Count, Fact, Formula, Not, Or, Spans
from turmbau.geometry.facts import Facts, PieceFacts
from turmbau.scene.colors import COLORS

_COLORS = tuple(map(Fact, COLORS))
_FEW = 32  # up to so many bricks, it is quicker to look at each than to find the set bits


class Tower:
    """The bricks of some facts. For a formula of two bricks, `seen_from` is the first."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts.of_bricks
        self._places = {id: place for place, id in enumerate(sorted(self.facts.pieces))}
        self.bricks = [self.facts.pieces[id] for id in self._places]
        self._bits = [1 << place for place in self._places.values()]
        self._known: dict[Formula, Any] = self.facts._known

    def holds(self, formula: Formula, brick: PieceFacts | None = None) -> bool:
        value = self._value(formula)
        return bool(value >> self._places[brick.id] & 1 if brick else value)

    def select(self, formula: Formula, seen_from: PieceFacts | None = None) -> list[PieceFacts]:
        """In the order of their ids."""
        value = self._value(formula)
        mask = value[self._places[seen_from.id]] if seen_from else value
        if len(self.bricks) <= _FEW:
            return [brick for brick, bit in zip(self.bricks, self._bits, strict=True) if mask & bit]
        left, found = mask & (1 << len(self.bricks)) - 1, []
        while left:
            found.append(self.bricks[place := left.bit_length() - 1])
            left ^= self._bits[place]
        return found[::-1]

    def numbers(self, count: Count, seen_from: PieceFacts | None = None) -> tuple[int, int]:
        """How many bricks or colours count, and out of how many."""
        found, among = self._value(count.found), self._value(count.among)
        place = self._places[seen_from.id] if seen_from else 0
        return self._numbers(count, *(masks if isinstance(masks, int) else masks[place] for masks in (found, among)))

    def layers(self) -> int:
        """Each brick is one layer above the highest that it rests on."""
        bricks, layers = TopologicalSorter(self.facts.supports), 0
        with suppress(CycleError):  # bricks that rest on each other in a ring are in no layer
            bricks.prepare()
        while layer := bricks.get_ready():
            bricks.done(*layer)
            layers += 1
        return layers

    def _numbers(self, count: Count, found: int, among: int) -> tuple[int, int]:
        if not count.per_color:
            return found.bit_count(), among.bit_count()
        colors = [mask for color in _COLORS if (mask := among & self._value(color))]
        return sum(count.per_color.allows((found & mask).bit_count(), mask.bit_count()) for mask in colors), len(colors)

    def _value(self, formula: Formula) -> Any:
        """A flag; or a mask, if it speaks of a brick; or, if of two, an array with a mask for each first brick."""
        if (value := self._known.get(formula)) is None:
            value = self._known[formula] = self._worked_out(formula)
        return value

    def _worked_out(self, formula: Formula) -> Any:
        match formula:
            case Fact():
                return self._fact(formula.name)
            case And():
                return reduce(operator.and_, map(self._value, formula.parts)) if formula.parts else np.True_
            case Count(amount, among):
                found, out_of = self._value(formula.found), self._value(among)
                if isinstance(found, int):
                    return np.bool(amount.allows(*self._numbers(formula, found, out_of)))
                rows = zip(found, repeat(out_of) if isinstance(out_of, int) else out_of, strict=False)
                return self._mask([amount.allows(*self._numbers(formula, *row)) for row in rows])
            case Or(parts):
                return reduce(operator.or_, map(self._value, parts)) if parts else np.False_
            case Not(part):
                return ~self._value(part)
            case Compare(left, comparison, right, times):
                lefts, rights = self._value(left).bit_count(), self._value(right).bit_count()
                return np.bool(COMPARISONS[comparison](lefts, times * rights))
            case Height():
                least, most = formula.range_mm(*self.facts.brick_mm)
                return np.bool(least <= self.facts.height_mm <= most)
            case Spans():
                below = (self.select(formula.found, brick) for brick in self.bricks)
                return self._mask(any(a.id not in b.touches for a, b in combinations(each, 2)) for each in below)

    def _fact(self, name: str) -> Any:
        match name:
            case "symmetric" | "connected":
                return np.bool(getattr(self.facts, name))
            case "in_tower":
                return sum(self._bits)
            case "bottom":
                return self._mask([brick.on_floor for brick in self.bricks])
            case "topmost":
                return self._mask([brick.topmost for brick in self.bricks])
            case "other":
                rows = [~bit for bit in self._bits]
            case "touches" | "rests_on":
                ids = (brick.touches if name == "touches" else self.facts.supports[brick.id] for brick in self.bricks)
                rows = [sum([1 << self._places[id] for id in each]) for each in ids]
            case "carries":
                rows = [0] * len(self.bricks)
                for brick, bit in zip(self.bricks, self._bits, strict=True):
                    for id in self.facts.supports[brick.id]:
                        rows[self._places[id]] |= bit
            case "same_color":
                colors: dict[str | None, int] = {color.name: self._value(color) for color in _COLORS}
                rows = [colors[brick.color] & ~bit for brick, bit in zip(self.bricks, self._bits, strict=True)]
            case "higher" | "lower":
                rows = self._exceeded([brick.top_mm if name == "higher" else -brick.top_mm for brick in self.bricks])
            case "level":
                return self._value(OTHER) & ~self._value(Fact("higher")) & ~self._value(Fact("lower"))
            case _:
                return self._mask([name in (brick.color, brick.orientation) for brick in self.bricks])
        return np.array(rows, dtype=object)

    def _exceeded(self, values: list[float]) -> list[int]:
        """For each brick, those whose value is less than its own by more than a tie."""
        order, rows = sorted(range(len(values)), key=values.__getitem__), [0] * len(values)
        below, passed = 0, 0
        for place in order:
            while values[place] - values[order[passed]] > TIE_MM:
                below |= self._bits[order[passed]]
                passed += 1
            rows[place] = below
        return rows

    def _mask(self, flags: Iterable[object]) -> int:
        return sum(compress(self._bits, flags))
