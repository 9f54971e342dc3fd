"""The patches in which boxes meet, many pairs at a time."""

from collections.abc import Iterator

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import BEARING_GAP_MM, CLIPPING_MM, FLAT_ON_COSINE, PARALLEL_COSINE, TIE_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import FACE_AXES, closest_points, separate, separate_rounded_boxes

_FACE_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
_OTHER_AXES = np.array([(1, 2), (2, 0), (0, 1)])

_Patch = tuple[Floats, list[float]]


def box_patches(
    boxes: Boxes, first: Ints, second: Ints, leaning: Bools, reach_mm: float
) -> Iterator[tuple[int, int, Floats, Floats, list[float], bool]]:
    """Of sharp ones. For each: its two boxes, the normal between them, its corners, their gaps, and any doubt."""
    apart = separate(boxes[first], boxes[second])
    bearing = (apart.widest <= reach_mm) & (leaning | ~apart.grazes(BEARING_GAP_MM))
    pairs, axes = _contact_axes(apart.normals[bearing], apart.gaps[bearing], leaning[bearing])
    doubtful = np.bincount(pairs)[pairs] > 1
    pairs = np.flatnonzero(bearing)[pairs]
    first, second, normals = first[pairs], second[pairs], apart.normals[pairs, axes]
    by_face, by_second = axes < FACE_AXES, axes >= 3
    owners, others = np.where(by_second, (second, first), (first, second))[:, by_face]
    outwards = np.where(by_second[:, None], -normals, normals)[by_face]
    # At an edge, the other piece may lie just beside the face.
    overhangs = np.where(doubtful, np.maximum(apart.widest[pairs], 0) + BEARING_GAP_MM, 0)[by_face]
    patches = _clipped_faces(boxes[owners], boxes[others], axes[by_face] % 3, outwards, overhangs)
    for a, b, axis, normal, in_doubt in zip(
        first.tolist(), second.tolist(), axes.tolist(), normals, doubtful.tolist(), strict=True
    ):
        points, gaps = next(patches) if axis < FACE_AXES else _crossed_edges(boxes, a, b, axis - FACE_AXES, normal)
        yield a, b, normal, points, gaps, in_doubt


def flat_patches(
    cores: Boxes, roundings: Floats, first: Ints, second: Ints, leaning: Bools, reach_mm: float
) -> tuple[list[tuple[int, int, Floats, Floats, list[float], bool, float]], Bools]:
    """As `box_patches`, each with its roundness, where rounded boxes meet on a flat; and which pairs meet otherwise."""
    apart = separate_rounded_boxes(cores[first], cores[second], roundings[first] + roundings[second])
    widest, pairs, axes = apart.widest, np.arange(len(first)), apart.gaps[:, :FACE_AXES].argmax(axis=1)
    is_open = (widest <= reach_mm) & (leaning | ~apart.grazes(BEARING_GAP_MM))
    parallel = (apart.normals[pairs, axes] * apart.widest_normals).sum(axis=1) > PARALLEL_COSINE
    pairs = np.flatnonzero(is_open & parallel & np.isfinite(apart.gaps[:, 0]))  # a ball has no faces
    axes, found = axes[pairs], []
    owners, others = np.where(axes >= 3, (second[pairs], first[pairs]), (first[pairs], second[pairs]))
    outwards = np.where(axes[:, None] >= 3, -1, 1) * apart.normals[pairs, axes]
    is_round = np.abs(cores.axes[others] @ outwards[:, :, None]).max(axis=(1, 2), initial=0) < FLAT_ON_COSINE
    clipped = _clipped_faces(cores[owners], cores[others], axes % 3, outwards, np.zeros(len(pairs)))
    for at, (points, core_gaps) in enumerate(clipped):
        owner, other = int(owners[at]), int(others[at])
        own_mm, other_mm = float(roundings[owner]), float(roundings[other])
        gaps = [gap - own_mm - other_mm for gap in core_gaps]
        if gaps and min(gaps) <= widest[pairs[at]] + TIE_MM:
            is_open[pairs[at]], points = False, points - other_mm * outwards[at]
            found.append((owner, other, outwards[at], points, gaps, False, other_mm if is_round[at] else 0.0))
    return found, is_open


