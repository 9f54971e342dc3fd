"""Fingers: a spring and damper of limited force that leads a piece along a path."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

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
    path_mm: list[Vector]  # the action's, and then the points that a live hand has added

    def holds_at(self, tick: int) -> bool:
        return tick - self.start_tick < len(self.path_mm)

    def load(self, motion: "Motion", tick: int, table_at_mm: Vector, gravity: Vector) -> tuple[Vector, Vector]:
        """The force (N) and torque (N·mm) on the piece. The path is in the room, so a shaken table moves under it."""
        path, index = self.path_mm, tick - self.start_tick
        kilograms = (self.piece.mass_g + FINGERS_G) / 1000
        goals, last_goals = path[index], path[max(index - 1, 0)]
        pulls_n = [
            kilograms / 1000 * _spring(goal - table - at, (goal - last_goal) / TICK_S - speed)
            for goal, last_goal, table, at, speed in zip(
                goals, last_goals, table_at_mm, motion.position_mm, motion.velocity_mm_s, strict=True
            )
        ]
        share = _MOST_NEWTONS / max(math.hypot(*pulls_n), _MOST_NEWTONS)
        force = vector(share * pull - kilograms / 1000 * down for pull, down in zip(pulls_n, gravity, strict=True))

        x, y, z, w = motion.rotation
        *axis, cosine = then((-x, -y, -z, w), self.piece.rotation)
        inertia = kilograms * min(self.piece.size_mm) ** 2 / 6 / 1000
        radians = (math.copysign(2, cosine) * part for part in axis)
        return force, vector(
            inertia * _spring(off, -spin) for off, spin in zip(radians, motion.spin_rad_s, strict=True)
        )


def _spring(way: float, lag_per_s: float) -> float:
    """The acceleration towards a goal that is this far off, and this much faster."""
    return _RAD_S**2 * way + 1.6 * _RAD_S * lag_per_s
