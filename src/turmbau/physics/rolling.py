"""A ball or a lying cylinder that rolls alone on a level table, in closed form.

It goes on for a minute or more, which would cost an engine seconds in every replay.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass

from turmbau.base.tolerances import ROLLING_RESISTANCE
from turmbau.physics.bodies import Body, Motion
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene.materials import friction_between
from turmbau.scene.model import Scene
from turmbau.scene.rotations import Z, rotate, then, turn
from turmbau.scene.shapes.parts import Cylinder

_ON_TABLE_MM = 0.1
_SLIP_MM_S, _SLIP_SHARE = 1.0, 0.002  # what an engine leaves of a slip, and more for each mm/s that it rolls
_LEVEL_SINE = 1e-3
_BERTH_MM = 5.0  # a roller that passes no nearer wakes nothing


@dataclass(frozen=True)
class Roller:
    radius_mm: float
    braking_mm_s2: float
    twist_braking_rad_s2: float
    has_axle: bool

    @staticmethod
    def of(body: Body, scene: Scene) -> "Roller | None":
        """None unless it is round and balanced, and the table level and rough enough."""
        part, frame = body.solid.parts[0], body.mass_frame
        has_axle = isinstance(part, Cylinder)
        if isinstance(part, Cylinder):
            radius_mm = part.rim_radius_mm
        elif part.is_ball and len(set(frame.gyration_mm2)) == 1:
            radius_mm = part.rounding_mm
        else:
            return None
        friction, gyration_mm2 = friction_between(scene, body.piece, None), frame.gyration_mm2[2]
        if scene.table.tilt_deg or not frame.is_own or friction < ROLLING_RESISTANCE:
            return None
        resistance = ROLLING_RESISTANCE * GRAVITY_MM_S2
        braking_mm_s2 = resistance / (1 + gyration_mm2 / radius_mm**2)
        return Roller(radius_mm, braking_mm_s2, friction * resistance * radius_mm / gyration_mm2, has_axle)

    def rolls(self, motion: Motion) -> bool:
        """Whether it moves on the table without slipping. A ball may also twist about the plumb line."""
        (vx, vy, vz), (sx, sy, twist), radius = motion.velocity_mm_s, motion.spin_rad_s, self.radius_mm
        if abs(motion.position_mm[2] - radius) > _ON_TABLE_MM or not (vx or vy or twist):
            return False
        slips = [vx - radius * sy, vy + radius * sx, vz]
        if self.has_axle:
            x, y, z = rotate(motion.rotation, Z)
            if abs(z) > _LEVEL_SINE:
                return False
            slips += [vx * x + vy * y, twist * radius]
        return math.hypot(*slips) < _SLIP_MM_S + _SLIP_SHARE * math.hypot(vx, vy)

    def a_tick_later(self, motion: Motion) -> Motion:
        (x, y, z), (vx, vy, _), radius = motion.position_mm, motion.velocity_mm_s, self.radius_mm
        twist = 0.0 if self.has_axle else motion.spin_rad_s[2]
        if self.has_axle:
            along_x, along_y, _ = rotate(motion.rotation, Z)
            sideways = vx * along_x + vy * along_y
            vx, vy = vx - sideways * along_x, vy - sideways * along_y
        kept, rolling_s = _braked(math.hypot(vx, vy), self.braking_mm_s2)
        twist_kept, twisting_s = _braked(abs(twist), self.twist_braking_rad_s2)
        turned = (-vy * rolling_s / radius, vx * rolling_s / radius, twist * twisting_s)
        angle_deg = math.degrees(math.hypot(*turned))
        return Motion(
            (x + vx * rolling_s, y + vy * rolling_s, z),
            then(motion.rotation, turn(turned, angle_deg)) if angle_deg else motion.rotation,
            (kept * vx, kept * vy, 0.0),
            (-kept * vy / radius, kept * vx / radius, twist_kept * twist),
        )

    def ticks_left(self, motion: Motion) -> int:
        """In which it surely goes on rolling or twisting."""
        twisting_s = 0.0 if self.has_axle else abs(motion.spin_rad_s[2]) / self.twist_braking_rad_s2
        return int(max(math.hypot(*motion.velocity_mm_s) / self.braking_mm_s2, twisting_s) / TICK_S)

    def way_left(self, motion: Motion) -> complex:
        velocity = complex(*motion.velocity_mm_s[:2])
        return velocity * abs(velocity) / (2 * self.braking_mm_s2)


def _braked(speed: float, braking: float) -> tuple[float, float]:
    """The share of a speed that is left after a tick, and how long the way would have taken at the whole speed."""
    if speed <= braking * TICK_S:
        return 0.0, speed / braking / 2
    kept = 1 - braking * TICK_S / speed
    return kept, TICK_S * (1 + kept) / 2


def have_clear_ways(rollers: dict[Body, Roller], bodies: Collection[Body]) -> bool:
    """Whether, seen from above, none of them will come near another body, or cross another's way."""
    ways = {body: roller.way_left(body.motion) for body, roller in rollers.items()}
    return all(
        _gap_mm(_place(body), way, _place(other), ways.get(other, 0j)) > body.radius_mm + other.radius_mm + _BERTH_MM
        for body, way in ways.items()
        for other in bodies
        if other is not body
    )


def _place(body: Body) -> complex:
    return complex(*body.motion.position_mm[:2])


def _gap_mm(start: complex, way: complex, other_start: complex, other_way: complex) -> float:
    def off(point: complex, start: complex, way: complex) -> float:
        share = min(max(((point - start) / way).real, 0), 1) if way else 0
        return abs(point - start - share * way)

    def straddles(start: complex, way: complex, other_start: complex, other_way: complex) -> bool:
        return ((other_start - start) / way).imag * ((other_start + other_way - start) / way).imag < 0

    own, other = (start, way), (other_start, other_way)
    if way and other_way and straddles(*own, *other) and straddles(*other, *own):
        return 0.0
    return min(off(start, *other), off(start + way, *other), off(other_start, *own), off(other_start + other_way, *own))
