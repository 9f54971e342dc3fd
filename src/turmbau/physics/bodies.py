"""A piece inside a running world, and the groups that pieces form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from turmbau.base.errors import InputError, SimulationError
from turmbau.base.language import tr
from turmbau.base.tolerances import (
    CALM_MM_S,
    MOST_PATIENCE,
    STILL_ALONE_S,
    STILL_MM,
    STILL_MM_S,
    STILL_RISE_MM,
    STILL_SHARE,
)
from turmbau.geometry.boxes import Boxes, Floats, axes_of
from turmbau.physics.grip import FINGERS_G, Grip
from turmbau.physics.statics import Structure
from turmbau.physics.sweeps import Sweep
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S, tick_of
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Quaternion, Vector, rotate

_ANCHOR_TICKS = tick_of(STILL_ALONE_S)
_MOST_FOR_MARGIN = 30  # pieces; a larger structure is quicker to simulate than to work out


@dataclass(slots=True)
class Motion:
    position_mm: Vector
    rotation: Quaternion
    velocity_mm_s: Vector = ZERO
    spin_rad_s: Vector = ZERO

    @staticmethod
    def of(piece: Piece) -> "Motion":
        return Motion(piece.position_mm, piece.rotation, piece.velocity_mm_s, piece.spin_rad_s)


@dataclass(frozen=True)
class Knock:
    kind: str
    speed_mm_s: float
    piece: str


@dataclass(eq=False)
class Hold:
    """Pieces that stay out of the engine, because statics vouches for them."""

    bodies: Sequence["Body"]
    parts: list[Structure]

    def take(self) -> None:
        for body in self.bodies:
            body.hold, body.simulated = self, False
            body.set_motion(Motion(body.motion.position_mm, body.motion.rotation))

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep.of(self.bodies)

    @cached_property
    def margin_deg(self) -> float:
        """Taken as 0 where it is not known."""
        return min((part.margin_deg or 0.0) if len(part) <= _MOST_FOR_MARGIN else 0.0 for part in self.parts)


@dataclass(eq=False)
class Body:
    """Held, in an engine, or (with neither) waiting for the next tick to decide which."""

    piece: Piece
    motion: Motion
    hold: Hold | None = None
    grip: Grip | None = None
    still_ticks: int = 0
    calm_ticks: int = 0
    simulated: bool = False
    """Whether it has been moved since it was added or last held."""
    _anchor: Motion = field(init=False)
    radius_mm: float = field(init=False)
    speed_mm_s: float = field(init=False)
    """Of its fastest corner, at most."""

    def __post_init__(self) -> None:
        self._anchor = self.motion
        self.radius_mm = math.hypot(*self.piece.size_mm) / 2
        self.set_motion(self.motion)

    def set_motion(self, motion: Motion) -> None:
        self.motion = motion
        self.speed_mm_s = math.hypot(*motion.velocity_mm_s) + math.hypot(*motion.spin_rad_s) * self.radius_mm

    @property
    def posed(self) -> Piece:
        return self.piece.moved(self.motion.position_mm, self.motion.rotation)

    @property
    def in_motion(self) -> Piece:
        now = self.motion
        return self.piece.moved(
            now.position_mm, now.rotation, velocity_mm_s=now.velocity_mm_s, spin_rad_s=now.spin_rad_s
        )

    @property
    def moving_mass_g(self) -> float:
        return self.piece.mass_g + (FINGERS_G if self.grip else 0)

    @property
    def untouched(self) -> bool:
        """At rest, and not yet in an engine."""
        return not self.simulated and self.motion.velocity_mm_s == self.motion.spin_rad_s == ZERO

    def angular_momentum(self, motion: Motion) -> Floats:
        squares, axes = np.square(self.piece.size_mm), axes_of(motion.rotation)[0]
        inertias = self.piece.mass_g * (squares.sum() - squares) / 12
        return np.asarray(inertias * (axes @ motion.spin_rad_s) @ axes)

    def energy(self, motion: Motion, down: Vector) -> float:
        """In g·mm²/s², with heights from the origin."""
        (x, y, z), (a, b, c) = motion.position_mm, self.piece.size_mm
        qx, qy, qz, qw = motion.rotation
        p, q, r = rotate((-qx, -qy, -qz, qw), motion.spin_rad_s)  # about its own axes
        turning = (p * p * (b * b + c * c) + q * q * (a * a + c * c) + r * r * (a * a + b * b)) / 24
        depth_mm = x * down[0] + y * down[1] + z * down[2]
        return self.piece.mass_g * (math.hypot(*motion.velocity_mm_s) ** 2 / 2 + turning - GRAVITY_MM_S2 * depth_mm)

    def wake(self) -> None:
        """With all that are held together with it."""
        for body in self.hold.bodies if self.hold else (self,):
            body.hold, body.still_ticks, body.calm_ticks = None, 0, 0

    def moved_to(self, motion: Motion) -> None:
        self.set_motion(motion)
        if not math.hypot(*motion.position_mm, self.speed_mm_s) <= TABLE_REACH_MM:
            self._require_in_reach()
        self.simulated = True
        if self.speed_mm_s < CALM_MM_S:
            self.calm_ticks += 1
            self.still_ticks = self.still_ticks + 1 if self._stays_at_anchor() else 0
        else:
            self.calm_ticks = self.still_ticks = 0
        if self.still_ticks % _ANCHOR_TICKS == 0:
            self._anchor = motion

    def _require_in_reach(self) -> None:
        id, motion = self.piece.id, self.motion
        if not all(map(math.isfinite, (*motion.position_mm, *motion.rotation, self.speed_mm_s))):
            raise SimulationError(tr("the simulation diverged at piece {id!r}; try the other engine", id=id))
        if max(map(abs, motion.position_mm)) > TABLE_REACH_MM:
            raise InputError(tr("piece {id!r} has got over 10 km away, which cannot be simulated", id=id))

    def _mm_from_anchor(self) -> float:
        """Of its farthest corner, at most."""
        # The engine may give either of the two quaternions of one rotation.
        apart = math.dist(self.motion.rotation, self._anchor.rotation)
        turned = 2 * min(apart, math.sqrt(max(4 - apart**2, 0)))
        return math.dist(self.motion.position_mm, self._anchor.position_mm) + turned * self.radius_mm

    def _stays_at_anchor(self) -> bool:
        # Rigid pieces stop or speed up. What crawls on for seconds is the solver's creep, so ever more of it passes.
        patience = min(max(self.calm_ticks * TICK_S, 1) ** 3, MOST_PATIENCE)
        creep_mm = STILL_MM_S * (self.still_ticks % _ANCHOR_TICKS + 1) * TICK_S
        height_mm = self.motion.position_mm[2]
        if height_mm - self._anchor.position_mm[2] > patience * STILL_RISE_MM:
            return False
        return self._mm_from_anchor() <= patience * (STILL_MM + creep_mm) + STILL_SHARE * height_mm

    def position_after(self, seconds: float) -> Vector:
        (x, y, z), (vx, vy, vz) = self.motion.position_mm, self.motion.velocity_mm_s
        return (x + vx * seconds, y + vy * seconds, z + vz * seconds)


def boxes_of(bodies: Sequence[Body]) -> Boxes:
    return Boxes(
        np.array([body.motion.position_mm for body in bodies]).reshape(-1, 3),
        axes_of([body.motion.rotation for body in bodies]),
        np.array([body.piece.size_mm for body in bodies]).reshape(-1, 3) / 2,
    )


Group = tuple[Body, ...]
"""Bodies that could touch each other within a tick."""
