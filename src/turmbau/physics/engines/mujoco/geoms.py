"""The geoms that stand for a solid. Each is a core that lies inside its part, and others are kept off it by the rest.

Between meshes, MuJoCo keeps at most four corners of a joint, and only the nearest one unless the faces are parallel. A
sound tower could tip over the others, and they could dig in. Its boxes keep them all, but now and then only one of a
flush joint. So a box has both shapes, and for each pair of boxes, the shape that finds more corners counts.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from turmbau.base.arrays import Floats
from turmbau.scene.rotations import ZERO, Vector, vector
from turmbau.scene.shapes.parts import CORNER_SIGNS, Cylinder, Hull, Part
from turmbau.scene.shapes.solid import Solid

TRIM_MM = 0.02
"""Each face lies this far inside its piece, and others are kept that far off it. So a flush seam shows no wall."""

SIDES = np.array([1.0, -1.0])
"""Along a contact's normal, the way in which its first and its second geom face."""

# What a geom is, and what it meets, as bits.
_PIECES, _BOXES, TABLE = 1, 2, 4
_MEETS_ALL, _MEETS_PIECES, _MEETS_BOXES = (_PIECES, _PIECES | TABLE), (_PIECES, _PIECES), (_BOXES, _BOXES)
_MEETS_TABLE = (0, TABLE)
_ROLLING_WIDTHS = 0.34  # a box with less round edges tumbles from flat to flat, and rolling resistance has no say
_KINDS = mujoco.mjtGeom


@dataclass(frozen=True, eq=False)
class Geom:
    part: Part
    kind: Any
    meets: tuple[int, int]
    size_mm: Vector = ZERO
    corners: Floats | None = None
    at_mm: Vector = ZERO
    padding_mm: float = 0.0
    """How much farther than the trim its part's surface is from it..."""
    swelling: float = 0.0
    """...and then this share of a point's way from the piece's centre."""


def rolling_radius_mm(part: Part) -> float:
    """That of its round surface, or 0."""
    return part.rim_radius_mm if isinstance(part, Cylinder) else part.rounding_mm


@lru_cache(maxsize=4096)
def is_box(solid: Solid) -> bool:
    """Sharp, or with rounded edges between its flats. MuJoCo's own contacts serve among these."""
    part = solid.parts[0]
    return isinstance(part, Hull) and bool(part.halves) and part.rounding_mm <= _ROLLING_WIDTHS * solid.width_mm


@lru_cache(maxsize=256)
def geoms_of(solid: Solid) -> list[Geom]:
    part = solid.parts[0]
    if isinstance(part, Cylinder):
        size_mm = (part.rim_radius_mm - TRIM_MM, part.half_height_mm - TRIM_MM, 0.0)
        return [Geom(part, _KINDS.mjGEOM_CYLINDER, _MEETS_ALL, size_mm)]
    if part.is_ball:
        return [_sphere(part, ZERO, _MEETS_ALL)]
    if part.halves:
        return _of_box(part, part.halves, twinned=is_box(solid))
    if len(solid.parts) == 1:
        return [_shrunk(part, solid, _MEETS_ALL)]
    # A plane touches the parts just where it touches their envelope, which gives it a few contacts instead of hundreds.
    meeting = [*((part, _MEETS_PIECES) for part in solid.parts), (solid.envelope, _MEETS_TABLE)]
    return [_shrunk(hull, solid, meets) for hull, meets in meeting if isinstance(hull, Hull)]


def _sphere(part: Hull, at_mm: Vector, meets: tuple[int, int]) -> Geom:
    return Geom(part, _KINDS.mjGEOM_SPHERE, meets, (part.rounding_mm - TRIM_MM, 0.0, 0.0), at_mm=at_mm)


def _of_box(part: Hull, halves: Vector, twinned: bool) -> list[Geom]:
    """A rounded one meets the table with a ball at each corner, for which MuJoCo's contacts are right as they come."""
    padding_mm = max(part.rounding_mm - TRIM_MM, 0.0)
    core = np.array(halves) - max(TRIM_MM - part.rounding_mm, 0.0)
    corners, meets = CORNER_SIGNS * core, _MEETS_PIECES if padding_mm else _MEETS_ALL
    mesh = Geom(part, _KINDS.mjGEOM_MESH, meets, corners=corners, padding_mm=padding_mm)
    twins = [Geom(part, _KINDS.mjGEOM_BOX, _MEETS_BOXES, vector(core), padding_mm=padding_mm)] if twinned else []
    return [mesh, *twins, *(_sphere(part, vector(corner), _MEETS_TABLE) for corner in corners if padding_mm)]


def _shrunk(hull: Hull, solid: Solid, meets: tuple[int, int]) -> Geom:
    """The solid shrinks as a whole, so its faces keep their directions and no groove opens between its parts."""
    scale = 1 - TRIM_MM / solid.radius_mm
    corners = scale * hull.corners
    return Geom(hull, _KINDS.mjGEOM_MESH, meets, corners=corners, padding_mm=-TRIM_MM, swelling=1 / scale - 1)
