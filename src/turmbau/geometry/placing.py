"""Where a piece in the hand would land, and how one can be taken out."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from turmbau.base.arrays import UP, Floats, cross
from turmbau.base.tolerances import (
    BEARING_GAP_MM,
    FINGERTIP_MM,
    NEIGHBOUR_MM,
    OVERLAP_MM,
    SIDE_COSINE,
    SNAP_MM,
    SQUARE_COSINE,
    TOUCH_MM,
)
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.picking import Hit
from turmbau.geometry.poses import on_end, round_in_plan
from turmbau.geometry.posing import solids_of
from turmbau.geometry.seating import face_on_face, far_foot, flush_on, slope_under
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, Vector, X, Y, Z, then, turn, vector

_ABOVE_ALL_MM = 1e4
_LEANS_DEG = (40, 46, 52, 35, 57, 25, 15)


def landing(piece: Piece, hit: Hit, others: Sequence[Piece], snap: bool = True) -> Piece:
    """The piece set down where the pointer is: on top of what it points at, or against its side."""
    if snap and (seated := _seated(piece, hit, others) or _closing_an_arch(piece, hit, others)):
        return seated
    own, point, normal = solids_of([piece]), np.array(hit.point_mm), np.array(hit.normal)
    behind, below, above = own.reach_along(np.array([-normal, -UP, UP]))[0]
    beside = abs(normal[2]) < SIDE_COSINE
    near = piece.moved(vector(point + (normal * behind if beside else UP * below)))
    if snap:
        near = snapped(near, others, hit)
    if not beside:
        return lowered(near, others, point[2] + below)
    if hit.piece and not (piece.is_sharp_box and hit.piece.is_sharp_box):
        near = _set_against(near, hit.piece, normal, others, point[2] - above, snap)
    # Against a side, the piece's foot starts below the pointer, so that it can go in under an overhang.
    return lowered(near, others, point[2] - above)


def _seated(piece: Piece, hit: Hit, others: Sequence[Piece]) -> Piece | None:
    """Flush on the sloped face that is pointed at; None if there is none, or the piece does not suit it."""
    if not (hit.piece and (slope := slope_under(piece, hit))):
        return None
    for pose in face_on_face(piece, slope, hit.piece):
        # A keystone rides up in a gap that is a little too narrow. Under an overhang, a stone stays where it fits.
        x, y, z = pose.position_mm
        if (clear_z := lowered(pose, others, z).position_mm[2]) <= z + SNAP_MM:
            return pose.moved((x, y, max(z, clear_z)))
    if flush := flush_on(piece, slope, np.array(hit.point_mm)):
        return lowered(snapped(flush, others, hit), others, flush.position_mm[2])
    return None


def _closing_an_arch(piece: Piece, hit: Hit, others: Sequence[Piece]) -> Piece | None:
    """As the other foot of an arch of stones like it, if the pointer is where that belongs."""
    for stone in () if piece.is_sharp_box else (other for other in others if other.solid is piece.solid):
        if (foot := far_foot(stone)) and math.dist(foot.position_mm, hit.point_mm) <= piece.solid.radius_mm:
            pose = lowered(piece.moved(foot.position_mm, foot.rotation), others, foot.position_mm[2])
            if math.dist(pose.position_mm, foot.position_mm) <= TOUCH_MM:
                return pose
    return None


def _set_against(
    piece: Piece, wall: Piece, normal: Floats, others: Sequence[Piece], from_z_mm: float, snap: bool
) -> Piece:
    """Slid at the height of its rest until it just touches a side that may be curved or sloped."""
    standing = lowered(piece, [other for other in others if other.id != wall.id], from_z_mm)
    outwards = normal * (1, 1, 0) / math.hypot(*normal[:2])
    if snap:
        ways = _snapping_directions(piece, wall)
        outwards = max((*ways, *-ways), key=lambda way: way @ normal)
    enter, leave = blocked_spans(solids_of([standing]), solids_of([wall]), outwards[None])
    free = first_free(np.zeros((1, 1)), enter, leave)
    travel = leave[leave <= free].max(initial=-np.inf)
    # A long way out would lead right through a bowl.
    return piece.moved(vector(piece.position_mm + travel * outwards)) if abs(travel) <= piece.solid.radius_mm else piece


def leant(piece: Piece, towards: Floats, degrees: float) -> Piece:
    """On end, with its broad side and its top inclined that level way."""
    lean = then(turn(Y, degrees), turn(Z, math.degrees(math.atan2(towards[1], towards[0]))))
    return piece.moved(piece.position_mm, then(on_end(piece.solid), lean))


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
        tilted = leant(piece, inwards, degrees)
        # Its foot stands on whatever is below the place where the foot will be.
        foot = wall.centres[0] - inwards * (radii[side] + length * math.sin(math.radians(degrees)))
        drop = solids.ray_entries(np.array([[*foot[:2], wall.tops[0] - 1]]), -UP)[0].min()
        ledge = max(wall.tops[0] - 1 - drop, 0) if np.isfinite(drop) else 0
        start = wall.centres[0] - inwards * (radii[side] + length)
        start[2] = ledge + _heights_on_table(solids_of([tilted]))[0]
        enter, leave = blocked_spans(solids_of([tilted.moved(vector(start))]), solids, inwards[None])
        if np.isfinite(travel := np.where(leave > 0, enter, np.inf).min(initial=np.inf)):
            slid = tilted.moved(vector(start + travel * inwards))
            if is_clear(slid, others):
                yield lowered(slid, others, slid.position_mm[2])


def lowered(piece: Piece, others: Sequence[Piece], from_z_mm: float) -> Piece:
    """The piece lifted from that height of its centre until it is clear, then let down until it touches."""
    x, y, _ = piece.position_mm
    own, near = solids_of([piece.moved((x, y, from_z_mm))]), near_in_plan(piece, others)
    if not near:
        return piece.moved((x, y, float(_heights_on_table(own)[0])))
    solids = solids_of(near)
    only_boxes = isinstance(own, Boxes) and isinstance(solids, Boxes)
    return piece.moved((x, y, float(resting_heights(own, solids)[0] if only_boxes else _resting_height(own, solids))))


def _resting_height(own: Solids, solids: Solids) -> float:
    """As `resting_heights`. Other shapes than boxes are costly, so it asks only about those that can have a say."""
    over = (np.minimum(own.highs, solids.highs) - np.maximum(own.lows, solids.lows))[:, :2].min(axis=1) > 0
    start, floor = float(own.centres[0, 2]), float(_heights_on_table(own)[0])
    lowest, highest = solids.bottoms - (own.tops[0] - start), solids.tops + floor  # of each one's spans, at most
    waiting, enter, leave = np.flatnonzero(over).tolist(), np.zeros((1, 0)), np.zeros((1, 0))
    while True:
        z = first_free(np.array([[max(start, floor)]]), enter + BEARING_GAP_MM, leave)[0, 0]
        rest = leave[leave <= z].max(initial=floor)
        if not (matter := [index for index in waiting if lowest[index] < z and highest[index] > rest]):
            return float(rest)
        waiting.remove(index := max(matter, key=highest.__getitem__))
        entered, left = blocked_spans(own, solids[[index]], UP[None])
        enter, leave = np.hstack([enter, start + entered]), np.hstack([leave, start + left])


def let_down(piece: Piece, others: Sequence[Piece]) -> Piece:
    """The piece lowered from above them all. Where all are boxes along the table's axes, their bounds settle it."""
    solids = solids_of([piece, *near_in_plan(piece, others)])
    if not (isinstance(solids, Boxes) and solids.squared):
        return lowered(piece, others, _ABOVE_ALL_MM)
    gaps = solids.bound_gaps(0, np.arange(1, len(solids)))
    ledge_mm = solids.tops[1:][gaps[:, :2].max(axis=1) <= -BEARING_GAP_MM].max(initial=0)
    return piece.moved((*piece.position_mm[:2], ledge_mm + solids.extents[0, 2]))


