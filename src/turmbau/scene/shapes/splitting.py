"""Splits a volume into convex parts, by cutting it along its creases until each piece all but fills its hull."""

import heapq
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.tolerances import TINY
from turmbau.scene.shapes.creases import Creases, Plane
from turmbau.scene.shapes.polyhedra import MOST_PARTS, THINNEST_PART_MM
from turmbau.scene.shapes.volumes import snapped, surface_of, thickness_mm

if TYPE_CHECKING:
    from manifold3d import Manifold

_AMPLE_PARTS = 1000  # from here on, a looser fit will do
_LOOSER = 3
_MOST_WORK = 1_000_000  # in triangles that have gone under the knife; unlike a time, it is the same on every machine
_WORK_OF_A_CUT = 100
_MOST_SETBACKS = 12  # cuts on the way to one part that leave no fewer creases; a sound mesh has hardly any
_SNAPPING_BLURS = 10
_MARBLE_RADIUS_MM = 8
_MOST_STRICTNESS = 20
_LEAST_OPENING = 0.2  # the mean normal of a bowl is 0.5 long


class _Chunk:
    def __init__(self, volume: "Manifold", opening: Floats, tolerance_mm: float, parent: "_Chunk | None") -> None:
        self.volume, hull = volume, volume.hull()
        self.hull = surface_of(hull)
        self.creases = Creases.of(surface_of(volume))
        self.setbacks: int = parent.setbacks + (len(self.creases) >= len(parent.creases)) if parent else 0
        if self.setbacks > _MOST_SETBACKS:
            raise InputError(tr("its surface crosses itself, so that it has no inside"))
        self.depths_mm = np.zeros(0)
        if self.creases and len(self.hull[1]):
            strictness = _strictness(self.creases.outwards @ opening, tolerance_mm)
            self.depths_mm = strictness * self.creases.depths_mm(self.hull, _LOOSER * tolerance_mm)
        # The mean depth finds what a crease beside a triangle of no area would hide.
        self.mean_depth_mm = (hull.volume() - volume.volume()) / volume.surface_area()
        self.depth_mm = max(self.depths_mm.max(initial=0), self.mean_depth_mm)

    def corners(self, blur_mm: float) -> Floats:
        """Without those that a cut has left along a straight edge."""
        return surface_of(self.volume.hull().as_original().simplify(blur_mm / 4))[0]

    def cut(self, blur_mm: float) -> Plane:
        if self.depth_mm > self.mean_depth_mm:
            return self.creases.best_cut(self.depths_mm, blur_mm)
        corners = self.hull[0]
        longest = int(np.ptp(corners, axis=0).argmax())
        return np.eye(3)[longest], float(corners[:, longest].mean())


def _strictness(level_cosines: Floats, tolerance_mm: float) -> Floats:
    """Where two parts meet there may be a step. Near the bottom of a bowl, a lower one would hold a marble up."""
    harmless_mm = _MARBLE_RADIUS_MM * (1 - level_cosines)
    return np.asarray(np.clip(_LOOSER * tolerance_mm / np.maximum(harmless_mm, TINY), 1, _MOST_STRICTNESS))


def _opening(volume: "Manifold") -> Floats:
    """The way that a bowl opens, however the file has it. Zero for a shape such as a tube."""
    creases = Creases.of(surface_of(volume))
    mean = creases.weights @ creases.outwards
    return np.asarray(mean / length if (length := np.linalg.norm(mean)) > _LEAST_OPENING else np.zeros(3))


def convex_parts(volume: "Manifold", tolerance_mm: float, blur_mm: float) -> list[Floats]:
    """The corners of each. No part stands out by more than the tolerance, or by three times that if there are many.

    `blur_mm` is more than the error in the vertices. A cut takes that much away on either side, or a face that lies
    in its plane would leave a film.
    """
    waiting: list[tuple[float, int, _Chunk]] = []
    numbers, opening = count(), _opening(volume)

    def add(pieces: "Manifold", parent: _Chunk | None = None) -> None:
        for piece in pieces.decompose():
            if piece.volume() > THINNEST_PART_MM * piece.surface_area():  # a thinner one is a shaving
                chunk = _Chunk(piece, opening, tolerance_mm, parent)
                heapq.heappush(waiting, (-chunk.depth_mm, next(numbers), chunk))

    add(volume)
    work = 0
    while 0 < len(waiting) <= MOST_PARTS and work < _MOST_WORK:
        if waiting[0][2].depth_mm <= tolerance_mm * (1 if len(waiting) < _AMPLE_PARTS else _LOOSER):
            chunks = [chunk for _, _, chunk in sorted(waiting, key=lambda entry: entry[1])]
            corners = [chunk.corners(blur_mm) for chunk in chunks]
            # Back onto the vertices that a cut has just missed, so that no seam is left open.
            parts = snapped(corners, surface_of(volume)[0], _SNAPPING_BLURS * blur_mm)
            return [part for part in parts if thickness_mm(part) > 2 * THINNEST_PART_MM]
        chunk = heapq.heappop(waiting)[2]
        normal, offset = chunk.cut(blur_mm)
        work += chunk.volume.num_tri() + _WORK_OF_A_CUT
        for side in (1, -1):
            add(chunk.volume.trim_by_plane(side * normal, side * offset + blur_mm), chunk)
    raise InputError(tr("it is too intricate: it needs more than {most} convex parts", most=MOST_PARTS))