def _contact_axes(normals: Floats, gaps: Floats, leaning: Bools) -> tuple[Ints, Ints]:
    """A pair and an axis for each contact.

    That is the widest axis, but a face wherever it will do: nearly parallel faces share a patch, not a point.
    A leaning pair also gets each face that points another way and is as wide.
    """
    pairs, face, widest = np.arange(len(gaps)), gaps[:, :FACE_AXES].argmax(axis=1), gaps.argmax(axis=1)
    as_wide = gaps[:, :FACE_AXES] >= gaps[pairs, widest, None] - TIE_MM
    parallel = (normals[pairs, face] * normals[pairs, widest]).sum(axis=1) > PARALLEL_COSINE
    chosen = np.where(as_wide[pairs, face] | parallel, face, widest)
    if not leaning.any():
        return pairs, chosen
    other_way = (normals[:, :FACE_AXES] * normals[pairs, chosen, None]).sum(axis=2) <= PARALLEL_COSINE
    tied_pairs, tied_faces = np.nonzero(as_wide & other_way & leaning[:, None])
    return np.append(pairs, tied_pairs), np.append(chosen, tied_faces)


def _clipped_faces(owners: Boxes, others: Boxes, axes: Ints, outwards: Floats, overhangs: Floats) -> Iterator[_Patch]:
    """For each pair, the part of the other's nearest face that lies over the owner's face, and its corners' gaps."""
    pairs, facing = np.arange(len(axes)), (others.axes @ outwards[:, :, None])[..., 0]
    near, arms = np.abs(facing).argmax(axis=1), others.axes * others.halves[:, :, None]
    middles = others.centres - np.sign(facing[pairs, near])[:, None] * arms[pairs, near]
    faces = (middles - owners.centres)[:, None] + _FACE_CORNERS @ arms[pairs[:, None], _OTHER_AXES[near]]
    polygons = (faces @ owners.axes.transpose(0, 2, 1)).tolist()
    signs = np.sign((owners.axes[pairs, axes] * outwards).sum(axis=1)).tolist()
    for pair, (polygon, axis, halves) in enumerate(zip(polygons, axes.tolist(), owners.halves.tolist(), strict=True)):
        for side in ((axis + 1) % 3, (axis + 2) % 3):
            limit = halves[side] + float(overhangs[pair])
            polygon = _clip(_clip(polygon, side, 1.0, limit), side, -1.0, limit)
        points = np.array(polygon).reshape(-1, 3) @ owners.axes[pair] + owners.centres[pair]
        yield points, [signs[pair] * corner[axis] - halves[axis] for corner in polygon]


def _clip(polygon: list[list[float]], axis: int, sign: float, limit: float) -> list[list[float]]:
    """Sutherland–Hodgman: the part of the polygon where sign · point[axis] ≤ limit."""
    beyond = [sign * point[axis] - limit - CLIPPING_MM for point in polygon]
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


def _crossed_edges(boxes: Boxes, a: int, b: int, edge_pair: int, normal: Floats) -> _Patch:
    def edge(index: int, along: int, outward: Floats) -> tuple[Floats, Floats]:
        arms = boxes.axes[index] * boxes.halves[index][:, None]
        signs = np.sign(arms @ outward)
        signs[along] = 0
        middle = boxes.centres[index] + signs @ arms
        return middle - arms[along], middle + arms[along]

    on_a, on_b = closest_points(*edge(a, edge_pair // 3, normal), *edge(b, edge_pair % 3, -normal))
    return ((on_a + on_b) / 2)[None], [float((on_b - on_a) @ normal)]
