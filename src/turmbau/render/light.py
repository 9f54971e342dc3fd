"""Which pieces cast shadows, and the view from the light that holds them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import UP, Floats, Ints, cross
from turmbau.geometry.solids import Solids
from turmbau.render.looks import TO_LIGHT
from turmbau.render.meshes import Mesh
from turmbau.scene.rotations import Vector

_TO_LIGHT = np.array(TO_LIGHT)
_RIGHT = cross(UP, _TO_LIGHT) / np.linalg.norm(cross(UP, _TO_LIGHT))
_BASIS = np.stack([_RIGHT, cross(_TO_LIGHT, _RIGHT), -_TO_LIGHT])
# How far from the target pieces count, in distances of sight. One that has rolled off must not blur all other shadows.
_LIT_SIGHTS, _LIT_SIGHTS_IF_ROLLING = 3.0, 0.8
_STEP_MM, _MARGIN_MM = 64.0, 13.0  # the view grows in steps, so that shadows' edges do not crawl while a piece moves
_BLUR_MM = 4.0


class Light(NamedTuple):
    view: Floats
    width_mm: float
    casters: Ints
    shaded: tuple[float, ...]
    """The centre and half size of the rectangle on the table that their shadows fall on. Without any, it is empty."""


def light_on(solids: Solids, meshes: Sequence[Mesh], target_mm: Vector, sight_mm: float) -> Light:
    """A parallel view that just holds the pieces near the target. Others that it holds cast their shadows too."""
    round_ones = np.array([mesh.rolls for mesh in meshes], bool)
    distances_mm = np.linalg.norm(solids.centres - target_mm, axis=1)
    near = distances_mm < _LIT_SIGHTS * sight_mm
    if round_ones.any():
        rolling = round_ones & (solids.centres[:, 2] < solids.radii + _MARGIN_MM)
        near &= ~rolling | (distances_mm - solids.radii < _LIT_SIGHTS_IF_ROLLING * sight_mm)
    seen = solids.corners @ _BASIS.T
    points = np.vstack([seen[near].reshape(-1, 3), _BASIS @ target_mm])
    low = np.floor((points.min(axis=0) - _MARGIN_MM) / _STEP_MM) * _STEP_MM
    high = np.ceil((points.max(axis=0) + _MARGIN_MM) / _STEP_MM) * _STEP_MM
    middle, half = (low + high) / 2, np.array([*[(high - low)[:2].max() / 2] * 2, (high - low)[2] / 2])
    view = np.eye(4)
    view[:3, :3], view[:3, 3] = _BASIS / half[:, None], -middle / half
    casters = np.flatnonzero(near | (np.abs(seen - middle) < half - _BLUR_MM).all(axis=(1, 2)))
    return Light(view, float(2 * half[0]), casters, _under(solids.corners[casters].reshape(-1, 3)))


def _under(corners: Floats) -> tuple[float, ...]:
    if not len(corners):
        return ()
    cast = (corners - corners[:, 2:] / _TO_LIGHT[2] * _TO_LIGHT)[:, :2]
    low, high = cast.min(axis=0) - _BLUR_MM, cast.max(axis=0) + _BLUR_MM
    return (*(low + high) / 2, *(high - low) / 2)
