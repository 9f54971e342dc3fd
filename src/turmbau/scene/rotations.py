"""Unit quaternions as (x, y, z, w) tuples."""

# Not scipy's Rotation: it takes 20 to 40 µs a call against 1 µs, and its import would double a check's 0.3 s.

import math
from collections.abc import Iterable, Sequence

from turmbau.base.errors import InputError

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)
ZERO: Vector = (0.0, 0.0, 0.0)
UPRIGHT: Quaternion = (0.0, 0.0, 0.0, 1.0)


def vector(values: Iterable[float]) -> Vector:
    x, y, z = values
    return (float(x), float(y), float(z))


def quaternion(values: Iterable[float]) -> Quaternion:
    x, y, z, w = values
    return (float(x), float(y), float(z), float(w))


def turn(axis: Vector, degrees: float) -> Quaternion:
    """The rotation by `degrees` about `axis`, counter-clockwise when the axis points at the viewer."""
    if not any(axis):
        raise InputError("a turn needs an axis that is not all zero")
    half = math.radians(degrees) / 2
    scale = math.sin(half) / math.hypot(*axis)
    return (axis[0] * scale, axis[1] * scale, axis[2] * scale, math.cos(half))


def then(first: Quaternion, second: Quaternion) -> Quaternion:
    """`first`, followed by `second`, both about the table's axes."""
    ax, ay, az, aw = second
    bx, by, bz, bw = first
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(rotation: Quaternion) -> Quaternion:
    x, y, z, w = rotation
    return (-x, -y, -z, w)


def unit(rotation: Quaternion) -> Quaternion:
    """One that is a unit quaternion already is left alone, which keeps a saved scene the same bit for bit."""
    if not 1e-6 < (length := math.hypot(*rotation)) < math.inf:
        raise InputError("rotation must be four finite numbers (x, y, z, w), not all zero")
    return rotation if abs(length - 1) <= 1e-12 else quaternion(part / length for part in rotation)


def rotate(rotation: Quaternion, point: Vector) -> Vector:
    x, y, z, w = rotation
    return vector(then(then((-x, -y, -z, w), (*point, 0.0)), rotation)[:3])


def axes(rotation: Sequence[float]) -> tuple[Vector, Vector, Vector]:
    """The turned x, y and z axes."""
    x, y, z, w = rotation
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )


def degrees_between(a: Quaternion, b: Quaternion) -> float:
    x, y, z, w = then(inverse(a), b)
    return math.degrees(2 * math.atan2(math.hypot(x, y, z), abs(w)))


def heading(degrees: float) -> Vector:
    """The level unit vector `degrees` counter-clockwise from +x."""
    return (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0.0)


LYING: Quaternion = turn(Y, 90)  # a brick along x
LYING_ACROSS: Quaternion = turn(X, 90)  # a brick along y
