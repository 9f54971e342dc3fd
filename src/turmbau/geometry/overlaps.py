"""Finds overlapping pieces, and takes them apart."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import OVERLAP_MM, SIDE_COSINE
from turmbau.geometry.bounds import meeting_batches
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separations_within
from turmbau.geometry.solids import Solids
from turmbau.scene.model import Scene
from turmbau.scene.rotations import vector

_LEFT_MM = 0.8 * OVERLAP_MM
_EVEN_ROUNDS, _MOST_ROUNDS = 30, 2000


def overlaps(solids: Solids, over_mm: float, new: Bools | None = None) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """The pairs that overlap by more, a few at a time: the first, the second, the depth and the second's way out.

    If it is given which are `new`, the others are not held against each other.
    """
    # Two solids overlap no deeper than their bounds do.
    for firsts, seconds in meeting_batches(solids.lows + over_mm / 2, solids.highs - over_mm / 2):
        if new is not None:
            wanted = new[firsts] | new[seconds]
            firsts, seconds = firsts[wanted], seconds[wanted]
        for first, second, apart in separations_within(solids, firsts, seconds, -over_mm):
            if (deep := apart.widest < -over_mm).any():
                yield first[deep], second[deep], -apart.widest[deep], apart.widest_normals[deep]


def eased_scene(scene: Scene) -> Scene:
    """With its pieces moved just so far that no overlap is deeper than a scene may have. Mostly that is not at all."""
    solids = given = solids_of(scene.tower)
    just_moved = None
    for done in range(_MOST_ROUNDS):
        found = list(overlaps(solids, _LEFT_MM, just_moved))
        if max([-solids.bottoms.min(initial=0), *(depths.max() for _, _, depths, _ in found)]) <= OVERLAP_MM:
            break
        centres, lifts, just_moved = solids.centres.copy(), np.zeros(len(solids)), solids.bottoms < -_LEFT_MM
        for first, second, depths, normals in found:
            just_moved[first] = just_moved[second] = True
            # Moving both evenly takes as many rounds as the square of a pile's layers. So later, the upper one rises.
            stacked = (np.abs(normals[:, 2]) > SIDE_COSINE) & (done >= _EVEN_ROUNDS)
            slopes, excess = normals[stacked, 2], depths - _LEFT_MM
            np.maximum.at(lifts, np.where(slopes > 0, second[stacked], first[stacked]), excess[stacked] / abs(slopes))
            shifts = (excess * ~stacked)[:, None] / 2 * normals
            np.subtract.at(centres, first, shifts)
            np.add.at(centres, second, shifts)
        centres[:, 2] = np.maximum(centres[:, 2] + lifts, solids.centres[:, 2] - solids.bottoms - _LEFT_MM)
        solids = solids.at(centres)
    shifted = np.flatnonzero((solids.centres != given.centres).any(axis=1))
    places = zip((scene.tower[index] for index in shifted), solids.centres[shifted].tolist(), strict=True)
    moved = {piece.id: replace(piece, position_mm=vector(place)) for piece, place in places}
    return scene.with_pieces(moved.get(piece.id, piece) for piece in scene.pieces)
