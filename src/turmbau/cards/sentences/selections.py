"""Set operations on `Bricks`. Each gives None where no `Bricks` can say the result."""

from msgspec.structs import replace

from turmbau.cards.conditions import Bricks
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS

ANY_BRICK = Bricks()
GREY = Bricks(("grey",))
TOPMOST = Bricks(level="topmost")
BOTTOM = Bricks(level="bottom")


def fields_used(bricks: Bricks) -> int:
    return sum(map(bool, (bricks.colors, bricks.orientations, bricks.level)))


def is_pair(bricks: Bricks) -> bool:
    """Whether these are just the two bricks of one colour."""
    return fields_used(bricks) == 1 and len(bricks.colors) == 1 and bricks != GREY


def intersection(one: Bricks, other: Bricks) -> Bricks | None:
    if (one.colors and other.colors) or (one.orientations and other.orientations) or (one.level and other.level):
        return None
    return Bricks(one.colors + other.colors, one.orientations + other.orientations, one.level or other.level)


def union(one: Bricks, other: Bricks) -> Bricks | None:
    if one.colors and other.colors and replace(one, colors=other.colors) == other:
        return Bricks(one.colors + other.colors, one.orientations, one.level)
    if one.orientations and other.orientations and replace(one, orientations=other.orientations) == other:
        return Bricks(one.colors, one.orientations + other.orientations, one.level)
    return None


def complement(bricks: Bricks) -> Bricks | None:
    if fields_used(bricks) != 1 or bricks.level:
        return None
    if bricks.colors:
        rest = Bricks(tuple(color for color in COLORS if color not in bricks.colors))
    else:
        rest = Bricks(orientations=tuple(name for name in ORIENTATIONS if name not in bricks.orientations))
    return None if rest == ANY_BRICK else rest
