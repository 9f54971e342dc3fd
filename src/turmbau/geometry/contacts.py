"""The patches through which pieces can press on each other and on the floor."""

import math
from collections.abc import Iterable
from itertools import starmap

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.arrays import UP, Bools, Floats, Ints
from turmbau.base.tolerances import BEARING_GAP_MM, SUPPORT_COSINE
from turmbau.geometry.box_patches import box_patches, flat_patches
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.orientation import tilted
from turmbau.geometry.separation import Separation, cores_of
from turmbau.geometry.solids import Solids

FLOOR = -1


class Contact(Struct, frozen=True, eq=False):
    lower: int  # a piece's index, or FLOOR
    upper: int
    normal: Floats  # from the lower to the upper; it never points down
    points: Floats  # (k, 3): the corners of the patch
    gaps_mm: list[float]  # at each of them; negative for an overlap
    doubtful: bool = False
    """Where edge meets edge, a hair decides which face takes the load. Each such face has a doubtful contact."""
    roundness_mm: float = 0.0
    """The radius of the round surface that meets here, or the larger of two; 0 where nothing can roll."""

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
    low, (first, second) = np.flatnonzero(solids.bottoms <= reach_mm).tolist(), solids.near_pairs(reach_mm / 2)
    leans = tilted(solids)
    leaning = leans[first] | leans[second]
    if isinstance(solids, Boxes):
        contacts = [_on_corners(solids, index) for index in low] + _of_boxes(solids, first, second, leaning, reach_mm)
    else:
        contacts = [_on_floor(solids, index) for index in low] + _of_solids(solids, first, second, leaning, reach_mm)
    in_reach = (contact for contact in contacts if min(contact.gaps_mm, default=math.inf) <= reach_mm)
    return narrowed(in_reach, reach_mm + far_side_mm)


def narrowed(contacts: Iterable[Contact], reach_mm: float) -> list[Contact]:
    """What `find_contacts` gives for a smaller reach."""
    return [near for contact in contacts if (near := contact.within(reach_mm))]


def with_all_above(places: Iterable[int], contacts: Iterable[Contact]) -> set[int]:
    """These, and all that rest on them: even in part, or through others."""
    above: dict[int, list[int]] = {}
    for contact in contacts:
        if contact.normal[2] > SUPPORT_COSINE:
            above.setdefault(contact.lower, []).append(contact.upper)
    found = set(waiting := list(places))
    for place in waiting:
        waiting += (new := set(above.get(place, ())) - found)
        found |= new
    return found


def _upwards(
    a: int, b: int, normal: Floats, points: Floats, gaps_mm: list[float], doubtful: bool, roundness_mm: float = 0.0
) -> Contact:
    lower, upper, normal = (a, b, normal) if normal[2] >= 0 else (b, a, -normal)
    return Contact(lower, upper, normal, points, gaps_mm, doubtful, roundness_mm)


def _on_corners(solids: Solids, index: int) -> Contact:
    corners = solids.corners[index]
    return Contact(FLOOR, index, UP, corners, corners[:, 2].tolist())


def _of_boxes(boxes: Boxes, first: Ints, second: Ints, leaning: Bools, reach_mm: float) -> list[Contact]:
    return list(starmap(_upwards, box_patches(boxes, first, second, leaning, reach_mm)))


def _on_floor(solids: Solids, index: int) -> Contact:
    if solids.shapes[index].box_halves:
        return _on_corners(solids, index)

    from turmbau.geometry.convex import pairs, patches  # late, as below: a check of boxes starts quicker without them

    origin = solids.centres[index] * (1, 1, 0)
    patch = patches.floor_patch(pairs.Body(solids, index, origin))
    return Contact(FLOOR, index, UP, patch.points + origin, patch.gaps_mm.tolist(), roundness_mm=patch.roundness_mm)


def _of_solids(solids: Solids, first: Ints, second: Ints, leaning: Bools, reach_mm: float) -> list[Contact]:
    """Each pair by the quickest way that serves it."""
    boxy, cores, roundings = cores_of(solids)
    is_open, is_sharp = ~(boxy[first] & boxy[second]), roundings[first] + roundings[second] == 0
    sharp, rounded, contacts = ~is_open & is_sharp, ~is_open & ~is_sharp, []
    if sharp.any():
        contacts += _of_boxes(cores, first[sharp], second[sharp], leaning[sharp], reach_mm)
    if rounded.any():
        on_flats, is_open[rounded] = flat_patches(
            cores, roundings, first[rounded], second[rounded], leaning[rounded], reach_mm
        )
        contacts += starmap(_upwards, on_flats)
    for a, b, is_leaning in zip(*(each[is_open].tolist() for each in (first, second, leaning)), strict=True):
        contacts += _of_any_shapes(solids, a, b, is_leaning, reach_mm)
    return contacts


def _of_any_shapes(solids: Solids, a: int, b: int, leaning: bool, reach_mm: float) -> list[Contact]:
    from turmbau.geometry.convex import pairs, patches

    pair = pairs.Pair(solids, a, solids, b)
    normals, gaps = pair.widest_flats()
    if gaps.max(initial=0) > reach_mm:
        return []
    if not leaning and Separation(normals[None], gaps[None], np.ones((1, len(gaps)))).grazes(BEARING_GAP_MM)[0]:
        return []
    return [
        _upwards(a, b, normal, points + pair.origin, gaps_mm.tolist(), doubtful, roundness_mm)
        for normal, points, gaps_mm, roundness_mm, doubtful in patches.patches_within(pair, reach_mm)
    ]
