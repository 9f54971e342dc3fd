"""A piece inside a running world: how it moves, whether it is still, and what holds or grips it."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from operator import add, sub

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from turmbau.base.arrays import Floats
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
from turmbau.geometry.posing import solids_at
from turmbau.geometry.solids import Solids, axes_of
from turmbau.physics.statics import Structure
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S, tick_of
from turmbau.scene.actions import Carry, Shift
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Quaternion, Vector, inverse, rotate, then, vector

REST_TICKS = tick_of(STILL_ALONE_S)
POSITION, ROTATION, VELOCITY, SPIN = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 13)
"""In a row that holds a motion."""
_MOST_SHIFT_MM = 0.1  # of a body that a hold leans on; more than it creeps before it is held too
_MOST_RATTLE_MM_S = 10 * CALM_MM_S
_MOST_FOR_MARGIN = 30  # pieces; a larger structure is quicker to simulate than to work out
_FINGERS_G = 50.0  # moves with the piece while it is held, so a bump has a hand's weight behind it
_GRIP_RAD_S = 45.0  # with that mass, about 110 N/m; any stiffer would be unstable, as it is set once a tick
_MOST_GRIP_N = 1.5


class Motion(Struct, frozen=True):
    """The pose of a piece's own frame, and the velocity of its centre of mass. A branch of a world shares these."""

    position_mm: Vector
    rotation: Quaternion
    velocity_mm_s: Vector = ZERO
    spin_rad_s: Vector = ZERO

    @staticmethod
    def of(piece: Piece) -> "Motion":
        return Motion(piece.position_mm, piece.rotation, piece.velocity_mm_s, piece.spin_rad_s)

    def mm_from(self, other: "Motion", radius_mm: float) -> float:
        """At most, for any point within that radius of the centre."""
        # An engine may give either of the two quaternions of one rotation.
        apart = math.dist(self.rotation, other.rotation)
        turned = 2 * min(apart, math.sqrt(max(4 - apart**2, 0)))
        return math.dist(self.position_mm, other.position_mm) + turned * radius_mm

    def mm_s_from(self, other: "Motion", radius_mm: float) -> float:
        """The same, for its velocity."""
        spun = math.dist(self.spin_rad_s, other.spin_rad_s)
        return math.dist(self.velocity_mm_s, other.velocity_mm_s) + spun * radius_mm

    def given_to(self, piece: Piece) -> Piece:
        return piece.moved(
            self.position_mm, self.rotation, velocity_mm_s=self.velocity_mm_s, spin_rad_s=self.spin_rad_s
        )


@dataclass(frozen=True)
class Knock:
    kind: str
    speed_mm_s: float
    piece: str


@dataclass(frozen=True)
class Grip:
    """Fingers: a spring and damper of limited force that leads a piece along a path."""

    action: Carry | Shift
    piece: Piece  # as it was gripped: the fingers keep this rotation
    start_tick: int
    path_mm: list[Vector]  # the action's, and then the points that a live hand has added

    def load(self, motion: Motion, tick: int, table_at_mm: Vector, gravity: Vector) -> tuple[Vector, Vector]:
        """The force (N) and torque (N·mm) on the piece. The path is in the room, so a shaken table moves under it."""
        path, index = self.path_mm, tick - self.start_tick
        kilograms = (self.piece.mass_g + _FINGERS_G) / 1000
        goals, last_goals = path[index], path[max(index - 1, 0)]
        pulls_n = [
            kilograms / 1000 * _spring(goal - table - at, (goal - last_goal) / TICK_S - speed)
            for goal, last_goal, table, at, speed in zip(
                goals, last_goals, table_at_mm, motion.position_mm, motion.velocity_mm_s, strict=True
            )
        ]
        share = _MOST_GRIP_N / max(math.hypot(*pulls_n), _MOST_GRIP_N)
        force = vector(share * pull - kilograms / 1000 * down for pull, down in zip(pulls_n, gravity, strict=True))

        *axis, cosine = then(inverse(motion.rotation), self.piece.rotation)
        inertia = kilograms * min(self.piece.solid.width_mm**2 / 6, *self.piece.mass_frame.gyration_mm2) / 1000
        radians = (math.copysign(2, cosine) * part for part in axis)
        torque = vector(inertia * _spring(off, -spin) for off, spin in zip(radians, motion.spin_rad_s, strict=True))
        return force, torque


def _spring(way: float, lag_per_s: float) -> float:
    """The acceleration towards a goal that is this far off, and this much faster."""
    return _GRIP_RAD_S**2 * way + 1.6 * _GRIP_RAD_S * lag_per_s


