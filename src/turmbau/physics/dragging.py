"""A hand that draws a piece by one point, with a limited force. The engines ask it for its load before each step.

It adds no mass to the piece. It is a spring and a damper, as stiff as a step allows, and it strains ever harder
against a piece that sticks. Straining only then keeps it from swinging whatever load the piece takes along.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.tolerances import FALLEN_MM, TOUCH_MM
from turmbau.physics.bodies import Body, Motion
from turmbau.physics.ticks import TICK_S
from turmbau.scene.actions import Drag
from turmbau.scene.rotations import ZERO, Quaternion, Vector, inverse, rotate, then, vector

_PER_NEWTON = 1e6  # g·mm/s²
_REACH_MM = 5.0  # beyond a piece's bounds; it may have settled or shifted since the point was chosen
_RATES_HZ = (480, 960, 1920)
_MOST_JERK_MM_S = 600.0  # what the full force adds in a step to a piece that comes free, if a rate allows that
_DAMPING, _CLOSING = 0.6, 0.3  # the shares of a lag in speed, and of a gap, that one step makes up
_CATCHING_UP_MM_S, _TURNING_RAD_S = 500.0, 4.0
_WHIRLING_RAD_S, _WHIRL_LOSS_PER_S = 20.0, 30.0  # a piece that swivels faster rubs on the fingers
_STRAINING_PER_S = 30.0
_SLACK_MM = 0.5  # against so small a gap it does not strain, or it would lever a stack up for a hair's breadth
_CENTRAL_SHARE = 0.1  # of a piece's radius: a pull that passes nearer to its centre hardly turns it
_STUCK_SHARE = 0.1  # of the speed that it wants


class Tug(NamedTuple):
    """What a hand feels."""

    by: str
    target: str
    point_mm: Vector
    """Where the gripped point is."""
    rotation: Quaternion
    hand_mm: Vector
    force_n: float
    most_n: float


def own_point(point_mm: Vector, position_mm: Vector, rotation: Quaternion) -> Vector:
    """A point on the table, along the axes of a piece at that pose."""
    return rotate(inverse(rotation), _sum(point_mm, position_mm, -1))


def grip_on(body: Body, drag: Drag) -> Vector:
    """Along the piece's own axes. A point that is off the piece is refused."""
    motion = body.motion
    grip_mm = drag.grip_mm or own_point(drag.at_mm, motion.position_mm, motion.rotation)
    beyond = (max(low - at, at - high, 0) for at, low, high in zip(grip_mm, *body.solid.lows_and_highs, strict=True))
    if (off_mm := max(math.hypot(*beyond), math.hypot(*grip_mm) - body.solid.radius_mm)) > _REACH_MM:
        raise InputError(
            tr(
                "{field} is {mm:.1f} mm off piece {id!r}, whose centre is then at ({centre}); grip a point of it",
                field="grip_mm" if drag.grip_mm else "at_mm",
                mm=off_mm,
                id=drag.target,
                centre=", ".join(f"{round(part, 1) + 0.0:g}" for part in motion.position_mm),
            )
        )
    return grip_mm


