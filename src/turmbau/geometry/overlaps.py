"""Takes overlapping pieces apart."""

from collections.abc import Sequence

import msgspec
import numpy as np

from turmbau.base.tolerances import OVERLAP_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import separate
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector

_LEFT_MM = 0.8 * OVERLAP_MM
_MOST_ROUNDS = 2000


def eased_apart(pieces: Sequence[Piece]) -> list[Piece]:
    """Moved just so far that no overlap is deeper than a scene may have. Mostly that is not at all."""
    given = boxes = Boxes.of(pieces)
    for _ in range(_MOST_ROUNDS):
        first, second = boxes.near_pairs(0)
        apart = separate(boxes[first], boxes[second])
        if max(-apart.widest.min(initial=0), -boxes.bottoms.min(initial=0)) <= OVERLAP_MM:
            break
        shifts = np.maximum(-apart.widest - _LEFT_MM, 0)[:, None] / 2 * apart.widest_normals
        centres = boxes.centres.copy()
        np.subtract.at(centres, first, shifts)
        np.add.at(centres, second, shifts)
        centres[:, 2] = np.maximum(centres[:, 2], boxes.extents[:, 2] - _LEFT_MM)
        boxes = boxes.at(centres)
    moved = (boxes.centres != given.centres).any(axis=1)
    return [
        msgspec.structs.replace(piece, position_mm=vector(centre)) if is_moved else piece
        for piece, centre, is_moved in zip(pieces, boxes.centres, moved, strict=True)
    ]


def eased_scene(scene: Scene) -> Scene:
    eased = {piece.id: piece for piece in eased_apart(scene.tower)}
    return scene.with_pieces(eased.get(piece.id, piece) for piece in scene.pieces)
