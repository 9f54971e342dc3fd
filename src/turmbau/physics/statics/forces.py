"""The forces that contacts can exert, as columns of a linear program."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.tolerances import BEARING_GAP_MM, LEVEL_JOINT_COSINE, ROLLING_RESISTANCE
from turmbau.geometry.contacts import Contact
from turmbau.geometry.solids import axes_of
from turmbau.scene.pieces import Piece

LEVER_MM = 25.0  # brings torques to the size of forces
_ACTION_AND_REACTION = np.array([[1.0], [-1.0]])
_MOST_RIM_CORNERS = 400  # in all; a margin then takes about half a second
_FEW_CORNERS = 16  # they lie up to 3.5% inside a rim
_AREA_DECIMALS = 6  # so that equal corners go in turn
_FEW_SPOTS = 12  # among more, each gets half as many corners as a friction pyramid has sides


class Grips(NamedTuple):
    """How much each contact resists, for each unit of the force that presses it."""

    frictions: Floats
    spots_mm: Floats
    """A round surface resists rolling as if it stood on a flat spot of this radius."""


def spots_mm(contacts: list[Contact]) -> Floats:
    return np.array([ROLLING_RESISTANCE * contact.roundness_mm for contact in contacts])


def affordable(contacts: list[Contact]) -> list[Contact]:
    """Where round rims would make a program large, each keeps only the corners that matter most."""
    if sum(len(each.points) for each in contacts if len(each.points) > _FEW_CORNERS) <= _MOST_RIM_CORNERS:
        return contacts
    return list(map(_thinned, contacts))


def _thinned(contact: Contact) -> Contact:
    """By Visvalingam's method: the corner that adds the least area goes first."""
    kept = np.arange(len(contact.points))
    while len(kept) > _FEW_CORNERS:
        corners = contact.points[kept]
        areas = cross(corners - np.roll(corners, 1, axis=0), np.roll(corners, -1, axis=0) - corners) @ contact.normal
        kept = np.delete(kept, np.abs(areas).round(_AREA_DECIMALS).argmin())
    return replace(contact, points=contact.points[kept], gaps_mm=[contact.gaps_mm[at] for at in kept.tolist()])


def around_circle(sides: int) -> float:
    """A polygon with its corners on a circle lies inside it; this many times as large, it lies around it."""
    return 1 / math.cos(math.pi / sides)


def line_of(contact: Contact) -> Floats | None:
    """The direction of a contact along a line; zero for a point, and None for an area."""
    arms = contact.points - contact.points[0]
    lengths = np.linalg.norm(arms, axis=1)
    if lengths.max() < BEARING_GAP_MM:
        return np.zeros(3)
    line = arms[lengths.argmax()] / lengths.max()
    return line if np.abs(arms @ cross(line, contact.normal)).max() < BEARING_GAP_MM else None


def spot_corners(contact: Contact, radius_mm: float, ring: Floats) -> Floats:
    """(k, 3): from each of its points, given the corners of a unit spot. An area needs none."""
    if not radius_mm or (line := line_of(contact)) is None:
        return np.zeros((1, 3))
    return radius_mm * (cross(line, contact.normal) * _ACTION_AND_REACTION if line.any() else ring)


def rings(normals: Floats, upper_axes: Floats, down: Floats, sides: int, offset: float = 0.0) -> Floats:
    """(contacts, sides, 3): unit directions all around each normal.

    One points down the slope, where a pyramid is then exact. On a level joint it follows the piece, so that turning
    the scene changes nothing. An `offset` turns them all by that share of a side.
    """
    flattest = np.abs(upper_axes @ normals[:, :, None])[..., 0].argmin(axis=1)
    sloped = np.abs(normals @ down) < LEVEL_JOINT_COSINE
    sideways = cross(normals, np.where(sloped[:, None], down, upper_axes[np.arange(len(normals)), flattest]))
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True)
    angles = (np.arange(sides) + offset) * (2 * math.pi / sides)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.asarray(circle @ np.stack([cross(sideways, normals), sideways], axis=1))


class Columns(NamedTuple):
    """Forces that each press their contact with one unit."""

    contacts: Ints
    points: Ints
    """Counted through all contacts."""
    rows: Ints
    """(columns, 12): the six of the upper piece, then those of the lower. The floor's are negative."""
    values: Floats

    def followed_by(self, others: "Columns", chosen: Bools) -> "Columns":
        return Columns._make(np.concatenate([own, theirs[chosen]]) for own, theirs in zip(self, others, strict=True))


class Forces:
    def __init__(self, pieces: Sequence[Piece], contacts: list[Contact]) -> None:
        self.pieces, self.contacts = pieces, contacts
        self._centres = np.array([piece.mass_centre_mm for piece in pieces])
        self._normals = np.array([contact.normal for contact in contacts]).reshape(-1, 3)
        self._pairs = np.array([(contact.upper, contact.lower) for contact in contacts], dtype=int).reshape(-1, 2)
        self._points = np.concatenate([np.zeros((0, 3)), *(contact.points for contact in contacts)])
        self._contact_of_point = np.repeat(np.arange(len(contacts)), [len(contact.points) for contact in contacts])

    def pushes(self) -> Columns:
        """One along the normal at each point."""
        return self._columns(np.arange(len(self._points)), self._points, self._normals[self._contact_of_point])

    def edges(self, grips: Grips, down: Floats, sides: int, offset: float = 0.0) -> Columns:
        """Those of a friction pyramid at each point, or at each corner of its spot."""
        upper_axes = axes_of([piece.rotation for piece in self.pieces])[self._pairs[:, 0]]
        around = rings(self._normals, upper_axes, down, sides, offset)
        edges = self._normals[:, None] + grips.frictions[:, None, None] * around
        points, places = np.arange(len(self._points)), self._points
        if grips.spots_mm.any():
            points, places = self._spread(grips.spots_mm, around[:, :: sides // self.spot_sides(sides)])
        contacts = self._contact_of_point[points]
        # Where a contact has no friction, all its edges are the same.
        place, edge = np.nonzero((grips.frictions[contacts, None] > 0) | (np.arange(sides) == 0))
        return self._columns(points[place], places[place], edges[contacts[place], edge])

    def spot_sides(self, sides: int) -> int:
        """Given those of a friction pyramid."""
        many = sum(len(contact.points) == 1 for contact in self.contacts) > _FEW_SPOTS
        return max(sides // 2, 4) if many else sides

    def _spread(self, radii_mm: Floats, around: Floats) -> tuple[Ints, Floats]:
        """Each point as the corners of its spot: which point that is, and where they are."""
        spots = [spot_corners(*each) for each in zip(self.contacts, radii_mm.tolist(), around, strict=True)]
        of_points = [spots[contact] for contact in self._contact_of_point.tolist()]
        points = np.repeat(np.arange(len(of_points)), list(map(len, of_points)))
        return points, self._points[points] + np.concatenate(of_points)

    def _columns(self, points: Ints, places: Floats, forces: Floats) -> Columns:
        contacts = self._contact_of_point[points]
        pairs = self._pairs[contacts]
        levers, forces = (places[:, None] - self._centres[pairs]) / LEVER_MM, forces[:, None] * _ACTION_AND_REACTION
        values = np.concatenate([forces, cross(levers, forces)], axis=2)
        return Columns(contacts, points, (6 * pairs[:, :, None] + np.arange(6)).reshape(-1, 12), values.reshape(-1, 12))
