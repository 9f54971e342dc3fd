"""A solid's surface as triangles, for all that shows it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from turmbau.base.arrays import UP, Floats, Ints, cross
from turmbau.base.tolerances import NEGLIGIBLE, TINY
from turmbau.scene.rotations import ZERO, Vector
from turmbau.scene.shapes.links import linked_groups
from turmbau.scene.shapes.parts import Cylinder, Hull
from turmbau.scene.shapes.solid import Solid

_MOST_SAG_MM = 0.04  # of a triangle under the round surface that its corners lie on
_STEPS_AN_EIGHTH = (2, 20)  # of a turn; the most keep that sag on a ball of 100 mm, and on a cylinder of 400 mm
_SHALLOW_CREASE = math.radians(25)
_MOST_BULGE = 0.025  # of a solid's radius; smoothing a crease between wider faces would make them look bent
_LEAST_OUTWARDS = math.cos(math.radians(40))  # a normal that strays further from its triangle's is that of a cone's tip
_NEXT = [1, 2, 0]


@dataclass(frozen=True, eq=False)
class Surface:
    """Along the piece's own axes and from its centre."""

    corners: Floats
    """(n, 3, 3): of each triangle, counter-clockwise from outside."""
    normals: Floats
    """(n, 3, 3): at those corners."""
    edges: Ints
    """(k, 2): a triangle, and the corner at which a side of it starts that is a true edge. Each edge has two."""

    @cached_property
    def indexed(self) -> tuple[Floats, Floats, Ints]:
        """Vertices, their normals, and triangles that share them wherever the surface is smooth."""
        rows = np.concatenate([self.corners, self.normals], axis=2).reshape(-1, 6)
        _, firsts, numbers = np.unique(rows.round(6) + 0.0, axis=0, return_index=True, return_inverse=True)
        return rows[firsts, :3], rows[firsts, 3:], numbers.reshape(-1, 3)

    @cached_property
    def roundness(self) -> float:
        """The share of its area that is curved."""
        areas = np.linalg.norm(_area_vectors(self.corners), axis=1)
        return float(areas @ (np.ptp(self.normals, axis=1).max(axis=1) > 1e-4) / areas.sum())


@lru_cache(maxsize=4096)
def surface_of(solid: Solid) -> Surface:
    part = solid.parts[0]
    if solid.skin:
        return _creased(*solid.skin)
    if isinstance(part, Cylinder):
        return _cylinder(part)
    if part.rounding_mm:
        return _rounded(part.halves or ZERO, part.rounding_mm)
    return _sharp_box(part) if part.halves else _creased(part.corners, part.triangles)


def _area_vectors(corners: Floats) -> Floats:
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(_lengths(vectors), TINY)[..., None])


def _steps_an_eighth(radius_mm: float) -> int:
    least, most = _STEPS_AN_EIGHTH
    return min(max(math.ceil(math.pi / 4 / math.sqrt(8 * _MOST_SAG_MM / radius_mm)), least), most)


def _sharp_box(box: Hull) -> Surface:
    corners = box.corners[box.triangles]
    along_an_axis = np.count_nonzero(corners[:, _NEXT] - corners, axis=2) == 1
    return Surface(corners, np.repeat(_unit(_area_vectors(corners))[:, None], 3, axis=1), np.argwhere(along_an_axis))


def _cylinder(part: Cylinder) -> Surface:
    count = 8 * max(_steps_an_eighth(part.rim_radius_mm), 4)
    angles = 2 * math.pi * np.arange(count) / count
    here = np.stack([np.cos(angles), np.sin(angles), np.zeros(count)], axis=1)
    there, up = np.roll(here, -1, axis=0), np.tile(UP, (count, 1))
    # A strip of the side in two triangles, and a slice of each lid. The first side of each is on a rim.
    outwards = np.array([(here, there, there), (there, here, here), (here, there, 0 * up), (there, here, 0 * up)])
    upwards = np.array([(-up, -up, up), (up, up, -up), (up, up, up), (-up, -up, -up)])
    corners, normals = (
        each.transpose(0, 2, 1, 3).reshape(-1, 3, 3)
        for each in (
            part.rim_radius_mm * outwards + part.half_height_mm * upwards,
            np.concatenate([outwards[:2], upwards[2:]]),
        )
    )
    return Surface(corners, normals, np.array([(triangle, 0) for triangle in range(len(corners))]))


