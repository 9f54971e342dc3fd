"""Set operations on `Bricks`. Each gives None where no `Bricks` can say the result."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import astuple, replace

from turmbau.cards.conditions import Bricks
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS

ANY_BRICK = Bricks()
GREY = Bricks(("grey",))
TOPMOST = Bricks(level="topmost")
BOTTOM = Bricks(level="bottom")


def fields_used(bricks: Bricks) -> int:
    return sum(map(bool, (bricks.colors, bricks.orientations, bricks.level, bricks.that)))


def is_pair(bricks: Bricks) -> bool:
    """Whether these are just the two bricks of one colour."""
    return fields_used(bricks) == 1 and len(bricks.colors) == 1 and bricks != GREY


def in_the_box(colors: Sequence[str]) -> int:
    """How many bricks of these colours a set has; of any colour, if none is named."""
    return sum(1 if color == "grey" else 2 for color in colors or COLORS)


def intersection(one: Bricks, other: Bricks) -> Bricks | None:
    fields: list[Any] = []
    for mine, theirs in zip(astuple(one), astuple(other), strict=True):
        shared = tuple(name for name in mine if name in theirs) if isinstance(mine, tuple) else mine == theirs and mine
        if mine and theirs and not shared:
            return None
        fields.append(shared or mine or theirs)
    return Bricks(*fields)


def union(one: Bricks, other: Bricks) -> Bricks | None:
    if one.colors and other.colors and replace(one, colors=other.colors) == other:
        return replace(one, colors=one.colors + other.colors)
    if one.orientations and other.orientations and replace(one, orientations=other.orientations) == other:
        return replace(one, orientations=one.orientations + other.orientations)
    return None


def complement(bricks: Bricks) -> Bricks | None:
    if fields_used(bricks) != 1 or bricks.level or bricks.that:
        return None
    if bricks.colors:
        rest = Bricks(tuple(color for color in COLORS if color not in bricks.colors))
    else:
        rest = Bricks(orientations=tuple(name for name in ORIENTATIONS if name not in bricks.orientations))
    return None if rest == ANY_BRICK else rest
