"""A piece inside a running world, and the groups that pieces form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from turmbau.errors import InputError
from turmbau.geometry.boxes import Boxes, Floats, axes_of
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.graphs import components
from turmbau.language import tr
from turmbau.physics.grip import FINGERS_G, Grip
from turmbau.physics.statics import Structure
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S, tick_of
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Quaternion, Vector
from turmbau.tolerances import (
    CALM_MM_S,
    EMBED_MM,
    MOST_PATIENCE,
    REACH_MM,
    STILL_ALONE_S,
    STILL_MM,
    STILL_MM_S,
    STILL_RISE_MM,
    STILL_SHARE,
)

_ANCHOR_TICKS = tick_of(STILL_ALONE_S)
_MOST_FOR_MARGIN = 30  # pieces; a larger structure is quicker to simulate than to work out


@dataclass(slots=True)
class Motion:
    position_mm: Vector
    rotation: Quaternion
    velocity_mm_s: Vector = ZERO
    spin_rad_s: Vector = ZERO


@dataclass(frozen=True)
class Knock:
    kind: str
    speed_mm_s: float


@dataclass(eq=False)
class Hold:
    """Pieces that stay out of the engine, because statics vouches for them."""

    bodies: Sequence["Body"]
    parts: list[Structure]

    def take(self) -> None:
        for body in self.bodies:
            body.hold, body.simulated = self, False
            body.motion = Motion(body.motion.position_mm, body.motion.rotation)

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

    def __post_init__(self) -> None:
        self._anchor = self.motion
        self.radius_mm = math.hypot(*self.piece.size_mm) / 2

    @property
    def posed(self) -> Piece:
        return self.piece.moved(self.motion.position_mm, self.motion.rotation)

    @property
    def moving_mass_g(self) -> float:
        return self.piece.mass_g + (FINGERS_G if self.grip else 0)

    @property
    def speed_mm_s(self) -> float:
        """Of its fastest corner, at most."""
        return math.hypot(*self.motion.velocity_mm_s) + math.hypot(*self.motion.spin_rad_s) * self.radius_mm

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
        depth_mm = sum(part * along for part, along in zip(motion.position_mm, down, strict=True))
        per_gram = math.hypot(*motion.velocity_mm_s) ** 2 / 2 - GRAVITY_MM_S2 * depth_mm
        return self.piece.mass_g * per_gram + float(self.angular_momentum(motion) @ motion.spin_rad_s) / 2

    def wake(self) -> None:
        """With all that are held together with it."""
        for body in self.hold.bodies if self.hold else (self,):
            body.hold, body.still_ticks, body.calm_ticks = None, 0, 0

    def moved_to(self, motion: Motion) -> None:
        if not max(map(abs, motion.position_mm)) <= TABLE_REACH_MM:
            raise InputError(tr("piece {id!r} has got over 10 km away, which cannot be simulated", id=self.piece.id))
        self.motion, self.simulated = motion, True
        self.calm_ticks = self.calm_ticks + 1 if self.speed_mm_s < CALM_MM_S else 0
        self.still_ticks = self.still_ticks + 1 if self._stays_at_anchor() else 0
        if self.still_ticks % _ANCHOR_TICKS == 0:
            self._anchor = motion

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


def groups_within_reach(bodies: Sequence[Body]) -> list[Group]:
    """A hold is never split."""
    if len(bodies) == 1:
        return [tuple(bodies)]
    boxes = boxes_of(bodies)
    first_of: dict[Hold, int] = {}
    held = [(first_of.setdefault(body.hold, index), index) for index, body in enumerate(bodies) if body.hold]
    speeds = np.array([body.speed_mm_s for body in bodies])
    velocities = np.array([body.motion.velocity_mm_s for body in bodies])
    travel = 1.5 * TICK_S * velocities
    halfway = Boxes(boxes.centres + travel / 2, boxes.axes, boxes.halves)
    along_path = np.linalg.norm(velocities, axis=1)
    landing = boxes.bottoms + travel[:, 2] < REACH_MM  # the table may turn it any way, too
    while True:
        # Each box sweeps along its path. What it has of speed beyond that, by spin or by a hit, may go any way.
        any_way = REACH_MM / 2 + 1.5 * TICK_S * (speeds - along_path * ~landing)
        first, second = halfway.near_pairs(np.abs(travel) / 2 + any_way[:, None])
        groups = components(len(bodies), [*held, *zip(first.tolist(), second.tolist(), strict=True)])
        # A piece that is hit passes the speed on within the same tick.
        passed_on = speeds.copy()
        for group in groups:
            if len(group) > 1:
                passed_on[group] = speeds[group].max()
        if len(groups) == 1 or (passed_on == speeds).all():
            return [tuple(bodies[index] for index in members) for members in groups]
        speeds = passed_on


def seat(group: Group) -> None:
    """Set pieces that enter the engine at rest EMBED_MM into their supports, lowest first.

    With less, Bullet misses the contact for a step; with more, it would throw the piece out.
    """
    if not any(body.untouched for body in group):
        return
    boxes = boxes_of(group)
    supports: list[list[tuple[int, float]]] = [[] for _ in group]
    for contact in find_contacts(boxes):
        if contact.normal[2] > 0.99:
            supports[contact.upper].append((contact.lower, min(contact.gaps_mm)))
    sinks = {FLOOR: 0.0}
    for index in np.argsort(boxes.bottoms, kind="stable").tolist():
        body = group[index]
        if body.untouched and supports[index]:
            sinks[index] = min(sinks.get(lower, 0.0) + gap for lower, gap in supports[index]) + EMBED_MM
            x, y, z = body.motion.position_mm
            body.motion.position_mm = (x, y, z - sinks[index])
