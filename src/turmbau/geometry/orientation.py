"""Vertical, horizontal or tilted."""

import math
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.base.tolerances import LEVEL_DEG, NEGLIGIBLE, ROUNDING_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Z, degrees_between, rotate
from turmbau.scene.shapes.parts import Cylinder, Hull
from turmbau.scene.shapes.solid import Solid

Orientation = Literal["vertical", "horizontal", "tilted"]
ORIENTATIONS: tuple[Orientation, ...] = get_args(Orientation)
_LEVEL_COSINE = math.cos(math.radians(LEVEL_DEG)) - NEGLIGIBLE
_BROAD_SHARE = 1 / 30  # of the largest face: true of the side of a meshed pillar, but not of a die's cut corner


def _plumb_axes(solids: Solids) -> Bools:
    return np.abs(solids.axes[:, :, 2]) >= _LEVEL_COSINE


def tilted(solids: Solids) -> Bools:
    """A level piece has a flat side down, or a round one on which it could lie."""
    if isinstance(solids, Boxes):
        return np.asarray(~_plumb_axes(solids).any(axis=1))
    ups = solids.axes[:, :, 2].tolist()
    return np.array([not _is_level(shape, up) for shape, up in zip(solids.shapes, ups, strict=True)], dtype=bool)


def _is_level(solid: Solid, up: list[float]) -> bool:
    """`up` is along its own axes."""
    part = solid.envelope
    if isinstance(part, Cylinder):
        return abs(up[2]) >= _LEVEL_COSINE or math.hypot(up[0], up[1]) >= _LEVEL_COSINE
    if part.halves:
        return max(map(abs, up)) >= _LEVEL_COSINE
    return not part.faces or bool((_bases(part) @ up).min() <= -_LEVEL_COSINE)


@lru_cache(maxsize=256)
def _bases(hull: Hull) -> Floats:
    """The normals of its flats, and of any facet that is broad enough to lie on."""
    broad = hull.areas >= _BROAD_SHARE * hull.areas.max()
    broad[hull.flats] = True
    return np.asarray(hull.normals[broad])


def turned_deg(was: Piece, now: Piece) -> float:
    """As far as its shape shows: a ball is never turned, and a cylinder is not about its axis."""
    part = was.solid.envelope
    if isinstance(part, Cylinder):
        return 2 * math.degrees(math.asin(min(math.dist(rotate(was.rotation, Z), rotate(now.rotation, Z)) / 2, 1)))
    return 0.0 if part.is_ball else degrees_between(was.rotation, now.rotation)


def orientations(solids: Solids) -> list[Orientation]:
    """A level piece is vertical when its one longest side is plumb; so a die or a ball counts as horizontal."""
    result: list[Orientation] = []
    plumbs = _plumb_axes(solids).tolist()
    levels = map(any, plumbs) if isinstance(solids, Boxes) else (~tilted(solids)).tolist()
    for is_level, plumb, sizes in zip(levels, plumbs, solids.sizes.tolist(), strict=True):
        is_tall = any(plumb) and sizes[plumb.index(True)] > sorted(sizes)[1] + ROUNDING_MM
        result.append(("vertical" if is_tall else "horizontal") if is_level else "tilted")
    return result
