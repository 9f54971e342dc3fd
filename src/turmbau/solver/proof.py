"""Proves hands impossible.

Geometry is dropped, and only laws that every real tower obeys are kept: who touches whom, who rests on whom,
who is higher, who is on the floor. If no assignment of those meets the hand, no tower does, on or off any grid.
The laws hold on any table, and whether or not bricks that graze are taken to touch.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np

from turmbau.base.sizes import Sizes
from turmbau.base.tolerances import LEVEL_DEG, OVERLAP_MM, TOUCH_MM
from turmbau.cards.conditions import TIE_MM, Amount, Comparison, Condition, Height
from turmbau.cards.demands import STOCK
from turmbau.cards.formulas import COMPARISONS, And, Compare, Count, Fact, Formula, Not, Or, Spans, lower
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS
from turmbau.solver.logic import FALSE, TRUE, Logic


class Prover:
    """A context manager. One prover can be asked about many hands of one deck."""

    def __init__(self, deck: str, sizes: Sizes) -> None:
        self._brick_mm = sizes.brick_width_mm, sizes.brick_length_mm
        self._edge_radius_mm = sizes.brick_edge_radius_mm
        self._rises: dict[str, tuple[float, float]] = {name: _rises(name, *self._brick_mm) for name in ORIENTATIONS}
        self._logic = logic = Logic()
        # A brick that must be there comes first, for the law of one tower.
        stock = [(color, number < fewest) for color, (fewest, most) in STOCK[deck].items() for number in range(most)]
        self._colors = [color for color, _ in stock]
        self._bricks = bricks = range(len(stock))
        self._present = [TRUE if needed else logic.variable() for _, needed in stock]
        self._kinds = {name: [logic.variable() for _ in bricks] for name in (*ORIENTATIONS, "bottom", "topmost")}
        touches = {frozenset(pair): logic.variable() for pair in combinations(bricks, 2)}
        higher = {pair: logic.variable() for pair in permutations(bricks, 2)}
        rests = {pair: logic.variable() for pair in permutations(bricks, 2)}
        self._relations = {
            "rests_on": self._pairs(lambda a, b: rests[a, b]),
            "carries": self._pairs(lambda a, b: rests[b, a]),
            "touches": self._pairs(lambda a, b: touches[frozenset((a, b))]),
            "higher": self._pairs(lambda a, b: higher[a, b]),
            "lower": self._pairs(lambda a, b: higher[b, a]),
        }
        self._symmetric = logic.variable()
        self._heights: dict[float, int] = {}
        self._state_laws_of_bricks()
        self._state_law_of_one_tower()
        self._state_laws_of_height()
        self._state_laws_of_resting()

    def __enter__(self) -> "Prover":
        return self

    def __exit__(self, *_: object) -> None:
        self._logic.close()

    def refutes(self, conditions: Sequence[Condition]) -> bool:
        return self._logic.refutes([self._holds(each) for each in conditions])

    def conflict(self, wanted: Sequence[Condition], given: Sequence[Condition] = ()) -> list[int] | None:
        """The indices of cards that cannot hold together with `given`, none of them spare; None without proof."""
        fixed, cards = [self._holds(part) for part in given], [self._holds(card) for card in wanted]
        if not self._logic.refutes(fixed + cards):
            return None
        needed = list(range(len(cards)))
        for index in reversed(range(len(cards))):
            if self._logic.refutes(fixed + [cards[other] for other in needed if other != index]):
                needed.remove(index)
        return needed

    # The laws

    def _state_laws_of_bricks(self) -> None:
        require = self._logic.require
        for brick, present in enumerate(self._present):
            poses = [self._kinds[name][brick] for name in ORIENTATIONS]
            require(-present, *poses)
            for first, second in combinations(poses, 2):
                require(-first, -second)
            rows = (relation[brick] for relation in self._relations.values())
            for fact in (*(kind[brick] for kind in self._kinds.values()), *(fact for row in rows for fact in row)):
                require(-fact, present)
        require(*self._kinds["bottom"])

    def _state_law_of_one_tower(self) -> None:
        """Any set of bricks without the first touches some brick outside it."""
        touches = self._relations["touches"]
        for size in self._bricks[1:]:
            for inside in combinations(self._bricks[1:], size):
                across = [touches[a][b] for a in inside for b in self._bricks if b not in inside]
                self._logic.require(-self._logic.any_of(self._present[brick] for brick in inside), *across)

    def _state_laws_of_height(self) -> None:
        require, higher, kinds = self._logic.require, self._relations["higher"], self._kinds
        upright_is_higher = self._rises["vertical"][0] - OVERLAP_MM > self._rises["horizontal"][1] + TOUCH_MM + TIE_MM
        require(*kinds["topmost"])
        for a in self._bricks:
            require(-self._present[a], kinds["topmost"][a], *self._relations["lower"][a])
        for a, b in permutations(self._bricks, 2):
            require(-higher[a][b], -higher[b][a])
            require(-higher[a][b], -kinds["topmost"][b])
            if upright_is_higher:
                require(-kinds["vertical"][a], -kinds["horizontal"][b], -kinds["bottom"][b], higher[a][b])
        for a, b, c in permutations(self._bricks, 3):
            require(-higher[a][b], -higher[b][c], higher[a][c])

    def _state_laws_of_resting(self) -> None:
        require, rests, kinds = self._logic.require, self._relations["rests_on"], self._kinds
        width, length = self._brick_mm
        unevenness = math.sin(math.radians(LEVEL_DEG)) * math.hypot(width, width, length)
        sinking = 2 * self._edge_radius_mm  # at most, between the rounded edges of two others
        level_bricks_stack = min(width, length) - 2 * unevenness - sinking > OVERLAP_MM + TOUCH_MM + TIE_MM
        for a, b in permutations(self._bricks, 2):
            require(-rests[a][b], self._relations["touches"][a][b])
            require(-rests[a][b], -rests[b][a])
            for above in (self._relations["higher"][a][b], -kinds["bottom"][a]) if level_bricks_stack else ():
                require(-rests[a][b], kinds["tilted"][a], kinds["tilted"][b], above)

    def _at_least_as_high(self, mm: float) -> int:
        if mm in self._heights:
            return self._heights[mm]
        logic, kinds = self._logic, self._kinds
        reaches = logic.variable()
        for other_mm, other in self._heights.items():
            logic.require(*((-reaches, other) if mm > other_mm else (reaches, -other)))
        for name in ORIENTATIONS:
            if self._rises[name][0] - OVERLAP_MM >= mm:
                logic.require(reaches, -logic.any_of(kinds[name]))
        # A chain of touching bricks leads from the floor to the top, and only its first is on the floor.
        aloft = [logic.all_of([self._present[brick], -kinds["bottom"][brick]]) for brick in self._bricks]
        steps = [self._rises[name][1] + TOUCH_MM for name in ORIENTATIONS]
        for most_aloft in self._bricks:
            for most_tilted in range(most_aloft + 2):
                for most_vertical in range(most_aloft + 2 - most_tilted):
                    counts = (most_vertical, most_aloft + 1 - most_tilted - most_vertical, most_tilted)
                    if sum(count * step for count, step in zip(counts, steps, strict=True)) < mm:
                        logic.require(
                            -reaches,
                            logic.at_least(most_aloft + 1, aloft),
                            logic.at_least(most_tilted + 1, kinds["tilted"]) if most_tilted <= most_aloft else FALSE,
                            logic.at_least(most_vertical + 1, kinds["vertical"]) if counts[1] else FALSE,
                        )
        self._heights[mm] = reaches
        return reaches

    # The conditions

    def _holds(self, condition: Condition) -> int:
        return int(self._value(lower(condition)))

    def _value(self, formula: Formula) -> Any:
        """An array of literals, with an axis for each brick that the formula speaks of."""
        logic = self._logic
        match formula:
            case Fact(name):
                return np.array(self._fact(name))
            case Not(part):
                return -self._value(part)
            case And(parts):
                return _joined(logic.all_of, [self._value(part) for part in parts])
            case Or(parts):
                return _joined(logic.any_of, [self._value(part) for part in parts])
            case Count(_, among, having):
                members, found = np.broadcast_arrays(self._value(among), self._value(having or among))
                rows = zip(np.atleast_2d(found).tolist(), np.atleast_2d(members).tolist(), strict=True)
                return np.reshape([self._count(formula, *row) for row in rows], found.shape[:-1])
            case Compare(left, comparison, right, times):
                return self._compare(self._value(left).tolist(), comparison, self._value(right).tolist() * times)
            case Height():
                least, most = formula.range_mm(*self._brick_mm)
                high_enough = self._at_least_as_high(least) if math.isfinite(least) else TRUE
                too_high = self._at_least_as_high(most) if math.isfinite(most) else FALSE
                return logic.all_of([high_enough, -too_high])
            case Spans():
                return np.array([self._gap_in(row) for row in self._value(formula.found).tolist()])

    def _fact(self, name: str) -> int | list[int] | list[list[int]]:
        colors, higher = self._colors, self._relations["higher"]
        if name in COLORS or name == "in_tower":
            return [self._present[brick] if name in ("in_tower", colors[brick]) else FALSE for brick in self._bricks]
        match name:
            case "symmetric":
                return self._symmetric
            case "connected":
                return TRUE
            case "other":
                return self._pairs(lambda a, b: TRUE)
            case "same_color":
                return self._pairs(lambda a, b: TRUE if colors[a] == colors[b] else FALSE)
            case "level":
                return self._pairs(lambda a, b: -self._logic.any_of([higher[a][b], higher[b][a]]))
        return self._kinds.get(name) or self._relations[name]

    def _pairs(self, literal: Callable[[int, int], int]) -> list[list[int]]:
        return [[FALSE if a == b else literal(a, b) for b in self._bricks] for a in self._bricks]

    def _gap_in(self, piers: list[int]) -> int:
        logic, touches, pairs = self._logic, self._relations["touches"], combinations(self._bricks, 2)
        return logic.any_of(logic.all_of([piers[a], piers[b], -touches[a][b]]) for a, b in pairs)

    def _count(self, count: Count, having: list[int], among: list[int]) -> int:
        if count.per_color:
            groups = [[among[b] if self._colors[b] == color else FALSE for b in self._bricks] for color in COLORS]
            having = [self._amount(count.per_color, having, group) for group in groups]
            among = [self._logic.any_of(group) for group in groups]
        return self._amount(count.amount, having, among)

    def _amount(self, amount: Amount, having: Sequence[int], out_of: Sequence[int]) -> int:
        logic, pairs = self._logic, list(zip(having, out_of, strict=True))
        if amount.kind in ("every", "both"):
            every = logic.all_of(logic.any_of([has, -member]) for has, member in pairs)
            two = self._amount(Amount("exactly", 2), out_of, out_of) if amount.kind == "both" else TRUE
            return logic.all_of([every, two])
        counted = [logic.all_of(pair) for pair in pairs]
        enough = TRUE if amount.kind == "at_most" else logic.at_least(amount.number, counted)
        too_many = FALSE if amount.kind == "at_least" else logic.at_least(amount.number + 1, counted)
        return logic.all_of([enough, -too_many])

    def _compare(self, lefts: list[int], comparison: Comparison, rights: list[int]) -> int:
        more, fewer = self._logic.more(lefts, rights), self._logic.more(rights, lefts)
        by_lead = {1: more, 0: self._logic.all_of([-more, -fewer]), -1: fewer}
        return self._logic.any_of(literal for lead, literal in by_lead.items() if COMPARISONS[comparison](lead, 0))


def _joined(gate: Callable[[list[int]], int], values: list[Any]) -> Any:
    """The gate of the literals at each place of the arrays."""
    if len(values) < 2:
        return values[0] if values else gate([])
    stacked = np.stack(np.broadcast_arrays(*values), axis=-1)
    return np.reshape([gate(literals) for literals in stacked.reshape(-1, len(values)).tolist()], stacked.shape[:-1])


def _rises(orientation: str, width: float, length: float) -> tuple[float, float]:
    """The least and the most that a brick in this orientation can measure from its lowest point to its highest."""
    sin, diagonal = math.sin(math.radians(LEVEL_DEG)), math.hypot(width, width, length)
    if orientation == "vertical":
        return length * (1 - sin**2), min(length + sin * math.hypot(width, width), diagonal)
    if orientation == "horizontal":
        return min(width, length), min(width + sin * math.hypot(width, length), diagonal)
    return min(width, length), diagonal
