"""Shapes that are given by their corners: one convex part, or several."""

from collections.abc import Sequence

import msgspec
import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.scene.rotations import Vector, vector
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid


class Polyhedron(msgspec.Struct, frozen=True, omit_defaults=True, cache_hash=True):
    parts_mm: tuple[tuple[Vector, ...], ...]
    """The corners of each convex part."""
    vertices_mm: tuple[Vector, ...] = ()
    triangles: tuple[tuple[int, int, int], ...] = ()
    """With those vertices, the closed surface around the parts, if it is known."""


def centred(shape: Polyhedron) -> tuple[Polyhedron, Vector]:
    """The shape about its own centre, and where that was."""
    _, centre, _ = measures(_triangles_mm(shape, _hulls(shape)))
    if np.abs(centre).max() < ROUNDING_MM:  # so that a saved shape stays the same, bit for bit
        return shape, vector(centre)

    def shifted(points: Sequence[Vector]) -> tuple[Vector, ...]:
        return tuple(map(vector, (np.reshape(points, (-1, 3)) - centre).tolist()))

    return Polyhedron(tuple(map(shifted, shape.parts_mm)), shifted(shape.vertices_mm), shape.triangles), vector(centre)


def polyhedral_solid(shape: Polyhedron) -> Solid:
    """Of a centred shape."""
    hulls = _hulls(shape)
    volume_mm3, _, spread_mm2 = measures(_triangles_mm(shape, hulls))
    skin = (np.array(shape.vertices_mm), np.array(shape.triangles)) if shape.triangles else None
    return Solid(hulls, volume_mm3, spread_mm2, skin)


def _hulls(shape: Polyhedron) -> tuple[Hull, ...]:
    return tuple(Hull.around(np.array(points)) for points in shape.parts_mm)


def _triangles_mm(shape: Polyhedron, hulls: Sequence[Hull]) -> Floats:
    if shape.triangles:
        return np.take(shape.vertices_mm, shape.triangles, axis=0)
    return np.concatenate([hull.corners[hull.triangles] for hull in hulls])


def measures(triangles_mm: Floats) -> tuple[float, Floats, Floats]:
    """The volume, centre and spread within (n, 3, 3) triangles, summed over the cones that they span with a point."""
    apex = triangles_mm.mean(axis=(0, 1))
    arms = triangles_mm - apex
    volumes, sums = (cross(arms[:, 0], arms[:, 1]) * arms[:, 2]).sum(axis=1) / 6, arms.sum(axis=1)
    shares = volumes / volumes.sum()
    centre = shares @ sums / 4
    squares = np.einsum("n,nki,nkj->ij", shares, arms, arms) + np.einsum("n,ni,nj->ij", shares, sums, sums)
    return float(volumes.sum()), apex + centre, squares / 20 - np.outer(centre, centre)
