"""A piece inside a running world, and the groups that pieces form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from turmbau.errors import InputError
from turmbau.geometry.boxes import Boxes, axes_of
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.graphs import components
from turmbau.language import tr
from turmbau.physics.arenas import MOST_FOR_DIRECT, Arena
from turmbau.physics.engine import Motion
from turmbau.physics.grip import FINGERS_G, Grip
from turmbau.physics.statics import Structure
from turmbau.scene.pieces import TABLE_REACH_MM, Piece
from turmbau.scene.rotations import ZERO, Vector
from turmbau.tolerances import EMBED_MM, HEAP_CREEP_MM_S, HEAP_STILL_MM, REACH_MM, STILL_MM


@dataclass(frozen=True)
class Knock:
    kind: str
    speed_mm_s: float


@dataclass(eq=False)
class Hold:
    """Pieces that stay out of the engine, because statics vouches for them."""

    parts: list[Structure]

    @cached_property
    def margin_deg(self) -> float:
        """Taken as 0 for a large structure, which is quicker to simulate than to work out."""
        return min(part.margin_deg if len(part) <= MOST_FOR_DIRECT else 0.0 for part in self.parts)


@dataclass(eq=False)
class Body:
    """Held, in an engine, or (with neither) waiting for the next tick to decide which."""

    piece: Piece
    motion: Motion
    hold: Hold | None = None
    arena: Arena | None = None
    handle: int = -1
    on_paper: bool = False
    grip: Grip | None = None
    still_ticks: int = 0
    in_heap: bool = False
    """Whether its group is too large for the engine to solve exactly."""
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
        return self.arena is None and self.motion.velocity_mm_s == self.motion.spin_rad_s == ZERO

    def moved_to(self, motion: Motion, tick_s: float) -> None:
        if not max(map(abs, motion.position_mm)) <= TABLE_REACH_MM:
            raise InputError(tr("piece {id!r} has got over 10 km away, which cannot be simulated", id=self.piece.id))
        self.motion = motion
        # The engine may give either of the two quaternions of one rotation.
        apart = math.dist(motion.rotation, self._anchor.rotation)
        turned = 2 * min(apart, math.sqrt(max(4 - apart**2, 0)))
        allowed = HEAP_STILL_MM + HEAP_CREEP_MM_S * self.still_ticks * tick_s if self.in_heap else STILL_MM
        if math.dist(motion.position_mm, self._anchor.position_mm) + turned * self.radius_mm > allowed:
            self._anchor, self.still_ticks = motion, 0
        else:
            self.still_ticks += 1

    def position_after(self, seconds: float) -> Vector:
        (x, y, z), (vx, vy, vz) = self.motion.position_mm, self.motion.velocity_mm_s
        return (x + vx * seconds, y + vy * seconds, z + vz * seconds)


def boxes_of(bodies: Sequence[Body]) -> Boxes:
    return Boxes(
        np.array([body.motion.position_mm for body in bodies]).reshape(-1, 3),
        axes_of([body.motion.rotation for body in bodies]),
        np.array([body.piece.size_mm for body in bodies]).reshape(-1, 3) / 2,
    )


def groups_within_reach(bodies: Sequence[Body], boxes: Boxes, seconds: float) -> list[list[int]]:
    """The groups of bodies that could touch each other within `seconds`. A hold is never split."""
    first_of: dict[Hold, int] = {}
    held = [(first_of.setdefault(body.hold, index), index) for index, body in enumerate(bodies) if body.hold]
    speeds = np.array([body.speed_mm_s for body in bodies])
    velocities = np.array([body.motion.velocity_mm_s for body in bodies])
    travel = 1.5 * seconds * velocities
    halfway = Boxes(boxes.centres + travel / 2, boxes.axes, boxes.halves)
    along_path = np.linalg.norm(velocities, axis=1)
    landing = boxes.bottoms + travel[:, 2] < REACH_MM  # the table may turn it any way, too
    while True:
        # Each box sweeps along its path. What it has of speed beyond that, by spin or by a hit, may go any way.
        any_way = REACH_MM / 2 + 1.5 * seconds * (speeds - along_path * ~landing)
        first, second = halfway.near_pairs(np.abs(travel) / 2 + any_way[:, None])
        groups = components(len(bodies), [*held, *zip(first.tolist(), second.tolist(), strict=True)])
        # A piece that is hit passes the speed on within the same tick.
        passed_on = speeds.copy()
        for group in groups:
            if len(group) > 1:
                passed_on[group] = speeds[group].max()
        if len(groups) == 1 or (passed_on == speeds).all():
            return groups
        speeds = passed_on


def seat(group: Sequence[Body], boxes: Boxes) -> None:
    """Set pieces that enter the engine at rest EMBED_MM into their supports, lowest first.

    With less, Bullet misses the contact for a step; with more, it would throw the piece out.
    """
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
