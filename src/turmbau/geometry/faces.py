"""The broad, flat faces of a solid: those on which it can lie, or another can be laid."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from turmbau.base.arrays import UP, Floats, cross
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import axes
from turmbau.scene.shapes.parts import Cylinder, Part
from turmbau.scene.shapes.solid import Solid

_LEAST_SHARE = 0.03  # of the surface around a solid; a smaller face is only a facet of a curve


@dataclass(frozen=True, eq=False)
class Face:
    normal: Floats
    corners: Floats
    """Counter-clockwise from outside. A disc has only its middle."""
    area_mm2: float

    @property
    def middle(self) -> Floats:
        return np.asarray(self.corners.mean(axis=0))

    def on(self, piece: Piece) -> "Face":
        """Where it is on the table."""
        own = np.array(axes(piece.rotation))
        return Face(self.normal @ own, piece.position_mm + self.corners @ own, self.area_mm2)


@lru_cache(maxsize=256)
def outer_faces(solid: Solid) -> list[Face]:
    """As a table would meet them, so the two feet of an arch make one."""
    return _broad(_faces(solid.envelope), solid)


@lru_cache(maxsize=256)
def all_faces(solid: Solid) -> list[Face]:
    """Those in its hollows too."""
    return _broad([face for part in solid.parts for face in _faces(part)], solid)


def _broad(faces: list[Face], solid: Solid) -> list[Face]:
    least_mm2 = _LEAST_SHARE * sum(face.area_mm2 for face in _faces(solid.envelope))
    return [face for face in faces if face.area_mm2 >= least_mm2]


def _faces(part: Part) -> list[Face]:
    if isinstance(part, Cylinder):
        return [Face(way, part.half_height_mm * way[None], math.pi * part.rim_radius_mm**2) for way in (UP, -UP)]
    faces = []
    for indices, normal in zip(part.faces, part.normals, strict=True):
        corners = part.corners[indices] + part.rounding_mm * normal
        arms = corners - corners[0]
        faces.append(Face(normal, corners, float(cross(arms[:-1], arms[1:]).sum(axis=0) @ normal) / 2))
    return faces
