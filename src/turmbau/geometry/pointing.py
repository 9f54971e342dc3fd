"""Where a ray from the eye points, for a drag that keeps to a plane or a line."""

import numpy as np

from turmbau.base.arrays import UP, Floats
from turmbau.scene.rotations import Vector, vector

_GRAZING_SINE = 0.03  # nearer to edge-on, one pixel would stand for metres


def on_plane(origin: Floats, direction: Floats, through_mm: Vector, normal: Floats) -> Vector | None:
    """None if the plane is behind the eye, or seen edge-on."""
    slope = float(direction @ normal)
    if abs(slope) < _GRAZING_SINE or (distance := (through_mm - origin) @ normal / slope) <= 0:
        return None
    return vector(origin + distance * direction)


def on_level(origin: Floats, direction: Floats, level_mm: float) -> Vector | None:
    return on_plane(origin, direction, (0, 0, level_mm), UP)


def along_line(origin: Floats, direction: Floats, through_mm: Vector, way: Vector) -> Vector | None:
    """The point of the line that lies nearest to the ray."""
    facing = direction - (direction @ way) * np.array(way)
    if (length := np.linalg.norm(facing)) < _GRAZING_SINE:
        return None
    point = on_plane(origin, direction, through_mm, facing / length)
    return point and vector(through_mm + (np.subtract(point, through_mm) @ way) * np.array(way))
