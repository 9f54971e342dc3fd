"""The kinds of shape that a piece can state, and the solid that each stands for."""

import math
from functools import lru_cache
from itertools import permutations
from typing import Literal, get_args

import numpy as np

from turmbau.base.errors import InputError, require_between, unknown
from turmbau.base.language import tr
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.scene.rotations import Vector, vector
from turmbau.scene.shapes.parts import CORNER_SIGNS, Cylinder, Hull
from turmbau.scene.shapes.polyhedra import Polyhedron, polyhedral_solid
from turmbau.scene.shapes.solid import Solid
from turmbau.scene.shapes.volumes import JOINT_MM, measures

Named = Literal["box", "cylinder", "ball", "cut_corners"]
NAMED: tuple[Named, ...] = get_args(Named)
Shape = Named | Polyhedron

_LEAST_CORE_MM = 0.001  # half of what is left flat, however round the edges are; an engine needs a hull with a volume
_CUTTING_BALL_EDGES = 0.68  # its radius; the flats of a real die nearly meet, which they would at 0.707
_RIM_CORNERS = 32  # they stay within 0.25% of the circle
_CAP_STEPS = 4  # from a rim to the tip of a corner


@lru_cache(maxsize=4096)
def solid_of(shape: Shape, size_mm: Vector, edge_radius_mm: float) -> Solid:
    """An InputError says how the three do not fit each other."""
    if shape == "box":
        require_between("edge_radius_mm", edge_radius_mm, 0, min(size_mm) / 2)
        return _box(size_mm, min(edge_radius_mm, min(size_mm) / 2 - _LEAST_CORE_MM))
    if edge_radius_mm:
        raise InputError(tr("only a box has an edge_radius_mm"))
    if isinstance(shape, Polyhedron):
        solid = polyhedral_solid(shape)
        if np.abs(np.subtract(solid.size_mm, size_mm)).max() > JOINT_MM:
            told = tr("size_mm does not fit the shape, which measures {size}; leave it out", size=spelt(solid.size_mm))
            raise InputError(told)
        return solid
    if shape not in NAMED:
        raise unknown("shape", shape, NAMED)
    width, depth, height = size_mm
    if abs(width - depth) > ROUNDING_MM or (shape != "cylinder" and abs(width - height) > ROUNDING_MM):
        raise InputError(tr("size_mm: a cylinder is as deep as it is wide, and a ball or a cut cube also as high"))
    radius = width / 2
    if shape == "cylinder":
        spread = np.diag([radius**2 / 4, radius**2 / 4, height**2 / 12])
        return Solid((Cylinder(radius, height / 2),), math.pi * radius**2 * height, spread)
    if shape == "ball":
        return Solid((Hull(np.zeros((1, 3)), radius),), 4 / 3 * math.pi * radius**3, np.eye(3) * radius**2 / 5)
    return _cut_cube(width)


def spelt(size_mm: Vector) -> str:
    return " × ".join(f"{side:.4g}" for side in size_mm)


def _box(size_mm: Vector, r: float) -> Solid:
    """Its moments are summed over the core's length and the two caps beyond it, slice by slice."""
    core = vector(side / 2 - r for side in size_mm)
    a, b, c = core
    volume = 8 * a * b * c + 8 * r * (a * b + b * c + c * a) + 2 * math.pi * r**2 * (a + b + c) + 4 / 3 * math.pi * r**3

    def moment(along: float, b: float, c: float) -> float:
        flats = 4 * b * c * (along + r) ** 3 / 3
        edges = 4 * (b + c) * r * (along**3 / 3 + math.pi * r * (along**2 / 4 + r**2 / 16) + 2 * along * r**2 / 3)
        corners = math.pi * r**2 * (along**3 / 3 + 2 * along**2 * r / 3 + along * r**2 / 2 + 2 * r**3 / 15)
        return 2 * (flats + edges + corners)

    return Solid((Hull.box(core, r),), volume, np.diag([moment(a, b, c), moment(b, c, a), moment(c, a, b)]) / volume)


def _cut_cube(edge_mm: float) -> Solid:
    """A cube cut by a ball, so that each flat is a disc. Its corners have all of a cube's symmetries, so it is fair."""
    ball, step = _CUTTING_BALL_EDGES, 2 * math.pi / _RIM_CORNERS
    flat = math.sqrt(ball**2 - 0.25) * 2 / (1 + math.cos(step / 2))  # the polygon is as far inside as outside
    rim = np.array(
        [(flat * math.cos(at * step), flat * math.sin(at * step), 0.5) for at in range(_RIM_CORNERS // 8 + 1)]
    )
    tip = np.full(3, ball / math.sqrt(3))
    shares = np.arange(2, _CAP_STEPS + 1, 2) / _CAP_STEPS
    caps = np.array([point + share * (tip - point) for point in rim[::2] for share in shares])
    wedge = np.vstack([rim, ball * caps / np.linalg.norm(caps, axis=1, keepdims=True)])
    images = [wedge[:, order] * signs for order in permutations(range(3)) for signs in CORNER_SIGNS]
    hull = Hull.around(edge_mm * np.unique(np.concatenate(images).round(12), axis=0))
    volume_mm3, _, spread_mm2 = measures(hull.corners[hull.triangles])
    return Solid((hull,), volume_mm3, np.eye(3) * spread_mm2.trace() / 3)
