"""The patches through which pieces can press on each other and on the floor."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.arrays import UP, Bools, Floats, Ints
from turmbau.base.tolerances import BEARING_GAP_MM, CLIPPING_MM, PARALLEL_COSINE
from turmbau.geometry.orientation import tilted
from turmbau.geometry.separation import FACE_AXES, closest_points, separate
from turmbau.geometry.solids import Solids

FLOOR = -1
_FACE_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
_OTHER_AXES = np.array([(1, 2), (2, 0), (0, 1)])

_Patch = tuple[Floats, list[float]]


class Contact(Struct, frozen=True, eq=False):
    lower: int  # a box's index, or FLOOR
    upper: int
    normal: Floats  # from the lower to the upper; it never points down
    points: Floats  # (k, 3): the corners of the patch
    gaps_mm: list[float]  # at each of them; negative for an overlap
    doubtful: bool = False
    """Where edge meets edge, a hair decides which face takes the load. Each such face has a doubtful contact."""

    def within(self, reach_mm: float) -> "Contact | None":
        if max(self.gaps_mm, default=math.inf) <= reach_mm:
            return self
        near = [index for index, gap in enumerate(self.gaps_mm) if gap <= reach_mm]
        gaps = [self.gaps_mm[index] for index in near]
        return replace(self, points=self.points[near], gaps_mm=gaps) if near else None


def find_contacts(solids: Solids, reach_mm: float = BEARING_GAP_MM, far_side_mm: float = 0.0) -> list[Contact]:
    """Wherever surfaces are within `reach_mm`, except where level pieces meet only along an edge.

    A patch that is in reach keeps its corners up to `far_side_mm` farther away.
    """
    contacts = []
    for index in np.flatnonzero(solids.bottoms <= reach_mm).tolist():
        corners = solids.corners[index]
        contacts.append(Contact(FLOOR, index, UP, corners, corners[:, 2].tolist()))

    first, second = solids.near_pairs(reach_mm / 2)
    apart = separate(solids[first], solids[second])
    leans = tilted(solids)
    bearing = (apart.widest <= reach_mm) & (leans[first] | leans[second] | ~apart.grazes(BEARING_GAP_MM))
    pairs, axes = _contact_axes(apart.normals[bearing], apart.gaps[bearing], (leans[first] | leans[second])[bearing])
    doubtful = np.bincount(pairs)[pairs] > 1
    pairs = np.flatnonzero(bearing)[pairs]
    first, second, normals = first[pairs], second[pairs], apart.normals[pairs, axes]
    by_face, by_second = axes < FACE_AXES, axes >= 3
    owners, others = np.where(by_second, (second, first), (first, second))[:, by_face]
    outwards = np.where(by_second[:, None], -normals, normals)[by_face]
    # At an edge, the other piece may lie just beside the face.
    overhangs = np.where(doubtful, np.maximum(apart.widest[pairs], 0) + BEARING_GAP_MM, 0)[by_face]
    patches = _clipped_faces(solids[owners], solids[others], axes[by_face] % 3, outwards, overhangs)
    for a, b, axis, normal, in_doubt in zip(
        first.tolist(), second.tolist(), axes.tolist(), normals, doubtful.tolist(), strict=True
    ):
        points, gaps = next(patches) if axis < FACE_AXES else _crossed_edges(solids, a, b, axis - FACE_AXES, normal)
        lower, upper, normal = (a, b, normal) if normal[2] >= 0 else (b, a, -normal)
        contacts.append(Contact(lower, upper, normal, points, gaps, in_doubt))
    in_reach = (contact for contact in contacts if min(contact.gaps_mm, default=math.inf) <= reach_mm)
    return narrowed(in_reach, reach_mm + far_side_mm)


def narrowed(contacts: Iterable[Contact], reach_mm: float) -> list[Contact]:
    """What `find_contacts` gives for a smaller reach."""
    return [near for contact in contacts if (near := contact.within(reach_mm))]


def _contact_axes(normals: Floats, gaps: Floats, leaning: Bools) -> tuple[Ints, Ints]:
    """A pair and an axis for each contact.

    That is the widest axis, but a face wherever it will do: nearly parallel faces share a patch, not a point.
    A leaning pair also gets each face that points another way and is as wide.
    """
    pairs, face, widest = np.arange(len(gaps)), gaps[:, :FACE_AXES].argmax(axis=1), gaps.argmax(axis=1)
    as_wide = gaps[:, :FACE_AXES] >= gaps[pairs, widest, None] - BEARING_GAP_MM / 4
    parallel = (normals[pairs, face] * normals[pairs, widest]).sum(axis=1) > PARALLEL_COSINE
    chosen = np.where(as_wide[pairs, face] | parallel, face, widest)
    if not leaning.any():
        return pairs, chosen
    other_way = (normals[:, :FACE_AXES] * normals[pairs, chosen, None]).sum(axis=2) <= PARALLEL_COSINE
    tied_pairs, tied_faces = np.nonzero(as_wide & other_way & leaning[:, None])
    return np.append(pairs, tied_pairs), np.append(chosen, tied_faces)


def _clipped_faces(owners: Solids, others: Solids, axes: Ints, outwards: Floats, overhangs: Floats) -> Iterator[_Patch]:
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


def _crossed_edges(solids: Solids, a: int, b: int, edge_pair: int, normal: Floats) -> _Patch:
    def edge(index: int, along: int, outward: Floats) -> tuple[Floats, Floats]:
        arms = solids.axes[index] * solids.halves[index][:, None]
        signs = np.sign(arms @ outward)
        signs[along] = 0
        middle = solids.centres[index] + signs @ arms
        return middle - arms[along], middle + arms[along]

    on_a, on_b = closest_points(*edge(a, edge_pair // 3, normal), *edge(b, edge_pair % 3, -normal))
    return ((on_a + on_b) / 2)[None], [float((on_b - on_a) @ normal)]