@dataclass(eq=False)
class Hold:
    """Pieces that stay out of the engine, because statics vouches for them."""

    bodies: Sequence["Body"]
    parts: list[Structure]
    footing: dict["Body", Motion] = field(default_factory=dict)
    """If it leans on other bodies: where those were."""

    def begin(self) -> Sequence["Body"]:
        for body in self.bodies:
            body.be_held(self)
        return self.bodies

    @property
    def has_lost_its_footing(self) -> bool:
        return any(body.motion.mm_from(was, body.radius_mm) > _MOST_SHIFT_MM for body, was in self.footing.items())

    @cached_property
    def margin_deg(self) -> float:
        """Taken as 0 where it is not known."""
        limits = (part.limit if len(part) <= _MOST_FOR_MARGIN else None for part in self.parts)
        return min((limit.tilt_deg if limit else 0.0 for limit in limits), default=0.0)


class Body:
    """Held, in an engine, or (with neither) waiting for the next tick to decide which."""

    def __init__(self, piece: Piece, motion: Motion) -> None:
        self.piece, self.solid, self.mass_frame = piece, piece.solid, piece.mass_frame
        self.width_mm = self.solid.width_mm
        self.radius_mm = self.solid.radius_mm + math.hypot(*piece.center_of_mass_mm)
        """No point of it is farther from its centre, or from its centre of mass."""
        self.hold: Hold | None = None
        self.grip: Grip | None = None
        self.gain_mm_s = 0.0
        """The most speed that a hand may give it within this tick."""
        self.still_ticks = self.calm_ticks = 0
        self.simulated = False
        """Whether it has been moved since it was added or last held."""
        self._anchor = self._held_at = self._last = motion
        self.set_motion(motion)

    def set_motion(self, motion: Motion) -> None:
        self.motion = motion
        self.speed_mm_s = math.hypot(*motion.velocity_mm_s) + math.hypot(*motion.spin_rad_s) * self.radius_mm
        """Of its fastest corner, at most."""

    def sink(self, by_mm: float) -> None:
        """As an engine takes it in. For one that starts from here, that is no move."""
        x, y, z = self.motion.position_mm
        starts_here, self.motion = self._anchor is self.motion, replace(self.motion, position_mm=(x, y, z - by_mm))
        if starts_here:
            self._anchor = self.motion

    @property
    def posed(self) -> Piece:
        return self.piece.moved(self.motion.position_mm, self.motion.rotation)

    @property
    def moving_mass_g(self) -> float:
        return self.piece.mass_g + (_FINGERS_G if self.grip else 0)

    @property
    def moving_inertias(self) -> Vector:
        """About its principal axes, in g·mm²."""
        return vector(self.moving_mass_g * each for each in self.mass_frame.gyration_mm2)

    def principal(self, motion: Motion) -> Motion:
        """The same motion, with the pose of its mass frame. That is the frame in which an engine moves it."""
        if self.mass_frame.is_own:
            return motion
        centre_mm = vector(map(add, motion.position_mm, rotate(motion.rotation, self.mass_frame.centre_mm)))
        return replace(motion, position_mm=centre_mm, rotation=then(self.mass_frame.rotation, motion.rotation))

    def own(self, principal: Motion) -> Motion:
        """The way back."""
        if self.mass_frame.is_own:
            return principal
        i, j, k, w = self.mass_frame.rotation
        rotation = then((-i, -j, -k, w), principal.rotation)
        centre_mm = vector(map(sub, principal.position_mm, rotate(rotation, self.mass_frame.centre_mm)))
        return replace(principal, position_mm=centre_mm, rotation=rotation)

    @property
    def rests(self) -> bool:
        """By the word of statics, or by having been still for long."""
        return self.hold is not None or self.still_ticks > REST_TICKS

    @property
    def untouched(self) -> bool:
        """At rest, and not yet in an engine."""
        return not self.simulated and self.motion.velocity_mm_s == self.motion.spin_rad_s == ZERO

    def angular_momentum(self, motion: Motion) -> Floats:
        axes = axes_of(self.principal(motion).rotation)[0]
        return np.asarray(self.piece.mass_g * (self.mass_frame.gyration_mm2 * (axes @ motion.spin_rad_s)) @ axes)

    def energy(self, motion: Motion, down: Vector) -> float:
        """In g·mm²/s², with heights from the origin."""
        motion = self.principal(motion)
        (x, y, z), (i, j, k, w) = motion.position_mm, motion.rotation
        p, q, r = rotate((-i, -j, -k, w), motion.spin_rad_s)  # about its principal axes
        about_x, about_y, about_z = self.mass_frame.gyration_mm2
        turning = (about_x * p * p + about_y * q * q + about_z * r * r) / 2
        depth_mm = x * down[0] + y * down[1] + z * down[2]
        return self.piece.mass_g * (math.hypot(*motion.velocity_mm_s) ** 2 / 2 + turning - GRAVITY_MM_S2 * depth_mm)

    def be_held(self, hold: Hold) -> None:
        self.hold, self.simulated = hold, False
        self._held_at = Motion(self.motion.position_mm, self.motion.rotation)
        self.set_motion(self._held_at)

    @property
    def has_left_its_hold(self) -> bool:
        """A held body may be in an engine, in case something reaches it."""
        strayed_mm = self.motion.mm_from(self._held_at, self.radius_mm)
        return self.speed_mm_s > CALM_MM_S or strayed_mm > STILL_MM + STILL_SHARE * self.motion.position_mm[2]

    def wake(self) -> None:
        """With all that are held together with it."""
        for body in self.hold.bodies if self.hold else (self,):
            body.hold, body.still_ticks, body.calm_ticks = None, 0, 0

    def moved_to(self, motion: Motion) -> None:
        self.set_motion(motion)
        self.has_moved(1)

    def has_moved(self, ticks: int) -> None:
        """Its present motion is what the last so many ticks have led to."""
        if self.hold:
            self.set_motion(self._held_at)
            return
        if not math.hypot(*self.motion.position_mm, self.speed_mm_s) <= TABLE_REACH_MM:
            self._require_in_reach()
        self.simulated = True
        last, self._last = self._last, self.motion
        if self.speed_mm_s < CALM_MM_S or (ticks > 1 and self._only_rattles(last, ticks)):
            self.calm_ticks += ticks
            self.still_ticks = self.still_ticks + ticks if self._stays_at_anchor(ticks) else 0
        else:
            self.calm_ticks = self.still_ticks = 0
        if self.still_ticks % REST_TICKS < ticks:
            self._anchor = self.motion

    def _only_rattles(self, last: Motion, ticks: int) -> bool:
        """In a heap of hundreds, some piece always does. It is quick at times, and gets nowhere."""
        way_mm = self.motion.mm_from(last, self.radius_mm)
        return self.speed_mm_s < _MOST_RATTLE_MM_S and way_mm < CALM_MM_S / 2 * ticks * TICK_S

    def _require_in_reach(self) -> None:
        id, motion = self.piece.id, self.motion
        if not all(map(math.isfinite, (*motion.position_mm, *motion.rotation, self.speed_mm_s))):
            raise SimulationError(tr("the simulation diverged at piece {id!r}; try the other engine", id=id))
        if max(map(abs, motion.position_mm)) > TABLE_REACH_MM:
            raise InputError(tr("piece {id!r} has got over 10 km away, which cannot be simulated", id=id))

    def _stays_at_anchor(self, ticks: int) -> bool:
        # Rigid pieces stop or speed up. What crawls on for seconds is the solver's creep, so ever more of it passes.
        patience = min(max(self.calm_ticks * TICK_S, 1) ** 3, MOST_PATIENCE)
        creep_mm = STILL_MM_S * (self.still_ticks % REST_TICKS + ticks) * TICK_S
        height_mm = self.motion.position_mm[2]
        if height_mm - self._anchor.position_mm[2] > patience * STILL_RISE_MM:
            return False
        strayed_mm = self.motion.mm_from(self._anchor, self.radius_mm)
        return strayed_mm <= patience * (STILL_MM + creep_mm) + STILL_SHARE * height_mm


