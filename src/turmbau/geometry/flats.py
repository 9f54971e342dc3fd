"""The level faces by which a piece can lie on another and carry one, in the plane."""

import cmath
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import NEGLIGIBLE, ROUNDING_MM
from turmbau.geometry.polygons import Point, Polygon, Rectangle
from turmbau.scene.rotations import Vector, vector
from turmbau.scene.shapes.parts import Cylinder, Hull
from turmbau.scene.shapes.solid import Solid

_SURE_RIM = math.cos(
    math.pi / 16
)  # a contact has a polygon for a rim, and even one of 16 corners holds this much of it
_OCTAGON_SIDE = math.cos(math.pi / 8)  # from the middle, where the corners are at 1
_EIGHTH_TURN = cmath.rect(1, math.pi / 4)


class Disc(Struct, eq=False):
    centre: Point
    radius: float

    def room_around(self, point: Point) -> float:
        """How far a point is inside; negative outside."""
        return self.radius - abs(point - self.centre)

    def outline(self, inset: float) -> Polygon:
        """An octagon within it."""
        square, turned = self._squares()
        return turned.clip(square.outline(inset), inset)

    def clip(self, polygon: Polygon, inset: float) -> Polygon:
        square, turned = self._squares()
        return turned.clip(square.clip(polygon, inset), inset)

    def _squares(self) -> tuple[Rectangle, Rectangle]:
        half = _OCTAGON_SIDE * self.radius
        return Rectangle(self.centre, 1, half, half), Rectangle(self.centre, _EIGHTH_TURN, half, half)


Flat = Rectangle | Disc


def overlap_of(one: Flat, other: Flat) -> float:
    """How far one must move to be clear of the other; at most 0 if it is."""
    if not isinstance(one, Disc):
        return overlap_of(other, one) if isinstance(other, Disc) else -one.gap_beside(other)
    room = other.room_around(one.centre)
    if room < 0 and isinstance(other, Rectangle):  # a corner may be nearest
        offset = (one.centre - other.centre) / other.heading
        beyond = (abs(offset.real) - other.half_length, abs(offset.imag) - other.half_width)
        room = -math.hypot(*(max(each, 0) for each in beyond))
    return room + one.radius


class Build(NamedTuple):
    """Of a convex solid in the middle of a box, which it touches with a flat at both ends of some axis."""

    halves: Vector
    """Of that box."""
    radius_mm: float
    edge_mm: float
    """If the solid is itself a box: how far its flats end short of the sides."""
    discs_mm: Vector | None = None
    """For any other: across each axis, the radius of a disc within both flats, or 0."""


@lru_cache(maxsize=4096)
def build_of(solid: Solid) -> Build | None:
    part, *others = solid.parts
    if isinstance(part, Hull) and part.halves:
        (a, b, c), edge_mm = part.halves, part.rounding_mm
        return Build((a + edge_mm, b + edge_mm, c + edge_mm), math.hypot(a, b, c) + edge_mm, edge_mm)
    if others or np.abs(solid.lows_and_highs.sum(axis=0)).max() > ROUNDING_MM:
        return None
    halves = vector(side / 2 for side in solid.size_mm)
    if isinstance(part, Cylinder):
        return Build(halves, solid.radius_mm, 0.0, (0.0, 0.0, _SURE_RIM * part.rim_radius_mm))
    discs_mm = vector(min(_disc_mm(part, axis), _disc_mm(part, -axis)) for axis in np.eye(3))
    return Build(halves, solid.radius_mm, 0.0, discs_mm) if any(discs_mm) else None


def _disc_mm(hull: Hull, outwards: Floats) -> float:
    """The radius of the largest disc about that axis within the face that looks along it."""
    for face in np.flatnonzero(np.linalg.norm(hull.normals - outwards, axis=1) < NEGLIGIBLE):
        starts = hull.corners[hull.faces[face]]
        sides = np.roll(starts, -1, axis=0) - starts
        return max(float((cross(starts, sides) @ outwards / np.linalg.norm(sides, axis=1)).min()), 0.0)
    return 0.0
