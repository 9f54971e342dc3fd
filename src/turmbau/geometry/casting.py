"""Where pieces that move in a straight line would run into others."""

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import BEARING_GAP_MM, GLIDING_SINE
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.convex.approach import PRECISION_MM
from turmbau.geometry.convex.pairs import Pair
from turmbau.geometry.convex.polytopes import spans_along_axes
from turmbau.geometry.convex.spans import MOST_ADVANCES, spans
from turmbau.geometry.separation import box_cores, separate, separate_rounded_boxes
from turmbau.geometry.solids import Solids


def blocked_spans(moving: Solids, fixed: Solids, directions: Floats) -> tuple[Floats, Floats]:
    """(moving, spans): from where to where along its unit direction a piece would be inside another; else infinite.

    There is a column for each fixed piece. Where a hollow one is met again, more columns follow.
    """
    movers, obstacles = np.indices((len(moving), len(fixed))).reshape(2, -1)
    shape, ways = (len(moving), len(fixed)), directions[movers]
    if isinstance(moving, Boxes) and isinstance(fixed, Boxes):
        enter, leave = _box_spans(fixed[obstacles], moving[movers], ways)
        return enter.reshape(shape), leave.reshape(shape)

    found = np.full((2, *shape), np.inf)
    between = moving.centres[movers] - fixed.centres[obstacles]
    aside = np.linalg.norm(between - (between * ways).sum(axis=1, keepdims=True) * ways, axis=1)
    near = aside < moving.radii[movers] + fixed.radii[obstacles]
    movers, obstacles = movers[near], obstacles[near]
    found[:, movers, obstacles], again = _spans_of_any(moving[movers], fixed[obstacles], ways[near])
    further: list[list[tuple[float, float]]] = [[] for _ in range(len(moving))]
    for pair, span in again:
        further[movers[pair]].append(span)
    if most := max(map(len, further), default=0):
        padded = [each + [(np.inf, np.inf)] * (most - len(each)) for each in further]
        found = np.concatenate([found, np.transpose(padded, (2, 0, 1))], axis=2)
    return found[0], found[1]


def paired_spans(moving: Solids, fixed: Solids, directions: Floats) -> tuple[Floats, Floats]:
    """As `blocked_spans`, for each moving piece with its own fixed one: all the spans in a row."""
    if isinstance(moving, Boxes) and isinstance(fixed, Boxes):
        return _box_spans(fixed, moving, directions)
    first, again = _spans_of_any(moving, fixed, directions)
    enter, leave = np.hstack([first, np.reshape([span for _, span in again], (-1, 2)).T])
    return enter, leave


def _spans_of_any(moving: Solids, fixed: Solids, ways: Floats) -> tuple[Floats, list[tuple[int, tuple[float, float]]]]:
    """Pair by pair: the (2, pairs) first spans, and the further ones with the number of their pair."""
    first, again = np.full((2, len(moving)), np.inf), []
    boxy, cores, roundings = box_cores(fixed, moving)
    first[:, boxy] = _rounded_box_spans(*cores, roundings.sum(axis=0), ways[boxy])
    for pair in np.flatnonzero(~boxy).tolist():
        if met := spans(Pair(fixed, pair, moving, pair), ways[pair]):
            first[:, pair] = met[0]
            again += [(pair, span) for span in met[1:]]
    return first, again


def _box_spans(fixed: Boxes, moving: Boxes, ways: Floats, roundings: Floats | float = 0.0) -> tuple[Floats, Floats]:
    """Pair by pair. With (pairs, 1) roundings, they are those of boxes that hold the rounded ones."""
    apart = separate(fixed, moving)
    offsets = (apart.normals @ (moving.centres - fixed.centres)[:, :, None])[..., 0]
    radii = offsets - apart.gaps + roundings
    rates = (apart.normals @ ways[:, :, None])[..., 0]
    return spans_along_axes(offsets, radii, rates)


def _rounded_box_spans(fixed: Boxes, moving: Boxes, roundings: Floats, ways: Floats) -> Floats:
    """(2, pairs), from their cores. Each end advances to the plane that parts the two there, until they touch."""
    found = np.array(_box_spans(fixed, moving, ways, roundings[:, None]))
    ends, pairs = np.nonzero(np.isfinite(found) & (roundings > 0))
    for _ in range(MOST_ADVANCES):
        if not len(pairs):
            break
        moved = moving[pairs].at(moving.centres[pairs] + found[ends, pairs, None] * ways[pairs])
        apart = separate_rounded_boxes(fixed[pairs], moved, roundings[pairs])
        signs, gaps = 1 - 2 * ends, apart.widest
        closing = -signs * (apart.widest_normals * ways[pairs]).sum(axis=1)
        is_apart = gaps > PRECISION_MM
        found[ends, pairs] += is_apart * signs * gaps / np.maximum(closing, GLIDING_SINE)
        found[:, pairs[is_apart & (closing < GLIDING_SINE)]] = np.inf
        going = is_apart & np.isfinite(found[0, pairs])
        ends, pairs = ends[going], pairs[going]
    return np.where(found[1] > found[0] + BEARING_GAP_MM, found, np.inf)
