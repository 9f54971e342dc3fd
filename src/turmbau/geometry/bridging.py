"""Lays a lying piece across the gap between two posts that the pointer is on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import UP, Bools, Floats, cross
from turmbau.base.tolerances import CLEAR_GAP_MM, PARALLEL_COSINE, SIDE_COSINE, SNAP_MM, SQUARE_COSINE, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.picking import Hit, pick
from turmbau.geometry.placing import is_clear, level_directions, lowered, near_in_plan, turned
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector
from turmbau.scene.shapes.parts import Cylinder

LEAST_BEARING_MM = 2.0  # each end of a bridge lies at least this far on its post


@dataclass(frozen=True, eq=False)
class _Gap:
    posts: tuple[Piece, Piece]
    middle: Floats
    """At the height of the posts' tops."""
    along: Floats
    """From the first post to the second."""
    span_mm: float
    breadth_mm: float
    facing: bool
    """Whether the posts stand face to face."""

    @property
    def across(self) -> Floats:
        return cross(UP, self.along)

    def room(self, length_mm: float, bottom_mm: float, top_mm: float) -> Solids:
        centre = (*self.middle[:2], (bottom_mm + top_mm) / 2)
        size = (length_mm, self.breadth_mm, top_mm - bottom_mm)
        return Boxes(np.array([centre]), np.array([[self.along, self.across, UP]]), np.array([size]) / 2)


def bridging(piece: Piece, eye: Floats, direction: Floats, others: Sequence[Piece]) -> Piece | None:
    """The piece on both posts of the gap that the ray enters, turned if need be; None if that is not what is meant."""
    own = solids_of([piece])
    if not _lies(own):
        return None
    solids, hit = solids_of(others), pick(others, eye, direction)
    reach_mm = math.dist(eye.tolist(), hit.point_mm) + TOUCH_MM if hit else math.inf
    entered = []
    for first, second in _pairs_near(solids, own, eye, direction, reach_mm):
        gap = _gap_between(others[first], others[second])
        if not gap or not CLEAR_GAP_MM < gap.span_mm <= own.lengths[0] - 2 * LEAST_BEARING_MM:
            continue
        if hit and _means_a_post(hit, gap):
            continue
        depth_mm = min(float(solids.ray_entries(gap.middle[None], -UP).min()), float(gap.middle[2]))
        entry_mm = _entry(gap, depth_mm, _height_mm(own), eye, direction)
        if entry_mm < reach_mm and not _fills(own, gap, depth_mm):
            entered.append((gap, entry_mm))
    for gap, entry_mm in sorted(entered, key=lambda each: (not each[0].facing, each[1])):
        pointed_mm = eye + entry_mm * direction
        if hit and abs((hit.point_mm - gap.middle) @ gap.across) <= gap.breadth_mm / 2:
            pointed_mm = np.array(hit.point_mm)
        if laid := _laid_over(piece, gap, pointed_mm, others):
            return laid
    return None


def _is_level(solids: Solids) -> Bools:
    """Whether each has one of its own axes plumb, or is a log, which is as level however far it has rolled."""
    plumb = np.abs(solids.axes[:, :, 2]).max(axis=1) > SQUARE_COSINE
    if isinstance(solids, Boxes):
        return np.asarray(plumb)
    round_about_z = np.array([isinstance(shape.envelope, Cylinder) for shape in solids.shapes], bool)
    return np.asarray(plumb | round_about_z & (np.hypot(*solids.axes[:, 2, :2].T) > SQUARE_COSINE))


def _height_mm(own: Solids) -> float:
    return float(own.reach_along(np.array([UP, -UP])).sum())


def _lies(own: Solids) -> bool:
    return bool(_is_level(own)[0] and own.lengths[0] > _height_mm(own) + 2 * TOUCH_MM)


def _pairs_near(solids: Solids, own: Solids, eye: Floats, direction: Floats, reach_mm: float) -> list[list[int]]:
    """Level tops of one height with air between them, near the ray. A quick look, since a wall has thousands."""
    half_length, level = own.lengths[0] / 2, np.flatnonzero(_is_level(solids))
    pairs = level[np.column_stack(solids[level].near_pairs(np.array([half_length, half_length, 0])))]
    pairs = pairs[np.ptp(solids.tops[pairs], axis=1) <= TOUCH_MM]

    # All that lies between the two, from the table up to the bridge's top.
    low, high = solids.lows[pairs], solids.highs[pairs]
    edges = np.sort([low.max(axis=1), high.min(axis=1)], axis=0)
    tops = solids.tops[pairs].max(axis=1)
    edges[0, :, 2], edges[1, :, 2] = 0, tops + _height_mm(own)
    middles, halves = edges.mean(axis=0), (np.ptp(edges, axis=0) + solids.thicknesses[pairs].min(axis=1)[:, None]) / 2
    between = Boxes(middles, np.tile(np.eye(3), (len(pairs), 1, 1)), halves)
    passed = between.ray_entries(eye[None], direction)[0] < reach_mm
    if not passed.any():
        return []

    pairs, lids = pairs[passed], np.column_stack([middles[:, :2], tops + TOUCH_MM])[passed]
    apart = (low.max(axis=1) - high.min(axis=1))[passed].max(axis=1) > CLEAR_GAP_MM  # their bounds may settle it
    apart[~apart] = separate(solids[pairs[~apart, 0]], solids[pairs[~apart, 1]]).widest > CLEAR_GAP_MM
    pairs, drops = pairs[apart], solids.ray_entries(lids[apart], -UP)
    np.put_along_axis(drops, pairs, np.inf, axis=1)  # the bounds of turned posts can meet over one of them
    return list(pairs[drops.min(axis=1) > 2 * TOUCH_MM].tolist())


