"""Convex polygons in the plane, counter-clockwise. They have few corners, so plain Python beats numpy."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

Point = complex
"""x + y·j. Times a unit heading, it is turned that way; over one, it is measured along it and to its left."""
Polygon = Sequence[Point]


class Rectangle(Struct, eq=False):
    centre: Point
    heading: Point
    """Of its length."""
    half_length: float
    half_width: float

    def room_around(self, point: Point) -> float:
        """How far a point is inside the nearest side; negative outside."""
        offset = (point - self.centre) / self.heading
        return min(self.half_length - abs(offset.real), self.half_width - abs(offset.imag))

    def outline(self, inset: float) -> Polygon:
        length, width = self.half_length - inset, self.half_width - inset
        if min(length, width) <= 0:
            return []
        centre, ahead, left = self.centre, length * self.heading, width * 1j * self.heading
        return [centre - ahead - left, centre + ahead - left, centre + ahead + left, centre - ahead + left]

    def clip(self, polygon: Polygon, inset: float) -> Polygon:
        """Sutherland–Hodgman: the part of the polygon that is within the outline."""
        length, width, back = self.half_length - inset, self.half_width - inset, self.heading.conjugate()
        for turn, limit in ((back, length), (-back, length), (-1j * back, width), (1j * back, width)):
            if not polygon:
                break
            kept, last = [], polygon[-1]
            limit += (self.centre * turn).real  # so turned, this side faces +x
            last_beyond = (last * turn).real - limit
            for point in polygon:
                beyond = (point * turn).real - limit
                if (beyond > 0) != (last_beyond > 0):
                    kept.append(point + beyond / (beyond - last_beyond) * (last - point))
                if beyond <= 0:
                    kept.append(point)
                last, last_beyond = point, beyond
            polygon = kept
        return polygon

    def gap_beside(self, other: "Rectangle") -> float:
        """Between the two outlines, across the side that parts them best; negative for an overlap."""
        offset, turn = other.centre - self.centre, other.heading / self.heading
        cos, sin = abs(turn.real), abs(turn.imag)
        return max(self._gap_to(other, offset, cos, sin), other._gap_to(self, offset, cos, sin))

    def _gap_to(self, other: "Rectangle", offset: Point, cos: float, sin: float) -> float:
        offset /= self.heading
        along = abs(offset.real) - other.half_length * cos - other.half_width * sin
        across = abs(offset.imag) - other.half_length * sin - other.half_width * cos
        return max(along - self.half_length, across - self.half_width)


def convex_hull(points: Iterable[Point]) -> Polygon:
    """By Andrew's monotone chain. For twelve points it takes 10 µs, and scipy's ConvexHull 100 µs."""
    ordered = sorted(points, key=lambda point: (point.real, point.imag))
    return _left_turns(ordered)[:-1] + _left_turns(reversed(ordered))[:-1]


def _left_turns(points: Iterable[Point]) -> list[Point]:
    chain: list[Point] = []
    for point in points:
        while len(chain) > 1 and _leftwards(chain[-1] - chain[-2], point - chain[-2]) <= 0:
            chain.pop()
        chain.append(point)
    return chain


def _leftwards(way: Point, offset: Point) -> float:
    """How far the offset leads to the left of the way, times the way's length."""
    return (offset * way.conjugate()).imag


def distance_outside(polygon: Polygon, point: Point) -> float:
    """How far the point is beyond the polygon, across the side that parts them best; 0 if it is inside."""
    farthest = 0.0
    for start, end in pairwise([*polygon, *polygon[:1]]):
        if _leftwards(side := end - start, point - start) < 0:
            # Rounding can turn a very short side any way, so every corner is measured.
            farthest = max(farthest, min(_leftwards(side, corner - point) for corner in polygon) / abs(side))
    return farthest