def copies_of(bodies: Iterable[Body]) -> dict[Body, Body]:
    """Held as these are, in holds of their own."""
    copies = {body: copy(body) for body in bodies}
    for hold in filter(None, {body.hold for body in copies}):
        footing = {copies[body]: was for body, was in hold.footing.items()}
        twin = Hold([copies[body] for body in hold.bodies], hold.parts, footing)
        for body in twin.bodies:
            body.hold = twin
    return copies


def rows_of(bodies: Iterable[Body]) -> Floats:
    motions = (body.motion for body in bodies)
    values = [(*each.position_mm, *each.rotation, *each.velocity_mm_s, *each.spin_rad_s) for each in motions]
    return np.array(values, dtype=float).reshape(-1, SPIN.stop)


def motions_in(rows: Floats) -> list[Motion]:
    columns = rows.T.tolist()
    parts = (zip(*columns[part], strict=True) for part in (POSITION, ROTATION, VELOCITY, SPIN))
    return list(map(Motion, *parts))


def posed_solids(bodies: Sequence[Body]) -> Solids:
    positions, rotations = [body.motion.position_mm for body in bodies], [body.motion.rotation for body in bodies]
    return solids_at([body.piece for body in bodies], positions, rotations)


Group = tuple[Body, ...]
"""Bodies that could touch each other within a tick."""
