"""The meaning of conditions over many towers at once. A set of bricks is a bit mask.

A tower is a shape plus a colouring. The tests hold this to the judge's meaning.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, reduce
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from turmbau.cards.conditions import (
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Compare,
    Condition,
    Count,
    Height,
    Is,
    Not,
    OneTower,
    Related,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
    Trait,
)
from turmbau.cards.meaning import COMPARISONS, TIE_MM, height_meets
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

    touches: Masks
    orientations: Ints  # indices into ORIENTATIONS
    on_floor: Bools
    tops_mm: Floats
    symmetric: Bools

    def __len__(self) -> int:
        return len(self.symmetric)

    @classmethod
    def joined(cls, parts: Sequence["Shapes"]) -> "Shapes":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts], axis=-1) for field in fields(cls)))

    def __getitem__(self, index: int) -> "Shapes":
        """One of them, alone."""
        one = slice(index, index + 1)
        return Shapes(
            self.touches[:, one],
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
            case Compare(left, relation, right):
                return COMPARISONS[relation](count(self._select(left)), count(self._select(right)))
            case Height():
                return height_meets(condition, self.shapes.height_mm[self.shape_of])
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
        return chosen

    def _having(self, trait: Trait) -> Any:
        own = BITS[: self.shapes.bricks]
        match trait:
            case Is(bricks):
                return self._select(bricks)
            case Related(relation, amount, bricks):
                related, others = getattr(self.shapes, relation).take(self.shape_of, axis=1), self._select(bricks)
                return pack(_allows(amount, related & others, others & ~own if amount.kind in ("every", "both") else 0))
            case TouchesOwnColor():
                touches = self.shapes.touches.take(self.shape_of, axis=1)
                return reduce(np.bitwise_or, (pack(touches & mask != 0) & mask for mask in self.colors.values()))
            case TouchesColors(amount):
                touches = self.shapes.touches.take(self.shape_of, axis=1)
                touched, present = (
                    sum((among & mask != 0) * bit for bit, mask in zip(BITS[:, 0], self.colors.values(), strict=False))
                    for among in (touches, ~own)
                )
                return pack(_allows(amount, touched, present))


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
    def walk(part: object) -> Iterator[Color]:
        if isinstance(part, Bricks):
            yield from part.colors
        elif isinstance(part, TouchesOwnColor | TouchesColors):
            yield from COLORS
        elif isinstance(part, tuple | msgspec.Struct):
            for inner in part if isinstance(part, tuple) else msgspec.structs.astuple(part):
                yield from walk(inner)

    return frozenset(walk(condition))
