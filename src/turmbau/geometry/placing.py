"""Where a piece in the hand would land, and how one can be taken out."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from turmbau.base.arrays import UP, Floats, cross
from turmbau.base.tolerances import (
    BEARING_GAP_MM,
    FINGERTIP_MM,
    OVERLAP_MM,
    SIDE_COSINE,
    SNAP_MM,
    SQUARE_COSINE,
    TOUCH_MM,
)
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.picking import Hit
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, Vector, Y, Z, then, turn, vector

_NEIGHBOUR_MM = 60.0
_ABOVE_ALL_MM = 1e4
_LEANS_DEG = (40, 46, 52, 35, 57)


def landing(piece: Piece, hit: Hit, others: Sequence[Piece], snap: bool = True) -> Piece:
    """The piece set down where the pointer is: on top of what it points at, or against its side."""
    own, point, normal = solids_of([piece]), np.array(hit.point_mm), np.array(hit.normal)
    reach = float(own.reach_along(normal[None])[0, 0])
    beside = abs(normal[2]) < SIDE_COSINE
    centre = point + (normal * reach if beside else UP * own.extents[0, 2])
    near = piece.moved(vector(centre))
    if snap:
        near = _snapped(near, others, hit.piece)
    # Against a side, the piece's foot starts below the pointer, so that it can go in under an overhang.
    return lowered(near, others, point[2] - own.extents[0, 2] * (1 if beside else -1))


def leaning_poses(
    piece: Piece, hit: Hit, others: Sequence[Piece], angles_deg: Sequence[float] = _LEANS_DEG
) -> Iterator[Piece]:
    """Against the side that is pointed at, or that is nearest to the pointer; the usual angle first."""
    if not others:
        return
    point, solids = np.array(hit.point_mm), solids_of(others)
    wall = (
        solids_of([hit.piece]) if hit.piece else solids[[int(np.linalg.norm(solids.centres - point, axis=1).argmin())]]
    )
    sides = np.vstack([level_directions(wall)[0], -level_directions(wall)[0]])
    radii = wall.reach_along(sides)[0]
    side = int((sides @ (point - wall.centres[0]) / radii).argmax())
    inwards, length = -sides[side], solids_of([piece]).lengths[0]
    for degrees in angles_deg:
        rotation = then(turn(Y, degrees), turn(Z, math.degrees(math.atan2(inwards[1], inwards[0]))))
        tilted = piece.moved(vector(wall.centres[0]), rotation)
        # Its foot stands on whatever is below the place where the foot will be.
        foot = wall.centres[0] - inwards * (radii[side] + length * math.sin(math.radians(degrees)))
        drop = solids.ray_entries(np.array([[*foot[:2], wall.tops[0] - 1]]), -UP)[0].min()
        ledge = max(wall.tops[0] - 1 - drop, 0) if np.isfinite(drop) else 0
        start = wall.centres[0] - inwards * (radii[side] + length)
        start[2] = ledge + solids_of([tilted]).extents[0, 2]
        enter, leave = blocked_spans(solids_of([tilted.moved(vector(start))]), solids, inwards[None])
        if np.isfinite(travel := np.where(leave > 0, enter, np.inf).min()):
            slid = tilted.moved(vector(start + travel * inwards))
            if is_clear(slid, others):
                yield lowered(slid, others, slid.position_mm[2])


def lowered(piece: Piece, others: Sequence[Piece], from_z_mm: float) -> Piece:
    """The piece lifted from that height of its centre until it is clear, then let down until it touches."""
    x, y, _ = piece.position_mm
    own, near = solids_of([piece.moved((x, y, from_z_mm))]), near_in_plan(piece, others)
    heights = resting_heights(own, solids_of(near)) if near else own.extents[:, 2]
    return piece.moved((x, y, float(heights[0])))


def let_down(piece: Piece, others: Sequence[Piece]) -> Piece:
    """The piece lowered from above them all. Where all lie along the table's axes, their bounds settle it."""
    solids = solids_of([piece, *near_in_plan(piece, others)])
    if not solids.squared:
        return lowered(piece, others, _ABOVE_ALL_MM)
    gaps = solids.bound_gaps(0, np.arange(1, len(solids)))
    ledge_mm = solids.tops[1:][gaps[:, :2].max(axis=1) <= -BEARING_GAP_MM].max(initial=0)
    return piece.moved((*piece.position_mm[:2], ledge_mm + solids.extents[0, 2]))


def near_in_plan(piece: Piece, others: Iterable[Piece]) -> list[Piece]:
    """Those that may be over, under or against it, seen from above. It errs towards yes."""
    at, own = piece.position_mm[:2], piece.solid.radius_mm
    return [each for each in others if math.dist(each.position_mm[:2], at) < own + each.solid.radius_mm]


def resting_heights(moving: Solids, fixed: Solids) -> Floats:
    """As `lowered`, for many solids, each on its own: the heights of their centres."""
    start, floor = moving.centres[:, 2:], moving.extents[:, 2:]
    enter, leave = (start + span for span in blocked_spans(moving, fixed, np.tile(UP, (len(moving), 1))))
    z = first_free(np.maximum(start, floor), enter + BEARING_GAP_MM, leave)
    return np.asarray(np.hstack([floor, np.where(leave <= z, leave, floor)]).max(axis=1))


