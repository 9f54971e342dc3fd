"""Splits a volume into convex parts, by cutting it along its creases until each piece all but fills its hull."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.scene.shapes.creases import Creases, Plane
from turmbau.scene.shapes.polyhedra import MOST_CORNERS, MOST_PARTS, THINNEST_PART_MM
from turmbau.scene.shapes.volumes import simplified, snapped, surface_of, thickness_mm

if TYPE_CHECKING:
    from manifold3d import Manifold

_AMPLE_PARTS = 1000  # from here on, a looser fit will do
_LOOSER = 3
_SNAPPING_BLURS = 10


class _Chunk:
    def __init__(self, volume: "Manifold") -> None:
        self.volume, hull = volume, volume.hull()
        self.hull = surface_of(hull)
        self.creases = Creases.of(surface_of(volume))
        self.depths_mm = self.creases.depths_mm(self.hull) if self.creases and len(self.hull[1]) else np.zeros(0)
        # The mean depth finds what a crease beside a triangle of no area would hide.
        self.mean_depth_mm = (hull.volume() - volume.volume()) / volume.surface_area()
        self.depth_mm = max(self.depths_mm.max(initial=0), self.mean_depth_mm)

    def corners(self, tolerance_mm: float, blur_mm: float) -> Floats:
        """Without those that a cut has left along a straight edge."""
        hull = self.volume.hull().as_original().simplify(blur_mm / 4)
        return surface_of(simplified(hull, 2 * MOST_CORNERS - 4, _LOOSER * tolerance_mm))[0]

    def cut(self, blur_mm: float) -> Plane:
        if self.depth_mm > self.mean_depth_mm:
            return self.creases.best_cut(self.depths_mm, blur_mm)
        corners = self.hull[0]
        longest = int(np.ptp(corners, axis=0).argmax())
        return np.eye(3)[longest], float(corners[:, longest].mean())


def convex_parts(volume: "Manifold", tolerance_mm: float, blur_mm: float) -> list[Floats]:
    """The corners of each. No part stands out by more than the tolerance, or by three times that if there are many.

    `blur_mm` is more than the error in the vertices. A cut takes that much away on either side, or a face that lies
    in its plane would leave a film.
    """
    waiting: list[tuple[float, int, _Chunk]] = []
    numbers = count()

    def add(pieces: "Manifold") -> None:
        for chunk in _chunks(pieces):
            heapq.heappush(waiting, (-chunk.depth_mm, next(numbers), chunk))

    add(volume)
    for _ in range(2 * MOST_PARTS):
        if not waiting or len(waiting) > MOST_PARTS:
            break
        if waiting[0][2].depth_mm <= tolerance_mm * (1 if len(waiting) < _AMPLE_PARTS else _LOOSER):
            chunks = [chunk for _, _, chunk in sorted(waiting, key=lambda entry: entry[1])]
            corners = [chunk.corners(tolerance_mm, blur_mm) for chunk in chunks]
            # Back onto the vertices that a cut has just missed, so that no seam is left open.
            parts = snapped(corners, surface_of(volume)[0], _SNAPPING_BLURS * blur_mm)
            return [part for part in parts if thickness_mm(part) > 2 * THINNEST_PART_MM]
        chunk = heapq.heappop(waiting)[2]
        normal, offset = chunk.cut(blur_mm)
        for side in (1, -1):
            add(chunk.volume.trim_by_plane(side * normal, side * offset + blur_mm))
    raise InputError(tr("it is too intricate: it needs more than {most} convex parts", most=MOST_PARTS))


def _chunks(pieces: "Manifold") -> Iterator[_Chunk]:
    for piece in pieces.decompose():
        if piece.volume() > THINNEST_PART_MM * piece.surface_area():  # a thinner one is a shaving
            yield _Chunk(piece)
