"""What a ray from the eye hits."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.posing import solids_at, solids_of
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, Z, quaternion, vector

_HORIZON_MM, _HORIZON_BUILDS = 5000.0, 8  # from the table's middle; a large build is seen from farther off
_WORTH_KEEPING = 50  # fewer pieces, such as a ghost, are posed at once
_kept: deque[tuple[tuple[Piece, ...], Floats | None, Solids]] = deque(maxlen=4)
_keeping = Lock()  # pictures are drawn on a thread of their own


@dataclass(frozen=True)
class Hit:
    piece: Piece | None  # None for the table
    point_mm: Vector
    normal: Vector


def solids_in_sight(pieces: Sequence[Piece], poses: Floats | None = None) -> Solids:
    """At their own poses, or at (n, 7) others: each a position and a rotation.

    The last are kept, since every frame and every move of the pointer asks for the same again.
    """
    pieces = tuple(pieces)
    with _keeping:
        for place, kept in enumerate(_kept):
            if kept[1] is poses and kept[0] == pieces:
                del _kept[place]
                _kept.appendleft(kept)
                return kept[2]
    solids = solids_of(pieces) if poses is None else solids_at(pieces, poses[:, :3], poses[:, 3:])
    if len(pieces) >= _WORTH_KEEPING:
        with _keeping:
            _kept.appendleft((pieces, poses, solids))
    return solids


def at_the_builds_depth(pieces: Sequence[Piece], origin: Floats, direction: Floats, poses: Floats | None) -> Floats:
    """Where a ray passes the pieces that it misses most narrowly, or else the table's middle."""
    if not pieces:
        return np.asarray(origin - (origin @ direction) * direction)
    solids = solids_in_sight(pieces, poses)
    passing = origin + ((solids.centres - origin) @ direction)[:, None] * direction
    misses = gaps_between(solids.lows, solids.highs, passing, passing)
    return np.asarray(passing[misses <= misses.min() + TOUCH_MM].mean(axis=0))


def pick(pieces: Sequence[Piece], origin: Floats, direction: Floats, poses: Floats | None = None) -> Hit | None:
    """The first piece along a unit `direction`, or else the table; None for the sky."""
    solids = solids_in_sight(pieces, poses)
    entries = solids.ray_entries(origin[None], direction)[0]
    if np.isfinite(entries).any():
        index = int(entries.argmin())
        point, piece = origin + entries[index] * direction, pieces[index]
        if poses is not None:
            piece = piece.moved(vector(poses[index, :3]), quaternion(poses[index, 3:]))
        return Hit(piece, vector(point), vector(solids.normal_met(index, origin, direction)))
    if direction[2] >= 0 or origin[2] < 0:
        return None
    x, y, _ = origin - direction * origin[2] / direction[2]
    horizon_mm = max(_HORIZON_MM, _HORIZON_BUILDS * np.abs(solids.centres).max(initial=0))
    return Hit(None, vector((x, y, 0)), Z) if math.hypot(x, y) <= horizon_mm else None
