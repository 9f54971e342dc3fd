"""The tower in words, for the seat that may not look: brick by brick from the table up, as one would build it."""

from collections.abc import Sequence

from turmbau.base.language import listing, marked, tr
from turmbau.base.sizes import Sizes
from turmbau.base.tolerances import TOPMOST_MM
from turmbau.cards.reasons import declined
from turmbau.geometry.facts import PieceFacts
from turmbau.play.description import Description

_SUBJECTS = (marked("The {brick}"), marked("The first {brick}"), marked("The second {brick}"))
_OBJECTS = (marked("the {brick}"), marked("the first {brick}"), marked("the second {brick}"))
_POSES = {
    "horizontal": marked("{brick} lies flat on {support}"),
    "vertical": marked("{brick} stands upright on {support}"),
    "tilted": marked("{brick} is tilted, and leans on {support}"),
}
_LEANING = marked("{brick} is tilted; its foot is on the table, and it leans on {support}")


def tower_lines(facts: Description, sizes: Sizes) -> list[str]:
    """Each line speaks only of bricks that earlier lines have brought in, so every contact is told once."""
    if not facts.pieces:
        return [tr("Nothing has been built yet.")]
    bricks = _in_building_order(list(facts.pieces.values()), sizes)
    lines = [f"{count + 1}. {_brick_line(bricks, count, sizes)}" for count in range(len(bricks))]
    top = listing([_name(brick, bricks, as_object=True) for brick in bricks if brick.topmost])
    summary = tr(
        "It ends with {top}, {height_mm:.0f} mm up. Bricks on the table: {on_floor} of {count}.",
        top=top,
        height_mm=facts.height_mm,
        on_floor=sum(brick.on_floor for brick in bricks),
        count=len(bricks),
    )
    return [*lines, summary, *([] if facts.connected else [tr("They do not form one tower yet.")])]


def _bottom_mm(brick: PieceFacts, sizes: Sizes) -> float:
    """Of a tilted brick, only roughly."""
    height = sizes.brick_width_mm if brick.orientation == "horizontal" else sizes.brick_length_mm
    return 0.0 if brick.on_floor else brick.top_mm - height


def _in_building_order(waiting: list[PieceFacts], sizes: Sizes) -> list[PieceFacts]:
    """Upwards, and along what touches. A tilted brick comes once its neighbours below its top are there."""

    def level(brick: PieceFacts) -> int:
        return round(brick.top_mm - 2 * TOPMOST_MM if brick.orientation == "tilted" else _bottom_mm(brick, sizes))

    order: list[PieceFacts] = []
    while waiting:
        told = {brick.id for brick in order}
        order.append(min(waiting, key=lambda brick: (level(brick), told.isdisjoint(brick.touches), brick.id)))
        waiting.remove(order[-1])
    return order


def _name(brick: PieceFacts, bricks: Sequence[PieceFacts], as_object: bool = False) -> str:
    alike = [other for other in bricks if other.color == brick.color]
    which = alike.index(brick) + 1 if alike[1:] else 0
    if as_object:
        return tr(_OBJECTS[which], brick=tr("{color} one", color=declined(str(brick.color), "en")))
    return tr(_SUBJECTS[which], brick=tr("{color} brick", color=declined(str(brick.color), "e")))


def _brick_line(bricks: Sequence[PieceFacts], index: int, sizes: Sizes) -> str:
    brick = bricks[index]
    touched = [other for other in bricks[:index] if other.id in brick.touches]
    tilted = brick.orientation == "tilted"
    under = [other for other in touched if tilted or other.top_mm <= _bottom_mm(brick, sizes) + TOPMOST_MM]
    under = under if under or brick.on_floor else touched
    supports = [tr("the table")] * (brick.on_floor and not tilted) + [_name(each, bricks, True) for each in under]
    pose = _LEANING if tilted and brick.on_floor else _POSES[brick.orientation]
    line = tr(pose, brick=_name(brick, bricks), support=listing(supports) or tr("a brick that comes later"))
    if beside := [_name(other, bricks, as_object=True) for other in touched if other not in under]:
        return tr("{line}, right against {others}.", line=line, others=listing(beside))
    alone = index > 0 and brick.on_floor and not touched and not tilted
    return tr("{line}, apart from the bricks so far.", line=line) if alone else f"{line}."
