"""Shapes that are sawn from a board, given by their outline in x and z."""

from typing import Annotated

import msgspec
import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.scene.shapes.polyhedra import Polyhedron, polyhedron
from turmbau.scene.shapes.splitting import convex_parts
from turmbau.scene.shapes.volumes import JOINT_MM, surface_of

_Length = Annotated[float, msgspec.Meta(ge=1, le=2000)]
_DECIMALS = 12  # so that the sine of a half turn is zero


class Arc(msgspec.Struct, frozen=True):
    """Its angles run from +x towards +z."""

    radius_mm: _Length
    from_deg: float
    to_deg: float
    steps: Annotated[int, msgspec.Meta(ge=1, le=200)]
    center_mm: tuple[float, float] = (0.0, 0.0)

    def corners(self) -> Floats:
        angles = np.radians(np.linspace(self.from_deg, self.to_deg, self.steps + 1))
        return np.asarray(self.center_mm + self.radius_mm * np.column_stack([np.cos(angles), np.sin(angles)]))


class Outline(msgspec.Struct, frozen=True):
    outline_mm: tuple[tuple[float, float] | Arc, ...]
    depth_mm: _Length

    def sawn(self) -> Polyhedron:
        from manifold3d import CrossSection  # late: scenes of boxes do without it

        runs = [each.corners() if isinstance(each, Arc) else np.array([each]) for each in self.outline_mm]
        corners = np.concatenate([np.empty((0, 2)), *runs]).round(_DECIMALS)
        face = CrossSection([corners]) + CrossSection([corners[::-1].copy()])  # either way round
        if face.is_empty():
            raise InputError(tr("outline_mm encloses nothing"))
        board = face.extrude(self.depth_mm).rotate((90, 0, 0))
        parts = convex_parts(board, JOINT_MM, ROUNDING_MM / 100)
        return polyhedron(parts, surface_of(board) if len(parts) > 1 else None)
