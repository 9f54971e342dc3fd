"""Searches from given towers by small changes: a brick added, moved or taken away, or two swapped."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count
from typing import Literal

import numpy as np

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.conditions import OneTower, Symmetric
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.foundations import MISPLACED, foundations
from turmbau.geometry.symmetry import is_symmetric
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT
from turmbau.solver.building import loose_bricks
from turmbau.solver.colouring import STOCK, miscount
from turmbau.solver.masks import Shapes, Towers
from turmbau.solver.spots import FIRST_WEDGED, extended, find_spots, shape_of
from turmbau.solver.task import Task

_TRIES = 160
_KEPT_SPOTS = 4
_MISSING_BRICK_FAULTS = 1.5  # so that adding a brick is progress even if it breaks a card


@dataclass(frozen=True)
class Change:
    kind: Literal["add", "move", "remove", "swap"]
    bricks: tuple[str, ...]
    """Of two that are added, one hand holds the first until the second is on."""
    after: tuple[Piece, ...]
    """The whole tower after this change."""


Admission = Callable[[tuple[Piece, ...], Change], bool]
"""Whether this change may be made to this tower."""


@dataclass(frozen=True)
class _Node:
    pieces: tuple[Piece, ...]
    changes: tuple[Change, ...]
    faults: float
    earlier: tuple[tuple[Piece, ...], ...] = ()
    """The tower before each change."""

    def then(self, change: Change, faults: float) -> "_Node":
        return _Node(change.after, (*self.changes, change), faults, (*self.earlier, self.pieces))


class Rebuilder:
    """A best-first search. `change_cost` weighs each change against a broken card."""

    def __init__(
        self,
        task: Task,
        change_cost: float,
        seed: int = 0,
        admits: Admission = lambda *_: True,
        only_adding: bool = False,
    ) -> None:
        self._admits, self._only_adding = admits, only_adding
        self._task, self._setting, self._change_cost = task, task.setting, change_cost
        self._rng = np.random.default_rng(seed)
        self._queue: list[tuple[float, int, _Node]] = []
        self._arrivals = count()
        self._seen: set[frozenset[object]] = set()

    def start_from(self, pieces: Sequence[Piece]) -> None:
        self._offer(_Node(tuple(pieces), (), self._faults_of(pieces)))

    def towers(self) -> Iterator[tuple[tuple[Piece, ...], tuple[Change, ...]] | None]:
        """Towers without fault, each with the changes that led to it; None after each step without one."""
        while self._queue:
            priority, _, node = heapq.heappop(self._queue)
            admitted = all(map(self._admits, node.earlier, node.changes))
            if not admitted or (node.changes and not self._setting.bears(node.pieces, LEAST_MARGIN_DEG)):
                yield None
                continue
            yield None if node.faults else (node.pieces, node.changes)
            for child in self._children(node):
                self._offer(child)
            # Spots are sampled, so a second look finds others.
            heapq.heappush(self._queue, (priority + 0.6, next(self._arrivals), node))

    def _offer(self, node: _Node) -> None:
        key = frozenset((piece.color, piece.position_mm, piece.rotation) for piece in node.pieces)
        if key not in self._seen:
            self._seen.add(key)
            priority = node.faults + self._change_cost * len(node.changes) + 0.1 * self._rng.random()
            heapq.heappush(self._queue, (priority - 100 * (not node.faults), next(self._arrivals), node))

    def _faults(self, shapes: Shapes, colourings: Sequence[Sequence[str | None]]) -> Floats:
        """(shapes, colourings). The colourings all use the same bricks."""
        shape_of_tower, row = np.indices((len(shapes), len(colourings))).reshape(2, -1)
        bits = 1 << np.arange(shapes.bricks, dtype=np.uint16)
        masks = {color: ((np.array(colourings) == color) @ bits).astype(np.uint16)[row] for color in COLORS}
        towers = Towers(shapes, shape_of_tower, masks)
        broken = sum((~towers.meet(condition)).astype(float) for condition in (*self._task.conditions, OneTower()))
        lacking = _MISSING_BRICK_FAULTS * miscount(self._task.deck, colourings[0])
        return np.asarray(broken + lacking).reshape(len(shapes), -1)

    def _shape(self, pieces: Sequence[Piece]) -> Shapes:
        return shape_of(pieces, self._setting, Symmetric() in self._task.conditions and is_symmetric(Boxes.of(pieces)))

    def _faults_of(self, pieces: Sequence[Piece]) -> float:
        if not pieces:
            return len(self._task.conditions) + _MISSING_BRICK_FAULTS * miscount(self._task.deck, [])
        return float(self._faults(self._shape(pieces), [_colors(pieces)])[0, 0])

    def _children(self, node: _Node) -> Iterator[_Node]:
        pieces = node.pieces
        if not self._only_adding:
            yield from self._swaps(node)
        for color, (_, most) in STOCK[self._task.deck].items():
            if _colors(pieces).count(color) < most:
                id = next(id for number in count(1) if (id := f"{color}-{number}") not in {p.id for p in pieces})
                yield from self._placements(node, pieces, self._setting.brick(id, color, (0, 0, 0)), "add")
        for loose in () if self._only_adding else loose_bricks(pieces):
            rest = tuple(piece for piece in pieces if piece is not loose)
            yield node.then(Change("remove", (loose.id,), rest), self._faults_of(rest))
            yield from self._placements(node, rest, loose, "move")

    def _swaps(self, node: _Node) -> Iterator[_Node]:
        pieces = node.pieces
        if pairs := _unlike_pairs(pieces):
            faults = self._faults(self._shape(pieces), [_swapped_colors(pieces, *pair) for pair in pairs])[0]
            for index in np.argsort(faults, kind="stable")[: 2 * _KEPT_SPOTS]:
                yield node.then(_swap(pieces, *pairs[index]), float(faults[index]))

    def _placements(
        self, node: _Node, rest: tuple[Piece, ...], piece: Piece, kind: Literal["add", "move"]
    ) -> Iterator[_Node]:
        if not rest:
            for rotation, axis in ((UPRIGHT, 2), (LYING, 0)):
                first = (piece.moved((0, 0, self._setting.brick_halves[axis]), rotation),)
                yield node.then(Change(kind, (piece.id,), first), self._faults_of(first))
            return
        spots = find_spots(Boxes.of(rest), self._setting, self._rng, _TRIES, fine_share=0.25)
        if not len(spots):
            return
        # A move is also tried with each swap after it: many cards need both at once.
        unplaced = (*rest, piece)
        pairs = _unlike_pairs(unplaced) if kind == "move" else []
        colourings = [_colors(unplaced), *(_swapped_colors(unplaced, *pair) for pair in pairs)]
        faults = self._faults(extended(shape_of(rest, self._setting), spots), colourings)
        costs = faults + self._change_cost * (np.arange(len(colourings)) > 0)
        doubts = ~spots.supported * 9.0 + 0.2 * (spots.poses >= FIRST_WEDGED) + 0.1 * self._rng.random(len(spots))
        if self._task.foundations:
            layout = foundations(self._task.foundations, self._setting.sizes)
            doubts += 9.0 * (layout.areas_under(spots.boxes) == MISPLACED)
        for index in np.argsort(costs.min(axis=1) + doubts)[:_KEPT_SPOTS]:
            assert piece.color
            after = (*rest, spots.brick(int(index), piece.id, piece.color))
            best = int(costs[index].argmin())
            child = node.then(Change(kind, (piece.id,), after), float(faults[index, best]))
            yield child.then(_swap(after, *pairs[best - 1]), child.faults) if best else child


def _colors(pieces: Iterable[Piece]) -> list[str | None]:
    return [piece.color for piece in pieces]


def _unlike_pairs(pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(range(len(pieces)), 2) if pieces[a].color != pieces[b].color]


def _swapped_colors(pieces: Sequence[Piece], a: int, b: int) -> list[str | None]:
    colors = _colors(pieces)
    colors[a], colors[b] = colors[b], colors[a]
    return colors


def _swap(pieces: Sequence[Piece], a: int, b: int) -> Change:
    after = list(pieces)
    for here, there in ((a, b), (b, a)):
        after[here] = pieces[there].moved(pieces[here].position_mm, pieces[here].rotation)
    return Change("swap", (pieces[a].id, pieces[b].id), tuple(after))