def first_free(start: Floats, enter: Floats, leave: Floats) -> Floats:
    """For each row of spans, the first place from its start on that is in none of them."""
    while (inside := (enter < start) & (start < leave)).any():
        start = np.where(inside, leave, start).max(axis=1, keepdims=True)
    return start


def askew_deg(solids: Solids, index: int = 0) -> float:
    """How far that box is turned counter-clockwise from the nearest of the table's axes."""
    x, y, _ = level_directions(solids)[index, 0]
    return (math.degrees(math.atan2(y, x)) + 45) % 90 - 45


def squared_up(piece: Piece, pose: Quaternion) -> Piece:
    """In that pose, at the piece's own heading, give or take quarter turns."""
    return piece.moved(piece.position_mm, then(pose, turn(Z, askew_deg(solids_of([piece])))))


def turned(piece: Piece, degrees: float) -> Piece:
    """Counter-clockwise, seen from above."""
    return piece.moved(piece.position_mm, then(piece.rotation, turn(Z, degrees)))


def tipped(piece: Piece, away: Vector, degrees: float) -> Piece:
    """Turned about whichever of its own level axes points most nearly `away`, with its top to the right."""
    axes = solids_of([piece]).axes[0]
    axis = max((*axes, *-axes), key=lambda axis: axis @ away - 10 * abs(axis[2]))
    return piece.moved(piece.position_mm, then(piece.rotation, turn(vector(axis), degrees)))


def is_clear(piece: Piece, others: Sequence[Piece], most_mm: float = OVERLAP_MM) -> bool:
    """Whether the piece overlaps none of the others by more than that; by default, than a settled scene may."""
    near = near_in_plan(piece, others)
    return not near or bool((separate(solids_of([piece] * len(near)), solids_of(near)).widest > -most_mm).all())


def free_ways(piece: Piece, others: Sequence[Piece]) -> list[Vector]:
    """The directions in which the piece can be taken right out: upwards, or level along one of its sides."""
    own = solids_of([piece])
    along, across = level_directions(own)[0]
    directions = np.array([UP, along, -along, across, -across])
    enter, leave = blocked_spans(own[[0] * len(directions)], solids_of(others), directions)
    blocked = (np.isfinite(enter) & (leave > TOUCH_MM)).any(axis=1)
    return [vector(direction) for direction in directions[~blocked]]


def ways_to_slide_out(piece: Piece, others: Sequence[Piece]) -> list[Vector]:
    """The level directions that are free, and at whose end a thumb and a finger fit on either side."""
    own, fixed, ways = solids_of([piece]), solids_of(others), []
    for way in free_ways(piece, others):
        if way[2]:
            continue
        axes = np.array([way, cross(UP, np.array(way)), Z])
        ahead, aside, below = own.reach_along(axes)[0]
        tip = FINGERTIP_MM / 2
        offsets = np.array([(ahead - tip, side * (aside + tip), tip - below) for side in (-1, 1)])
        fingers = Boxes(own.centres + offsets @ axes, np.array([axes, axes]), np.full((2, 3), tip))
        finger, other = np.indices((2, len(fixed))).reshape(2, -1)
        if (separate(fingers[finger], fixed[other]).widest > -TOUCH_MM).all():
            ways.append(way)
    return ways


def level_directions(solids: Solids) -> Floats:
    """(n, 2, 3): for each box, the heading of its most level axis, and the heading square to that."""
    first = solids.axes[np.arange(len(solids)), np.abs(solids.axes[:, :, 2]).argmin(axis=1)] * (1, 1, 0)
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    return np.stack([first, cross(UP, first)], axis=1)


def _snapped(piece: Piece, others: Sequence[Piece], pointed_at: Piece | None) -> Piece:
    """Line the piece's sides or middle up with those of its neighbours."""
    own, solids = solids_of([piece]), solids_of(others)
    clearances = np.maximum(np.abs(solids.centres - own.centres) - solids.extents - own.extents, 0)
    near = solids[np.linalg.norm(clearances, axis=1) < _NEIGHBOUR_MM]
    guide = own if pointed_at is None else solids_of([pointed_at])
    centre = own.centres[0]
    for direction in level_directions(guide)[0]:
        square = near[np.abs(near.axes @ direction).max(axis=1, initial=0) > SQUARE_COSINE]
        reach = float(own.reach_along(direction[None])[0, 0])
        radii = square.reach_along(direction[None])[:, 0]
        middles = (square.centres - centre) @ direction
        sides = np.concatenate([middles - radii, middles + radii])
        lines = np.concatenate([sides, middles])
        shifts = np.concatenate([middles, lines - reach, lines + reach])
        if len(shifts) and abs(shift := shifts[np.abs(shifts).argmin()]) <= SNAP_MM:
            centre = centre + shift * direction
    return piece.moved(vector(centre))