def _heights_on_table(solids: Solids) -> Floats:
    """Of their centres, if they stood on it as they are turned."""
    return solids.extents[:, 2] if isinstance(solids, Boxes) else solids.reach_along(-UP[None])[:, 0]


def near_in_plan(piece: Piece, others: Iterable[Piece], beyond_mm: float = 0) -> list[Piece]:
    """Those that may be over, under or against it, seen from above. It errs towards yes."""
    at, own = piece.position_mm[:2], piece.solid.radius_mm + beyond_mm
    return [each for each in others if math.dist(each.position_mm[:2], at) < own + each.solid.radius_mm]


def resting_heights(moving: Solids, fixed: Solids) -> Floats:
    """As `lowered`, for many solids, each on its own: the heights of their centres."""
    start, floor = moving.centres[:, 2:], _heights_on_table(moving)[:, None]
    enter, leave = (start + span for span in blocked_spans(moving, fixed, np.tile(UP, (len(moving), 1))))
    z = first_free(np.maximum(start, floor), enter + BEARING_GAP_MM, leave)
    return np.asarray(np.hstack([floor, np.where(leave <= z, leave, floor)]).max(axis=1))


def first_free(start: Floats, enter: Floats, leave: Floats) -> Floats:
    """For each row of spans, the first place from its start on that is in none of them."""
    while (inside := (enter < start) & (start < leave)).any():
        start = np.where(inside, leave, start).max(axis=1, keepdims=True)
    return start


def askew_deg(solids: Solids, index: int = 0) -> float:
    """How far that piece is turned counter-clockwise from the nearest of the table's axes."""
    x, y, _ = level_directions(solids)[index, 0]
    return (math.degrees(math.atan2(y, x)) + 45) % 90 - 45


