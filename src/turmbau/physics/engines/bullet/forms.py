"""The form in which Bullet is given each piece. A piece whose form changes enters its arena afresh."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from turmbau.base.tolerances import BOUNCE_MM_S, CALM_MM_S
from turmbau.physics.bodies import Body, Group
from turmbau.physics.engines.bullet.ridges import blunted
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.pieces import TABLE_REACH_MM
from turmbau.scene.rotations import Vector
from turmbau.scene.shapes.solid import Solid

SLAB_HALVES_MM = (2 * TABLE_REACH_MM, 2 * TABLE_REACH_MM, 1e4)
_SMALL_SLAB_HALVES_MM = (1e4, 1e4, 1e3)
_MOST_PARTS_ON_PLANE = 16
BRISK_MM_S = BOUNCE_MM_S - 1.25 * GRAVITY_MM_S2 * TICK_S  # a slower piece cannot bounce within a tick


class Form(NamedTuple):
    solid: Solid
    floor_halves_mm: Vector | None = SLAB_HALVES_MM
    """None for a plane."""
    brisk: bool = False
    """Bullet brakes other shapes than boxes as a gap closes. That keeps a stack quiet, but eats up a bounce. So for a
    brisk piece it is told to wait for the touch."""


class Forms:
    def __init__(self) -> None:
        self.of: dict[Body, Form] = {}
        self.shaped: set[Group] = set()
        """The groups in which some form is no sharp box."""
        self._groups: Collection[Group] = ()

    def forget(self, body: Body) -> None:
        self.of.pop(body, None)
        self._groups = ()

    def update(self, groups: Sequence[Group]) -> None:
        """For the next tick."""
        for group in groups:
            if group not in self._groups:
                self._receive(group)
        self._groups = set(groups)
        self.shaped.intersection_update(self._groups)
        for group in self.shaped:
            for body in group:
                solid, _, was_brisk = self.of[body]
                brisk = body.speed_mm_s > (CALM_MM_S if was_brisk else BRISK_MM_S)
                self.of[body] = Form(solid, _floor_halves_mm(body, solid), brisk)

    def _receive(self, group: Group) -> None:
        solids = blunted(group) if len(group) > 1 else {}
        for body in group:
            form = self.of.get(body) or Form(body.solid)
            if body in solids:
                form = form._replace(solid=solids[body])
            if not form.solid.box_halves:
                self.shaped.add(group)
            self.of[body] = form
        if group not in self.shaped:
            self.of |= {body: Form(body.solid) for body in group if self.of[body].brisk}


def _floor_halves_mm(body: Body, solid: Solid) -> Vector | None:
    """Bullet finds all corners of a box on a box at once. For other shapes, so large a box would be inexact.

    A plane is exact, but every part is tried against it at every step.
    """
    if solid.box_halves:
        return SLAB_HALVES_MM
    near = math.hypot(*body.motion.position_mm[:2]) + body.radius_mm < _SMALL_SLAB_HALVES_MM[0] / 2
    return _SMALL_SLAB_HALVES_MM if near and len(solid.parts) > _MOST_PARTS_ON_PLANE else None
