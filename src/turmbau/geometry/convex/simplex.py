"""The nearest point to the origin in a line, a triangle or a tetrahedron: one step of the GJK algorithm."""

from collections.abc import Sequence

from turmbau.base.tolerances import TINY
from turmbau.geometry.convex.triples import crossed, dot, minus, scaled, stepped
from turmbau.scene.rotations import ZERO, Vector

Tip = tuple[Vector, Vector]
"""A point of the first part less one of the second, and that point of the first."""
Nearest = tuple[float, Vector, Sequence[Tip], Sequence[float]]
"""Its squared distance, the point, the tips that it lies between, and their shares in it."""


def nearest_in(tips: Sequence[Tip]) -> Nearest:
    return (_in_line, _in_triangle, _in_tetrahedron)[len(tips) - 2](*tips)


def at_tip(tip: Tip) -> Nearest:
    return dot(tip[0], tip[0]), tip[0], (tip,), (1.0,)


def on_first(nearest: Nearest) -> Vector:
    point = ZERO
    for tip, share in zip(nearest[2], nearest[3], strict=True):
        point = stepped(point, tip[1], share)
    return point


def _distance(nearest: Nearest) -> float:
    return nearest[0]


def _in_line(start: Tip, end: Tip) -> Nearest:
    way = minus(end[0], start[0])
    along, whole = -dot(start[0], way), dot(way, way)
    if along <= 0 or along >= whole:
        return at_tip(start if along <= 0 else end)
    point = stepped(start[0], way, along / whole)
    point = stepped(point, way, -dot(point, way) / whole)  # near the origin, rounding would turn it along the line
    return dot(point, point), point, (start, end), (1 - along / whole, along / whole)


def _in_triangle(a: Tip, b: Tip, c: Tip) -> Nearest:
    p, q, r = a[0], b[0], c[0]
    to_q, to_r = minus(q, p), minus(r, p)
    normal = crossed(to_q, to_r)
    whole = dot(normal, normal)
    if whole <= TINY**2 * dot(to_q, to_q) * dot(to_r, to_r):
        return min(_in_line(a, b), _in_line(b, c), _in_line(c, a), key=_distance)
    of_b, of_c = dot(normal, crossed(to_r, p)) / whole, dot(normal, crossed(p, to_q)) / whole
    of_a = 1 - of_b - of_c
    if of_a >= 0 and of_b >= 0 and of_c >= 0:
        point = scaled(normal, dot(normal, p) / whole)
        return dot(point, point), point, (a, b, c), (of_a, of_b, of_c)
    sides = ((of_a, b, c), (of_b, c, a), (of_c, a, b))
    return min((_in_line(start, end) for share, start, end in sides if share < 0), key=_distance)


def _in_tetrahedron(a: Tip, b: Tip, c: Tip, d: Tip) -> Nearest:
    """The last is the newest, so the nearest point is on a side that has it."""
    apex = d[0]
    p, q, r = minus(a[0], apex), minus(b[0], apex), minus(c[0], apex)
    sides = ((crossed(q, r), b, c), (crossed(r, p), c, a), (crossed(p, q), a, b))
    volume = dot(p, sides[0][0])
    is_flat = volume**2 <= TINY**2 * dot(p, p) * dot(q, q) * dot(r, r)
    shares = [-1.0 if is_flat else -dot(apex, normal) / volume for normal, _, _ in sides]
    outside = [_in_triangle(one, other, d) for (_, one, other), share in zip(sides, shares, strict=True) if share < 0]
    if outside:
        return min(outside, key=_distance)
    return (0.0, ZERO, (a, b, c, d), (*shares, 1 - sum(shares))) if sum(shares) <= 1 else _in_triangle(a, b, c)