class Fingers:
    def __init__(self, drag: Drag, body: Body, now_s: float, among: Iterable[Body]) -> None:
        self.body, self.grip_mm = body, grip_on(body, drag)
        frame = body.mass_frame
        self._lever_mm = _sum(self.grip_mm, frame.centre_mm, -1)
        arms = rotate(inverse(frame.rotation), self._lever_mm)
        lever_mm2 = _dot(arms, arms)
        yielding = sum((lever_mm2 - arm**2) / each for arm, each in zip(arms, frame.gyration_mm2, strict=True))
        self._felt_g = body.piece.mass_g / (1 + yielding)
        """At most the mass that the gripped point seems to have, in any direction."""
        self._rotation = body.motion.rotation
        self._strain = self._force = ZERO
        self._from_height_mm = height_mm = body.motion.position_mm[2]
        self._above = {other: self._seat_of(other) for other in among if other.motion.position_mm[2] > height_mm}
        self.go_on(drag, now_s)

    def go_on(self, drag: Drag, now_s: float) -> None:
        """With the grip that it has."""
        self.drag, self._began_s = drag, now_s - drag.elapsed_s
        self._rotation = drag.rotation or self._rotation
        self._most_force, self._most_torque = drag.max_force_n * _PER_NEWTON, drag.max_torque_n_mm * _PER_NEWTON
        self._most_mm_s2 = self._most_force / self.body.piece.mass_g
        self.hz = next((hz for hz in _RATES_HZ if self._most_mm_s2 / hz <= _MOST_JERK_MM_S), _RATES_HZ[-1])

    def is_continued_by(self, drag: Drag) -> bool:
        return (drag.by, drag.target, drag.grip_mm) == (self.drag.by, self.drag.target, self.grip_mm)

    @property
    def end_s(self) -> float:
        return self._began_s + self.drag.seconds + self.drag.hold_s

    def going_on(self, now_s: float) -> Drag:
        rotation = self._rotation if self.drag.max_torque_n_mm else None
        elapsed_s = max(now_s - self._began_s, 0.0)
        return replace(self.drag, at_s=0.0, elapsed_s=elapsed_s, grip_mm=self.grip_mm, rotation=rotation)

    def tug(self, now_s: float) -> Tug:
        drag, motion, force_n = self.drag, self.body.motion, math.hypot(*self._force) / _PER_NEWTON
        hand_mm = drag.hand_after(now_s - self._began_s)[0]
        return Tug(drag.by, drag.target, self._point_mm(motion), motion.rotation, hand_mm, force_n, drag.max_force_n)

    def borne(self, now_s: float) -> list[Body]:
        """The piece, and upward from it those that ride up or down on it. None if it sank under too weak a hand."""
        hand_mm, motion = self.drag.hand_after(now_s - self._began_s)[0], self.body.motion
        if not self._most_force or self._point_mm(motion)[2] <= hand_mm[2] - FALLEN_MM:
            return []
        if abs(motion.position_mm[2] - self._from_height_mm) < TOUCH_MM:
            return [self.body]
        riders = (other for other, seat in self._above.items() if math.dist(seat, self._seat_of(other)) <= FALLEN_MM)
        return [self.body, *sorted(riders, key=lambda rider: rider.motion.position_mm[2])]

    def forget(self, body: Body) -> None:
        self._above.pop(body, None)

    def _seat_of(self, other: Body) -> tuple[float, ...]:
        """Where it is along the piece's axes, and how much higher: so it changes if the two topple together."""
        own, at_mm = self.body.motion, other.motion.position_mm
        return (*own_point(at_mm, own.position_mm, own.rotation), at_mm[2] - own.position_mm[2])

    @property
    def swivels(self) -> bool:
        """Whether it draws so far off centre that the piece must turn on what it lies on."""
        motion = self.body.motion
        x, y, _ = _sum(self.drag.to_mm, self._point_mm(motion), -1)
        if (way_mm := math.hypot(x, y)) <= _SLACK_MM:
            return False
        arm_mm = abs(_cross(rotate(motion.rotation, self._lever_mm), (x, y, 0))[2]) / way_mm
        return arm_mm > _CENTRAL_SHARE * self.body.radius_mm and self._most_force * arm_mm > self._most_torque

    def gain_mm_s(self, now_s: float) -> float:
        """The most speed that it can give the piece in this tick."""
        hand_mm, hand_mm_s = self.drag.hand_after(now_s + TICK_S - self._began_s)
        gap_mm = math.dist(hand_mm, self._point_mm(self.body.motion))
        wanted_mm_s = math.hypot(*hand_mm_s) + min(gap_mm / TICK_S, _CATCHING_UP_MM_S)
        return min(self._most_mm_s2 * TICK_S, wanted_mm_s)

    def _point_mm(self, motion: Motion) -> Vector:
        return _sum(motion.position_mm, rotate(motion.rotation, self.grip_mm))

    def load(self, motion: Motion, now_s: float, step_s: float, share: float) -> tuple[Vector, Vector]:
        """For the step that begins now: the force (N), and the torque about the centre of mass (N·mm)."""
        hand_mm, hand_mm_s = self.drag.hand_after(now_s - self._began_s)
        lever_mm = rotate(motion.rotation, self._lever_mm)
        velocity = _sum(motion.velocity_mm_s, _cross(motion.spin_rad_s, lever_mm))
        gap = _sum(hand_mm, self._point_mm(motion), -1)
        gap_mm = math.hypot(*gap)
        stoppable_mm_s = math.sqrt(self._most_mm_s2 * gap_mm)  # with half of its force
        wanted = _sum(hand_mm_s, _at_most(_times(gap, _CLOSING * self.hz), min(stoppable_mm_s, _CATCHING_UP_MM_S)))
        pull = _times(_sum(wanted, velocity, -1), share * _DAMPING * self._felt_g * self.hz)

        sticks = gap_mm > _SLACK_MM and _dot(velocity, wanted) < _STUCK_SHARE * _dot(wanted, wanted)
        if sticks or _dot(pull, self._strain) < 0:
            self._strain = _at_most(self._strained(pull, sticks, step_s), self._most_force)
        self._force = force = _at_most(_sum(pull, self._strain), self._most_force)
        torque = _cross(lever_mm, force)
        if self._most_torque:
            torque = _sum(torque, _at_most(_sum(_times(self._steering(motion), share), torque, -1), self._most_torque))
        if (whirl_rad_s := math.hypot(*motion.spin_rad_s)) > _WHIRLING_RAD_S and self._most_force:
            braking = _times(motion.spin_rad_s, (_WHIRLING_RAD_S / whirl_rad_s - 1) * _WHIRL_LOSS_PER_S)
            most = self._most_force * self.body.radius_mm
            torque = _sum(torque, _at_most(self._times_inertia(braking, motion), most))
        return _times(force, 1 / _PER_NEWTON), _times(torque, 1 / _PER_NEWTON)

    def _strained(self, pull: Vector, sticks: bool, step_s: float) -> Vector:
        """It grows while the piece sticks, and is given up quickly once the piece runs ahead."""
        if (along := _dot(pull, self._strain)) < 0 and not sticks:
            return _times(self._strain, max(1 + _CLOSING * along / _dot(self._strain, self._strain), 0))
        return _sum(self._strain, pull, _STRAINING_PER_S * step_s)

    def _steering(self, motion: Motion) -> Vector:
        """The torque that would bring it to the fingers' rotation."""
        *axis, cosine = then(inverse(motion.rotation), self._rotation)
        wanted = _at_most(_times(vector(axis), math.copysign(2, cosine) * _CLOSING * self.hz), _TURNING_RAD_S)
        return _times(self._times_inertia(_sum(wanted, motion.spin_rad_s, -1), motion), _DAMPING * self.hz)

    def _times_inertia(self, spin: Vector, motion: Motion) -> Vector:
        principal = then(self.body.mass_frame.rotation, motion.rotation)
        parts = zip(rotate(inverse(principal), spin), self.body.moving_inertias, strict=True)
        return rotate(principal, vector(part * inertia for part, inertia in parts))


# On tuples: numpy would take ten times as long for three numbers, and this runs in every step.


def _sum(a: Vector, b: Vector, times: float = 1.0) -> Vector:
    return (a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2])


def _times(a: Vector, factor: float) -> Vector:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def _at_most(a: Vector, most: float) -> Vector:
    length = math.hypot(*a)
    return a if length <= most else _times(a, most / length)
