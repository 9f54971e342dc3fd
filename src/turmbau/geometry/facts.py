"""What can be said of a tower by looking at it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from turmbau.base.arrays import Bools, Ints
from turmbau.base.language import tr
from turmbau.base.message import Message, joined, named, say
from turmbau.base.sizes import ASSUMED
from turmbau.base.tolerances import ROUNDING_MM, TOPMOST_MM, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.graphs import components
from turmbau.geometry.orientation import Orientation, orientations, tilted
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import Separation, distances, separate, separations_within
from turmbau.geometry.solids import Solids
from turmbau.geometry.symmetry import is_symmetric
from turmbau.scene.pieces import Kind, Piece, with_bricks_of


@dataclass(frozen=True)
class PieceFacts:
    id: str
    kind: Kind
    color: str | None
    orientation: Orientation
    on_floor: bool
    topmost: bool
    top_mm: float
    touches: tuple[str, ...]
    """Sorted ids. The floor is not among them."""


@dataclass(frozen=True)
class Facts:
    pieces: dict[str, PieceFacts]
    height_mm: float
    connected: bool
    _tower: Sequence[Piece] = field(repr=False, compare=False)
    _solids: Solids = field(repr=False, compare=False)
    _grazing_touches: bool = field(repr=False, compare=False)

    @cached_property
    def _known(self) -> dict[Any, Any]:
        """Where `cards/examining.py` keeps what it has worked out, since the cards of a hand ask much the same."""
        return {}

    @cached_property
    def brick_mm(self) -> tuple[float, float]:
        """The width and the length of the tower's bricks."""
        own = with_bricks_of(self._tower, ASSUMED)
        return own.brick_width_mm, own.brick_length_mm

    @cached_property
    def symmetric(self) -> bool:
        return is_symmetric(self._solids)

    @cached_property
    def supports(self) -> dict[str, list[str]]:
        """For each piece, the sorted ids of those that it rests on."""
        below: dict[str, list[str]] = {id: [] for id in self.pieces}
        for upper, lower in resting_pairs(self._solids, touching_pairs(self._solids)):
            below[self._tower[upper].id].append(self._tower[lower].id)
        return {id: sorted(ids) for id, ids in below.items()}

    @cached_property
    def of_bricks(self) -> "Facts":
        """The facts as if dice and blocks were not there: cards speak of bricks alone."""
        bricks = [piece for piece in self._tower if piece.kind == "brick"]
        return self if len(bricks) == len(self._tower) else find_facts(bricks, self._grazing_touches)


def touched_by(piece: PieceFacts, pieces: Mapping[str, PieceFacts]) -> Message:
    """Such as "the floor and red-1"."""
    others = named(*(pieces[id] for id in piece.touches))
    return joined([*[tr("the floor")] * piece.on_floor, others]) if piece.on_floor or piece.touches else say("nothing")


def facts_record(facts: Facts) -> dict[str, object]:
    """As JSON holds them."""
    told = ("orientation", "on_floor", "topmost", "touches")
    return {
        "connected": facts.connected,
        "symmetric": facts.symmetric,
        "height_mm": round(facts.height_mm, 3),
        "pieces": {id: {name: getattr(piece, name) for name in told} for id, piece in facts.pieces.items()},
    }


def find_facts(tower: Sequence[Piece], grazing_touches: bool = False) -> Facts:
    solids = solids_of(tower)
    pairs = touching_pairs(solids, grazing_touches)
    neighbours: list[list[str]] = [[] for _ in tower]
    for a, b in pairs:
        neighbours[a].append(tower[b].id)
        neighbours[b].append(tower[a].id)
    height = float(solids.tops.max(initial=0))
    pieces = {
        piece.id: PieceFacts(
            id=piece.id,
            kind=piece.kind,
            color=piece.color,
            orientation=orientation,
            on_floor=bottom <= TOUCH_MM + ROUNDING_MM,
            topmost=top >= height - TOPMOST_MM - ROUNDING_MM,
            top_mm=top,
            touches=tuple(sorted(touched)),
        )
        for piece, orientation, bottom, top, touched in zip(
            tower, orientations(solids), solids.bottoms.tolist(), solids.tops.tolist(), neighbours, strict=True
        )
    }
    return Facts(pieces, height, len(components(len(tower), pairs)) == 1, tower, solids, grazing_touches)


def resting_pairs(solids: Solids, touching: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of these pairs, each in which one rests on the other, with the upper first."""
    first, second = np.array(touching, dtype=int).reshape(-1, 2).T
    if isinstance(solids, Boxes) and solids.squared:
        stacked = solids.bound_gaps(first, second)[:, 2] >= -TOUCH_MM - ROUNDING_MM
        ways = stacked * np.sign(solids.centres[second, 2] - solids.centres[first, 2])
    else:
        leans = tilted(solids)
        ways = separate(solids[first], solids[second]).resting(leans[first] | leans[second])
    return [(b, a) if way > 0 else (a, b) for (a, b), way in zip(touching, ways.tolist(), strict=True) if way]


def touching_pairs(solids: Solids, grazing_touches: bool = False) -> list[tuple[int, int]]:
    limit = TOUCH_MM + ROUNDING_MM
    first, second = solids.near_pairs(limit / 2)
    if (
        isinstance(solids, Boxes) and solids.squared and not grazing_touches
    ):  # they then graze if their bounds are near along two axes
        touching = (solids.bound_gaps(first, second) >= -limit).sum(axis=1) <= 1
        return list(zip(first[touching].tolist(), second[touching].tolist(), strict=True))
    batches = separations_within(solids, first, second, limit)
    leans = None if grazing_touches else tilted(solids)
    return [pair for few in batches for pair in _touching(solids, *few, leans)]


def _touching(
    solids: Solids, first: Ints, second: Ints, apart: Separation, leans: Bools | None
) -> list[tuple[int, int]]:
    """Where it is given which pieces lean, the others do not touch by grazing."""
    limit = TOUCH_MM + ROUNDING_MM
    touching = apart.widest <= limit
    if leans is not None:
        touching &= leans[first] | leans[second] | ~apart.grazes(limit)
    # Past a corner, the widest gap along an axis is less than the distance.
    unsure = np.flatnonzero(touching & (apart.widest > limit / 10))
    if len(unsure):
        touching[unsure] = distances(solids[first[unsure]], solids[second[unsure]]) <= limit
    return list(zip(first[touching].tolist(), second[touching].tolist(), strict=True))
