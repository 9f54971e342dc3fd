"""Level pieces as outlines between two heights, and which of them lie on which.

This is a quick and cautious view of what `contacts.py` finds exactly: it promises no contact that is not found there,
and rules out none that is.
"""

import math
from collections.abc import Sequence

from msgspec import Struct, field

from turmbau.base.tolerances import BEARING_GAP_MM, OVERLAP_MM, ROUNDING_MM, STANDS_MM, UNEVENNESS
from turmbau.geometry.flats import Build, Disc, Flat, build_of, overlap_of
from turmbau.geometry.graphs import components
from turmbau.geometry.polygons import Point, Polygon, Rectangle
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, axes

_NARROWEST_SEAT_MM = 5 * BEARING_GAP_MM  # on less, the contact may be taken for one between edges or flanks
_SEAT_PER_SWAY = 100  # a swaying piece needs this much more, or an edge might separate it better than its face
_GAP_PER_SWAY = 3  # a gap is measured along a tilted normal, and that adds to the sway of the corners


class Slab(Struct, eq=False):
    """A piece, set exactly level about its centre."""

    piece: Piece
    outline: Rectangle
    """It holds all of the piece."""
    flat: Flat
    """It lies within the underside and the top face. For a sharp box, it is the outline itself."""
    slope: float
    """The sine of the angle by which the piece itself is off level."""
    bottom: float
    top: float
    mass_centre: Point
    mass_height: float
    seats: list["Seat"] = field(default_factory=list)
    """All that it lies on, or could settle onto."""
    flanking: list["Slab"] = field(default_factory=list)
    """The pieces that it might touch in any other way."""


class Seat(Struct, eq=False):
    """Where a slab's flat is over another's, or over the floor."""

    upper: Slab
    lower: Slab | None
    bearing: bool
    """Whether all of it surely is near enough to carry load."""
    lowest: float
    highest: float
    """The heights between which its contact lies."""

    def room_around(self, point: Point) -> float:
        room = self.upper.flat.room_around(point)
        return min(room, self.lower.flat.room_around(point)) if self.lower else room

    def patch(self, inset_mm: float) -> Polygon:
        """It lies within the contact."""
        patch = self.upper.flat.outline(inset_mm)
        return self.lower.flat.clip(patch, inset_mm) if self.lower else patch

    def bounds(self, outset_mm: float) -> Polygon:
        """They hold the contact, wherever a round edge might roll."""
        bounds = self.upper.outline.outline(-outset_mm)
        return self.lower.outline.clip(bounds, -outset_mm) if self.lower else bounds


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
    """None unless every piece has a flat below and above, and is level, or as nearly so as a settled one."""
    slabs, radius_mm, slope = [], 0.0, 0.0
    for piece in pieces:
        if not ((build := build_of(piece.solid)) and (slab := _slab(piece, build))):
            return None
        slabs.append(slab)
        if build.radius_mm > radius_mm:
            radius_mm = build.radius_mm
        if slab.slope > slope:
            slope = slab.slope
    sway_mm = slope * 2 * radius_mm + ROUNDING_MM
    if sway_mm > BEARING_GAP_MM:
        return None
    slabs.sort(key=lambda slab: slab.bottom)
    _find_neighbours(slabs, sway_mm)
    return Stack(slabs[::-1], slope, sway_mm)


def _slab(piece: Piece, build: Build) -> Slab | None:
    (first, second, third), ((a, b, c), _, edge_mm, discs_mm) = axes(piece.rotation), build
    for axis, plumb, (cos, sin, _), half_length, half_width, half_height in (
        (2, third, first, a, b, c),
        (0, first, second, b, c, a),
        (1, second, third, c, a, b),
    ):
        if (slope := math.hypot(plumb[0], plumb[1])) <= UNEVENNESS:
            (x, y, z), heading = piece.position_mm, Point(cos, sin) / math.hypot(cos, sin)
            outline = Rectangle(centre := Point(x, y), heading, half_length, half_width)
            flat: Flat = outline
            if discs_mm:
                if not discs_mm[axis]:
                    return None
                flat = Disc(centre, discs_mm[axis])
            elif edge_mm:
                flat = Rectangle(centre, heading, half_length - edge_mm, half_width - edge_mm)
            bottom, top = z - half_height, z + half_height
            if piece.center_of_mass_mm is not ZERO:
                x, y, z = piece.mass_centre_mm
                centre = Point(x, y)
            return Slab(piece, outline, flat, slope, bottom, top, centre, z)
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
            beside = lower.outline.gap_beside(upper.outline)
            sharp = lower.flat is lower.outline and upper.flat is upper.outline
            only_edges_meet = sharp and min(above, beside) >= doubt_mm - BEARING_GAP_MM
            if beside > reach_mm or only_edges_meet:
                continue
            overlap = -beside if sharp else overlap_of(lower.flat, upper.flat)
            if above >= -OVERLAP_MM and narrowest_mm - overlap <= min(above, 0):
                upper.seats.append(Seat(upper, lower, above <= bearing_mm, *sorted((lower.top, upper.bottom))))
            else:
                upper.flanking.append(lower)
                lower.flanking.append(upper)
