"""The one search by small changes: a brick added, moved or taken away, or two swapped.

The solver, the hints and the bots each give it an `Aim`, which says what they want, and a `Leeway`.
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations
from math import inf
from typing import get_args

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import LEAST_BUILDING_MARGIN_DEG, LEAST_MARGIN_DEG
from turmbau.cards.demands import STOCK
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.placing import free_ways
from turmbau.geometry.symmetry import is_symmetric
from turmbau.physics.statics import static_verdict
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO
from turmbau.solver.aims import CARD_COST, Aim, Idea
from turmbau.solver.bricks import brick_boxes
from turmbau.solver.building import MOST_BRICKS, loose_bricks
from turmbau.solver.masks import BITS, Masks, Shapes
from turmbau.solver.rebuilding import Change, Kind, Tower, colors_of, free_id, swaps_towards
from turmbau.solver.spots import FIRST_WEDGED, Spots, extended, find_spots, floor_spots, shape_of

ALL_KINDS: tuple[Kind, ...] = get_args(Kind)
_SPOTS_TRIED = 200
_SPOTS_KEPT = 5  # for each brick
_RECOLOURINGS_KEPT = 12
_SECOND_LOOK_COST = 0.6 * CARD_COST
_HEAD_START = 100 * CARD_COST  # of a tower without shortfall

# What a spot adds to the price of a change, in changes.
_LEANING = 0.6  # little can be built on a leaning brick
_ON_THE_FLOOR = 0.3  # or the towers would be pavements
_WHIM = 0.4


@dataclass(frozen=True)
class Leeway:
    kinds: Collection[Kind] = ALL_KINDS
    swaps: int = 1
    """So many are tried along with a move, as many cards need both at once; and one more without a move."""
    meddling_costs: Mapping[str, float] = field(default_factory=dict)
    """For moving or swapping certain bricks, by id. Infinite for those that must stay."""
    allows: Callable[[Tower, Change], bool] = lambda before, change: True
    needs_margin: bool = True
    """Whether towers must bear a tilt, or only not be sure to fall."""
    fine_share: float = 0.0
    """Of the spots, on a quarter-brick grid."""


class Search:
    """Best first. Statics is slow, so an idea is tested only when its turn comes."""

    def __init__(self, aim: Aim, leeway: Leeway, rng: np.random.Generator) -> None:
        self._aim, self._leeway, self._rng, self._setting = aim, leeway, rng, aim.task.setting
        self._found: dict[frozenset[object], Idea] = {}
        self._queue: list[tuple[float, int, Idea]] = []
        self._can_do, self._stands = cache(self._test_change), cache(self._test_standing)

    def offer(self, ideas: Iterable[Idea]) -> None:
        """Only the first way to each tower is kept."""
        for idea in ideas:
            key = frozenset((piece.color, piece.position_mm, piece.rotation) for piece in idea.tower)
            if idea.cost < inf and key not in self._found:
                self._found[key] = idea
                heapq.heappush(self._queue, (idea.cost - _HEAD_START * (not idea.shortfall), len(self._found), idea))

    def steps(self) -> Iterator[Idea | None]:
        """The most promising idea, from which it then looks further; or None, if that one cannot be carried out."""
        while self._queue:
            priority, arrival, idea = heapq.heappop(self._queue)
            if not self.is_feasible(idea):
                yield None
                continue
            yield idea
            self.offer(self.neighbours(idea, self._leeway.kinds))
            # Spots are sampled, so a second look finds others.
            heapq.heappush(self._queue, (max(priority, idea.cost) + _SECOND_LOOK_COST, arrival, idea))

    def explore(self, looks: int, is_enough: Callable[[Idea], bool] = lambda idea: False) -> list[Idea]:
        """All ideas, feasible or not, after looking further from so many; or from fewer, if one is enough.

        Few looks must not all go into recolouring. So each is from another shape, and swaps are left to the end.
        """
        kinds = set(self._leeway.kinds)
        shapes: set[frozenset[object]] = set()
        while self._queue and len(shapes) < looks:
            *_, idea = heapq.heappop(self._queue)
            shape = frozenset((piece.position_mm, piece.rotation) for piece in idea.tower)
            if is_enough(idea) and self.is_feasible(idea):
                break
            if shape not in shapes and self.is_feasible(idea):
                shapes.add(shape)
                placings = tuple(change for change in idea.changes if change.kind != "swap")
                swaps_price = self._aim.change_cost * (len(idea.changes) - len(placings))
                self.offer(self.neighbours(Idea(idea.start, placings, idea.price - swaps_price), kinds))
                kinds.discard("swap")
        return list(self._found.values())

    def is_feasible(self, idea: Idea) -> bool:
        return all(self._can_do(before, change) for before, change in idea.steps())

    def _test_change(self, before: Tower, change: Change) -> bool:
        if not self._leeway.allows(before, change):
            return False
        put, rest = change.split()
        if change.kind == "swap":
            fits = put[0].size_mm == put[1].size_mm
        else:
            fits = not rest or all(free_ways(piece, rest) for piece in put)
        return fits and self._stands(change.after, LEAST_MARGIN_DEG)

    def _test_standing(self, tower: Tower, margin_deg: float) -> bool:
        if self._leeway.needs_margin:
            return self._setting.bears(tower, margin_deg)
        return static_verdict(self._setting.scene(tower)) is not False

    def neighbours(self, idea: Idea, kinds: Collection[Kind]) -> Iterator[Idea]:
        """The best few of each of these kinds of change to its tower."""
        tower, leeway = idea.tower, self._leeway
        if "swap" in kinds:
            yield from self._swaps(idea, leeway.swaps + 1)
        if "add" in kinds and len(tower) < MOST_BRICKS and (spare := self._spare_bricks(tower)):
            yield from self._placements(idea, "add", tower, spare, most_swaps=0)
        for brick, rest in self._liftable(idea) if "move" in kinds else ():
            yield from self._placements(idea, "move", rest, [brick], leeway.swaps)
            if "remove" in kinds and rest:
                changes = (*idea.changes, Change("remove", (brick.id,), rest))
                yield from self._swaps(Idea(idea.start, changes, idea.price + self._aim.change_cost), most_swaps=0)

    def _liftable(self, idea: Idea) -> Iterator[tuple[Piece, Tower]]:
        """Each brick that has a way out, with the rest, which must stand meanwhile. None moves twice in a row."""
        tower, kinds = idea.tower, [change.kind for change in idea.changes if change.kind != "swap"]
        just_moved = tower[-1] if kinds[-1:] == ["move"] else None
        for brick in loose_bricks(tower):
            if brick is just_moved or self._leeway.meddling_costs.get(brick.id) == inf:
                continue
            rest = tuple(piece for piece in tower if piece is not brick)
            if not rest or (free_ways(brick, rest) and self._stands(rest, LEAST_BUILDING_MARGIN_DEG)):
                yield brick, rest

    def _spare_bricks(self, tower: Tower) -> list[Piece]:
        """One of each colour that is left."""
        stock, used = STOCK[self._aim.task.deck], colors_of(tower)
        left = [color for color, (_, most) in stock.items() if used.count(color) < most]
        return [self._setting.brick(free_id(color, tower), color, ZERO) for color in left]

    def _swaps(self, idea: Idea, most_swaps: int) -> Iterator[Idea]:
        """The best colourings of its tower, among which may be its own."""
        aim, tower = self._aim, idea.tower
        colors, table, swaps_price = self._recolourings(tower, most_swaps)
        shape, price = aim.shape(tower), idea.price + swaps_price
        (shortfall,), (cost,) = aim.judge(shape, table, aim.flaws(shape, tower), price)
        for column in np.argsort(cost)[:_RECOLOURINGS_KEPT]:
            changes = (*idea.changes, *swaps_towards(tower, colors[column].tolist()))
            yield Idea(idea.start, changes, price[column], shortfall[column], cost[column])

    def _placements(
        self, idea: Idea, kind: Kind, rest: Tower, bricks: Sequence[Piece], most_swaps: int
    ) -> Iterator[Idea]:
        """For each of the bricks its best spots, each with its best swaps."""
        aim, spots = self._aim, self._spots(rest)
        if not len(spots):
            return
        shapes = self._shapes(rest, spots)
        effort = 1 + _LEANING * (spots.poses >= FIRST_WEDGED) + _ON_THE_FLOOR * shapes.on_floor[-1]
        for brick in bricks:
            colors, table, swaps_price = self._recolourings((*rest, brick), most_swaps)
            spots_price = aim.change_cost * (effort + self._rng.uniform(0, _WHIM, len(spots)))
            price = idea.price + self._leeway.meddling_costs.get(brick.id, 0) + spots_price[:, None] + swaps_price
            shortfall, cost = aim.judge(shapes, table, aim.flaws(shapes, (*rest, brick), spots.boxes), price)
            for spot in np.argsort(cost.min(axis=1))[:_SPOTS_KEPT]:
                best = spot, cost[spot].argmin()
                placing = Change(kind, (brick.id,), (*rest, spots.brick(spot, brick.id, str(brick.color))))
                changes = (*idea.changes, placing, *swaps_towards(placing.after, colors[best[1]].tolist()))
                yield Idea(idea.start, changes, price[best], shortfall[best], cost[best])

    def _spots(self, rest: Tower) -> Spots:
        """A first brick goes on a foundation, or else near the table's middle."""
        site, setting = self._aim.task.site, self._setting
        if rest:
            spots = find_spots(brick_boxes(rest), setting, self._rng, _SPOTS_TRIED, self._leeway.fine_share)
        elif site.foundations:
            spots = floor_spots([area.center_mm for area in site.foundations.areas], setting)
        else:
            spots = floor_spots(self._rng.integers(-1, 2, (1, 2)) * setting.form.halves[0], setting)
        return spots[spots.supported & site.admits(spots.boxes)]

    def _shapes(self, rest: Tower, spots: Spots) -> Shapes:
        shapes = extended(shape_of(rest, self._setting), spots)
        for index in range(len(spots)) if self._aim.minds_symmetry else ():
            shapes.symmetric[index] = is_symmetric(Boxes.of([*rest, spots.brick(index, "new", "grey")]))
        return shapes

    def _recolourings(self, tower: Tower, most_swaps: int) -> tuple[np.ndarray, Masks, Floats]:
        """Every colouring of the tower's places within so many swaps: as colours, as masks, and its price."""
        own = np.array(colors_of(tower))
        by_color = np.argsort(own)  # sorted, towers of the same bricks share the work
        in_order, swaps = _within_swaps(tuple(own[by_color].tolist()), most_swaps)
        colors = in_order[:, np.argsort(by_color)]
        table = np.array([(colors == color) @ BITS[: len(tower), 0] for color in COLORS])
        meddling_costs = [self._leeway.meddling_costs.get(piece.id, 0) for piece in tower]
        meddling = np.where(colors != own, meddling_costs, 0).max(axis=1)
        return colors, table, self._aim.change_cost * swaps + meddling


@lru_cache(maxsize=128)
def _within_swaps(colors: tuple[str, ...], most_swaps: int) -> tuple[np.ndarray, Floats]:
    """Each order of the colours that so many swaps can reach, and how many it takes."""
    needed = {colors: 0}
    for swaps in range(most_swaps):
        for start in [order for order, count in needed.items() if count == swaps]:
            for a, b in combinations(range(len(colors)), 2):
                after = list(start)
                after[a], after[b] = start[b], start[a]
                needed.setdefault(tuple(after), swaps + 1)
    return np.array(list(needed)), np.array(list(needed.values()), dtype=float)
