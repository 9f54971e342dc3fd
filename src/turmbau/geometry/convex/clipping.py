"""The part of one surface that lies over a face of another."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import CLIPPING_MM, FLANK_COSINE, TINY
from turmbau.geometry.convex.posed import Outline
from turmbau.geometry.convex.triples import crossed, square_to
from turmbau.scene.rotations import vector

_SAME_POINT_MM = 1e-5


def over_faces(faces: Sequence[Outline], others: Sequence[Outline], overhang_mm: float) -> tuple[Floats, Floats]:
    """The corners of what lies over the faces, or no more than so far beside them, and their heights above them."""
    clipped = [(face, _clipped(face, other, overhang_mm)) for face in faces for other in others]
    points = np.concatenate([each for _, each in clipped])
    heights = np.concatenate([(each - face.corners[0]) @ face.normal for face, each in clipped])
    kept = in_a_ring(points, faces[0].normal)
    return points[kept], heights[kept]


def in_a_ring(points: Floats, normal: Floats) -> list[int]:
    """Their order about their middle, with each place just once."""
    if len(points) < 2:
        return list(range(len(points)))
    across = square_to(vector(normal))
    flat = points @ np.array([across, crossed(vector(normal), across)]).T
    places = flat[:, 0] + 1j * flat[:, 1]
    repeated = np.triu(np.abs(places[:, None] - places) < _SAME_POINT_MM, 1).any(axis=0)
    order = np.angle(places - places.sum() / len(places)).argsort(kind="stable")
    return list(order[~repeated[order]].tolist())


def _clipped(face: Outline, other: Outline, overhang_mm: float) -> Floats:
    """In no order: the ends of what is left of the other's sides, and the face's corners where they are under it."""
    starts = other.corners
    borders, limits = _borders(face.corners, face.normal)
    beyond = starts @ borders.T - (limits + overhang_mm + CLIPPING_MM)
    is_out = beyond > 0
    if not is_out.any():
        return starts
    if is_out.all(axis=0).any():
        return starts[:0]
    ways, next_beyond = _following(starts) - starts, _following(beyond)
    ends_out, falls = next_beyond > 0, beyond - next_beyond
    shares = beyond / np.where(is_out != ends_out, falls, 1)
    enter = np.where(is_out, np.where(ends_out, 2, shares), 0).max(axis=1)
    leave = np.where(ends_out & ~is_out, shares, 1).min(axis=1)
    left = enter <= leave
    found = [(starts + enter[:, None] * ways)[left], (starts + leave[:, None] * ways)[left & (leave < 1)]]
    if len(starts) > 2 and (slope := float(other.normal @ face.normal)) < -FLANK_COSINE / 10:
        sides, side_limits = _borders(starts, -face.normal)
        under = face.corners[(face.corners @ sides.T <= side_limits).all(axis=1)]
        found.append(under + ((starts[0] - under) @ other.normal / slope)[:, None] * face.normal)
    return np.concatenate(found)


def _following(rows: Floats) -> Floats:
    return np.concatenate([rows[1:], rows[:1]])


def _borders(corners: Floats, normal: Floats) -> tuple[Floats, Floats]:
    """The outward normal of each side, as seen along that normal, and how far along it the side is."""
    borders = cross(_following(corners) - corners, normal)
    borders /= np.maximum(np.sqrt((borders * borders).sum(axis=1, keepdims=True)), TINY)
    return borders, (borders * corners).sum(axis=1)
