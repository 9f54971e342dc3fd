"""The flats and lines with which two parts face each other, along their pieces' own axes."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.scene.pieces import TABLE_REACH_MM
from turmbau.scene.shapes.parts import Cylinder, Hull, Part

_MOST_CORNERS = 32  # of a face, and of a rim; such a polygon stays within 0.5% of its circle
_STRIP_MM, _STRIP_RADII = 0.05, 0.02  # a line is clipped as a strip that reaches this far, and more if it is round
FACING_COSINE = math.cos(math.radians(5))  # parts that meet farther off both their faces meet edge to edge
_SQUARE = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


def circle(count: int) -> Floats:
    angles = np.arange(count) * 2 * math.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


_RIM = circle(_MOST_CORNERS)


class Face(NamedTuple):
    corners: Floats
    """Counter-clockwise from outside."""
    normal: Sequence[float]
    across: Sequence[float] = (0.0, 0.0, 0.0)
    """For a line, the way in which it has been widened."""
    rounding_mm: float = 0.0


_TABLE = Face(np.column_stack([10 * TABLE_REACH_MM * _SQUARE, np.zeros(4)]), (0, 0, 1))


def has_wide_faces(part: Part) -> bool:
    """With more corners than MuJoCo keeps."""
    return isinstance(part, Cylinder) or any(len(face) > 4 for face in part.faces)


def is_faceted(part: Part) -> bool:
    """With so many corners that it stands for something round."""
    return isinstance(part, Hull) and len(part.corners) > 2 * _MOST_CORNERS


def facing(first: Part | None, second: Part, ways: Floats) -> tuple[Face, Face]:
    """Each meets the other along its own of the two unit `ways`. None is the table."""
    (near, near_cosine), (far, far_cosine) = _face_towards(first, ways[0]), _face_towards(second, ways[1])
    if max(near_cosine, far_cosine) < FACING_COSINE and isinstance(first, Hull) and isinstance(second, Hull):
        return _foremost_edge(near, ways[0]), _foremost_edge(far, ways[1])
    return near, far


def _face_towards(part: Part | None, way: Floats) -> tuple[Face, float]:
    """With the cosine between its normal and that way."""
    if part is None:
        return _TABLE, 1.0
    if isinstance(part, Hull):
        cosines = part.normals @ way
        return _face_of(part, number := int(cosines.argmax())), cosines[number]
    (x, y, z), radius, half = way.tolist(), part.rim_radius_mm, part.half_height_mm
    aside = math.hypot(x, y)
    x, y = (x / aside, y / aside) if aside > NEGLIGIBLE else (1.0, 0.0)
    if abs(z) > aside:  # a corner of the cap lies on the foremost point of the rim
        up = math.copysign(1, z)
        rim = _RIM @ ((radius * x, radius * y, 0), (-up * radius * y, up * radius * x, 0))
        rim[:, 2] = up * half
        return Face(rim, (0, 0, up)), abs(z)
    wide = _STRIP_MM + _STRIP_RADII * radius
    strip = _SQUARE @ ((-wide * y, wide * x, 0), (0, 0, half)) + (radius * x, radius * y, 0)
    return Face(strip, (x, y, 0), (-y, x, 0)), aside


@lru_cache(maxsize=4096)
def _face_of(hull: Hull, number: int) -> Face:
    corners = hull.corners[hull.faces[number]]
    while (spare := len(corners) - _MOST_CORNERS) > 0:  # those go that stand out least, but no two neighbours at once
        areas = np.linalg.norm(cross(np.roll(corners, 1, 0) - corners, np.roll(corners, -1, 0) - corners), axis=1)
        slight = 1 + 2 * np.argsort(areas[1::2])
        corners = np.delete(corners, slight[: min(spare, len(slight) // 2)], axis=0)
    return Face(corners, hull.normals[number].tolist(), rounding_mm=hull.rounding_mm)


def _foremost_edge(face: Face, way: Floats) -> Face:
    """Of the two at the face's foremost corner, the one that falls away less."""
    heights = face.corners @ way
    at = int(heights.argmax())
    edges = face.corners[[at - 1, (at + 1) % len(heights)]] - face.corners[at]
    lengths = np.sqrt(np.add.reduce(np.square(edges), axis=1))
    flatter = (edges @ way / lengths).argmax()
    along = edges[flatter] / lengths[flatter]
    normal = way - along * (along @ way)
    normal /= math.hypot(*normal)
    across, half = cross(along, normal), edges[flatter] / 2
    strip = _SQUARE @ (across * (_STRIP_MM + _STRIP_RADII * face.rounding_mm), half) + (face.corners[at] + half)
    return Face(strip, normal.tolist(), across.tolist(), face.rounding_mm)
