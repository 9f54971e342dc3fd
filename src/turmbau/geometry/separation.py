"""How far apart pairs of pieces are. Each function takes two equally long sets, pair by pair."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import (
    CROSSED_SINE,
    GRAZE_DEG,
    NEARLY_PARALLEL_SINE,
    NEGLIGIBLE,
    RESTS_DEG,
    ROUNDING_DEG,
    TIE_MM,
    TINY,
)
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.solids import Solids
from turmbau.scene.shapes.parts import CORNER_SIGNS

if TYPE_CHECKING:
    from turmbau.geometry.convex.approach import Approach
    from turmbau.geometry.convex.pairs import Pair

FACE_AXES = 6
_BOX_AXES = 15
_FEW_PAIRS = 64
_SEPARATED_AT_ONCE = 2048  # pairs; this bounds the memory
_MEASURED_AT_ONCE = 128  # pairs; an exact distance takes 40 kB for each
_LEAST_LIFT = math.cos(math.radians(RESTS_DEG + ROUNDING_DEG))
_EDGES = np.array([(a, b) for a in range(8) for b in range(a) if (CORNER_SIGNS[a] != CORNER_SIGNS[b]).sum() == 1])


class Separation(Struct, frozen=True, eq=False):
    """The 15 axes that can separate two boxes: 3 + 3 face normals, then 9 across pairs of edges.

    Other shapes have the normals of their flats there, and a 16th axis along which they are nearest.
    """

    normals: Floats  # (pairs, axes, 3), from the first to the second
    gaps: Floats  # (pairs, axes); negative where they overlap along that axis
    sines: Floats  # (pairs, axes): how far from parallel the two edges are; 1 for a face

    @property
    def widest(self) -> Floats:
        """At most the distance; where negative, minus the depth of the overlap."""
        return np.asarray(self.gaps.max(axis=1))

    @property
    def widest_normals(self) -> Floats:
        return np.asarray(self.normals[np.arange(len(self.gaps)), self.gaps.argmax(axis=1)])

    def grazes(self, tolerance_mm: float) -> Bools:
        """Whether two planes at a wide angle both separate the pair."""
        # Across nearly parallel edges, a hair's turn would swing the plane anywhere.
        separating = (self.gaps >= -tolerance_mm) & (self.sines > CROSSED_SINE)
        separating[:, _BOX_AXES:] = False
        wide = self.normals @ self.normals.transpose(0, 2, 1) < math.cos(math.radians(GRAZE_DEG)) - NEGLIGIBLE
        return np.asarray((wide & separating[:, :, None] & separating[:, None, :]).any(axis=(1, 2)))

    def resting(self, leaning: Bools) -> Ints:
        """For each touching pair: 1 if the second rests on the first, -1 if the first on the second, and else 0.

        They push each other along the axis that separates them best. Where a hair would choose another, all must agree.
        """
        gaps = np.where(leaning[:, None] | (self.sines > CROSSED_SINE), self.gaps, -np.inf)
        possible = gaps >= gaps.max(axis=1, keepdims=True) - TIE_MM
        up, down = ((~possible | (way * self.normals[..., 2] >= _LEAST_LIFT)).all(axis=1) for way in (1, -1))
        return np.asarray(up.astype(int) - down)


def separate(first: Solids, second: Solids) -> Separation:
    if isinstance(first, Boxes) and isinstance(second, Boxes):
        return _separate_boxes(first, second)
    shape = (len(first), _BOX_AXES + 1)
    apart = Separation(np.zeros((*shape, 3)), np.full(shape, -np.inf), np.ones(shape))
    boxy, cores, roundings = box_cores(first, second)
    if boxy.any():
        boxes = separate_rounded_boxes(*cores, roundings.sum(axis=0))
        apart.normals[boxy], apart.gaps[boxy], apart.sines[boxy] = boxes.normals, boxes.gaps, boxes.sines
    for index, pair, near in _part_by_part(first, second, ~boxy):
        normals, gaps = pair.widest_flats(_BOX_AXES)
        apart.normals[index, : len(gaps)], apart.gaps[index, : len(gaps)] = normals, gaps
        apart.gaps[index] = np.minimum(apart.gaps[index], near.gap_mm - NEGLIGIBLE)
        apart.normals[index, -1], apart.gaps[index, -1] = near.normal, near.gap_mm
    return apart


def separations_within(
    solids: Solids, firsts: Ints, seconds: Ints, gap_mm: float
) -> Iterator[tuple[Ints, Ints, Separation]]:
    """Of these pairs, a few at a time: at least all whose widest gap is no more, and their separation."""
    for start in range(0, len(firsts), _SEPARATED_AT_ONCE):
        few = slice(start, start + _SEPARATED_AT_ONCE)
        first, second = _may_be_within(solids, firsts[few], seconds[few], gap_mm)
        yield first, second, separate(solids[first], solids[second])


def _may_be_within(solids: Solids, first: Ints, second: Ints, gap_mm: float) -> tuple[Ints, Ints]:
    """Of many boxes, it drops the pairs that a face parts by more."""
    if len(first) <= _FEW_PAIRS or not isinstance(solids, Boxes):
        return first, second
    for own_first in (True, False):
        own, other = (first, second) if own_first else (second, first)
        axes = solids.axes[own]
        along = np.einsum("pak,pk->pa", axes, solids.centres[other] - solids.centres[own])
        reaches = np.einsum("pab,pb->pa", np.abs(axes @ solids.axes[other].transpose(0, 2, 1)), solids.halves[other])
        near = (np.abs(along) - solids.halves[own] - reaches <= gap_mm + NEGLIGIBLE).all(axis=1)
        first, second = first[near], second[near]
    return first, second


def distances(first: Solids, second: Solids) -> Floats:
    """The exact distance between pieces that do not overlap."""
    if isinstance(first, Boxes) and isinstance(second, Boxes):
        return np.asarray(np.linalg.norm(np.subtract(*_nearest_edges_or_corners(first, second)), axis=1))
    return np.asarray(np.linalg.norm(np.subtract(*nearest_points(first, second)), axis=1))


def nearest_points(first: Solids, second: Solids) -> tuple[Floats, Floats]:
    """(pairs, 3) on the first, and on the second. Where they overlap, both are in or at the overlap."""
    points = np.empty((2, len(first), 3))
    boxy, cores, roundings = box_cores(first, second)
    if boxy.any():
        ends = np.array(_nearest_on_boxes(*cores))
        between = ends[1] - ends[0]
        lengths = np.linalg.norm(between, axis=1, keepdims=True)
        points[:, boxy] = ends + (roundings * [[1], [-1]])[..., None] * between / np.maximum(lengths, TINY)
        boxy[boxy] = (roundings.sum(axis=0) == 0) | (lengths[:, 0] > TIE_MM)  # else the cores give no direction
    for index, pair, near in _part_by_part(first, second, ~boxy):
        points[:, index] = pair.origin + np.array([near.on_first, near.on_second])
    return points[0], points[1]


def cores_of(solids: Solids) -> tuple[Bools, Boxes, Floats]:
    """Which are boxes or balls, and the sharp core and the rounding of each; for the others, those mean nothing."""
    if isinstance(solids, Boxes):
        return np.ones(len(solids), bool), solids, np.zeros(len(solids))
    measures = np.array([shape.rounded_box or (0.0,) * 4 for shape in solids.shapes]).reshape(-1, 4)
    return measures.sum(axis=1) > 0, Boxes(solids.centres, solids.axes, measures[:, :3]), measures[:, 3]


def box_cores(first: Solids, second: Solids) -> tuple[Bools, tuple[Boxes, Boxes], Floats]:
    """In which pairs both are boxes or balls; and for those, their sharp cores and their (2, pairs) roundings."""
    (boxy, cores, roundings), (other_boxy, other_cores, other_roundings) = cores_of(first), cores_of(second)
    both = boxy & other_boxy
    return both, (cores[both], other_cores[both]), np.array([roundings[both], other_roundings[both]])


def _part_by_part(first: Solids, second: Solids, chosen: Bools) -> Iterator[tuple[int, "Pair", "Approach"]]:
    for index in np.flatnonzero(chosen).tolist():
        from turmbau.geometry.convex import pairs, patches  # late: a check of boxes starts quicker without them

        pair = pairs.Pair(first, index, second, index)
        yield index, pair, patches.nearest_approach(pair)


def _separate_boxes(first: Boxes, second: Boxes) -> Separation:
    across = cross(first.axes[:, :, None], second.axes[:, None, :]).reshape(-1, 9, 3)
    normals = np.concatenate([first.axes, second.axes, across], axis=1)
    sines = np.sqrt((normals * normals).sum(axis=2))
    normals /= np.maximum(sines, TINY)[..., None]
    along = (normals @ (second.centres - first.centres)[:, :, None])[..., 0]
    gaps = np.abs(along) - first.reach_along(normals) - second.reach_along(normals)
    normals[along < 0] *= -1
    return Separation(normals, np.where(sines > NEARLY_PARALLEL_SINE, gaps, -np.inf), sines)


def separate_rounded_boxes(first: Boxes, second: Boxes, roundings: Floats) -> Separation:
    """Of these cores. Where two are apart, their roundings meet on the line between their nearest points."""
    cores = _separate_boxes(first, second)
    normals, widest = cores.widest_normals, cores.widest
    rounded = np.flatnonzero((roundings > 0) & (widest > 0))
    if len(rounded):
        here, there = _nearest_on_boxes(first[rounded], second[rounded], widest[rounded])
        lengths = np.linalg.norm(there - here, axis=1)
        wider = lengths > widest[rounded] + NEGLIGIBLE
        normals[rounded[wider]], widest[rounded] = (there - here)[wider] / lengths[wider, None], lengths
    has_ball = ~(first.halves[:, :1] > 0) | ~(second.halves[:, :1] > 0)
    gaps = np.column_stack([np.where(has_ball, -np.inf, cores.gaps), np.where(roundings > 0, widest, -np.inf)])
    sines = np.column_stack([cores.sines, np.ones(len(gaps))])
    return Separation(np.concatenate([cores.normals, normals[:, None]], axis=1), gaps - roundings[:, None], sines)


def _nearest_on_boxes(first: Boxes, second: Boxes, least_mm: Floats | float = -1.0) -> tuple[Floats, Floats]:
    """Going to and fro finds them for a ball, and wherever that reaches the least distance that there can be."""
    there = second.nearest_to(first.nearest_to(second.centres[:, None]))
    here, there = first.nearest_to(there)[:, 0], there[:, 0]
    open_ones = (first.halves[:, 0] > 0) & (second.halves[:, 0] > 0)
    open_ones &= np.linalg.norm(there - here, axis=1) > least_mm + NEGLIGIBLE
    if open_ones.any():
        here[open_ones], there[open_ones] = _nearest_edges_or_corners(first[open_ones], second[open_ones])
    return here, there


def _nearest_edges_or_corners(first: Boxes, second: Boxes) -> tuple[Floats, Floats]:
    if len(first) > _MEASURED_AT_ONCE:
        batches = np.array_split(np.arange(len(first)), math.ceil(len(first) / _MEASURED_AT_ONCE))
        here, there = np.hstack([np.array(_nearest_edges_or_corners(first[few], second[few])) for few in batches])
        return here, there
    a, b = first.corners[:, _EDGES][:, :, None], second.corners[:, _EDGES][:, None, :]
    on_a, on_b = closest_points(a[..., 0, :], a[..., 1, :], b[..., 0, :], b[..., 1, :])
    pairs = np.arange(len(first))
    here = np.concatenate(
        [first.corners, first.nearest_to(second.corners), on_a.reshape(-1, len(_EDGES) ** 2, 3)], axis=1
    )
    there = np.concatenate(
        [second.nearest_to(first.corners), second.corners, on_b.reshape(-1, len(_EDGES) ** 2, 3)], axis=1
    )
    nearest = np.linalg.norm(there - here, axis=2).argmin(axis=1)
    return here[pairs, nearest], there[pairs, nearest]


def closest_points(a_start: Floats, a_end: Floats, b_start: Floats, b_end: Floats) -> tuple[Floats, Floats]:
    """The closest points of two segments."""

    def dot(u: Floats, v: Floats) -> Floats:
        return np.asarray((u * v).sum(axis=-1, keepdims=True))

    a, b, offset = a_end - a_start, b_end - b_start, a_start - b_start
    aa, bb, ab, ao, bo = dot(a, a), dot(b, b), dot(a, b), dot(a, offset), dot(b, offset)
    s = np.clip((ab * bo - bb * ao) / np.maximum(aa * bb - ab * ab, TINY), 0, 1)
    t = np.clip((ab * s + bo) / bb, 0, 1)
    s = np.clip((ab * t - ao) / aa, 0, 1)
    return a_start + s * a, b_start + t * b