def _gap_between(first: Piece, second: Piece) -> _Gap | None:
    """Square to their faces if they stand face to face; else on the line through their centres.

    None if that line misses a top, as it may the ridge of a roof.
    """
    posts = solids_of([first, second])
    offset = (posts.centres[1] - posts.centres[0]) * (1, 1, 0)
    along = separate(posts[[0]], posts[[1]]).widest_normals[0] * (1, 1, 0)
    if not (along.any() and offset.any()):  # one is in the other's hollow
        return None
    along /= np.linalg.norm(along)
    low, high = _shared_breadth(posts, along)
    square = bool((np.abs(level_directions(posts) @ along).max(axis=1) > PARALLEL_COSINE).all())
    if not (facing := square and high - low >= posts.thicknesses.min() / 2):
        along = offset / np.linalg.norm(offset)
        low, high = _shared_breadth(posts, along)
    across, just_under_the_tops = cross(UP, along), posts.tops.min() - TOUCH_MM
    aside = (low + high) / 2 if facing else posts.centres[0] @ across
    on_the_line = aside * across + just_under_the_tops * UP
    ends = posts.centres @ along
    # From each post's middle towards the other, to where the line meets that one.
    start = ends[1] - posts[[0]].ray_entries((on_the_line + ends[1] * along)[None], -along)[0, 0]
    stop = ends[0] + posts[[1]].ray_entries((on_the_line + ends[0] * along)[None], along)[0, 0]
    if not np.isfinite([start, stop]).all():
        return None
    middle = aside * across + (start + stop) / 2 * along + posts.tops.max() * UP
    return _Gap((first, second), middle, along, float(stop - start), high - low, facing)


def _shared_breadth(posts: Solids, along: Floats) -> tuple[float, float]:
    """From where to where, seen along that direction, one post covers the other."""
    across = cross(UP, along)
    centres, (lefts, rights) = posts.centres @ across, posts.reach_along(np.array([across, -across])).T
    return float((centres - rights).max()), float((centres + lefts).min())


def _means_a_post(hit: Hit, gap: _Gap) -> bool:
    """Whether the pointer is on a top as high as the posts', or on a side of theirs that is not in the gap."""
    if hit.normal[2] > SIDE_COSINE:
        return bool(hit.point_mm[2] >= gap.middle[2] - TOUCH_MM)
    if hit.piece not in gap.posts:
        return False
    inwards = gap.along if hit.piece == gap.posts[0] else -gap.along
    return bool(inwards @ hit.normal < SIDE_COSINE)


def _entry(gap: _Gap, depth_mm: float, height_mm: float, eye: Floats, direction: Floats) -> float:
    """Where the ray enters the gap, or the air above it that the bridge would take; infinite if it does not."""
    top = float(gap.middle[2])
    # Beside turned posts, the gap is wider than on its middle line.
    widest_mm = gap.span_mm if gap.facing else gap.span_mm + gap.breadth_mm / 2
    rooms = (gap.room(widest_mm, top - depth_mm, top), gap.room(gap.span_mm, top, top + height_mm))
    return min(float(room.ray_entries(eye[None], direction)[0, 0]) for room in rooms)


def _fills(own: Solids, gap: _Gap, depth_mm: float) -> bool:
    """Whether the piece, as it is held, would go into the gap and reach its top: one that is missing from a row."""
    fits = own.reach_along(np.array([gap.along, -gap.along])).sum() <= gap.span_mm + TOUCH_MM
    return bool(fits and _height_mm(own) >= depth_mm - TOUCH_MM)


def _laid_over(piece: Piece, gap: _Gap, pointed_mm: Floats, others: Sequence[Piece]) -> Piece | None:
    """On the gap's middle, or as near to it as other pieces allow."""
    lengthwise = solids_of([piece]).long_axis(0)
    degrees = math.degrees(math.atan2(cross(lengthwise, gap.along)[2], lengthwise @ gap.along))
    aligned = turned(piece, (degrees + 90) % 180 - 90)
    ways, own = np.array([gap.along, gap.across, UP]), solids_of([aligned])
    fronts, backs = own.reach_along(ways)[0], own.reach_along(-ways)[0]
    half_length, half_width, half_height = (fronts + backs) / 2

    # Along broad posts it follows the pointer, and snaps to their middle and their ends.
    leeway = max(gap.breadth_mm / 2 - half_width, 0) if gap.facing else 0
    aside = float(np.clip((pointed_mm - gap.middle) @ gap.across, -leeway, leeway))
    aside = next((line for line in (0, -leeway, leeway) if abs(line - aside) <= SNAP_MM), aside)
    centre = gap.middle + aside * gap.across + half_height * UP + (backs - fronts) / 2 @ ways

    centred = aligned.moved(vector(centre))
    near = near_in_plan(centred, others)
    contacts = np.concatenate(blocked_spans(solids_of([centred]), solids_of(near), gap.along[None]), axis=None)
    most_shift = half_length - gap.span_mm / 2 - LEAST_BEARING_MM
    shifts = sorted((0.0, *contacts[np.abs(contacts) <= most_shift]), key=abs)
    poses = (aligned.moved(vector(centre + shift * gap.along)) for shift in shifts)
    return next((pose for pose in poses if is_clear(pose, others) and _rests_on(pose, gap.posts)), None)


def _rests_on(pose: Piece, posts: Sequence[Piece]) -> bool:
    """The feet of an arch may miss posts that a plank of its length would lie on."""
    if pose.is_sharp_box and all(post.is_sharp_box for post in posts):
        return True
    height_mm = pose.position_mm[2]
    return all(height_mm - lowered(pose, [post], height_mm).position_mm[2] <= 2 * TOUCH_MM for post in posts)