def _rounded(core_mm: Vector, radius_mm: float) -> Surface:
    """A ball, meshed like a cube, whose eighths are moved out to the corners of the core."""
    steps = _steps_an_eighth(2 * radius_mm)  # a mesh's diagonal sags twice as much as its side
    half = np.tan(np.linspace(0, math.pi / 4, steps + 1))
    slopes, sides = np.concatenate([-half[::-1], half]), np.repeat([-1.0, 1.0], steps + 1)
    ways, eighths = (np.stack(np.broadcast_arrays(each[:, None], each, 1.0), axis=-1) for each in (slopes, sides))

    def around(top: Floats) -> Floats:
        a, b, c, d = top[:-1, :-1], top[1:, :-1], top[1:, 1:], top[:-1, 1:]
        triangles = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
        turned = [np.roll(triangles * flip, shift, axis=2) for flip in ((1, 1, 1), (1, -1, -1)) for shift in range(3)]
        return np.concatenate(turned)

    normals = around(_unit(ways))
    corners = around(eighths) * core_mm + radius_mm * normals
    kept = _lengths(_area_vectors(corners)) > TINY
    return Surface(corners[kept], normals[kept], np.zeros((0, 2), np.intp))


def _creased(vertices: Floats, triangles: Ints) -> Surface:
    """Smooth across shallow creases. A side goes by the number of the corner at which it starts."""
    triangles = triangles[_lengths(_area_vectors(vertices[triangles])) > TINY]
    corners = vertices[triangles]
    sides, area_vectors = corners[:, _NEXT] - corners, _area_vectors(corners)
    areas, facing = _lengths(area_vectors), _unit(area_vectors)

    ones, twins = _twin_sides(triangles)
    cosines = (facing[ones // 3] * facing[twins // 3]).sum(axis=1)
    widths = (2 * areas[:, None] / _lengths(sides)).ravel()
    bends = np.arccos(np.clip(cosines, -1, 1))
    bulges = bends * np.minimum(widths[ones], widths[twins]) / 8
    smooth = (bends < _SHALLOW_CREASE) & (bulges < _MOST_BULGE * _lengths(vertices).max())

    # Each corner counts by its angle and by the area of its whole flat, so that a wide flat stays flat.
    level = cosines > 1 - NEGLIGIBLE
    flats = linked_groups(len(triangles), ones[level] // 3, twins[level] // 3)
    angles = np.arccos(np.clip(-(_unit(sides) * _unit(np.roll(sides, 1, axis=1))).sum(axis=2), -1, 1))
    weights = angles * np.bincount(flats, areas)[flats, None]
    twins_ends = twins - twins % 3 + (twins + 1) % 3
    fans = linked_groups(triangles.size, ones[smooth], twins_ends[smooth])
    sums = np.zeros((fans.max() + 1, 3))
    np.add.at(sums, fans, (weights[..., None] * facing[:, None]).reshape(-1, 3))
    normals = _unit(sums)[fans].reshape(-1, 3, 3)
    tips = (normals * facing[:, None]).sum(axis=2) < _LEAST_OUTWARDS
    normals = np.where(tips[..., None], facing[:, None], normals)
    return Surface(corners, normals, np.stack(np.divmod(ones[~smooth], 3), axis=1))


def _twin_sides(triangles: Ints) -> tuple[Ints, Ints]:
    """The sides along which another runs back, and those others."""
    starts, ends, count = triangles.ravel(), triangles[:, _NEXT].ravel(), triangles.max() + 1
    forth, back = starts * count + ends, ends * count + starts
    order = np.argsort(forth)
    twins = order[np.searchsorted(forth, back, sorter=order) % len(order)]
    found = forth[twins] == back
    return np.flatnonzero(found), twins[found]
