"""The creases of a surface, which are the edges at which it folds inwards, and the plane that best cuts them open."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import NEGLIGIBLE, TINY
from turmbau.scene.shapes.volumes import Surface

Plane = tuple[Floats, float]
"""A unit normal, and how far along it the plane lies."""

_FLAT_RAD = 1e-4  # single precision folds a flat face by less
_SHARP_RAD = math.radians(35)  # a sharper crease is a corner of the design; a softer one is part of a curve
_CONTINUING_COSINE = 0.5
_DISTINCT_SINE = 1e-3
_SEEDS = 12  # creases through which planes are tried: so many of the deepest, and so many from all over
_MOST_JUDGES = 4000  # creases by which a plane is judged
_MOST_NUMBERS = 2_000_000  # in one matrix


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
        kept = (folds > _FLAT_RAD) & (np.abs(normals).sum(axis=2).min(axis=1) > 0)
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

    def depths_mm(self, hull: Surface) -> Floats:
        """How far each lies below a convex surface, straight out from its middle."""
        corners = hull[0][hull[1]]
        walls = unit_normals(corners)
        offsets, middles = (walls * corners[:, 0]).sum(axis=1), self.ends_mm.mean(axis=1)
        outwards, depths = _unit(self.normals.sum(axis=1)), []
        for start in range(0, len(self), step := _MOST_NUMBERS // len(walls)):
            rooms, rates = offsets - middles[start : start + step] @ walls.T, outwards[start : start + step] @ walls.T
            ways = np.divide(rooms, rates, out=np.full_like(rooms, np.inf), where=rates > _DISTINCT_SINE)
            depths.append(ways.min(axis=1))
        return np.concatenate(depths)

    def best_cut(self, depths_mm: Floats, blur_mm: float) -> Plane:
        """A plane along some of them. What is within `blur_mm` of a plane lies in it."""
        is_deep = depths_mm > depths_mm.max() / 4
        deepest, deep = np.argsort(-depths_mm, kind="stable")[:_SEEDS], np.flatnonzero(is_deep)
        sharp = np.flatnonzero(is_deep & (self.folds_rad > _SHARP_RAD))
        seeds = np.unique(np.concatenate([deepest, _spread(deep), _spread(sharp)]))
        normals, through = self._planes_along(seeds)
        offsets = (normals * self.ends_mm[through, 0]).sum(axis=1)
        judges = self if len(self) <= _MOST_JUDGES else self[:: math.ceil(len(self) / _MOST_JUDGES)]
        # A plane that grazes the surface would leave a part with a feather edge.
        steepness = 1 - np.abs((normals * _unit(self.normals[through].sum(axis=1))).sum(axis=1)) / 3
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
        heights = self.ends_mm @ normals.T - offsets
        lows, highs = heights.min(axis=1), heights.max(axis=1)
        flanks = (self.centres_mm - 2 * blur_mm * self.normals) @ normals.T - offsets
        along, across = (lows > -blur_mm) & (highs < blur_mm), (lows < -blur_mm) & (highs > blur_mm)
        opened = along & (flanks[:, 0] * flanks[:, 1] < 0)
        sharp_rad = np.where(self.folds_rad > _SHARP_RAD, self.folds_rad, 0)
        cleanness = 1 - self.folds_rad @ across / (self.folds_rad @ (across | opened) + TINY) / 2
        flattening = self._flattening(flanks.reshape(-1, len(normals)) > 0) * cleanness * steepness
        return np.asarray(sharp_rad @ opened - sharp_rad @ across / 2 + flattening / (np.abs(flattening).max() + TINY))

    def _flattening(self, is_above: Bools) -> Floats:
        """How much the two halves face each other: the covariance of place and normal that lies between them."""
        lengths = np.linalg.norm(self.ends_mm[:, 1] - self.ends_mm[:, 0], axis=1)
        weights = np.repeat(lengths * self.folds_rad, 2)
        weights /= weights.sum()
        traits = np.concatenate([self.centres_mm, self.normals], axis=2).reshape(-1, 6)
        above = is_above.T @ (weights[:, None] * (traits - weights @ traits))
        shares = weights @ is_above
        return np.asarray(-(above[:, :3] * above[:, 3:]).sum(axis=1) / (shares * (1 - shares) + NEGLIGIBLE))


def unit_normals(triangles_mm: Floats) -> Floats:
    """Zero for a triangle that is too thin to face any way."""
    first, second = triangles_mm[:, 1] - triangles_mm[:, 0], triangles_mm[:, 2] - triangles_mm[:, 0]
    normals = cross(first, second)
    areas, sides = np.linalg.norm(normals, axis=1, keepdims=True), np.abs(first) + np.abs(second)
    return np.asarray(normals / np.where(areas > NEGLIGIBLE * sides.max(axis=1, keepdims=True), areas, np.inf))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), TINY))


def _spread(indices: Ints) -> Ints:
    return indices[:: len(indices) // _SEEDS + 1]
