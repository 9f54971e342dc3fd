"""Level pieces as rectangles between two heights, and which of them lie on which.

This is a quick and cautious view of what `contacts.py` finds exactly: it promises no contact that is not found there,
and rules out none that is.
"""

import math
from collections.abc import Sequence

from msgspec import Struct, field

from turmbau.base.tolerances import BEARING_GAP_MM, OVERLAP_MM, ROUNDING_MM, STANDS_MM, UNEVENNESS
from turmbau.geometry.graphs import components
from turmbau.geometry.polygons import Point, Polygon, Rectangle
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import axes

_NARROWEST_SEAT_MM = 5 * BEARING_GAP_MM  # on less, the contact may be taken for one between edges or flanks
_SEAT_PER_SWAY = 100  # a swaying piece needs this much more, or an edge might separate it better than its face
_GAP_PER_SWAY = 3  # a gap is measured along a tilted normal, and that adds to the sway of the corners


class Slab(Rectangle, eq=False):
    """A piece, set exactly level about its centre."""

    piece: Piece
    slope: float
    """The sine of the angle by which the piece itself is off level."""
    bottom: float
    top: float
    seats: list["Seat"] = field(default_factory=list)
    """All that it lies on, or could settle onto."""
    flanking: list["Slab"] = field(default_factory=list)
    """The pieces that it might touch in any other way."""


class Seat(Struct, eq=False):
    """Where a slab's underside is over a top face, or over the floor."""

    upper: Slab
    lower: Slab | None
    bearing: bool
    """Whether all of it surely is near enough to carry load."""
    lowest: float
    highest: float
    """The heights between which its contact lies."""

    def room_around(self, point: Point) -> float:
        room = self.upper.room_around(point)
        return min(room, self.lower.room_around(point)) if self.lower else room

    def patch(self, inset_mm: float) -> Polygon:
        outline = self.upper.outline(inset_mm)
        return self.lower.clip(outline, inset_mm) if self.lower else outline


class Stack(Struct, frozen=True, eq=False):
    slabs: list[Slab]
    """By their undersides, from the top down: each comes before all that it lies on."""
    slope: float
    """Of the piece that is least level."""
    sway_mm: float
    """The most by which two pieces' corners, together, are off those of their slabs."""

    @property
    def is_one_structure(self) -> bool:
        """Whether bearing seats alone join all the pieces."""
        number = {slab: index for index, slab in enumerate(self.slabs)}
        seats = (seat for slab in self.slabs for seat in slab.seats if seat.bearing)
        links = ((number[seat.upper], number[seat.lower]) for seat in seats if seat.lower)
        return len(components(len(self.slabs), links)) == 1


def level_stack(pieces: Sequence[Piece]) -> Stack | None:
    """None unless every piece is level, or as nearly so as a settled one."""
    slabs = []
    for piece in pieces:
        if not (slab := _slab(piece)):
            return None
        slabs.append(slab)
    slope = max([slab.slope for slab in slabs], default=0.0)
    sway_mm = slope * 2 * max((piece.solid.radius_mm for piece in pieces), default=0.0) + ROUNDING_MM
    if sway_mm > BEARING_GAP_MM:
        return None
    slabs.sort(key=lambda slab: slab.bottom)
    _find_neighbours(slabs, sway_mm)
    return Stack(slabs[::-1], slope, sway_mm)


def _slab(piece: Piece) -> Slab | None:
    (first, second, third), (a, b, c) = axes(piece.rotation), piece.solid.box_halves
    for plumb, (cos, sin, _), half_length, half_width, half_height in (
        (third, first, a, b, c),
        (first, second, b, c, a),
        (second, third, c, a, b),
    ):
        if (slope := math.hypot(plumb[0], plumb[1])) <= UNEVENNESS:
            (x, y, z), heading = piece.position_mm, Point(cos, sin) / math.hypot(cos, sin)
            return Slab(Point(x, y), heading, half_length, half_width, piece, slope, z - half_height, z + half_height)
    return None


def _find_neighbours(upwards: list[Slab], sway_mm: float) -> None:
    doubt_mm = _GAP_PER_SWAY * sway_mm
    reach_mm, bearing_mm = STANDS_MM + doubt_mm, BEARING_GAP_MM - sway_mm
    narrowest_mm = _NARROWEST_SEAT_MM + _SEAT_PER_SWAY * sway_mm
    for index, lower in enumerate(upwards):
        if lower.bottom <= reach_mm:
            # A thin piece's upper corners count as near the floor too.
            highest = lower.top if lower.top <= 2 * reach_mm else lower.bottom
            lower.seats.append(Seat(lower, None, lower.bottom <= bearing_mm, lower.bottom, highest))
        for upper in upwards[index + 1 :]:
            above = upper.bottom - lower.top
            if above > reach_mm:
                break
            beside = lower.gap_beside(upper)
            only_edges_meet = min(above, beside) >= doubt_mm - BEARING_GAP_MM
            if beside > reach_mm or only_edges_meet:
                continue
            if above >= -OVERLAP_MM and beside + narrowest_mm <= min(above, 0):
                upper.seats.append(Seat(upper, lower, above <= bearing_mm, *sorted((lower.top, upper.bottom))))
            else:
                upper.flanking.append(lower)
                lower.flanking.append(upper)
