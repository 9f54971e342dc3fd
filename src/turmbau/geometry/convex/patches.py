"""The patches in which two solids of any shape meet."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import UP, Floats
from turmbau.base.tolerances import BEARING_GAP_MM, CROSSED_SINE, OVERLAP_MM, PARALLEL_COSINE, TIE_MM, TOUCH_MM
from turmbau.geometry.convex import seams
from turmbau.geometry.convex.approach import Approach
from turmbau.geometry.convex.clipping import in_a_ring, over_faces
from turmbau.geometry.convex.pairs import Body, Pair
from turmbau.geometry.convex.posed import Line, PosedHull
from turmbau.geometry.convex.triples import between_segments, crossed, dot, minus, on_segment, stepped, unit
from turmbau.scene.rotations import Vector

_PARALLEL_SINE = math.sqrt(1 - PARALLEL_COSINE**2)
_LEAST_RISE_SINE = 1e-3  # half of what a ball needs to start rolling
_MOST_FACETS = 8  # as many as meet at a corner of a mesh
_SAME_PLACE_MM = 0.1
_LEAST_AGREEMENT = math.cos(math.radians(20))  # normals that spread wider are those of the seam itself
_SAME_NORMAL_COSINE = 1 - 1e-5  # a search that is exact in the gap is only so good in the normal of a round surface


class Patch(NamedTuple):
    normal: Floats  # from the first solid to the second
    points: Floats
    gaps_mm: Floats
    roundness_mm: float
    doubtful: bool = False


class _Face(NamedTuple):
    gap_mm: float
    side: int  # 0 for the first solid, and 1 for the second
    number: int
    normal: Floats  # from the first to the second


def floor_patch(body: Body) -> Patch:
    """For a body that is measured from a point of the floor."""
    points = np.concatenate([outline.corners for outline in body.envelope.facing(-UP, -UP)])
    points = points[in_a_ring(points, UP)]
    return Patch(UP, points, points[:, 2], body.envelope.roundness_mm(-UP))


def patches_within(pair: Pair, reach_mm: float) -> list[Patch]:
    found, hidden = [], []
    for a, b, near in pair.within(reach_mm):
        own = _Meeting(pair, a, b, near).patches(reach_mm)
        found += own
        if near.gap_mm <= BEARING_GAP_MM and all(patch.gaps_mm.min() > BEARING_GAP_MM for patch in own):
            hidden.append(near)
    return found + list(_on_seams(pair, hidden))


def _on_seams(pair: Pair, hidden: list[Approach]) -> Iterator[Patch]:
    """On a ridge, two parts may each hide the other's nearest point. The ridge then pushes between their normals."""
    while hidden:
        together = [near for near in hidden if math.dist(near.on_first, hidden[0].on_first) < _SAME_PLACE_MM]
        hidden = [near for near in hidden if near not in together]
        normal, deepest = np.mean([near.normal for near in together], axis=0), min(together)
        agreement = float(np.linalg.norm(normal))
        if _LEAST_AGREEMENT < agreement < _SAME_NORMAL_COSINE:
            normal = normal / agreement
            roundness_mm = max(pair.first.envelope.roundness_mm(normal), pair.second.envelope.roundness_mm(-normal))
            yield Patch(normal, np.array([deepest.on_first]), np.array([deepest.gap_mm]), roundness_mm, doubtful=True)


def nearest_approach(pair: Pair) -> Approach:
    """Of parts that are as near, those that meet on the outside, and of them the pair that pushes most upright."""
    tied = pair.nearest(TIE_MM)
    if len(tied) == 1 or tied[0][2].gap_mm > TOUCH_MM:
        return tied[0][2]
    upright_first = sorted(tied, key=lambda each: -round(abs(each[2].normal[2]), 6))
    chosen = next((each for each in upright_first if not _is_on_a_seam(pair, *each)), tied[0])
    return chosen[2]._replace(gap_mm=tied[0][2].gap_mm)


def _is_on_a_seam(pair: Pair, a: int, b: int, near: Approach) -> bool:
    meeting, normal = _Meeting(pair, a, b, near), np.array(near.normal)
    return meeting.is_hidden(normal, np.array([near.on_first]), np.array([near.gap_mm]), _LEAST_RISE_SINE)


