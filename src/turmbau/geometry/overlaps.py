"""Takes overlapping pieces apart."""

import numpy as np
from msgspec.structs import replace

from turmbau.base.tolerances import OVERLAP_MM
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate
from turmbau.scene.model import Scene
from turmbau.scene.rotations import vector

_LEFT_MM = 0.8 * OVERLAP_MM
_MOST_ROUNDS = 2000


def eased_scene(scene: Scene) -> Scene:
    """With its pieces moved just so far that no overlap is deeper than a scene may have. Mostly that is not at all."""
    solids = solids_of(scene.tower)
    for _ in range(_MOST_ROUNDS):
        first, second = solids.near_pairs(0)
        apart = separate(solids[first], solids[second])
        if max(-apart.widest.min(initial=0), -solids.bottoms.min(initial=0)) <= OVERLAP_MM:
            break
        shifts = np.maximum(-apart.widest - _LEFT_MM, 0)[:, None] / 2 * apart.widest_normals
        centres = solids.centres.copy()
        np.subtract.at(centres, first, shifts)
        np.add.at(centres, second, shifts)
        centres[:, 2] = np.maximum(centres[:, 2], solids.centres[:, 2] - solids.bottoms - _LEFT_MM)
        solids = solids.at(centres)
    places = zip(scene.tower, map(vector, solids.centres.tolist()), strict=True)
    moved = {piece.id: replace(piece, position_mm=place) for piece, place in places if place != piece.position_mm}
    return scene.with_pieces(moved.get(piece.id, piece) for piece in scene.pieces)
