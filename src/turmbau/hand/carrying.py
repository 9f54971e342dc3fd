"""A piece that was picked up stays under the pointer by the point at which it was gripped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import UP, Floats
from turmbau.base.tolerances import SNAP_MM, TOUCH_MM
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.measures import on_grid
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import is_clear, level_directions, lowered, near_in_plan, snapped
from turmbau.geometry.posing import solids_of
from turmbau.hand.gestures import Pointer
from turmbau.physics.dragging import own_point
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, Z, rotate, vector

_UNMOVED_MM = 0.3
_LITTLE_MM = 12.0  # a shorter move never takes the piece to another level or around a neighbour
_GRAZING_SINE = 0.17  # a flatter ray would race over a level plane


@dataclass(frozen=True)
class Carrying:
    home: Piece
    """Where it was."""
    grip_mm: Vector

    def arm_mm(self, piece: Piece) -> Vector:
        """From the centre to the grip point, as the piece is turned now."""
        return rotate(piece.rotation, own_point(self.grip_mm, self.home.position_mm, self.home.rotation))

    def travel_mm(self, pointer: Pointer) -> Floats | None:
        """Of the grip point: in its level plane, or in an upright one if that is seen edge on. None beyond it."""
        eye, direction = pointer.ray
        is_edge_on = pointer.sideways or -direction[2] < _GRAZING_SINE
        normal = (self.grip_mm - eye) * (1, 1, 0) if is_edge_on else -UP
        closing, distance = direction @ normal, (self.grip_mm - eye) @ normal
        return eye + direction * distance / closing - self.grip_mm if closing > 0 and distance > 0 else None

    def is_little(self, pointer: Pointer) -> bool:
        travel = self.travel_mm(pointer)
        return travel is not None and math.hypot(*travel) <= _LITTLE_MM

    def slid(
        self, piece: Piece, pointer: Pointer, hit: Hit | None, others: Sequence[Piece], grid_mm: float
    ) -> Piece | None:
        """Moved at its own level; None where the pointer means another."""
        if (travel := self.travel_mm(pointer)) is None:
            return None
        length_mm, level_mm = math.hypot(*travel), float(solids_of([self.home]).bottoms[0])
        is_turned = piece.rotation != self.home.rotation
        if length_mm <= _UNMOVED_MM and not is_turned:
            return piece.moved(self.home.position_mm)
        x, y, z = self.home.position_mm
        start = piece.moved((x, y, z))
        start = start.moved((x, y, z + level_mm - solids_of([start]).bottoms[0]))
        wanted = start.moved(vector(start.position_mm + travel * (1, 1, 0)))
        near = near_in_plan(wanted, others, beyond_mm=piece.solid.radius_mm + _LITTLE_MM)
        if pointer.snap:  # no farther than the pointer has gone, or the first pixel would make it jump
            wanted = snapped(wanted, near, Hit(None, wanted.position_mm, Z), min(SNAP_MM, length_mm / 2))
        pose = lowered(wanted, near, start.position_mm[2])
        rise_mm = pose.position_mm[2] - start.position_mm[2]
        if length_mm <= _LITTLE_MM:
            return pose if is_turned or rise_mm <= length_mm else _as_far_as_it_goes(start, wanted, near)

        stays_level, pointed_mm = abs(rise_mm) <= TOUCH_MM, hit.point_mm[2] - level_mm if hit else -math.inf
        is_pointed_past = pointed_mm <= TOUCH_MM or length_mm <= piece.solid.radius_mm
        if abs(travel[2]) > _LITTLE_MM or not ((stays_level and is_pointed_past) or abs(pointed_mm) <= TOUCH_MM):
            return None
        return on_grid(pose, near, grid_mm) if grid_mm and pointer.snap else pose


def _as_far_as_it_goes(start: Piece, wanted: Piece, others: Sequence[Piece]) -> Piece:
    """Along each of its sides in turn, until a neighbour stops it. It stays if others have sunk into its place."""
    if not is_clear(start, others):
        return start
    pose, fixed = start, solids_of(others)
    for way in level_directions(solids_of([start]))[0]:
        travel_mm = float(np.subtract(wanted.position_mm, start.position_mm) @ way)
        way = way * math.copysign(1, travel_mm)
        enter, leave = blocked_spans(solids_of([pose]), fixed, way[None])
        free_mm = max(enter[leave > TOUCH_MM].min(initial=np.inf), 0)
        pose = pose.moved(vector(pose.position_mm + way * min(abs(travel_mm), free_mm)))
    return pose
