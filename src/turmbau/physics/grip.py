"""Fingers: a spring and damper of limited force that leads a piece along a path."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from turmbau.physics.ticks import TICK_S
from turmbau.scene.actions import Carry, Shift
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, then, vector

if TYPE_CHECKING:
    from turmbau.physics.bodies import Motion

FINGERS_G = 50.0  # moves with the piece while it is held, so a bump has a hand's weight behind it
_RAD_S = 45.0  # with that mass, about 110 N/m; any stiffer would be unstable, as it is set once a tick
_MOST_NEWTONS = 1.5


@dataclass(frozen=True)
class Grip:
    action: Carry | Shift
    piece: Piece  # as it was gripped: the fingers keep this rotation
    start_tick: int

    def holds_at(self, tick: int) -> bool:
        return tick - self.start_tick < len(self.action.path_mm)

    def load(self, motion: "Motion", tick: int, table_at_mm: Vector, gravity: Vector) -> tuple[Vector, Vector]:
        """The force (N) and torque (N·mm) on the piece. The path is in the room, so a shaken table moves under it."""
        path, index = self.action.path_mm, tick - self.start_tick
        goal = np.array(path[index])
        pace = (goal - path[max(index - 1, 0)]) / TICK_S
        pull = _RAD_S**2 * (goal - table_at_mm - motion.position_mm) + 1.6 * _RAD_S * (pace - motion.velocity_mm_s)
        kilograms = (self.piece.mass_g + FINGERS_G) / 1000
        force = kilograms * pull / 1000
        force *= _MOST_NEWTONS / max(math.hypot(*force), _MOST_NEWTONS)

        x, y, z, w = motion.rotation
        *axis, cosine = then((-x, -y, -z, w), self.piece.rotation)
        twist = _RAD_S**2 * math.copysign(2, cosine) * np.array(axis) - 1.6 * _RAD_S * np.array(motion.spin_rad_s)
        inertia = kilograms * min(self.piece.size_mm) ** 2 / 6 / 1000
        return vector(force - kilograms * np.array(gravity) / 1000), vector(inertia * twist)
