"""Sharp boxes that lean on each other edge to edge, as in an A-frame.

Bullet would take one of their faces for the contact, and let the other's edge slip along it. Real edges are a little
round, and push level.
"""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from turmbau.base.tolerances import BEARING_GAP_MM, BOUNCE_MM_S, GLIDING_SINE, LEVEL_JOINT_COSINE, TOUCH_MM
from turmbau.physics.bodies import Body, Group
from turmbau.scene.rotations import axes
from turmbau.scene.shapes.solid import Solid

_RADIUS_MM = 0.05  # where one edge is BEARING_GAP_MM higher, they push 12° off level


class _Edge(NamedTuple):
    """A level one, with which a box reaches farthest to one side. Points are seen from above."""

    body: Body
    middle_mm: complex
    height_mm: float
    half_length_mm: float
    outwards: complex

    def meets(self, other: "_Edge") -> bool:
        apart_mm = (other.middle_mm - self.middle_mm) / self.outwards
        return (
            abs(self.height_mm - other.height_mm) < BEARING_GAP_MM
            and abs(self.outwards + other.outwards) < GLIDING_SINE
            and -2 * _RADIUS_MM < apart_mm.real < 2 * TOUCH_MM
            and abs(apart_mm.imag) < self.half_length_mm + other.half_length_mm
        )


def blunted(group: Group) -> dict[Body, Solid]:
    """The boxes that meet so, or are about to, each with its edges rounded by a hair."""
    edges = [edge for body in group if body.speed_mm_s < BOUNCE_MM_S for edge in _outer_edges(body)]
    meeting = (edge.body for pair in combinations(edges, 2) if pair[0].meets(pair[1]) for edge in pair)
    return {body: replace(body.piece, edge_radius_mm=_RADIUS_MM).solid for body in meeting}


def _outer_edges(body: Body) -> Iterator[_Edge]:
    """There are two if it is a box that is tilted about a level axis."""
    if not (halves := body.solid.box_halves):
        return
    level, *others = sorted(zip(axes(body.motion.rotation), halves, strict=True), key=lambda arm: abs(arm[0][2]))
    if abs(level[0][2]) > GLIDING_SINE or abs(others[-1][0][2]) > LEVEL_JOINT_COSINE:
        return
    (x, y, z), across = body.motion.position_mm, 1j * complex(*level[0][:2])
    for outwards in (across, -across):
        middle_mm, height_mm = complex(x, y), z
        for (dx, dy, dz), half in others:
            arm_mm = math.copysign(half, (complex(dx, dy) / outwards).real)
            middle_mm, height_mm = middle_mm + arm_mm * complex(dx, dy), height_mm + arm_mm * dz
        yield _Edge(body, middle_mm, height_mm, level[1], outwards)
