"""Contacts that are not quite what they seem: what statics may count on there, and what it must allow for."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import (
    BEARING_GAP_MM,
    FLANK_COSINE,
    OVERLAP_MM,
    PARALLEL_COSINE,
    ROLLING_RESISTANCE,
    SLANTED_COSINE,
    STANDS_DEG,
)
from turmbau.geometry.contacts import Contact
from turmbau.geometry.polygons import convex_hull, distance_outside
from turmbau.scene.pieces import Piece
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid

_MOST_ROCKING = math.tan(math.radians(STANDS_DEG))


def ridges(contacts: list[Contact]) -> list[Contact]:
    """Where two pieces lean on each other edge against edge, as in an A-frame, and neither is under the other.

    No real edge is quite sharp. However slight their rounding, they press midway between the two doubtful faces.
    """
    by_pair: dict[frozenset[int], list[Contact]] = {}
    for contact in contacts:
        if contact.doubtful:
            faces = by_pair.setdefault(frozenset((contact.lower, contact.upper)), [])
            if all(abs(contact.normal @ face.normal) <= PARALLEL_COSINE for face in faces):
                faces.append(contact)
    found = []
    for one, other in (faces for faces in by_pair.values() if len(faces) == 2):
        midway = one.normal + (other.normal if other.upper == one.upper else -other.normal)
        if abs(midway[2]) < FLANK_COSINE * (length := np.linalg.norm(midway)):
            lower, upper, way = (one.lower, one.upper, 1) if midway[2] >= 0 else (one.upper, one.lower, -1)
            found.append(replace(one, lower=lower, upper=upper, normal=way * midway / length, doubtful=False))
    return found


def without_filled_gaps(contacts: list[Contact]) -> list[Contact]:
    """A gap cannot close where a third piece fills it, as each thin wedge of an arch does for its neighbours."""
    bearing: dict[int, dict[int, Contact]] = defaultdict(dict)
    for contact in contacts:
        if max(contact.gaps_mm) <= BEARING_GAP_MM and len(contact.points) > 2:
            bearing[contact.lower][contact.upper] = bearing[contact.upper][contact.lower] = contact

    def is_filled(gap: Contact) -> bool:
        below, above = bearing[gap.lower], bearing[gap.upper]
        return any(_spans(below[third], gap) and _spans(above[third], gap) for third in below.keys() & above.keys())

    return [contact for contact in contacts if min(contact.gaps_mm) <= BEARING_GAP_MM or not is_filled(contact)]


def _spans(contact: Contact, gap: Contact) -> bool:
    """Whether it lies across all of that gap."""
    if abs(contact.normal @ gap.normal) < SLANTED_COSINE:
        return False
    across, along = _tangents(contact)
    patch = convex_hull((contact.points @ (across + 1j * along)).tolist())
    beside_mm = max(gap.gaps_mm) * math.tan(math.acos(SLANTED_COSINE))
    return all(distance_outside(patch, point) <= beside_mm for point in (gap.points @ (across + 1j * along)).tolist())


def _tangents(contact: Contact) -> tuple[Floats, Floats]:
    across = cross(contact.normal, np.eye(3)[np.abs(contact.normal).argmin()])
    across /= np.linalg.norm(across)
    return across, cross(contact.normal, across)


def as_they_might_rock(pieces: Sequence[Piece], contacts: list[Contact]) -> list[Contact]:
    """Each grown by as much as it can wander while its piece rocks a little, and is caught.

    It is caught if its centre of mass is below the centre of the curve, as for a plank on a log, or a loaded ball.
    """
    roundings_mm = [0.0 if piece.is_sharp_box else _rounding_mm(piece.solid) for piece in pieces] + [0.0]
    grown = []
    for contact in contacts:
        if radius_mm := max(contact.roundness_mm, roundings_mm[contact.lower], roundings_mm[contact.upper]):
            height_mm = (pieces[contact.upper].mass_centre_mm - contact.points[0]) @ contact.normal
            if radius_mm - height_mm > OVERLAP_MM:
                contact = _grown(contact, (radius_mm - height_mm) * _MOST_ROCKING + ROLLING_RESISTANCE * radius_mm)
        grown.append(contact)
    return grown


def _rounding_mm(solid: Solid) -> float:
    part = solid.parts[0]
    return part.rounding_mm if isinstance(part, Hull) else 0.0


def _grown(contact: Contact, by_mm: float) -> Contact:
    across, along = (math.sqrt(2) * by_mm * way for way in _tangents(contact))
    points = np.concatenate([contact.points + way for way in (across, along, -across, -along)])
    return replace(contact, points=points, gaps_mm=contact.gaps_mm * 4, roundness_mm=0.0)
