"""The creases of a surface, which are the edges at which it folds inwards, and the plane that best cuts them open."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import NEGLIGIBLE, ROUNDING_MM, TINY
from turmbau.scene.shapes.volumes import Surface, unit_normals

Plane = tuple[Floats, float]
"""A unit normal, and how far along it the plane lies."""

_FLAT_RAD = 1e-4  # single precision folds a flat face by less
_SHARP_RAD = math.radians(35)  # a sharper crease is a corner of the design; a softer one is part of a curve
_CONTINUING_COSINE = 0.5
_DISTINCT_SINE = 1e-3
_TEARING = 0.95  # the merit that a plane loses by running across faces, each of which then needs two parts
_SEEDS = 12  # creases through which planes are tried: so many of the deepest, and so many from all over
_MOST_JUDGES = 2000  # creases by which a plane is judged
_SAMPLE = 100  # creases whose depth is measured at a time
_PROBED = np.array([(0.9, 0.1), (0.5, 0.5), (0.1, 0.9)])  # the places along a crease at which it is


@dataclass(frozen=True, eq=False)
class Creases:
    ends: Ints
    """(n, 2), among the surface's vertices."""
    ends_mm: Floats
    """(n, 2, 3)"""
    normals: Floats
    """(n, 2, 3): of the triangles on either side."""
    centres_mm: Floats
    """(n, 2, 3): of those triangles."""
    folds_rad: Floats

    @staticmethod
    def of(surface: Surface) -> "Creases":
        vertices, triangles = surface
        starts, stops = triangles.ravel(), triangles[:, (1, 2, 0)].ravel()
        twins = np.argsort(np.minimum(starts, stops) * len(vertices) + np.maximum(starts, stops), kind="stable")
        edges, sides = twins[::2], twins.reshape(-1, 2) // 3
        ends = np.column_stack([starts[edges], stops[edges]])
        normals, ends_mm = unit_normals(vertices[triangles])[sides], vertices[ends]
        sines = (cross(normals[:, 1], normals[:, 0]) * _unit(ends_mm[:, 1] - ends_mm[:, 0])).sum(axis=1)
        folds = np.arctan2(sines, (normals[:, 0] * normals[:, 1]).sum(axis=1))
        kept = (folds > _FLAT_RAD) & (folds < math.pi - _FLAT_RAD) & (np.abs(normals).sum(axis=2).min(axis=1) > 0)
        return Creases(
            ends[kept], ends_mm[kept], normals[kept], vertices[triangles[sides[kept]]].mean(axis=2), folds[kept]
        )

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, chosen: Ints | slice) -> "Creases":
        arrays = (self.ends_mm, self.normals, self.centres_mm, self.folds_rad)
        return Creases(self.ends[chosen], *(array[chosen] for array in arrays))

    @cached_property
    def directions(self) -> Floats:
        return _unit(self.ends_mm[:, 1] - self.ends_mm[:, 0])

    @cached_property
    def outwards(self) -> Floats:
        return _unit(self.normals.sum(axis=1))

    @cached_property
    def weights(self) -> Floats:
        """The share that each has in the bending of the surface."""
        bending = np.linalg.norm(self.ends_mm[:, 1] - self.ends_mm[:, 0], axis=1) * self.folds_rad
        return np.asarray(bending / (bending.sum() + TINY))

    def depths_mm(self, hull: Surface, deep_mm: float) -> Floats:
        """How far each lies below a convex surface. Of many, most are left at 0 once a sample has a deep one."""
        corners = hull[0][hull[1]]
        walls = unit_normals(corners)
        offsets, depths = (walls * corners[:, 0]).sum(axis=1), np.zeros(len(self))
        step = len(self) // _SAMPLE + 1
        sharp = np.flatnonzero(self.folds_rad > _SHARP_RAD)
        for start in range(step):
            chosen = np.union1d(np.arange(start, len(self), step), _spread(sharp))
            points, rates = _PROBED @ self.ends_mm[chosen], self.outwards[chosen] @ walls.T
            rooms = offsets - (points.reshape(-1, 3) @ walls.T).reshape(len(chosen), len(_PROBED), -1)
            # Straight out from a crease, the wall that comes first is the one that nears fastest for its room.
            depths[chosen] = 1 / (rates[:, None] / np.maximum(rooms, ROUNDING_MM)).max(axis=2).min(axis=1).clip(TINY)
            depths[chosen] *= ~self[chosen]._border_on(hull[0])
            if depths.max() > deep_mm:
                break
        return depths

    def _border_on(self, hull_corners: Floats) -> Bools:
        """Whether a face lies in the hull. Such a crease comes of triangles that cross, and no cut would open it."""
        normals = self.normals.reshape(-1, 3)
        heights = normals @ hull_corners.T - (normals * self.centres_mm.reshape(-1, 3)).sum(axis=1, keepdims=True)
        beyond = np.minimum(heights.max(axis=1), -heights.min(axis=1))
        return np.asarray(beyond.reshape(-1, 2).min(axis=1) < ROUNDING_MM)

    def best_cut(self, depths_mm: Floats, blur_mm: float) -> Plane:
        """A plane along some of them. What is within `blur_mm` of a plane lies in it."""
        is_deep = depths_mm > depths_mm.max() / 4
        deep = np.flatnonzero(is_deep)
        deepest = deep[np.argsort(-depths_mm[deep], kind="stable")[:_SEEDS]]
        sharp = np.flatnonzero(is_deep & (self.folds_rad > _SHARP_RAD))
        seeds = np.unique(np.concatenate([deepest, _spread(deep), _spread(sharp)]))
        normals, through = self._planes_along(seeds)
        offsets = (normals * self.ends_mm[through, 0]).sum(axis=1)
        judges = self if len(self) <= _MOST_JUDGES else self[:: math.ceil(len(self) / _MOST_JUDGES)]
        # A plane that grazes the surface would leave a part with a feather edge.
        steepness = 1 - np.abs((normals * self.outwards[through]).sum(axis=1)) / 3
        best = int(judges._merits(normals, offsets, steepness, blur_mm).argmax())
        return normals[best], float(offsets[best])

    def _planes_along(self, seeds: Ints) -> tuple[Floats, Ints]:
        """Their normals and seeds. Each halves a crease, follows one of its faces, or holds the crease that goes on."""
        sharp = seeds[self.folds_rad[seeds] > _SHARP_RAD]
        meets = (self.ends[seeds, :, None, None] == self.ends).any(axis=(1, 3))
        rows, others = np.nonzero(meets & (np.abs(self.directions[seeds] @ self.directions.T) > _CONTINUING_COSINE))
        spanned = cross(self.directions[seeds[rows]], self.directions[others])
        bent = np.linalg.norm(spanned, axis=1) > _DISTINCT_SINE
        halving = self.normals[seeds, 0] - self.normals[seeds, 1]
        normals = np.concatenate([self.normals[sharp, 0], self.normals[sharp, 1], halving, spanned[bent]])
        return _unit(normals), np.concatenate([sharp, sharp, seeds, seeds[rows[bent]]])

    def _merits(self, normals: Floats, offsets: Floats, steepness: Floats, blur_mm: float) -> Floats:
        """Sharp creases count first, each by its angle. Of a curve, the cut that leaves the flattest halves is best."""
        ends, centres = self.ends_mm @ normals.T - offsets, self.centres_mm @ normals.T - offsets
        lows, highs = ends.min(axis=1), ends.max(axis=1)
        tips = 3 * centres - (lows + highs)[:, None]
        flanks = centres - 2 * blur_mm * self.normals @ normals.T  # just inside, for a face that lies in the plane
        opened = (lows > -blur_mm) & (highs < blur_mm) & (flanks[:, 0] * flanks[:, 1] < 0)
        across = (lows < -blur_mm) & (highs > blur_mm)
        torn = (np.minimum(lows[:, None], tips) < -blur_mm) & (np.maximum(highs[:, None], tips) > blur_mm)
        sharp_rad = np.where(self.folds_rad > _SHARP_RAD, self.folds_rad, 0)
        cleanness = 1 - _TEARING * torn.sum(axis=(0, 1)) / (torn.sum(axis=(0, 1)) + 2 * opened.sum(axis=0) + TINY)
        flattening = self._flattening(flanks.reshape(-1, len(normals)) > 0) * cleanness * steepness
        return np.asarray(sharp_rad @ opened - sharp_rad @ across / 2 + flattening / (np.abs(flattening).max() + TINY))

    def _flattening(self, is_above: Bools) -> Floats:
        """How much the two halves face each other: the covariance of place and normal that lies between them."""
        weights = np.repeat(self.weights / 2, 2)
        traits = np.concatenate([self.centres_mm, self.normals], axis=2).reshape(-1, 6)
        above = is_above.T @ (weights[:, None] * (traits - weights @ traits))
        shares = weights @ is_above
        return np.asarray(-(above[:, :3] * above[:, 3:]).sum(axis=1) / (shares * (1 - shares) + NEGLIGIBLE))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), TINY))


def _spread(indices: Ints) -> Ints:
    return indices[:: len(indices) // _SEEDS + 1]