def squared_up(piece: Piece, pose: Quaternion) -> Piece:
    """In that pose, at the piece's own heading, give or take quarter turns."""
    return piece.moved(piece.position_mm, then(pose, turn(Z, askew_deg(solids_of([piece])))))


def turned(piece: Piece, degrees: float) -> Piece:
    """Counter-clockwise, seen from above."""
    return piece.moved(piece.position_mm, then(piece.rotation, turn(Z, degrees)))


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
        ahead, left, right, below = own.reach_along(np.array([axes[0], axes[1], -axes[1], -UP]))[0]
        tip = FINGERTIP_MM / 2
        offsets = np.array([(ahead - tip, aside, tip - below) for aside in (-right - tip, left + tip)])
        fingers = Boxes(own.centres + offsets @ axes, np.array([axes, axes]), np.full((2, 3), tip))
        finger, other = np.indices((2, len(fixed))).reshape(2, -1)
        if (separate(fingers[finger], fixed[other]).widest > -TOUCH_MM).all():
            ways.append(way)
    return ways


def level_directions(solids: Solids) -> Floats:
    """(n, 2, 3): for each, the heading of its most level axis, and that square to it. A round one has the table's."""
    first = solids.axes[np.arange(len(solids)), np.abs(solids.axes[:, :, 2]).argmin(axis=1)] * (1, 1, 0)
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    if not isinstance(solids, Boxes):
        first[round_in_plan(solids)] = X
    return np.stack([first, cross(UP, first)], axis=1)


def _snapping_directions(piece: Piece, pointed_at: Piece | None) -> Floats:
    guide = solids_of([pointed_at or piece])
    return np.asarray(level_directions(solids_of([piece]) if round_in_plan(guide)[0] else guide)[0])


def snapped(piece: Piece, others: Sequence[Piece], hit: Hit, reach_mm: float = SNAP_MM) -> Piece:
    """Line the piece's sides or middle up with those of its neighbours, or its centre with a pillar's axis."""
    if hit.piece and hit.normal[2] > SIDE_COSINE:
        axis = hit.piece.position_mm[:2]
        if math.dist(axis, piece.position_mm[:2]) <= SNAP_MM and round_in_plan(solids_of([hit.piece]))[0]:
            return piece.moved((*axis, piece.position_mm[2]))
    own, solids = solids_of([piece]), solids_of(others)
    clearances = gaps_between(solids.lows, solids.highs, own.lows, own.highs)
    # Pillars stand farther apart than bricks do.
    near = solids[clearances < (NEIGHBOUR_MM if piece.is_sharp_box else max(NEIGHBOUR_MM, own.lengths[0]))]
    close = None
    if hit.normal[2] > SQUARE_COSINE and not (piece.is_sharp_box and isinstance(solids, Boxes)):
        abreast = np.minimum(solids.tops, own.tops) - np.maximum(solids.bottoms, own.bottoms) > TOUCH_MM
        close = solids[abreast & (clearances <= SNAP_MM)]
    for direction in _snapping_directions(piece, hit.piece):
        shifts = _shifts_into_line(own, near, direction)
        if close:
            shifts = _with_true_sides(shifts, own, close, direction)
        if len(shifts) and abs(shift := shifts[np.abs(shifts).argmin()]) <= reach_mm:
            own = own.at(own.centres + shift * direction)
    return piece.moved(vector(own.centres[0]))


def _shifts_into_line(own: Solids, near: Solids, direction: Floats) -> Floats:
    """Those that put its middle on a neighbour's, or one of its sides on a neighbour's side or middle."""
    square = near[(np.abs(near.axes @ direction).max(axis=1, initial=0) > SQUARE_COSINE) | round_in_plan(near)]
    both_ways = np.array([direction, -direction])
    (own_front, own_back), (fronts, backs) = own.reach_along(both_ways)[0], square.reach_along(both_ways).T
    centres = (square.centres - own.centres[0]) @ direction
    middles = centres + (fronts - backs) / 2
    lines = np.concatenate([centres - backs, centres + fronts, middles])
    return np.concatenate([middles - (own_front - own_back) / 2, lines - own_front, lines + own_back])


def _with_true_sides(shifts: Floats, own: Solids, close: Solids, direction: Floats) -> Floats:
    """A curved, sloped or hollow side is not where its bounds are. So add where it touches, and drop what overlaps."""
    enter, leave = (span[0] for span in blocked_spans(own, close, direction[None]))
    tried = np.concatenate([shifts, enter, leave])
    tried = tried[np.abs(tried) <= SNAP_MM, None]
    clear = tried[~((enter + BEARING_GAP_MM < tried) & (tried < leave - BEARING_GAP_MM)).any(axis=1), 0]
    return np.asarray(clear) if len(clear) else shifts
