"""All that the world knows of a piece's shape, which is a box of even density."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.geometry.boxes import Boxes, Floats, axes_of, cross
from turmbau.scene.actions import Blow
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, Vector, heading

AIR_KG_M3 = 1.2
DRAG_COEFFICIENT = 1.05  # of a cube, face on
_JET_RADII = 2.5  # farther out, the pressure is under a hundred-thousandth of the centre's
_PATCHES = np.array([(u, v) for u in (-2 / 3, 0, 2 / 3) for v in (-2 / 3, 0, 2 / 3)])


def width_mm(piece: Piece) -> float:
    """Where it is thinnest."""
    return min(piece.size_mm)


def inertias(size_mm: Vector, mass_g: float) -> Vector:
    """About its own axes, in g·mm²."""
    a, b, c = size_mm
    squares = a * a + b * b + c * c
    return mass_g * (squares - a * a) / 12, mass_g * (squares - b * b) / 12, mass_g * (squares - c * c) / 12


def extents_mm(piece: Piece, rotation: Quaternion) -> Vector:
    """As `Boxes.extents`. Plain Python is quicker here than numpy, as groups are small."""
    (a, b, c), (i, j, k, w) = piece.size_mm, rotation
    return (
        a * abs(0.5 - j * j - k * k) + b * abs(i * j - k * w) + c * abs(i * k + j * w),
        a * abs(i * j + k * w) + b * abs(0.5 - i * i - k * k) + c * abs(j * k - i * w),
        a * abs(i * k - j * w) + b * abs(j * k + i * w) + c * abs(0.5 - i * i - j * j),
    )


def boxes_at(pieces: Sequence[Piece], positions_mm: ArrayLike, rotations: ArrayLike) -> Boxes:
    halves = np.array([piece.size_mm for piece in pieces]).reshape(-1, 3) / 2
    return Boxes(np.array(positions_mm).reshape(-1, 3), axes_of(rotations), halves)


def nearest_on(boxes: Boxes, points: Floats) -> Floats:
    local = np.clip((boxes.axes @ (points - boxes.centres)[:, :, None])[..., 0], -boxes.halves, boxes.halves)
    return np.asarray(boxes.centres + (local[:, None] @ boxes.axes)[:, 0])


def drag(blow: Blow, boxes: Boxes) -> tuple[Floats, Floats]:
    """The force (N) and the torque about its centre (N·mm) that a jet gives each box. Boxes shelter each other."""
    wind = np.array(heading(blow.heading_deg))

    def off_axis(points: Floats) -> Floats:
        return np.asarray(np.linalg.norm(cross(points - np.array(blow.at_mm), wind), axis=-1))

    forces, torques = np.zeros((len(boxes), 3)), np.zeros((len(boxes), 3))
    inside = off_axis(boxes.centres) < _JET_RADII * blow.radius_mm + np.linalg.norm(boxes.halves, axis=1)
    near = boxes[inside]
    if not len(near):
        return forces, torques

    # Of each pair of opposite faces one is to windward; each is cut into patches.
    facing = near.axes @ wind
    arms = near.axes * near.halves[:, :, None]
    spans = np.stack([np.roll(arms, 1, axis=1), np.roll(arms, 2, axis=1)], axis=2)
    levers = (-np.sign(facing)[:, :, None] * arms)[:, :, None] + _PATCHES @ spans
    areas_m2 = 4e-6 * near.halves.prod(axis=1, keepdims=True) / near.halves * np.abs(facing) / len(_PATCHES)
    points = near.centres[:, None, None] + levers
    speeds_m_s = blow.speed_mm_s / 1000 * np.exp(-((off_axis(points) / blow.radius_mm) ** 2))
    pushes = 0.5 * AIR_KG_M3 * DRAG_COEFFICIENT * speeds_m_s**2 * areas_m2[:, :, None]

    windward = np.nonzero(pushes > NEGLIGIBLE)
    sheltered = np.isfinite(near.ray_entries(points[windward] - 0.01 * wind, -wind)).any(axis=1)
    pushes[windward] *= ~sheltered
    forces[inside] = pushes.sum(axis=(1, 2))[:, None] * wind
    torques[inside] = cross((pushes[..., None] * levers).sum(axis=(1, 2)), wind)
    return forces, torques