class _Meeting:
    """Of one part of each solid."""

    def __init__(self, pair: Pair, a: int, b: int, near: Approach) -> None:
        self._bodies, self._numbers = (pair.first, pair.second), (a, b)
        self._parts = pair.first.part(a), pair.second.part(b)
        self._near, self._normal, self._is_convex = near, np.array(near.normal), pair.is_convex

    def patches(self, reach_mm: float) -> list[Patch]:
        """A face wherever one will do: nearly parallel faces share a patch, not a point."""
        gap_mm, faces = self._near.gap_mm, self._faces()
        as_wide = [face for face in faces if face.gap_mm >= gap_mm - TIE_MM]
        is_round = any(part.rounding_mm for part in self._parts)
        tied = [] if is_round else _distinct(as_wide)
        if len(tied) > 1:  # at an edge, the other piece may lie just beside the face
            beside = (self._on_face(face, max(gap_mm, 0) + BEARING_GAP_MM) for face in tied)
            if len(open_ones := [patch for patch in beside if patch]) > 1:
                return [patch._replace(doubtful=True) for patch in open_ones]
        parallel = [face for face in faces if face.normal @ self._normal > PARALLEL_COSINE]
        found = self._on_any(tied + parallel, 0)
        if found and found[0].gaps_mm.min() <= gap_mm + TIE_MM:
            return found
        if edge := self._on_edges():
            return [*found, edge]
        return found if found and gap_mm >= 0 else self._beside_a_seam(reach_mm)

    def _beside_a_seam(self, reach_mm: float) -> list[Patch]:
        """The nearest point is hidden. The surface next to it may still be overlapped, or be settled onto."""
        gap_mm = self._near.gap_mm
        faces = [face for face in self._faces(every_facet=gap_mm < 0) if face.gap_mm >= min(gap_mm, 0) - OVERLAP_MM]
        over = (patch for face in faces[:_MOST_FACETS] if (patch := self._on_face(face, 0)))
        found = sorted(over, key=lambda patch: patch.gaps_mm.min())[:1] if gap_mm < 0 else self._on_any(faces, 0)
        if found or gap_mm <= BEARING_GAP_MM:
            return found
        later = self._on_any(faces, reach_mm)
        return [patch._replace(gaps_mm=np.maximum(patch.gaps_mm, gap_mm), doubtful=True) for patch in later]

    def _faces(self, every_facet: bool = False) -> list[_Face]:
        """Widest first, those that are near: the flats of both, and the facet of each that is most like the normal."""
        faces, least_mm = [], min(self._near.gap_mm, 0) - OVERLAP_MM
        for side, sign in enumerate((1, -1)):
            own, other = self._parts[side], self._parts[1 - side]
            if own.is_ball:
                continue
            cosines = own.normals @ (sign * self._normal)
            numbers = np.arange(len(cosines)) if every_facet else np.array(sorted({*own.flats, int(cosines.argmax())}))
            normals = own.normals[numbers]
            gaps = -own.reach(normals) - other.reach(-normals)
            for at in np.flatnonzero((gaps >= least_mm) | (cosines[numbers] > PARALLEL_COSINE)).tolist():
                if not seams.is_inner(self._bodies[side], self._numbers[side], int(numbers[at])):
                    faces.append(_Face(float(gaps[at]), side, int(numbers[at]), sign * normals[at]))
        return sorted(faces, key=lambda face: -face.gap_mm)

    def _on_any(self, faces: list[_Face], overhang_mm: float) -> list[Patch]:
        return next(([patch] for face in faces if (patch := self._on_face(face, overhang_mm))), [])

    def _on_face(self, face: _Face, overhang_mm: float) -> Patch | None:
        own, other, sign = self._parts[face.side], self._parts[1 - face.side], 1 - 2 * face.side
        inwards = -sign * face.normal
        nearest_way = -sign * self._normal if face.normal @ self._normal > PARALLEL_COSINE else inwards
        points, gaps = over_faces(own.faces_like(face.number), other.facing(inwards, nearest_way), overhang_mm)
        if not len(points):
            return None
        on_first = points if face.side else points - gaps[:, None] * face.normal
        if self.is_hidden(face.normal, on_first, gaps, _PARALLEL_SINE):
            return None
        return Patch(face.normal, points, gaps, other.roundness_mm(inwards))

    def _on_edges(self) -> Patch | None:
        """One point, or the ends of a line where both edges run the same way."""
        first, second = self._parts
        normal, on_first, gaps = self._normal, [self._near.on_first], [self._near.gap_mm]
        if first.is_ball or second.is_ball:
            centre, from_centre_mm = (
                (first.middle, first.rounding_mm) if first.is_ball else (second.middle, -second.rounding_mm - gaps[0])
            )
            on_first = [stepped(centre, self._near.normal, from_centre_mm)]
        elif (line := first.line(normal)) and (other_line := second.line(-normal)):
            near = _polished(self._near, line, other_line)
            ends = [each for each in _ends(near.normal, line, other_line) if each[1] >= near.gap_mm - TIE_MM]
            if not ends or min(gap for _, gap in ends) > near.gap_mm + TIE_MM:
                ends.append((near.on_first, near.gap_mm))
            normal, on_first, gaps = np.array(near.normal), [point for point, _ in ends], [gap for _, gap in ends]
        points, gaps_mm = np.array(on_first), np.array(gaps)
        if self.is_hidden(normal, points, gaps_mm, _LEAST_RISE_SINE):
            return None
        roundness_mm = max(first.roundness_mm(normal), second.roundness_mm(-normal))
        return Patch(normal, points + gaps_mm[:, None] / 2 * normal, gaps_mm, roundness_mm)

    def is_hidden(self, normal: Floats, on_first: Floats, gaps_mm: Floats, least_sine: float) -> bool:
        """Whether another part of either solid is in the way."""
        if self._is_convex:
            return False
        sides = ((normal, on_first), (-normal, on_first + gaps_mm[:, None] * normal))
        for body, number, part, (outwards, points) in zip(self._bodies, self._numbers, self._parts, sides, strict=True):
            if body.is_convex or not isinstance(part, PosedHull):
                continue
            cosines = part.normals @ outwards
            if cosines.max() >= math.sqrt(1 - least_sine**2):
                if seams.covers_face(body, number, int(cosines.argmax()), points):
                    return True
            elif seams.covers_edge(
                body, number, points[gaps_mm <= gaps_mm.min() + TIE_MM].mean(axis=0), outwards, least_sine
            ):
                return True
        return False


