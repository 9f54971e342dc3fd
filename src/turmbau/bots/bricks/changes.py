"""Which single change a partner makes: a brick added or moved, or a swap.

It looks a few changes ahead, for a tower that meets its own cards and keeps the thumbs that are up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from turmbau.base.sizes import Sizes
from turmbau.base.tolerances import LEAST_BUILDING_MARGIN_DEG, LEAST_MARGIN_DEG
from turmbau.bots.bricks.appraisal import Appraiser, Wish, coloured, good_sense, milestones
from turmbau.bots.bricks.inference import beliefs
from turmbau.bots.bricks.manners import Manners
from turmbau.bots.bricks.site import Site
from turmbau.bots.bricks.transfers import Move, Transfer
from turmbau.cards import challenges
from turmbau.cards.conditions import SOME, AnyOf, Bricks, Condition, OneTower, Symmetric, Total
from turmbau.cards.decks import Card
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.placing import free_ways
from turmbau.geometry.symmetry import is_symmetric
from turmbau.physics.statics import static_verdict
from turmbau.play.bricks import BrickView, setting_of
from turmbau.play.building import Swap
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.solver.building import loose_bricks, stays_when_placed
from turmbau.solver.colouring import STOCK
from turmbau.solver.masks import Masks, Shapes, color_masks
from turmbau.solver.spots import FIRST_WEDGED, Spots, extended, find_spots, shape_of

# Costs, in the logarithm of the chance that all are content.
_OWN_CARD_COST = 12.0
_DEMAND_COST = 6.0
_MILESTONE_COST = 1.5
_MISSING_COLOUR_COST = 4.0
_CHANGE_COST = 0.7
_LEANING_COST = 0.5  # little can be built on a leaning brick
_FLOOR_COST = 0.25  # or the towers would be pavements
_WHIM = 0.3
_GOOD_ENOUGH = -3.0

# The bounds of the work.
_SPOTS_TRIED = 220
_MOST_LOOSE = 4
_LOOKS_AHEAD = 5
_GOALS_OF_A_KIND = 5
_MOST_EXAMINED = 25
_SHORTLIST = 1200

_Colors = tuple[str | None, ...]


@dataclass(frozen=True)
class Leeway:
    may_add: bool
    may_complete: bool
    """Whether it may add the last brick that the brick rule asks for."""
    invited: bool = False


@dataclass(frozen=True, eq=False)
class _Goal:
    """A tower that is some placements and swaps away."""

    worth: float
    shortfall: float
    """What it misses of the bot's own cards."""
    pieces: tuple[Piece, ...]
    """After the placements, but before the swaps."""
    colors: _Colors
    """Of those pieces' places, after the swaps."""
    placements: tuple[Piece, ...]


def plan_change(view: BrickView, deck: Sequence[Card], seed: int, learns: bool, leeway: Leeway) -> list[Move]:
    """One move, or none if the bot finds nothing worth doing. `deck` is every card in the box."""
    move = _Search(view, deck, seed, learns, leeway).best_move()
    return [move] if move else []


