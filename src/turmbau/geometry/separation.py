"""How far apart pairs of boxes are. Each function takes two equally long sets, pair by pair."""

import math

import numpy as np
from msgspec import Struct

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import (
    BEARING_GAP_MM,
    CROSSED_SINE,
    GRAZE_DEG,
    NEARLY_PARALLEL_SINE,
    NEGLIGIBLE,
    RESTS_DEG,
    ROUNDING_DEG,
    TINY,
)
from turmbau.geometry.boxes import Boxes
from turmbau.scene.shapes.parts import CORNER_SIGNS

FACE_AXES = 6
_LEAST_LIFT = math.cos(math.radians(RESTS_DEG + ROUNDING_DEG))
_EDGES = np.array([(a, b) for a in range(8) for b in range(a) if (CORNER_SIGNS[a] != CORNER_SIGNS[b]).sum() == 1])


class Separation(Struct, frozen=True, eq=False):
    """The 15 axes that can separate two boxes: 3 + 3 face normals, then 9 across pairs of edges."""

    normals: Floats  # (pairs, 15, 3), from the first box to the second
    gaps: Floats  # (pairs, 15); negative where the boxes overlap along that axis
    sines: Floats  # (pairs, 15): how far from parallel the two edges are; 1 for a face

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
        wide = self.normals @ self.normals.transpose(0, 2, 1) < math.cos(math.radians(GRAZE_DEG)) - NEGLIGIBLE
        return np.asarray((wide & separating[:, :, None] & separating[:, None, :]).any(axis=(1, 2)))

    def resting(self, leaning: Bools) -> Ints:
        """For each touching pair: 1 if the second rests on the first, -1 if the first on the second, and else 0.

        They push each other along the axis that separates them best. Where a hair would choose another, all must agree.
        """
        gaps = np.where(leaning[:, None] | (self.sines > CROSSED_SINE), self.gaps, -np.inf)
        possible = gaps >= gaps.max(axis=1, keepdims=True) - BEARING_GAP_MM / 4
        up, down = ((~possible | (way * self.normals[..., 2] >= _LEAST_LIFT)).all(axis=1) for way in (1, -1))
        return np.asarray(up.astype(int) - down)


def separate(first: Boxes, second: Boxes) -> Separation:
    across = cross(first.axes[:, :, None], second.axes[:, None, :]).reshape(-1, 9, 3)
    normals = np.concatenate([first.axes, second.axes, across], axis=1)
    sines = np.sqrt((normals * normals).sum(axis=2))
    normals /= np.maximum(sines, TINY)[..., None]
    along = (normals @ (second.centres - first.centres)[:, :, None])[..., 0]
    gaps = np.abs(along) - first.reach_along(normals) - second.reach_along(normals)
    normals[along < 0] *= -1
    return Separation(normals, np.where(sines > NEARLY_PARALLEL_SINE, gaps, -np.inf), sines)


def distances(first: Boxes, second: Boxes) -> Floats:
    """The exact distance between boxes that do not overlap."""
    a, b = first.corners[:, _EDGES][:, :, None], second.corners[:, _EDGES][:, None, :]
    on_a, on_b = closest_points(a[..., 0, :], a[..., 1, :], b[..., 0, :], b[..., 1, :])
    by_edges = np.linalg.norm(on_a - on_b, axis=-1).min(axis=(1, 2))
    ways = [one.corners - other.nearest_to(one.corners) for one, other in ((first, second), (second, first))]
    by_corners = np.linalg.norm(ways, axis=-1).min(axis=(0, 2))
    return np.asarray(np.minimum(by_edges, by_corners))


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
