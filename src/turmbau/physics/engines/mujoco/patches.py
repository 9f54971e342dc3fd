"""The points at which two parts face each other.

MuJoCo keeps four of them at most, and one where two cylinders lie side by side. A disc on four points tips at 71% of
its radius, and a log on one rocks for ever.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import NEGLIGIBLE, TINY
from turmbau.scene.pieces import TABLE_REACH_MM
from turmbau.scene.shapes.parts import Cylinder, Hull, Part

_MOST_CORNERS = 32  # of a face, and of a rim; such a polygon stays within 0.5% of its circle
_MOST_POINTS = 16  # of a patch
_STRIP_RADII = 0.02  # a cylinder's side is clipped as a strip that reaches this far from its line
_ON_BORDER_MM = 1e-4  # flush borders lie within each other
_DISTINCT_MM = 0.05


def _circle(count: int) -> Floats:
    angles = np.arange(count) * 2 * math.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


_RIM, _WAYS = _circle(_MOST_CORNERS), _circle(_MOST_POINTS)
_STRIP = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


class Face(NamedTuple):
    corners: Floats
    """Counter-clockwise from outside."""
    normal: Sequence[float]
    across: Sequence[float] = (0.0, 0.0, 0.0)
    """For a line, the way in which it has been widened."""
    rounding_mm: float = 0.0


_TABLE = Face(np.column_stack([10 * TABLE_REACH_MM * _STRIP, np.zeros(4)]), (0, 0, 1))


def has_wide_faces(part: Part) -> bool:
    """With more corners than MuJoCo keeps."""
    return isinstance(part, Cylinder) or any(len(face) > 4 for face in part.faces)


def face_towards(part: Part | None, way: Floats) -> Face:
    """The one that faces most nearly along this unit vector. None is the table."""
    if part is None:
        return _TABLE
    if not isinstance(part, Cylinder):
        return _face_of(part, int((part.normals @ way).argmax()))
    (x, y, z), radius, half = way.tolist(), part.rim_radius_mm, part.half_height_mm
    aside = math.hypot(x, y)
    x, y = (x / aside, y / aside) if aside > NEGLIGIBLE else (1.0, 0.0)
    if abs(z) > aside:  # a corner of the cap lies on the foremost point of the rim
        up = math.copysign(1, z)
        rim = _RIM @ ((radius * x, radius * y, 0), (-up * radius * y, up * radius * x, 0))
        rim[:, 2] = up * half
        return Face(rim, (0, 0, up))
    wide = _STRIP_RADII * radius
    strip = _STRIP @ ((-wide * y, wide * x, 0), (0, 0, half)) + (radius * x, radius * y, 0)
    return Face(strip, (x, y, 0), (-y, x, 0))


@lru_cache(maxsize=4096)
def _face_of(hull: Hull, number: int) -> Face:
    corners = hull.corners[hull.faces[number]]
    while len(corners) > _MOST_CORNERS:  # those go first that stand out least
        before, after = np.roll(corners, 1, axis=0) - corners, np.roll(corners, -1, axis=0) - corners
        least = np.linalg.norm(np.cross(before, after), axis=1).argmin()
        corners = np.delete(corners, least, axis=0)
    return Face(corners, hull.normals[number].tolist(), rounding_mm=hull.rounding_mm)


def patches(faces: Sequence[Face], turns: Floats, centres: Floats) -> tuple[Ints, Floats, Floats]:
    """Some points for each pair of faces, which follow each other: the pair, the point and the gap there.

    All is in the frame of the pair's contact, whose first axis points from the first face to the second. For each face,
    `turns` takes its piece's axes there, and `centres` is where its piece's centre is.
    """
    most = max(len(face.corners) for face in faces)
    own = np.empty((len(faces), most, 3))
    for row, face in zip(own, faces, strict=True):
        row[:] = face.corners[-1]
        row[: len(face.corners)] = face.corners
    corners = own @ turns + centres[:, None]
    normals, across = (np.array([(face.normal, face.across) for face in faces]) @ turns).transpose(1, 0, 2)
    outlines = corners[..., 1:].copy()
    outlines[1::2] = outlines[1::2, ::-1]
    points, inside = _overlaps(outlines)
    if across.any():
        middles = (corners[:, 0, 1:] + corners[:, 2, 1:]) / 2
        for side in (0, 1):
            way = across[side::2, None, 1:]
            points -= np.add.reduce((points - middles[side::2, None]) * way, axis=2, keepdims=True) * way

    # Each face is a plane: its height along the first axis is its level, plus its slope times the point.
    slopes = -normals[:, 1:] / normals[:, :1]
    levels = corners[:, 0, 0] - np.add.reduce(slopes * corners[:, 0, 1:], axis=1)
    levels += np.copysign([face.rounding_mm for face in faces], normals[:, 0])
    pairs, points = _outermost(points, inside, slopes[::2] - slopes[1::2])
    near, far = (levels[side::2][pairs] + np.add.reduce(slopes[side::2][pairs] * points, axis=1) for side in (0, 1))
    return pairs, np.column_stack([(near + far) / 2, points]), far - near


def _overlaps(outlines: Floats) -> tuple[Floats, Bools]:
    """For each two convex outlines, where each edge of either enters the other, and whether it does."""
    count, corners = outlines.shape[:2]
    following = np.arange(1, corners + 1) % corners
    edges = outlines[:, following] - outlines
    inwards = edges[..., ::-1] * (-1, 1) / (np.hypot(edges[..., :1], edges[..., 1:]) + TINY)
    borders = np.add.reduce(inwards * outlines, axis=2) - _ON_BORDER_MM
    others = np.arange(count) ^ 1
    starts = inwards[others] @ outlines.transpose(0, 2, 1) - borders[others, :, None]  # outline, border, edge
    gains = starts[..., following] - starts
    crossings = -starts / np.where(gains == 0, TINY, gains)
    enters = np.maximum.reduce(crossings, axis=1, where=gains >= 0, initial=0)
    leaves = np.minimum.reduce(crossings, axis=1, where=gains < 0, initial=1)
    points = outlines + np.minimum(enters, 1)[..., None] * edges
    return points.reshape(count // 2, -1, 2), (enters <= leaves).reshape(count // 2, -1)


def _outermost(points: Floats, inside: Bools, closing: Floats) -> tuple[Ints, Floats]:
    """In ways all round. The gap closes along the first, so a piece that leans has the point that it tips over."""
    angles = np.arctan2(closing[:, 1], closing[:, 0])
    cosines, sines = np.cos(angles), np.sin(angles)
    ways = _WAYS @ np.array([(cosines, -sines), (sines, cosines)]).T
    reaches = np.where(inside[:, None], ways @ points.transpose(0, 2, 1), -np.inf)
    chosen = points[np.arange(len(points))[:, None], reaches.argmax(axis=2)]
    kept = np.empty(chosen.shape[:2], bool)
    kept[:, 1:] = _apart(chosen[:, 1:], chosen[:, :-1]) & _apart(chosen[:, 1:], chosen[:, :1])
    kept[:, 0] = True
    kept &= np.logical_or.reduce(inside, axis=1, keepdims=True)
    return kept.nonzero()[0], chosen[kept]


def _apart(points: Floats, others: Floats) -> Bools:
    return np.asarray(np.add.reduce(np.abs(points - others), axis=2) > _DISTINCT_MM)
