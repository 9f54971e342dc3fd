"""Lays long blocks in layers: side by side and flush, or across the layer below, as in a Jenga tower."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import UP, Floats
from turmbau.base.tolerances import SIDE_COSINE, SNAP_MM, SQUARE_COSINE, TOUCH_MM
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import level_directions, lowered
from turmbau.geometry.posing import solids_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector

_LONG = 2.5  # widths; shorter blocks, such as bricks, are often meant to be staggered
_CAUGHT_SHARES = np.array([1 / 3, 0.55])  # of its length and of its width: a place this near takes the piece
_UNSEEN_SHARE = 0.99


def in_a_layer(piece: Piece, hit: Hit, others: Sequence[Piece], unseen: Floats | None = None) -> Piece | None:
    """At the nearest free place of the layer that is pointed at; None if none is near.

    `unseen` is a level direction in which the pointer cannot choose, so that distances along it hardly count.
    """
    own = solids_of([piece])
    ways = np.vstack([level_directions(own)[0], UP])
    halves = own.reach_along(ways)[0]
    order = [0, 1, 2] if halves[0] >= halves[1] else [1, 0, 2]
    ways, halves = ways[order], halves[order]  # along it, across it, and up
    if halves[0] < _LONG * halves[1] or not len(_spans([piece], ways)):
        return None

    point, normal, spans = np.array(hit.point_mm), np.array(hit.normal), _spans(others, ways)
    if hit.piece and normal[2] < SIDE_COSINE:
        point += normal * own.reach_along(-normal[None])[0, 0]
        point[2] = solids_of([hit.piece]).bottoms[0]
    level, (lows, highs) = point[2], spans.transpose(1, 0, 2)
    below = spans[np.abs(highs[:, 2] - level) <= TOUCH_MM]
    abreast = spans[(highs[:, 2] > level + TOUCH_MM) & (lows[:, 2] < level + 2 * halves[2] - TOUCH_MM)]
    places = np.array([*_beside(abreast, halves), *_across(below, halves)]).reshape(-1, 2)

    gaps = np.maximum(abreast[:, 0, :2] - places[:, None], places[:, None] - abreast[:, 1, :2]) - halves[:2]
    places = places[(gaps.max(axis=2) > -TOUCH_MM / 10).all(axis=1)]
    shifts = places @ ways[:2] - point * (1, 1, 0)
    if unseen is not None:
        shifts -= _UNSEEN_SHARE * np.outer(shifts @ unseen, unseen)
    shares = np.abs(shifts @ ways[:2].T) / (2 * halves[:2] * _CAUGHT_SHARES)
    caught = np.flatnonzero(shares.max(axis=1) <= 1)
    for index in sorted(caught.tolist(), key=lambda index: shares[index].sum()):
        pose = lowered(piece.moved(vector(places[index] @ ways[:2])), others, level + halves[2])
        if abs(pose.position_mm[2] - level - halves[2]) <= TOUCH_MM:
            return pose
    return None


def _spans(pieces: Sequence[Piece], ways: Floats) -> Floats:
    """(n, 2, 3): from where to where the boxes go that lie square to these three directions."""
    solids = solids_of([piece for piece in pieces if piece.shape == "box"])
    square = solids[np.abs(solids.axes @ ways.T).max(axis=1).min(axis=1) > SQUARE_COSINE]
    middles, halves = square.centres @ ways.T, square.reach_along(ways)
    return np.stack([middles - halves, middles + halves], axis=1)


def _beside(abreast: Floats, halves: Floats) -> list[tuple[float, float]]:
    """Against either side of each block that is as long."""
    twins = abreast[np.abs(np.ptp(abreast[:, :, 0], axis=1) - 2 * halves[0]) <= TOUCH_MM]
    return [((low[0] + high[0]) / 2, side) for low, high in twins for side in (low[1] - halves[1], high[1] + halves[1])]


def _across(below: Floats, halves: Floats) -> list[tuple[float, float]]:
    """On the middle and on the ends of crosswise blocks that are together as wide as the piece is long."""
    lows, highs = below[np.ptp(below[:, :, 1], axis=1) >= 2 * _LONG * halves[1]].transpose(1, 0, 2)
    spanned = np.abs(highs[None, :, 0] - lows[:, None, 0] - 2 * halves[0]) <= SNAP_MM
    places = []
    for first, last in np.argwhere(spanned).tolist():
        near, far = max(lows[[first, last], 1]) + halves[1], min(highs[[first, last], 1]) - halves[1]
        if first != last and near < far:
            places += [((lows[first, 0] + highs[last, 0]) / 2, side) for side in (near, (near + far) / 2, far)]
    return places
