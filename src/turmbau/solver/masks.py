"""The meaning of conditions over many towers at once. A set of bricks is a bit mask.

A tower is a shape plus a colouring. The tests hold this to the judge's meaning.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turmbau.cards.conditions import (
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Bridges,
    Compare,
    Condition,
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
    parts_of,
)
from turmbau.cards.examining import TIE_MM
from turmbau.cards.meaning import COMPARISONS, height_meets
from turmbau.geometry.boxes import Bools, Floats, Ints
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS, Color
from turmbau.scene.pieces import Piece

Masks = NDArray[np.uint16]
BITS: Masks = np.array([[1 << brick] for brick in range(16)], dtype=np.uint16)


def pack(flags: Bools) -> Masks:
    """From (bricks, towers) flags to one mask for each tower."""
    return np.asarray((flags * BITS[: len(flags)]).sum(axis=0, dtype=np.uint16))


def color_masks(pieces: Sequence[Piece]) -> Masks:
    """(colours, 1): one tower's colouring, with a mask for each of COLORS."""
    return np.array([pack(np.array([[piece.color == color] for piece in pieces])) for color in COLORS])


@dataclass(frozen=True, eq=False)
class Shapes:
    """Uncoloured towers of equally many bricks. Each array is (bricks, towers), but for the last."""

    brick_mm: tuple[float, float]  # the width and the length
    touches: Masks
    rests_on: Masks
    orientations: Ints  # indices into ORIENTATIONS
    on_floor: Bools
    tops_mm: Floats
    symmetric: Bools

    def __len__(self) -> int:
        return len(self.symmetric)

    @classmethod
    def joined(cls, parts: Sequence["Shapes"]) -> "Shapes":
        arrays = (np.concatenate([getattr(part, field.name) for part in parts], axis=-1) for field in fields(cls)[1:])
        return cls(parts[0].brick_mm, *arrays)

    def __getitem__(self, index: int) -> "Shapes":
        """One of them, alone."""
        one = slice(index, index + 1)
        return Shapes(
            self.brick_mm,
            self.touches[:, one],
            self.rests_on[:, one],
            self.orientations[:, one],
            self.on_floor[:, one],
            self.tops_mm[:, one],
            self.symmetric[one],
        )

    @property
    def bricks(self) -> int:
        return len(self.touches)

    @cached_property
    def height_mm(self) -> Floats:
        return np.asarray(self.tops_mm.max(axis=0, initial=0))

    @cached_property
    def kinds(self) -> dict[str, Masks]:
        """The bricks of each orientation and level."""
        levels = {"bottom": pack(self.on_floor), "topmost": pack(self.tops_mm >= self.height_mm - TIE_MM)}
        return levels | {name: pack(self.orientations == index) for index, name in enumerate(ORIENTATIONS)}

    @cached_property
    def higher(self) -> Masks:
        return np.array([pack(top - self.tops_mm > TIE_MM) for top in self.tops_mm])

    @cached_property
    def lower(self) -> Masks:
        return np.array([pack(self.tops_mm - top > TIE_MM) for top in self.tops_mm])

    @cached_property
    def level(self) -> Masks:
        return ~(self.higher | self.lower | BITS[: self.bricks])

    @cached_property
    def carries(self) -> Masks:
        return np.array([pack(self.rests_on & bit != 0) for bit in BITS[: self.bricks]])

    @cached_property
    def bridges(self) -> Masks:
        return _bridging(self.rests_on, self.touches)

    @cached_property
    def connected(self) -> Bools:
        reached = np.ones(len(self), dtype=np.uint16)
        for _ in range(self.bricks):
            reached |= pack(self.touches & reached != 0)
        return np.asarray(reached == (1 << self.bricks) - 1)


