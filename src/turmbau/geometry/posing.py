"""Pieces as `Solids`. Where all are sharp boxes, those are the quicker `Boxes`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.solids import Solids, axes_of
from turmbau.scene.pieces import Piece


def solids_of(pieces: Sequence[Piece]) -> Solids:
    return solids_at(pieces, [piece.position_mm for piece in pieces], [piece.rotation for piece in pieces])


def solids_at(pieces: Sequence[Piece], positions_mm: ArrayLike, rotations: ArrayLike) -> Solids:
    if all(piece.is_sharp_box for piece in pieces):
        return Boxes.posed(pieces, positions_mm, rotations)
    centres = np.array(positions_mm, dtype=float).reshape(-1, 3)
    return Solids(centres, axes_of(rotations), [piece.solid for piece in pieces])