class _Search:
    def __init__(self, view: BrickView, deck: Sequence[Card], seed: int, learns: bool, leeway: Leeway) -> None:
        assert view.table
        self._view, self._leeway, self._rng = view, leeway, np.random.default_rng(seed)
        self._setting, self._tower = setting_of(view), view.table.resting.tower
        self._site, self._manners = Site.of(view), Manners.of(view)
        conditions = {card.id: card.condition for card in deck}
        self._own = [wish for card in view.cards for wish in _graded(conditions[card.id], _OWN_CARD_COST, view.sizes)]
        wishes = [*self._own, *_teams_wishes(view)]
        self._minds_symmetry = any(condition == Symmetric() for condition, _ in wishes)
        # Uninvited, it keeps a person's raised thumb up, but leaves a lowered one to that person.
        others = [seat for number, seat in enumerate(view.seats) if number != view.seat and seat.backs]
        heeded = [
            belief
            for seat, belief in zip(others, beliefs(view, deck, self._rng, learns), strict=True)
            if leeway.invited or seat.bot or seat.thumb
        ]
        self._appraiser = Appraiser(wishes, heeded, deck, self._rng, _SHORTLIST)
        self._is_firm = not self._tower or self._setting.bears(self._tower, LEAST_MARGIN_DEG)

    def best_move(self) -> Move | None:
        lacking = self._lacking(self._tower)
        additions = list(self._additions()) if self._leeway.may_add else []
        if lacking and (move := self._first_move(additions)):
            return move
        if not self._tower or (lacking and self._leeway.invited):
            return None
        goals = [] if lacking else additions
        if not self._view.limits.bricks_stay:
            goals += self._rearrangements(0 if lacking else _LOOKS_AHEAD)
        return self._first_move([goal for goal in goals if self._is_progress(goal)])

    def _lacking(self, pieces: Sequence[Piece]) -> int:
        colors = _colors_of(pieces)
        return sum(max(fewest - colors.count(color), 0) for color, (fewest, _) in STOCK[self._view.bricks].items())

    def _is_progress(self, goal: _Goal) -> bool:
        if self._leeway.invited and not goal.shortfall:
            return True
        return goal.shortfall < self._shortfall_now

    @cached_property
    def _shortfall_now(self) -> float:
        return float(self._shortfalls(self._shape(self._tower), color_masks(self._tower))[0, 0])

    def _shortfalls(self, shapes: Shapes, table: Masks) -> Floats:
        towers = coloured(shapes, table)
        missed = sum((cost * ~towers.meet(each) for each, cost in self._own), np.zeros(len(towers.shape_of)))
        return np.asarray(missed).reshape(len(shapes), -1)

    def _shape(self, pieces: Sequence[Piece]) -> Shapes:
        return shape_of(pieces, self._setting, self._minds_symmetry and is_symmetric(Boxes.of(pieces)))

    # Goals

    def _additions(self) -> Iterator[_Goal]:
        spare = {piece.color: piece for piece in reversed(self._view.supply)}.values()
        allowed = [each for each in spare if self._leeway.may_complete or self._lacking((*self._tower, each))]
        spots = self._spots(self._tower)
        for piece in allowed:
            yield from self._placings(self._tower, piece, spots, (), most_swaps=0)

    def _rearrangements(self, looks_ahead: int) -> list[_Goal]:
        """Swaps, a move with swaps, and while those will not do, further moves from the best of them."""
        tower, swaps = self._tower, 2 if looks_ahead else 1
        table, counts, colourings = _recolourings(_colors_of(tower), swaps + bool(looks_ahead))
        shape = self._shape(tower)
        price = _CHANGE_COST * counts + self._manners.price_of_recolouring(tower, table)
        worth = self._appraiser.worth(shape, table, price + self._site.price(tower, shape))[0]
        shortfalls = self._shortfalls(shape, table)[0]
        best = [column for column in np.argsort(-worth)[: 3 * _GOALS_OF_A_KIND] if counts[column]]
        goals = [_Goal(worth[column], shortfalls[column], tower, colourings[column], ()) for column in best]
        frontier = list(self._moves_from(tower, (), swaps))
        goals += frontier
        for _ in range(looks_ahead):
            frontier.sort(key=lambda goal: goal.worth)
            if any(goal.worth > _GOOD_ENOUGH and self._is_progress(goal) for goal in goals):
                break
            while frontier and not self._stands(frontier[-1].pieces):
                goals.remove(frontier.pop())
            if frontier:
                start = frontier.pop()
                further = list(self._moves_from(start.pieces, start.placements, swaps))
                goals, frontier = goals + further, frontier + further
        return goals

    def _moves_from(self, pieces: tuple[Piece, ...], placed: tuple[Piece, ...], most_swaps: int) -> Iterator[_Goal]:
        loose = [piece for piece in loose_bricks(pieces) if piece not in placed[-1:]]
        for index in self._rng.permutation(len(loose))[:_MOST_LOOSE]:
            rest = tuple(piece for piece in pieces if piece is not loose[index])
            if rest and free_ways(loose[index], rest) and self._stands(rest, LEAST_BUILDING_MARGIN_DEG):
                yield from self._placings(rest, loose[index], self._spots(rest), placed, most_swaps)

    def _spots(self, rest: tuple[Piece, ...]) -> Spots:
        spots = (
            find_spots(Boxes.of(rest), self._setting, self._rng, _SPOTS_TRIED)
            if rest
            else self._site.first_spots(self._rng)
        )
        return spots[spots.supported & self._site.admits(spots.boxes)]

    def _placings(
        self, rest: tuple[Piece, ...], piece: Piece, spots: Spots, placed: tuple[Piece, ...], most_swaps: int
    ) -> Iterator[_Goal]:
        """The best spots for one brick, each with its best swaps."""
        if not len(spots):
            return
        assert piece.color
        shapes = extended(shape_of(rest, self._setting), spots)
        for index in range(len(spots) if self._minds_symmetry else 0):
            shapes.symmetric[index] = is_symmetric(Boxes.of([*rest, spots.brick(index, piece.id, piece.color)]))
        table, counts, colourings = _recolourings(_colors_of((*rest, piece)), most_swaps)
        by_spot = (
            _LEANING_COST * (spots.poses >= FIRST_WEDGED)
            + _FLOOR_COST * shapes.on_floor[-1]
            + self._rng.uniform(0, _WHIM, len(spots))
            + self._site.price(rest, shapes, spots.boxes)
            + self._manners.price_of_moving((*placed, piece))
        )
        by_colouring = _CHANGE_COST * (1 + len(placed) + counts)
        by_colouring += self._manners.price_of_recolouring((*rest, piece), table)
        worth = self._appraiser.worth(shapes, table, by_spot[:, None] + by_colouring)
        for index in np.argsort(-worth.max(axis=1))[:_GOALS_OF_A_KIND].tolist():
            column, put = int(worth[index].argmax()), spots.brick(index, piece.id, piece.color)
            shortfall = self._shortfalls(shapes[index], table[:, [column]])[0, 0]
            yield _Goal(worth[index, column], shortfall, (*rest, put), colourings[column], (*placed, put))

    # The first step

    def _first_move(self, goals: list[_Goal]) -> Move | None:
        for goal in sorted(goals, key=lambda goal: -goal.worth)[:_MOST_EXAMINED]:
            if move := self._first_placement(goal) if goal.placements else self._first_swap(goal):
                return move
        return None

    def _first_placement(self, goal: _Goal) -> Transfer | None:
        put = goal.placements[0]
        rest = tuple(piece for piece in self._tower if piece.id != put.id)
        if not self._manners.allow((*rest, put)) or not free_ways(put, rest) or not self._stands(goal.pieces):
            return None
        return Transfer(put.id, put) if stays_when_placed(self._setting.scene(rest), put, self._view.engine) else None

    def _first_swap(self, goal: _Goal) -> Swap | None:
        """Of the swaps that lead towards the goal, the one that leaves the best tower meanwhile."""
        tower, wanted = self._tower, dict(zip(self._tower, goal.colors, strict=True))
        misplaced = [piece for piece in tower if piece.color != wanted[piece]]
        pairs = [(a, b) for a, b in combinations(misplaced, 2) if wanted[a] == b.color or wanted[b] == a.color]
        pairs = [(a, b) for a, b in pairs if wanted[a] == b.color and wanted[b] == a.color] or pairs
        after = {Swap(a.id, b.id): _swapped(tower, a, b) for a, b in pairs}
        if not (swaps := [swap for swap, pieces in after.items() if self._manners.allow(pieces)]):
            return None
        table = np.hstack([color_masks(after[swap]) for swap in swaps])
        return swaps[int(self._appraiser.worth(self._shape(tower), table, 0.0).argmax())]

    def _stands(self, pieces: Sequence[Piece], margin_deg: float = LEAST_MARGIN_DEG) -> bool:
        """People's towers may have no margin to keep. The simulation has the last word on any placement."""
        if self._is_firm:
            return self._setting.bears(pieces, margin_deg)
        return static_verdict(self._setting.scene(pieces)) is not False


