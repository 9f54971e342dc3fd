"""Where a formula holds, in many towers at once. A tower is a shape plus a colouring; a set of bricks is a bit mask."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.cards import formulas
from turmbau.cards.conditions import NO, SOME, TIE_MM, Amount, Condition, Height, parts_of
from turmbau.cards.formulas import COMPARISONS, And, Compare, Count, Fact, Formula, Not, Or, Spans, lower
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS, Color
from turmbau.scene.pieces import Piece

Masks = NDArray[np.uint16]
BITS: Masks = np.array([[1 << brick] for brick in range(16)], dtype=np.uint16)
_KINDS = (*ORIENTATIONS, "bottom", "topmost")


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
        return Shapes(self.brick_mm, *(getattr(self, field.name)[..., index : index + 1] for field in fields(self)[1:]))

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
        met: Bools = self._value(lower(condition))
        return met if met.shape == self.shape_of.shape else np.broadcast_to(met, self.shape_of.shape)

    def _value(self, formula: Formula) -> Any:
        """For each tower: a flag; or a mask, if it speaks of a brick; or, if of two, a mask for each first brick."""
        shapes = self.shapes
        match formula:
            case Fact(name):
                return self._fact(name)
            case And(parts):
                return reduce(operator.and_, map(self._value, parts)) if parts else np.True_
            case Count():
                return self._count(formula)
            case Or(parts):
                return reduce(operator.or_, map(self._value, parts)) if parts else np.False_
            case Not(part):
                return ~self._value(part)
            case Compare(left, comparison, right, times):
                lefts, rights = np.bitwise_count(self._value(left)), np.bitwise_count(self._value(right))
                return COMPARISONS[comparison](lefts, times * rights.astype(int))
            case Height():
                least, most = formula.range_mm(*shapes.brick_mm)
                heights = shapes.height_mm.take(self.shape_of)
                return (least <= heights) & (heights <= most)
            case Spans(piers) if piers.parts == (formulas.IN_TOWER,):
                return shapes.bridges.take(self.shape_of)
            case Spans():
                return _bridging(self._value(formula.found), self._fact("touches"))

    def _fact(self, name: Any) -> Any:
        if name in COLORS:
            return self.colors[name]
        own = BITS[: self.shapes.bricks]
        match name:
            case "in_tower":
                return np.uint16((1 << len(own)) - 1)
            case "other":
                return ~own
            case "same_color":
                return sum((mask & own != 0) * mask for mask in self.colors.values()) & ~own
        of_shapes = self.shapes.kinds[name] if name in _KINDS else getattr(self.shapes, name)
        return of_shapes.take(self.shape_of, axis=-1)

    def _count(self, count: Count) -> Any:
        found = among = self._value(count.among)
        if count.having:
            found = among & self._value(count.having)
        if per_color := count.per_color:  # from here on, a bit stands for a colour
            colors = [(bit, among & mask) for bit, mask in zip(BITS[:, 0], self.colors.values(), strict=False)]
            enough = sum(_allows(per_color, found & members, members) * bit for bit, members in colors)
            among = sum((members != 0) * bit for bit, members in colors)
            found = enough & among
        allowed = _allows(count.amount, found, among)
        return pack(allowed) if allowed.ndim == 2 else allowed


def _bridging(supports: Masks, touches: Masks) -> Masks:
    """The bricks with two supports that do not touch each other."""
    apart = ((supports & bit != 0) & (supports & ~(near | bit) != 0) for bit, near in zip(BITS, touches, strict=False))
    return pack(reduce(np.logical_or, apart))


def _allows(amount: Amount, found: Any, out_of: Any) -> Any:
    """As `Amount.allows`, but for masks. Where that will do, they are compared and not counted."""
    if amount == SOME:
        return found != 0
    if amount == NO:
        return found == 0
    if amount.kind == "every":
        return found == out_of
    if amount.kind == "both":
        return (found == out_of) & (np.bitwise_count(found) == 2)
    return amount.allows(np.bitwise_count(found), None)


@lru_cache(maxsize=1024)
def colors_named(condition: Condition) -> frozenset[Color]:
    """The colours that must be known to judge it."""
    parts = list(parts_of(lower(condition)))
    if formulas.SAME_COLOR in parts or any(isinstance(part, Count) and part.per_color for part in parts):
        return frozenset(COLORS)
    return frozenset(color for color in COLORS if color in parts)
