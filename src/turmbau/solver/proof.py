"""Proves hands impossible.

Geometry is dropped, and only laws that every real tower obeys are kept: who touches whom, who rests on whom,
who is higher, who is on the floor. If no assignment of those meets the hand, no tower does, on or off any grid.
The laws hold on any table, and whether or not bricks that graze are taken to touch.
"""

import math
from collections.abc import Sequence
from itertools import combinations, permutations

from turmbau.base.sizes import Sizes
from turmbau.base.tolerances import LEVEL_DEG, OVERLAP_MM, ROUNDING_MM, TOUCH_MM
from turmbau.cards.conditions import (
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Bridges,
    Compare,
    Condition,
    Contact,
    Count,
    HasAll,
    HasAny,
    Height,
    Is,
    Lacks,
    Not,
    OneTower,
    PerColor,
    Related,
    Relation,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.examining import TIE_MM
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS, Color
from turmbau.solver.colouring import STOCK
from turmbau.solver.logic import FALSE, TRUE, Logic


class Prover:
    """A context manager. One prover can be asked about many hands of one deck."""

    def __init__(self, deck: str, sizes: Sizes) -> None:
        self._brick_mm = sizes.brick_width_mm, sizes.brick_length_mm
        self._spans: dict[str, tuple[float, float]] = {name: _spans(name, *self._brick_mm) for name in ORIENTATIONS}
        self._logic = logic = Logic()
        # A brick that must be there comes first, for the law of one tower.
        stock = [(color, number < fewest) for color, (fewest, most) in STOCK[deck].items() for number in range(most)]
        self._colors = [color for color, _ in stock]
        self._bricks = bricks = range(len(stock))
        self._present = [TRUE if needed else logic.variable() for _, needed in stock]
        self._kinds = {name: [logic.variable() for _ in bricks] for name in (*ORIENTATIONS, "bottom", "topmost")}
        touches = {pair: logic.variable() for pair in combinations(bricks, 2)}
        higher = {pair: logic.variable() for pair in permutations(bricks, 2)}
        rests = {pair: logic.variable() for pair in permutations(bricks, 2)}
        self._relations = {
            "rests_on": [[rests.get((a, b), FALSE) for b in bricks] for a in bricks],
            "carries": [[rests.get((b, a), FALSE) for b in bricks] for a in bricks],
            "touches": [[touches.get((min(a, b), max(a, b)), FALSE) for b in bricks] for a in bricks],
            "higher": [[higher.get((a, b), FALSE) for b in bricks] for a in bricks],
            "lower": [[higher.get((b, a), FALSE) for b in bricks] for a in bricks],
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
        upright_is_higher = self._spans["vertical"][0] - OVERLAP_MM > self._spans["horizontal"][1] + TOUCH_MM + TIE_MM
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
        level_bricks_stack = min(width, length) - 2 * unevenness > OVERLAP_MM + TOUCH_MM + TIE_MM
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
            if self._spans[name][0] - OVERLAP_MM >= mm:
                logic.require(reaches, -logic.any_of(kinds[name]))
        # A chain of touching bricks leads from the floor to the top, and only its first is on the floor.
        aloft = [logic.all_of([self._present[brick], -kinds["bottom"][brick]]) for brick in self._bricks]
        rises = [self._spans[name][1] + TOUCH_MM for name in ORIENTATIONS]
        for most_aloft in self._bricks:
            for most_tilted in range(most_aloft + 2):
                for most_vertical in range(most_aloft + 2 - most_tilted):
                    counts = (most_vertical, most_aloft + 1 - most_tilted - most_vertical, most_tilted)
                    if sum(count * rise for count, rise in zip(counts, rises, strict=True)) < mm:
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
        logic = self._logic
        match condition:
            case Count(amount, bricks, trait, negated):
                having = [self._has(brick, trait) * (-1 if negated else 1) for brick in self._bricks]
                return self._amount(amount, having, self._select(bricks))
            case Total(amount, bricks):
                return self._amount(amount, self._select(bricks), self._select(bricks))
            case Compare(left, relation, right, times):
                lefts, rights = self._select(left), self._select(right) * times
                more, fewer = self._more(lefts, rights), self._more(rights, lefts)
                as_many = logic.all_of([-more, -fewer])
                return {
                    "more": more,
                    "fewer": fewer,
                    "as_many": as_many,
                    "at_least_as_many": -fewer,
                    "at_most_as_many": -more,
                }[relation]
            case PerColor(colors, amount, bricks, excepted):
                members = [self._select(Bricks((color,))) for color in COLORS if color not in excepted]
                chosen = self._select(bricks)
                enough = [self._amount(amount, chosen, each) for each in members]
                return self._amount(colors, enough, [logic.any_of(each) for each in members])
            case Height(bound):
                mm = condition.mm(*self._brick_mm)
                slack = -ROUNDING_MM if bound in ("over", "under") else TIE_MM
                low = self._at_least_as_high(mm - slack) if bound in ("at_least", "over", "exactly") else TRUE
                high = self._at_least_as_high(mm + slack) if bound in ("at_most", "under", "exactly") else FALSE
                return logic.all_of([low, -high])
            case Symmetric():
                return self._symmetric
            case OneTower():
                return TRUE
            case Not(part):
                return -self._holds(part)
            case AllOf(parts):
                return logic.all_of(map(self._holds, parts))
            case AnyOf(parts):
                return logic.any_of(map(self._holds, parts))

    def _select(self, bricks: Bricks) -> list[int]:
        logic = self._logic
        return [
            logic.all_of(
                [
                    self._present[brick] if not bricks.colors or color in bricks.colors else FALSE,
                    logic.any_of(self._kinds[name][brick] for name in bricks.orientations)
                    if bricks.orientations
                    else TRUE,
                    self._kinds[bricks.level][brick] if bricks.level else TRUE,
                    self._has(brick, bricks.that) if bricks.that else TRUE,
                ]
            )
            for brick, color in enumerate(self._colors)
        ]

    def _has(self, brick: int, trait: Trait) -> int:
        logic = self._logic

        def among_others(bricks: Bricks) -> list[int]:
            return [FALSE if other == brick else chosen for other, chosen in enumerate(self._select(bricks))]

        def meets(how: Contact, color: Color) -> int:
            return self._has(brick, Related(how, SOME, Bricks((color,))))

        match trait:
            case Is(bricks):
                return self._select(bricks)[brick]
            case Related(relation, amount, bricks):
                return self._amount(amount, self._related(brick, relation), among_others(bricks))
            case TouchesOwnColor(how):
                return meets(how, self._colors[brick])
            case TouchesColors(amount, how, besides_own):
                colors = [color for color in COLORS if not (besides_own and color == self._colors[brick])]
                present = [logic.any_of(among_others(Bricks((color,)))) for color in colors]
                return self._amount(amount, [meets(how, color) for color in colors], present)
            case Bridges(bricks):
                touches, rests = self._relations["touches"], self._relations["rests_on"][brick]
                piers = list(map(logic.all_of, zip(rests, among_others(bricks), strict=True)))
                pairs = combinations(self._bricks, 2)
                return logic.any_of(logic.all_of([piers[a], piers[b], -touches[a][b]]) for a, b in pairs)
            case Lacks(lacked):
                return -self._has(brick, lacked)
            case HasAll(traits):
                return logic.all_of(self._has(brick, each) for each in traits)
            case HasAny(traits):
                return logic.any_of(self._has(brick, each) for each in traits)

    def _related(self, brick: int, relation: Relation) -> list[int]:
        if relation == "same_color":
            return [TRUE if color == self._colors[brick] else FALSE for color in self._colors]
        if relation == "level":
            unequal = zip(self._relations["higher"][brick], self._relations["lower"][brick], strict=True)
            return [-self._logic.any_of(either) for either in unequal]
        return self._relations[relation][brick]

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

    def _more(self, lefts: list[int], rights: list[int]) -> int:
        logic = self._logic
        return logic.any_of(
            logic.all_of([logic.at_least(k + 1, lefts), -logic.at_least(k + 1, rights)]) for k in range(len(lefts))
        )


def _spans(orientation: str, width: float, length: float) -> tuple[float, float]:
    """The least and the most that a brick in this orientation can measure from its lowest point to its highest."""
    sin, diagonal = math.sin(math.radians(LEVEL_DEG)), math.hypot(width, width, length)
    if orientation == "vertical":
        return length * (1 - sin**2), min(length + sin * math.hypot(width, width), diagonal)
    if orientation == "horizontal":
        return min(width, length), min(width + sin * math.hypot(width, length), diagonal)
    return min(width, length), diagonal
