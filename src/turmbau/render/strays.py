"""Tells a building from the pieces that have rolled away from it, which a camera should not follow."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.picking import solids_in_sight
from turmbau.geometry.posing import solids_of
from turmbau.render.meshes import mesh_of
from turmbau.scene.pieces import Piece

_LEAST_STRAY_MM = 450.0  # or the building's own size, if that is more
_BULK, _DEBRIS_BEYOND = 0.65, 2.5  # debris is so many times as far from the middle as the last of that share


def without_strays(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """A stray can roll, lies far from the building, and is neither on nor under another piece."""
    loose = np.array([mesh_of(piece).rolls for piece in pieces], bool)
    if not loose.any():
        return pieces
    solids = solids_of(pieces)
    lows, highs = solids.lows, solids.highs
    for index in np.flatnonzero(loose):
        meeting = gaps_between(lows, highs, lows[index], highs[index]) <= TOUCH_MM
        loose[index] = np.ptp(lows[meeting, 2]) <= TOUCH_MM
    if loose.all():  # as skittles are; the table's middle breaks a tie
        middle = np.median(np.vstack([solids.centres, np.zeros(3)]), axis=0)
        loose[np.linalg.norm(solids.centres - middle, axis=1).argmin()] = False
    low, high = lows[~loose].min(axis=0), highs[~loose].max(axis=0)
    near = gaps_between(lows, highs, low, high) < max(_LEAST_STRAY_MM, (high - low).max())
    return [piece for piece, kept in zip(pieces, near, strict=True) if kept]


def without_debris(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """Of hundreds of pieces, all but the few that a blow has sent far beyond the rest."""
    places = solids_in_sight(pieces).centres[:, :2]
    distances_mm = np.linalg.norm(places - np.median(places, axis=0), axis=1)
    near = distances_mm <= _DEBRIS_BEYOND * np.quantile(distances_mm, _BULK)
    return [piece for piece, kept in zip(pieces, near.tolist(), strict=True) if kept]