@dataclass(frozen=True, eq=False)
class Towers:
    """Shapes with colours. `colors` needs only those that the conditions name."""

    shapes: Shapes
    shape_of: Ints
    colors: Mapping[Color, Masks]

    def meet(self, condition: Condition) -> Bools:
        return np.broadcast_to(self._meet(condition), self.shape_of.shape)

    def _meet(self, condition: Condition) -> Any:
        count = np.bitwise_count
        match condition:
            case Count(amount, bricks, trait, negated):
                subjects, having = self._select(bricks), self._having(trait)
                return _allows(amount, subjects & (~having if negated else having), subjects)
            case Total(amount, bricks):
                return _allows(amount, self._select(bricks), self._select(bricks))
            case Compare(left, relation, right, times):
                return COMPARISONS[relation](count(self._select(left)), times * count(self._select(right)).astype(int))
            case PerColor(colors, amount, bricks, excepted):
                chosen = self._select(bricks)
                present = pack(np.array([(mask != 0) & (color not in excepted) for color, mask in self.colors.items()]))
                having = pack(np.array([_allows(amount, chosen & mask, mask) for mask in self.colors.values()]))
                return _allows(colors, having & present, present)
            case Height():
                return height_meets(condition, self.shapes.height_mm[self.shape_of], *self.shapes.brick_mm)
            case Symmetric():
                return self.shapes.symmetric[self.shape_of]
            case OneTower():
                return self.shapes.connected[self.shape_of]
            case Not(part):
                return ~self.meet(part)
            case AllOf(parts):
                return np.all([self.meet(part) for part in parts], axis=0)
            case AnyOf(parts):
                return np.any([self.meet(part) for part in parts], axis=0)

    def _select(self, bricks: Bricks) -> Any:
        chosen: Any = np.uint16((1 << self.shapes.bricks) - 1)
        if bricks.colors:
            chosen = reduce(np.bitwise_or, (self.colors[color] for color in bricks.colors))
        if bricks.orientations:
            chosen = chosen & sum(self.shapes.kinds[name][self.shape_of] for name in bricks.orientations)
        if bricks.level:
            chosen = chosen & self.shapes.kinds[bricks.level][self.shape_of]
        return chosen & self._having(bricks.that) if bricks.that else chosen

    def _having(self, trait: Trait) -> Any:
        own = BITS[: self.shapes.bricks]
        match trait:
            case Is(bricks):
                return self._select(bricks)
            case Related(relation, amount, bricks):
                related, others = self._related(relation), self._select(bricks)
                return pack(_allows(amount, related & others, others & ~own if amount.kind in ("every", "both") else 0))
            case TouchesOwnColor(how):
                touches = self._related(how)
                return reduce(np.bitwise_or, (pack(touches & mask != 0) & mask for mask in self.colors.values()))
            case TouchesColors(amount, how, besides_own):
                others = ~own & ~self._related("same_color") if besides_own else ~own
                touched, present = (
                    sum((among & mask != 0) * bit for bit, mask in zip(BITS[:, 0], self.colors.values(), strict=False))
                    for among in (self._related(how) & others, others)
                )
                return pack(_allows(amount, touched, present))
            case Bridges(bricks) if bricks == Bricks():
                return self.shapes.bridges[self.shape_of]
            case Bridges(bricks):
                return _bridging(self._related("rests_on") & self._select(bricks), self._related("touches"))
            case Lacks(lacked):
                return ~self._having(lacked)
            case HasAll(traits) | HasAny(traits):
                return reduce(np.bitwise_and if isinstance(trait, HasAll) else np.bitwise_or, map(self._having, traits))

    def _related(self, relation: Relation) -> Any:
        """(bricks, towers): the others to which each brick has this relation."""
        if relation == "same_color":
            own = BITS[: self.shapes.bricks]
            return sum((mask & own != 0) * mask for mask in self.colors.values()) & ~own
        return getattr(self.shapes, relation).take(self.shape_of, axis=1)


def _bridging(supports: Masks, touches: Masks) -> Masks:
    """The bricks with two supports that do not touch each other."""
    apart = ((supports & bit != 0) & (supports & ~(near | bit) != 0) for bit, near in zip(BITS, touches, strict=False))
    return pack(reduce(np.logical_or, apart))


def _allows(amount: Amount, found: Any, out_of: Any) -> Any:
    match amount.kind:
        case "at_least":
            return found != 0 if amount.number == 1 else np.bitwise_count(found) >= amount.number
        case "at_most":
            return np.bitwise_count(found) <= amount.number
        case "exactly":
            return found == 0 if amount.number == 0 else np.bitwise_count(found) == amount.number
        case "every":
            return found == out_of
        case "both":
            return (found == out_of) & (np.bitwise_count(found) == 2)


@lru_cache(maxsize=1024)
def colors_named(condition: Condition) -> frozenset[Color]:
    """The colours that must be known to judge it."""
    parts = list(parts_of(condition))
    if "same_color" in parts or any(isinstance(part, TouchesOwnColor | TouchesColors | PerColor) for part in parts):
        return frozenset(COLORS)
    return frozenset(color for color in COLORS if color in parts)