def _graded(condition: Condition, cost: float, sizes: Sizes) -> list[Wish]:
    """Meeting the condition makes up for any milestone that it skips."""
    on_the_way = (AnyOf((easier, condition)) for easier in milestones(condition, sizes))
    return [(condition, cost), *((each, _MILESTONE_COST) for each in on_the_way)]


def _teams_wishes(view: BrickView) -> list[Wish]:
    demands = challenges.challenge(view.challenge.number).demands if view.challenge else ()
    colors = [color for color, (fewest, _) in STOCK[view.bricks].items() if fewest]
    return [
        (OneTower(), _OWN_CARD_COST),
        *(wish for demand in demands for wish in _graded(demand, _DEMAND_COST, view.sizes)),
        *(
            wish
            for advice in good_sense(view.limits.last_step)
            for wish in _graded(advice, _MILESTONE_COST, view.sizes)
        ),
        *((Total(SOME, Bricks((color,))), _MISSING_COLOUR_COST) for color in colors if view.bricks == "pink"),
    ]


def _colors_of(pieces: Sequence[Piece]) -> _Colors:
    return tuple(piece.color for piece in pieces)


def _swapped(tower: Sequence[Piece], a: Piece, b: Piece) -> list[Piece]:
    """Each place keeps its index."""
    other = {a: b, b: a}
    return [other[each].moved(each.position_mm, each.rotation) if each in other else each for each in tower]


@lru_cache(maxsize=128)
def _recolourings(colors: _Colors, most_swaps: int) -> tuple[Masks, Floats, list[_Colors]]:
    """Every colouring within so many swaps: as masks, with the swaps that each needs, and as colours."""
    needed, newest = {colors: 0}, [colors]
    for swaps in range(1, most_swaps + 1):
        for start in newest:
            for a, b in combinations(range(len(colors)), 2):
                after = list(start)
                after[a], after[b] = start[b], start[a]
                needed.setdefault(tuple(after), swaps)
        newest = [each for each, count in needed.items() if count == swaps]
    named, bits = np.array(list(needed)), 1 << np.arange(len(colors))
    table = np.array([(named == color) @ bits for color in COLORS], dtype=np.uint16)
    return table, np.array(list(needed.values()), dtype=float), list(needed)
