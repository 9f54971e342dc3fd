"""Takes overlapping pieces apart."""

import numpy as np
from msgspec.structs import replace

from turmbau.base.tolerances import OVERLAP_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import separate
from turmbau.scene.model import Scene
from turmbau.scene.rotations import vector

_LEFT_MM = 0.8 * OVERLAP_MM
_MOST_ROUNDS = 2000


def eased_scene(scene: Scene) -> Scene:
    """With its pieces moved just so far that no overlap is deeper than a scene may have. Mostly that is not at all."""
    boxes = Boxes.of(scene.tower)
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
    places = zip(scene.tower, map(vector, boxes.centres.tolist()), strict=True)
    moved = {piece.id: replace(piece, position_mm=place) for piece, place in places if place != piece.position_mm}
    return scene.with_pieces(moved.get(piece.id, piece) for piece in scene.pieces)
