"""Where and how a structure gives way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.language import tr
from turmbau.base.message import Message, say
from turmbau.base.tolerances import SIDE_COSINE, TINY
from turmbau.geometry.contacts import FLOOR, Contact
from turmbau.physics.statics.forces import LEVER_MM, line_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, vector
from turmbau.scene.shapes.parts import Cylinder

Failure = Literal["tips", "slides", "rolls", "drops"]

_IDLE_LOAD = 1e-3  # added to each joint's, so that one that bears nothing can still be named
_FLOOR_WINS_TIES = 1.001
_SLIDING_SHARE = 0.1  # of a joint's turning: with more slip than this, it is said to slide
_HUB_SHARE = 0.1  # of its radius: a surface that curves about a point this near to the piece's centre makes it a wheel


@dataclass(frozen=True)
class Joint:
    """Where a structure gives way first."""

    piece: str
    support: str | None
    """The id of the piece that it rests on; None for the table, or when nothing holds it."""
    failure: Failure
    at_mm: Vector

    def told(self, name: Callable[[str], object]) -> Message:
        """`name` gives a piece for its id."""
        if self.failure == "drops":
            return say("nothing holds {piece}", piece=name(self.piece))
        support = name(self.support) if self.support else tr("the table")
        return say("{piece} {failure} on {support}", piece=name(self.piece), failure=tr(self.failure), support=support)

    def __str__(self) -> str:
        return str(self.told(str))


class Limit(NamedTuple):
    tilt_deg: float
    joint: Joint


def weakest_joint(pieces: Sequence[Piece], contacts: list[Contact], loads: Floats, twists: Floats) -> Joint:
    """The one that moves most under its load, as the pieces start to move with (pieces, 2, 3) velocities and spins."""
    fastest = pieces[np.abs(twists).sum(axis=(1, 2)).argmax()]
    twists = np.append(twists, np.zeros((1, 2, 3)), axis=0)  # the floor's
    centres = np.array([piece.mass_centre_mm for piece in pieces])
    worst, joint = TINY, Joint(fastest.id, None, "drops", fastest.position_mm)
    for contact, load in zip(contacts, loads, strict=True):
        middle = contact.points.mean(axis=0)
        upper, lower = (
            twists[side, 0] + cross(twists[side, 1], (middle - centres[side]) / LEVER_MM)
            for side in (contact.upper, contact.lower)
        )
        spin = twists[contact.upper, 1] - twists[contact.lower, 1]
        slip, turning = (float(np.linalg.norm(cross(each, contact.normal))) for each in (upper - lower, spin))
        bearing = load + _IDLE_LOAD  # a joint that bears little is only being dragged along
        preference = _FLOOR_WINS_TIES if contact.lower == FLOOR else 1
        if (motion := (slip + turning) * bearing * preference) > worst:
            lower_moves = contact.normal[2] < SIDE_COSINE and np.linalg.norm(lower) > np.linalg.norm(upper)
            mover, other = (contact.lower, contact.upper) if lower_moves else (contact.upper, contact.lower)
            failure = "slides" if slip > _SLIDING_SHARE * turning else turning_failure(pieces[mover], contact, spin)
            worst = motion
            joint = Joint(pieces[mover].id, None if other == FLOOR else pieces[other].id, failure, vector(middle))
    return joint


def turning_failure(piece: Piece, contact: Contact, axis: Floats) -> Failure:
    """A ball rolls, and so does a log unless it goes over its end. Anything else tips, even over a round edge."""
    part = piece.solid.parts[0]
    radius_mm = part.rim_radius_mm if isinstance(part, Cylinder) else part.rounding_mm
    hub_mm = abs((piece.position_mm - contact.points[0]) @ contact.normal)
    line = line_of(contact)
    if line is None or abs(hub_mm - radius_mm) >= _HUB_SHARE * radius_mm:
        return "tips"
    return "rolls" if abs(axis @ line) >= abs(axis @ cross(line, contact.normal)) else "tips"
