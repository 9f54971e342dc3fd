"""Which of many bounds meet, at a cost that grows with the answer. Bounds are boxes along the axes: lows and highs."""

# Not scipy's KDTree: it knows points, so one long piece would widen every search; and its import costs a check 0.3 s.

from collections.abc import Iterator

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.scene.rotations import Vector

Pairs = tuple[Ints, Ints]
_Level = tuple[Floats, Floats]
"""The lows and the highs of each node's children: (axes, children, nodes)."""

_FEW = 160  # up to so many, it is quicker to try every pair
_CHILDREN = 8
_TRIED_AT_ONCE = 2**17


def meeting_pairs(lows: Floats, highs: Floats) -> Pairs:
    """The pairs i < j among (n, axes) bounds that touch or overlap, in order."""
    if len(lows) <= _FEW:
        return _among_few(lows, highs)
    keys = [first * len(lows) + second for first, second in meeting_batches(lows, highs)]
    return np.divmod(np.sort(np.concatenate(keys)), len(lows))


def meeting_batches(lows: Floats, highs: Floats) -> Iterator[Pairs]:
    """The same pairs in no order, a few at a time; so one can stop early if all bounds meet each other."""
    if len(lows) <= _FEW:
        yield _among_few(lows, highs)
        return
    order, levels = _tree(lows, highs)
    for first, second in _descend(levels, levels, np.zeros(1, int), np.zeros(1, int), once=True):
        first, second = order[first[first != second]], order[second[first != second]]
        yield np.minimum(first, second), np.maximum(first, second)


def points_within(points: Floats, lows: Floats, highs: Floats) -> Iterator[Pairs]:
    """Each point with each of the bounds that hold it, a few pairs at a time."""
    if len(points) * len(lows) <= _FEW**2:
        point, holder = np.nonzero(((lows <= points[:, None]) & (points[:, None] <= highs)).all(axis=2))
        yield point, holder
        return
    (point_order, point_levels), (order, levels) = _tree(points, points, highs - lows), _tree(lows, highs)
    for point, holder in _descend(point_levels, levels, np.zeros(1, int), np.zeros(1, int), once=False):
        yield point_order[point], order[holder]


def close_points(points: Floats, others: Floats, reach: float) -> tuple[Ints, Ints, Floats]:
    """Each point with each of the others that is within reach, and their distance."""
    point, other = map(np.concatenate, zip(*points_within(points, others - reach, others + reach), strict=True))
    apart = np.linalg.norm(points[point] - others[other], axis=1)
    return point[apart <= reach], other[apart <= reach], apart[apart <= reach]


def gaps_between(lows: Floats, highs: Floats, low: Floats | Vector, high: Floats | Vector) -> Floats:
    """From each of many bounds to one, or to a point that is given twice; 0 where they meet."""
    return np.asarray(np.linalg.norm(np.maximum(np.maximum(lows - high, low - highs), 0), axis=1))


def _among_few(lows: Floats, highs: Floats) -> Pairs:
    starts_before_end = (lows.T[:, :, None] <= highs.T[:, None, :]).all(axis=0)
    first, second = np.nonzero(starts_before_end & starts_before_end.T)
    ordered = first < second
    return first[ordered], second[ordered]


def _tree(lows: Floats, highs: Floats, sizes: Floats | None = None) -> tuple[Ints, list[_Level]]:
    """An order in which neighbours are near, and the bounds of ever shorter stretches of it."""
    count, dimensions = lows.shape
    leaves = max(_CHILDREN, 1 << ((count - 1) // _CHILDREN).bit_length())
    in_a_leaf = -(-count // leaves)
    # In units of the usual size, a pile of flat planks is cut between its layers first.
    usual = np.maximum((highs - lows if sizes is None else sizes).mean(axis=0), 1e-3)
    places = np.arange(leaves * in_a_leaf)
    middles, groups = ((lows + highs) / usual).T[:, places % count], places[None]
    while len(groups) < leaves:
        own = middles.take(groups, axis=1)
        along_widest = own[np.ptp(own, axis=2).argmax(axis=0), np.arange(len(groups))]
        halved = along_widest.argpartition(groups.shape[1] // 2, axis=1)
        groups = np.take_along_axis(groups, halved, axis=1).reshape(2 * len(groups), -1)
    order = groups.ravel()
    is_filler = order >= count  # these meet nothing
    low, high = np.where(is_filler, np.inf, lows.T[:, order % count]), highs.T[:, order % count]
    high[:, is_filler] = -np.inf
    levels: list[_Level] = []
    for children in (in_a_leaf, _CHILDREN, leaves // _CHILDREN):
        low, high = (each.reshape(dimensions, -1, children).transpose(0, 2, 1).copy() for each in (low, high))
        levels.insert(0, (low, high))
        low, high = low.min(axis=1), high.max(axis=1)
    return order, levels


def _descend(ours: list[_Level], theirs: list[_Level], first: Ints, second: Ints, once: bool) -> Iterator[Pairs]:
    """From pairs of nodes that meet down to the bounds themselves. Within one tree, a pair is wanted only `once`."""
    if not ours or not len(first):
        yield first, second
        return
    children, other_children = ours[0][0].shape[1], theirs[0][0].shape[1]
    at_once = _TRIED_AT_ONCE // (children * other_children) + 1
    for start in range(0, len(first), at_once):
        nodes, other_nodes = first[start : start + at_once], second[start : start + at_once]
        low, high = (each.take(nodes, axis=2)[:, :, None] for each in ours[0])
        other_low, other_high = (each.take(other_nodes, axis=2)[:, None] for each in theirs[0])
        child, other_child, pair = np.nonzero(((low <= other_high) & (other_low <= high)).all(axis=0))
        a, b = nodes[pair] * children + child, other_nodes[pair] * other_children + other_child
        if once:
            a, b = a[a <= b], b[a <= b]
        yield from _descend(ours[1:], theirs[1:], a, b, once)
