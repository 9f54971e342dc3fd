"""Vectors as three plain numbers. One at a time, they take a tenth of numpy's time."""

import math

from turmbau.scene.rotations import Vector


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def crossed(a: Vector, b: Vector) -> Vector:
    (x, y, z), (u, v, w) = a, b
    return y * w - z * v, z * u - x * w, x * v - y * u


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


def stepped(start: Vector, way: Vector, share: float) -> Vector:
    return start[0] + share * way[0], start[1] + share * way[1], start[2] + share * way[2]


def unit(a: Vector) -> Vector:
    return scaled(a, 1 / math.hypot(*a))


def square_to(a: Vector) -> Vector:
    """Some unit vector at a right angle to that one."""
    return unit(crossed(a, (1.0, 0.0, 0.0) if abs(a[0]) < abs(a[1]) + abs(a[2]) else (0.0, 1.0, 0.0)))


def on_segment(start: Vector, end: Vector, point: Vector) -> Vector:
    """Nearest to the point."""
    way = minus(end, start)
    return stepped(start, way, min(max(dot(minus(point, start), way) / dot(way, way), 0), 1))


def between_segments(start: Vector, end: Vector, other_start: Vector, other_end: Vector) -> tuple[Vector, Vector]:
    """The nearest point of each."""
    way, other_way = minus(end, start), minus(other_end, other_start)
    across = crossed(way, other_way)
    spread = dot(across, across)
    share = dot(crossed(minus(other_start, start), other_way), across) / spread if spread else 0
    on_other = on_segment(other_start, other_end, stepped(start, way, min(max(share, 0), 1)))
    return on_segment(start, end, on_other), on_other
