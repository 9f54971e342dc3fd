"""What a ray from the eye hits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.geometry.posing import solids_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, Z, vector

_HORIZON_MM = 5000.0


@dataclass(frozen=True)
class Hit:
    piece: Piece | None  # None for the table
    point_mm: Vector
    normal: Vector


def pick(pieces: Sequence[Piece], origin: Floats, direction: Floats) -> Hit | None:
    """The first piece along a unit `direction`, or else the table; None for the sky."""
    solids = solids_of(pieces)
    entries = solids.ray_entries(origin[None], direction)[0]
    if np.isfinite(entries).any():
        index = int(entries.argmin())
        point = origin + entries[index] * direction
        return Hit(pieces[index], vector(point), vector(solids.normal_met(index, origin, direction)))
    if origin[2] > -direction[2] * _HORIZON_MM:
        return None
    x, y, _ = origin - direction * origin[2] / direction[2]
    return Hit(None, vector((x, y, 0)), Z)