def _distinct(faces: list[_Face]) -> list[_Face]:
    kept: list[_Face] = []
    for face in faces:
        if all(face.normal @ other.normal <= PARALLEL_COSINE for other in kept):
            kept.append(face)
    return kept


def _polished(near: Approach, line: Line, other: Line) -> Approach:
    """Where it is these two that meet, and one is round, its normal and its place are known exactly."""
    here, there = between_segments(line.start, line.end, other.start, other.end)
    apart_mm = math.dist(here, there)
    gap_mm = apart_mm - line.radius_mm - other.radius_mm
    if apart_mm < TIE_MM or abs(gap_mm - near.gap_mm) > TIE_MM / 100:
        return near
    normal = unit(minus(there, here))
    is_same = dot(normal, near.normal) > _SAME_NORMAL_COSINE
    return Approach(gap_mm, normal, stepped(here, normal, line.radius_mm)) if is_same else near


def _ends(normal: Vector, line: Line, other: Line) -> Iterator[tuple[Vector, float]]:
    """Of the stretch along which the two run side by side: a point on the first, and the gap there."""
    way = unit(minus(line.end, line.start))
    if math.hypot(*crossed(way, unit(minus(other.end, other.start)))) > CROSSED_SINE:
        return
    ends = [on_segment(line.start, line.end, end) for end in (other.start, other.end)]
    if math.dist(*ends) < BEARING_GAP_MM:
        return
    radii_mm = line.radius_mm + other.radius_mm
    for here in ends:
        between = minus(on_segment(other.start, other.end, here), here)
        along = dot(between, normal)
        aside = math.hypot(*stepped(between, normal, -along))
        gap_mm = math.hypot(along, aside) - radii_mm if radii_mm else max(along, aside if aside > TIE_MM else along)
        yield stepped(here, normal, line.radius_mm), gap_mm
