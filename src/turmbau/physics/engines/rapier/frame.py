"""Rapier's axes and unit of length. Masses stay in grams, and times in seconds.

When it looks ahead along the bodies' ways, it drops a pair whose bounding boxes neither meet nor approach. Level layers
that fall together, a hair apart, would then land deep in each other. So its axes are a little askew to the table's.
"""

from collections.abc import Iterable

import numpy as np
from rapier3d import Vec3

from turmbau.base.arrays import Floats
from turmbau.physics.bodies import POSITION, ROTATION, SPIN, VELOCITY
from turmbau.scene.rotations import Quaternion, Vector, axes, then, turn

UNIT_MM = 64.0
"""Rapier keeps a joint's points, and the loads on them, until they have slipped by a thousandth of this."""

_ASKEW, _BACK = turn((1, 1, 1), 2.5), turn((1, 1, 1), -2.5)
_TABLE_AXES = axes(_ASKEW)
_TO_TABLE = np.zeros((SPIN.stop, SPIN.stop))
_TO_TABLE[SPIN, SPIN] = np.transpose(_TABLE_AXES)
_TO_TABLE[POSITION, POSITION] = _TO_TABLE[VELOCITY, VELOCITY] = UNIT_MM * _TO_TABLE[SPIN, SPIN]
_TO_TABLE[ROTATION, ROTATION] = [then(part, _BACK) for part in ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))]


def scaled(millimetres: Iterable[float]) -> Vec3:
    """For what is along a piece's own axes."""
    return Vec3(*(each / UNIT_MM for each in millimetres))


def turned(vector: Vector, times: float = 1.0) -> Vec3:
    """From the table's axes to Rapier's."""
    (a, b, c), (d, e, f), (g, h, i) = _TABLE_AXES
    x, y, z = times * vector[0], times * vector[1], times * vector[2]
    return Vec3(a * x + d * y + g * z, b * x + e * y + h * z, c * x + f * y + i * z)


def from_table(millimetres: Vector) -> Vec3:
    return turned(millimetres, 1 / UNIT_MM)


def rotation_from_table(rotation: Quaternion) -> Quaternion:
    return then(rotation, _ASKEW)


def to_table(rows: Floats, origin_mm: Vector) -> Floats:
    rows = np.asarray(np.einsum("ij,jk->ik", rows, _TO_TABLE))  # `@` might round differently with more threads
    rows[:, POSITION] += origin_mm
    rows[:, ROTATION] /= np.linalg.norm(rows[:, ROTATION], axis=1, keepdims=True)
    return rows
