"""Many pieces as one: which belong together, and where they come down when they are moved as a whole."""

from collections.abc import Collection, Sequence

import numpy as np

from turmbau.base.arrays import UP, Ints
from turmbau.base.tolerances import (
    BEARING_GAP_MM,
    NEIGHBOUR_MM,
    OVERLAP_MM,
    ROUNDING_MM,
    SNAP_MM,
    TOPMOST_MM,
    TOUCH_MM,
)
from turmbau.geometry.casting import paired_spans
from turmbau.geometry.contacts import find_contacts, with_all_above
from turmbau.geometry.graphs import components
from turmbau.geometry.picking import solids_in_sight
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector, axes, then, vector

_SUNK_MM = OVERLAP_MM / 2  # settled pieces lie a little in each other, and are not stuck for that
_PAIRS_AT_ONCE = 200
_MOST_PAIRS_CLIMBED = 2000  # a group that is stuck deeper than this comes down from above


def foot_of(pieces: Sequence[Piece]) -> Vector:
    """Under the mean of their centres, as low as the lowest. For a ring or a tower, it is on the axis."""
    solids = solids_in_sight(pieces)
    x, y, _ = solids.centres.mean(axis=0)
    return vector((x, y, solids.bottoms.min()))


def moved_as_one(
    pieces: Sequence[Piece], by_mm: Vector, rotation: Quaternion = UPRIGHT, about_mm: Vector = ZERO
) -> list[Piece]:
    """Turned about that point, and then moved."""
    places = np.array([piece.position_mm for piece in pieces]).reshape(-1, 3)
    if rotation != UPRIGHT:
        places = (places - about_mm) @ np.array(axes(rotation)) + about_mm
    return [
        piece.moved(place, then(piece.rotation, rotation))
        for piece, place in zip(pieces, (places + by_mm).tolist(), strict=True)
    ]


def layer_of(ids: Collection[str], pieces: Sequence[Piece]) -> set[str]:
    """Those that are level with one of these, and joined to it by gaps of less than two thirds of their length."""
    solids, found = solids_in_sight(pieces), set(ids)
    spans = np.column_stack([solids.bottoms, solids.tops])
    chosen = np.array([piece.id in ids for piece in pieces])
    for span in np.unique(spans[chosen].round(1), axis=0):
        level = np.flatnonzero(np.abs(spans - span).max(axis=1) <= TOPMOST_MM)
        first, second = solids[level].near_pairs(solids.lengths[level, None] / 3)
        for group in components(len(level), zip(first.tolist(), second.tolist(), strict=True)):
            if chosen[level[group]].any():
                found.update(pieces[index].id for index in level[group].tolist())
    return found


def with_all_that_rests_on(ids: Collection[str], pieces: Sequence[Piece]) -> set[str]:
    """Even in part, or through others."""
    own = (index for index, piece in enumerate(pieces) if piece.id in ids)
    return {pieces[index].id for index in with_all_above(own, find_contacts(solids_in_sight(pieces), TOUCH_MM / 5))}


def set_down(group: Sequence[Piece], others: Sequence[Piece], lowers: bool = True) -> list[Piece]:
    """As a whole: lifted until it is clear of the others and the table, and then let down until it touches."""
    return set_each_down([group], others, lowers)


def set_each_down(groups: Sequence[Sequence[Piece]], others: Sequence[Piece], lowers: bool = True) -> list[Piece]:
    """As `set_down`. The groups do not heed each other."""
    pieces = [piece for group in groups for piece in group]
    own, fixed = solids_of(pieces), solids_in_sight(others)
    lows, highs, bottoms = own.lows, own.highs, own.bottoms
    near = np.flatnonzero(((fixed.lows < highs.max(axis=0)) & (fixed.highs > lows.min(axis=0)))[:, :2].all(axis=1))
    fixed_lows, fixed_highs = fixed.lows[near, :2], fixed.highs[near, :2]
    result, start = [], 0
    for group in groups:
        part = slice(start, start := start + len(group))
        shared_mm = np.minimum(highs[part, None, :2], fixed_highs) - np.maximum(lows[part, None, :2], fixed_lows)
        movers, obstacles = np.nonzero((shared_mm > BEARING_GAP_MM).all(axis=2))
        rise_mm = _rise_to_rest(own, fixed, movers + part.start, near[obstacles], -float(bottoms[part].min()))
        result += moved_as_one(group, (0, 0, rise_mm if lowers else max(rise_mm, 0)))
    return result


def _rise_to_rest(own: Solids, fixed: Solids, movers: Ints, obstacles: Ints, floor_mm: float) -> float:
    """Only the pairs whose bounds could have a say are looked at closely, the highest first."""
    if not len(movers):
        return floor_mm
    lowest, highest = fixed.bottoms[obstacles] - own.tops[movers], fixed.tops[obstacles] - own.bottoms[movers]
    unknown, enter, leave = np.ones(len(movers), bool), np.zeros(0), np.zeros(0)
    rise = max(floor_mm, 0.0)
    while True:
        while (inside := (enter + _SUNK_MM < rise) & (rise < leave - _SUNK_MM)).any():
            rise = float(leave[inside].max())
        rest = float(leave[leave <= rise + _SUNK_MM].max(initial=floor_mm))
        matter = np.flatnonzero(unknown & (lowest + _SUNK_MM < rise) & (highest > rest + ROUNDING_MM))
        if not len(matter):
            return rest
        if rise > max(floor_mm, 0) and len(enter) > _MOST_PAIRS_CLIMBED and rise < highest.max():
            rise = float(highest.max())
            continue
        batch = matter[np.argsort(-highest[matter])[:_PAIRS_AT_ONCE]]
        unknown[batch] = False
        entered, left = paired_spans(own[movers[batch]], fixed[obstacles[batch]], np.tile(UP, (len(batch), 1)))
        enter, leave = np.concatenate([enter, entered]), np.concatenate([leave, left])


def snapped_shift(group: Sequence[Piece], others: Sequence[Piece], by_mm: Vector, grid_mm: float = 0.0) -> Vector:
    """Along x and y: with its foot on the grid, or else its sides or middle in line with a neighbour's, if one is near.

    What does not snap is rounded to a millimetre. Along an axis on which it has not moved, it stays.
    """
    own, fixed, shift = solids_in_sight(group), solids_in_sight(others), np.round(by_mm)
    low, high, foot = own.lows.min(axis=0) + by_mm, own.highs.max(axis=0) + by_mm, foot_of(group)
    near = (np.maximum(fixed.lows - high, low - fixed.highs) < NEIGHBOUR_MM).all(axis=1)
    for axis in np.flatnonzero(by_mm[:2]).tolist():
        lows, highs = fixed.lows[near, axis], fixed.highs[near, axis]
        sides, middles = np.concatenate([lows, highs]), (lows + highs) / 2
        into_line = np.concatenate([sides - low[axis], sides - high[axis], middles - (low[axis] + high[axis]) / 2])
        if grid_mm:
            shift[axis] = grid_mm * round((foot[axis] + by_mm[axis]) / grid_mm) - foot[axis]
        elif np.abs(into_line).min(initial=np.inf) <= SNAP_MM:
            shift[axis] = by_mm[axis] + into_line[np.abs(into_line).argmin()]
    return vector(shift)
