"""The words of a step: one plain line, and the place on the grid."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.language import capitalized, listing, marked, tr
from turmbau.base.tolerances import CLEAR_GAP_MM, SAME_POSE_DEG
from turmbau.cards.reasons import declined
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import Facts
from turmbau.geometry.placing import askew_deg
from turmbau.presentation.plans.placement import Grid, Placement, side_of
from turmbau.scene.pieces import Piece

_NOTICEABLE_MM = 3.0
_PUT = {"vertical": marked("stand {brick} {where}"), "horizontal": marked("lay {brick} {where}")}
_BESIDE = {
    "left": marked("to the left of {other}"),
    "right": marked("to the right of {other}"),
    "front": marked("in front of {other}"),
    "back": marked("behind {other}"),
}
_TOWARDS = {
    "left": marked("to the left"),
    "right": marked("to the right"),
    "front": marked("to the front"),
    "back": marked("to the back"),
}
_ENDS = {
    "left": marked("on the left end of {other}"),
    "right": marked("on the right end of {other}"),
    "front": marked("on the front end of {other}"),
    "back": marked("on the back end of {other}"),
}
_ONE_OF_TWO = {
    "vertical": marked("the upright {color} one"),
    "horizontal": marked("the lying {color} one"),
    "tilted": marked("the tilted {color} one"),
    "upper": marked("the upper {color} one"),
    "lower": marked("the lower {color} one"),
    "left": marked("the left {color} one"),
    "right": marked("the right {color} one"),
    "front": marked("the front {color} one"),
    "back": marked("the back {color} one"),
}


def line_for(step: Sequence[Placement]) -> str:
    """Such as "Lay a red brick across the two yellow ones." A step has one brick, or two for two hands."""
    if len(step) == 1:
        return f"{capitalized(_instruction(step[0]))}."
    held, second = step
    if held.brick in second.supports:
        text = tr("Use two hands: {first}, and hold it. As a counterweight, {second}. Then let go.")
    else:
        text = tr("Use two hands: {first}, and hold it. Then {second}, and let go.")
    return text.format(first=_instruction(held), second=_instruction(second))


def _instruction(placing: Placement) -> str:
    color = _color(placing.brick)
    is_unique = placing.brick.color == "grey"
    brick = tr(marked("the {color} brick") if is_unique else marked("a {color} brick"), color=color)
    if placing.pose in _PUT:
        return tr(_PUT[placing.pose], brick=brick, where=_where(placing))
    base = tr("on {other}", other=_named(placing.supports, placing)) if placing.supports else tr("on the table")
    if placing.pose == "on_edge":
        if not placing.touched:
            return tr("set {brick} on one of its long edges", brick=brick)
        between = tr("set {brick} on one of its long edges, against {other}")
        return between.format(brick=brick, other=_named(placing.touched, placing))
    towards = tr(_TOWARDS[side_of(placing.long_axis)])
    if not placing.rests:
        return tr("put {brick} {base}, tilted {towards}", brick=brick, base=base, towards=towards)
    other = _named(list(placing.rests), placing)
    return tr(
        "put {brick} {base} and lean it {towards} against {other}", brick=brick, base=base, towards=towards, other=other
    )


def _where(placing: Placement) -> str:
    """For a level brick."""
    supports, box = placing.supports, placing.box
    if len(supports) > 1:
        text = tr("across {other}") if placing.pose == "horizontal" else tr("on {other}")
        return text.format(other=_named(supports, placing))
    if supports:
        return _on_one(box, Boxes.of(supports), _named(supports, placing))
    if not placing.earlier:
        return tr("on the table")
    beside = placing.touched or placing.earlier
    boxes = Boxes.of(beside)
    offsets = box.centres - boxes.centres
    gaps = np.abs(offsets) - box.extents - boxes.extents
    nearest = int(np.argmin(np.linalg.norm(np.maximum(gaps, 0), axis=1) + boxes.bottoms))
    other = _named([beside[nearest]], placing)
    if not placing.touched and np.abs(gaps[nearest, :2]).max() < CLEAR_GAP_MM:
        return tr("on the table, corner to corner with {other}", other=other)
    side = side_of(np.sign(offsets[nearest]) * (gaps[nearest] == gaps[nearest, :2].max()))
    told = marked("{beside}, touching it") if placing.touched else marked("{beside}, with a gap")
    return tr(told, beside=tr(_BESIDE[side], other=other))


def _on_one(box: Boxes, support: Boxes, other: str) -> str:
    offset, spare = (box.centres - support.centres)[0, :2], (support.extents - box.extents)[0, :2]
    shifted = np.abs(offset) > _NOTICEABLE_MM
    sticks_out = shifted & (np.abs(offset) - spare > _NOTICEABLE_MM)
    if sticks_out.any():
        sides = [tr(_TOWARDS[side_of(offset * axis)]) for axis in np.eye(2)[sticks_out]]
        return tr("on {other}, sticking out {towards}", other=other, towards=listing(sides))
    where = tr(_ENDS[side_of(offset)], other=other) if shifted.any() else tr("on {other}", other=other)
    if spare.min() < -_NOTICEABLE_MM < _NOTICEABLE_MM < spare.max():
        return tr("crosswise {where}", where=where)
    if shifted.any():
        return where
    if spare.min() < -_NOTICEABLE_MM:
        return tr("centred on {other}", other=other)
    return tr("on the middle of {other}", other=other) if spare.max() > _NOTICEABLE_MM else where


def _named(bricks: Sequence[Piece], placing: Placement) -> str:
    """So that none of the others on the table can be meant."""
    names = []
    for color in dict.fromkeys(brick.color for brick in bricks):
        meant, there = ([each for each in group if each.color == color] for group in (bricks, placing.earlier))
        if len(meant) == len(there) == 2:
            names.append(tr("the two {color} ones", color=_color(meant[0])))
        else:
            names += [tr(_which(brick, there, placing.facts), color=_color(brick)) for brick in meant]
    return listing(names)


def _which(brick: Piece, alike: Sequence[Piece], facts: Facts) -> str:
    others = [each for each in alike if each is not brick]
    if not others:
        return marked("the {color} one")
    own, other = facts.pieces[brick.id], facts.pieces[others[0].id]
    if own.orientation != other.orientation:
        return _ONE_OF_TWO[own.orientation]
    if abs(own.top_mm - other.top_mm) > _NOTICEABLE_MM:
        return _ONE_OF_TWO["upper" if own.top_mm > other.top_mm else "lower"]
    return _ONE_OF_TWO[side_of(np.subtract(brick.position_mm, others[0].position_mm))]


def _color(brick: Piece) -> str:
    """Every German phrase here wants the same ending."""
    return declined(str(brick.color), "en")


def place_for(placing: Placement, grid: Grid) -> str:
    """Such as "Squares B1 to E2"."""
    if placing.pose in _PUT:
        return _covered(placing.box, grid)
    ends = grid.squares(placing.foot)
    inwards = (ends.mean(axis=0) - ends) / 10
    first, last = sorted(map(grid.name, ends + inwards), key=lambda name: (len(name), name))
    told = [tr("Lowest edge on {first} to {last}", first=first, last=last)]
    if placing.pose == "leaning":
        way = placing.long_axis[:2] / np.linalg.norm(placing.long_axis[:2])
        reaches = [float((point - placing.foot[0])[:2] @ way) for point in placing.rests.values()]
        told += [tr("{mm:.0f} mm from what it leans on", mm=min(reaches))] if reaches else []
        told.append(tr("{degrees:.0f}° from upright", degrees=placing.lean_deg))
    return ", ".join(told)


def _covered(box: Boxes, grid: Grid) -> str:
    degrees = askew_deg(box)
    half = np.abs(box.axes[0].round()).T @ box.halves[0] if abs(degrees) > SAME_POSE_DEG else box.extents[0]
    low, high = (grid.squares(box.centres[0] + way * half) for way in (-1, 1))
    shift = low - np.floor(low + 0.51)
    told = [tr("Squares {first} to {last}", first=grid.name(low - shift + 0.5), last=grid.name(high - shift - 0.5))]
    for along in np.diag(shift * grid.square_mm):
        if (mm := float(np.abs(along).max())) >= CLEAR_GAP_MM:
            told.append(tr("shifted {mm:.0f} mm {towards}", mm=mm, towards=tr(_TOWARDS[side_of(along)])))
    if abs(degrees) > SAME_POSE_DEG:
        turned = tr("turned {degrees:.0f}° anticlockwise") if degrees > 0 else tr("turned {degrees:.0f}° clockwise")
        told.append(turned.format(degrees=abs(degrees)))
    return ", ".join(told)
