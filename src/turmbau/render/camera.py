"""A pinhole camera, anywhere on the table."""

import math
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.errors import InputError, require_between
from turmbau.base.spelling import shortened
from turmbau.base.tolerances import NEARLY_PARALLEL_SINE, ROUNDING_MM
from turmbau.scene.rotations import Vector, X, Y, Z, vector

FIELD_OF_VIEW_DEG = 32.0
_REACH_MM = 1e12  # from there, the narrowest picture holds the whole table


@dataclass(frozen=True)
class Camera:
    """Its places are measured on the table, as the pieces' are. The field of view is vertical."""

    eye_mm: Vector
    target_mm: Vector = (0.0, 0.0, 0.0)
    fov_deg: float = FIELD_OF_VIEW_DEG
    up: Vector = Z
    """What points up in the picture. A camera that looks straight along it has +y up."""

    def __post_init__(self) -> None:
        for field in ("eye_mm", "target_mm", "up"):
            try:
                object.__setattr__(self, field, point := vector(getattr(self, field)))
            except (TypeError, ValueError):
                raise InputError(f"{field} must be three numbers, not {shortened(getattr(self, field))}") from None
            for coordinate in point:
                require_between(field, coordinate, -_REACH_MM, _REACH_MM)
        require_between("fov_deg", self.fov_deg, 1, 170)
        if math.dist(self.eye_mm, self.target_mm) < ROUNDING_MM:
            raise InputError("eye_mm and target_mm are the same point, so the camera looks nowhere")

    @property
    def extrinsics(self) -> Floats:
        """4 × 4, from the table's millimetres to the camera's: x to the right, y down and z forward, as in OpenCV."""
        forward = np.subtract(self.target_mm, self.eye_mm) / math.dist(self.target_mm, self.eye_mm)
        sideways = (cross(forward, np.array(up)) for up in (self.up, Y, X))
        right = next(each for each in sideways if math.hypot(*each) > NEARLY_PARALLEL_SINE)
        right /= math.hypot(*right)
        matrix = np.eye(4)
        matrix[:3, :3] = right, cross(forward, right), forward
        matrix[:3, 3] = -matrix[:3, :3] @ self.eye_mm
        return matrix

    def intrinsics(self, size: tuple[int, int]) -> Floats:
        """3 × 3, for a picture of this width and height. The top left pixel's centre is at (0.5, 0.5)."""
        width, height = size
        focal = height / 2 / math.tan(math.radians(self.fov_deg / 2))
        return np.array([(focal, 0, width / 2), (0, focal, height / 2), (0, 0, 1)])
