"""Proves that a level stack falls, by finding a piece that drops or a part that tips as one body.

Nothing that lies on a piece can hold it up, so a piece with no seat drops. If a part's weight acts beyond all its
seats, it can turn about a line between the two. That lowers its centre of mass and opens every seat more steeply than
friction could resist, so the hopeful program has no solution.
"""

from collections.abc import Iterator

from msgspec import Struct

from turmbau.base.tolerances import KNIFE_EDGE_MM, SLOPED_SEAT
from turmbau.geometry.polygons import Point, convex_hull, distance_outside
from turmbau.geometry.stacks import Seat, Slab, Stack
from turmbau.physics.statics.loads import Load, downhill
from turmbau.scene.model import Scene

_MOST_FRICTION = 1.1  # times the cone's: even the coarsest pyramid around it has less


class _Part(Struct, eq=False):
    """Pieces that nothing else lies on."""

    slabs: set[Slab]
    load: Load
    seats: list[Seat]
    """On the floor, and on pieces outside the part."""
    flanking: set[Slab]


def has_a_part_that_falls(stack: Stack, scene: Scene) -> bool:
    """False proves nothing."""
    if any(not (slab.seats or slab.flanking) for slab in stack.slabs):
        return True
    slope = downhill(scene)
    friction = _MOST_FRICTION * max(scene.friction, scene.floor_friction) + SLOPED_SEAT
    return any(_tips(part, slope, friction, stack.sway_mm) for part in _upper_parts(stack, slope))


def _upper_parts(stack: Stack, downhill: Point) -> Iterator[_Part]:
    """They grow from the top down: each piece joins those that it carries or flanks."""
    parts: list[_Part] = []
    for slab in stack.slabs:
        grown = _Part({slab}, Load.of(slab, downhill), list(slab.seats), set(slab.flanking))
        apart = []
        for part in parts:
            other_seats = [seat for seat in part.seats if seat.lower is not slab]
            if len(other_seats) < len(part.seats) or slab in part.flanking:
                grown.slabs |= part.slabs
                grown.load.add(part.load)
                grown.seats += other_seats
                grown.flanking |= part.flanking
            else:
                apart.append(part)
        parts = [*apart, grown]
        if grown.flanking <= grown.slabs:
            yield grown


def _tips(part: _Part, downhill: Point, friction: float, sway_mm: float) -> bool:
    if not part.seats:
        return True
    for seat in part.seats:  # the common case, which needs no polygons
        if seat.room_around(*part.load.centre_at(seat.lowest, downhill)) >= 0:
            return False
    lowest, highest = min(seat.lowest for seat in part.seats), max(seat.highest for seat in part.seats)
    x, y = part.load.centre_at((lowest + highest) / 2, downhill)
    # A seat above or below the line of turning also slips, and must open by its friction times that.
    slip_mm = (highest - lowest) / 2 + sway_mm
    overhang_mm = friction * slip_mm + KNIFE_EDGE_MM
    base = convex_hull(corner for seat in part.seats for corner in seat.patch(inset_mm=-2 * sway_mm))
    return distance_outside(base, x, y) > overhang_mm
