"""Pieces taken as one body: where its plumb line meets its support, and the edge over which it would go."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import BEARING_GAP_MM, MARGIN_DEG, NEGLIGIBLE, ROUNDING_MM, SUPPORT_COSINE
from turmbau.geometry.polygons import convex_hull
from turmbau.physics.statics.structure import Structure
from turmbau.scene.rotations import Vector, vector

Edge = tuple[Vector, Vector]
"""Its two ends, which are the same for a corner."""

_DECIMALS = 6  # so that rounding makes no corners along a straight side


@dataclass(frozen=True)
class Balance:
    """A centre of mass over its support."""

    pieces: tuple[str, ...]
    centre_mm: Vector
    foot_mm: Vector
    """Where the plumb line from the centre comes level with the support."""
    outline_mm: tuple[Vector, ...]
    """Around all the joints that it rests on."""
    leeway_mm: float
    """From the foot to the outline, along the table; negative outside."""


class Tipping(NamedTuple):
    balance: Balance
    """Its leeway is that to the pivot."""
    pivot_mm: Edge
    way: Vector
    """Along the table, from the support over the pivot."""
    tilt_deg: float
    """The further tilt that it takes; negative if it tips as it is."""


class _Side(NamedTuple):
    start: complex
    end: complex
    outwards: complex
    leeway_mm: float


class Body:
    """Some of a structure's pieces, by their places in it."""

    def __init__(self, structure: Structure, members: Collection[int]) -> None:
        joining, places = structure.joining, sorted(members)
        self._ids, self._down = tuple(structure.pieces[place].id for place in places), joining.down
        self.centre = np.average(joining.centres[places], axis=0, weights=np.array(joining.masses)[places])
        self._touches = [
            (contact.points, contact.normal if contact.upper in members else -contact.normal)
            for contact in joining.contacts
            if (contact.upper in members) != (contact.lower in members)
        ]
        # Seen along gravity, from the centre: the plumb line is then at 0.
        along_gravity = np.array([1, 1j, -complex(*self._down[:2]) / self._down[2]])
        self._corners: dict[complex, Floats] = {}
        for points, normal in self._touches:
            if normal[2] > SUPPORT_COSINE:
                seen = ((points - self.centre) @ along_gravity).round(_DECIMALS)
                self._corners.update(zip(seen.tolist(), points, strict=True))
        self._hull = convex_hull(self._corners) or list(self._corners)

    @property
    def balance(self) -> Balance | None:
        """None if it rests on nothing."""
        return self._balance_about(min(self._sides(), key=lambda side: side.leeway_mm)) if self._hull else None

    def tipping(self, preferred: Sequence[float] = (0, 0, 0)) -> Tipping | None:
        """Over the side that takes the least tilt, or of equal ones that nearest to the `preferred` way.

        None if it rests on nothing, or if a neighbour is in the way.
        """
        if not self._hull:
            return None
        tilts_deg = {side: self._tilt_deg(side) for side in self._sides()}
        enough_deg, wanted = min(tilts_deg.values()) + MARGIN_DEG / 2, complex(*preferred[:2]).conjugate()
        side = max(
            (side for side, tilt_deg in tilts_deg.items() if tilt_deg <= enough_deg),
            key=lambda side: ((side.outwards * wanted).real, -tilts_deg[side]),
        )
        start, end, axis = self._corners[side.start], self._corners[side.end], self._axis(side)
        if any((cross(axis, points - start) @ normal).min() < -BEARING_GAP_MM for points, normal in self._touches):
            return None
        way = vector((side.outwards.real, side.outwards.imag, 0))
        return Tipping(self._balance_about(side), (vector(start), vector(end)), way, tilts_deg[side])

    def _sides(self) -> list[_Side]:
        """All of the outline's. If the plumb line is outside, only the side or the corner that is nearest to it."""
        ring = [(a, b) for a, b in pairwise([*self._hull, self._hull[0]]) if abs(b - a) > ROUNDING_MM]
        sides = [_Side(a, b, outwards := -1j * (b - a) / abs(b - a), (a / outwards).real) for a, b in ring]
        if len(sides) > 2 and all(side.leeway_mm >= 0 for side in sides):
            return sides
        facing = [
            side
            for side in sides
            if side.leeway_mm <= 0 and (side.start / side.outwards).imag <= 0 <= (side.end / side.outwards).imag
        ]
        corner = min(self._hull, key=abs)
        return facing[:1] or [_Side(corner, corner, -corner / abs(corner) if corner else 1, -abs(corner))]

    def _axis(self, side: _Side) -> Floats:
        axis, level = self._corners[side.end] - self._corners[side.start], 1j * side.outwards
        return np.asarray(axis / length if (length := math.hypot(*axis)) else (level.real, level.imag, 0.0))

    def _tilt_deg(self, side: _Side) -> float:
        """Gravity's angle to the plane through the centre and that side."""
        onwards = cross(self._axis(side), self.centre - self._corners[side.start])
        sine = -float(onwards @ self._down) / max(math.hypot(*onwards), NEGLIGIBLE)
        return math.degrees(math.asin(min(max(sine, -1), 1)))

    def _balance_about(self, side: _Side) -> Balance:
        level_mm = (self._corners[side.start][2] + self._corners[side.end][2]) / 2
        foot = self.centre + self._down * (level_mm - self.centre[2]) / self._down[2]
        outline = tuple(vector(self._corners[corner]) for corner in self._hull)
        return Balance(self._ids, vector(self.centre), vector(foot), outline, side.leeway_mm)
