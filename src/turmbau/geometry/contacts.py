"""The patches through which pieces can press on each other and on the floor."""

from dataclasses import dataclass

import numpy as np

from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.orientation import tilted
from turmbau.geometry.separation import FACE_AXES, closest_points, separate
from turmbau.tolerances import BEARING_GAP_MM

FLOOR = -1
_UP = np.array([0.0, 0.0, 1.0])
_FACE_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
_OTHER_AXES = ([1, 2], [2, 0], [0, 1])


@dataclass(frozen=True, eq=False)
class Contact:
    lower: int  # a box's index, or FLOOR
    upper: int
    normal: Floats  # from the lower to the upper; it never points down
    points: Floats  # (k, 3): the corners of the patch
    gap_mm: float  # the narrowest; negative for an overlap


def find_contacts(boxes: Boxes, reach_mm: float = BEARING_GAP_MM) -> list[Contact]:
    """Wherever surfaces are within `reach_mm`, except where level pieces meet only along an edge."""
    contacts = []
    for index in np.flatnonzero(boxes.bottoms <= reach_mm).tolist():
        corners = boxes.corners[index]
        heights = corners[:, 2]
        contacts.append(Contact(FLOOR, index, _UP, corners[heights <= reach_mm + 1e-9], float(heights.min())))

    first, second = boxes.near_pairs(reach_mm / 2)
    apart = separate(boxes[first], boxes[second])
    leans = tilted(boxes)
    bearing = (apart.widest <= reach_mm) & (leans[first] | leans[second] | ~apart.grazes(BEARING_GAP_MM))
    for pair in np.flatnonzero(bearing).tolist():
        a, b = int(first[pair]), int(second[pair])
        axis = _contact_axis(apart.normals[pair], apart.gaps[pair])
        normal = apart.normals[pair, axis]
        if axis >= FACE_AXES:
            points, gaps = _crossed_edges(boxes, a, b, axis - FACE_AXES, normal)
        elif axis < 3:
            points, gaps = _clipped_face(boxes, a, b, axis, normal)
        else:
            points, gaps = _clipped_face(boxes, b, a, axis - 3, -normal)
        if len(gaps) and (narrowest := float(gaps.min())) <= reach_mm:
            lower, upper, normal = (a, b, normal) if normal[2] >= 0 else (b, a, -normal)
            contacts.append(Contact(lower, upper, normal, points[gaps <= reach_mm], narrowest))
    return contacts


def _contact_axis(normals: Floats, gaps: Floats) -> int:
    """The widest axis, but a face wherever it will do: nearly parallel faces share a patch, not a point."""
    face, widest = int(gaps[:FACE_AXES].argmax()), int(gaps.argmax())
    if gaps[widest] <= gaps[face] + BEARING_GAP_MM / 4 or normals[face] @ normals[widest] > 0.999:
        return face
    return widest


def _clipped_face(boxes: Boxes, owner: int, other: int, axis: int, outward: Floats) -> tuple[Floats, Floats]:
    """The part of `other`'s nearest face that lies over `owner`'s face, and its corners' gaps."""
    facing = boxes.axes[other] @ outward
    near = int(np.abs(facing).argmax())
    arms = boxes.axes[other] * boxes.halves[other][:, None]
    middle = boxes.centres[other] + (arms[near] if facing[near] < 0 else -arms[near])
    face = middle + _FACE_CORNERS @ arms[_OTHER_AXES[near]]
    polygon = ((face - boxes.centres[owner]) @ boxes.axes[owner].T).tolist()
    for side in _OTHER_AXES[axis]:
        for sign in (1.0, -1.0):
            polygon = _clip(polygon, side, sign, float(boxes.halves[owner, side]))
    offsets = np.array(polygon).reshape(-1, 3) @ boxes.axes[owner]
    return offsets + boxes.centres[owner], offsets @ outward - boxes.halves[owner, axis]


def _clip(polygon: list[list[float]], axis: int, sign: float, limit: float) -> list[list[float]]:
    """Sutherland–Hodgman: the part of the polygon where sign · point[axis] ≤ limit."""
    beyond = [sign * point[axis] - limit - 1e-7 for point in polygon]
    if max(beyond, default=0) <= 0:
        return polygon
    kept = []
    for index, point in enumerate(polygon):
        before, here = beyond[index - 1], beyond[index]
        if (before > 0) != (here > 0):
            share = before / (before - here)
            kept.append([p + share * (q - p) for p, q in zip(polygon[index - 1], point, strict=True)])
        if here <= 0:
            kept.append(point)
    return kept


def _crossed_edges(boxes: Boxes, a: int, b: int, edge_pair: int, normal: Floats) -> tuple[Floats, Floats]:
    def edge(index: int, along: int, outward: Floats) -> tuple[Floats, Floats]:
        arms = boxes.axes[index] * boxes.halves[index][:, None]
        signs = np.sign(arms @ outward)
        signs[along] = 0
        middle = boxes.centres[index] + signs @ arms
        return middle - arms[along], middle + arms[along]

    on_a, on_b = closest_points(*edge(a, edge_pair // 3, normal), *edge(b, edge_pair % 3, -normal))
    return ((on_a + on_b) / 2)[None], np.array([(on_b - on_a) @ normal])
