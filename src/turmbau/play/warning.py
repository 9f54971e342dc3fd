"""Tells beforehand whether pieces would stay where they are let go."""

from collections.abc import Sequence

from turmbau.base.tolerances import STANDS_MM
from turmbau.geometry.graphs import components
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics import static_verdict
from turmbau.play.crew import is_large
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_MOST_WARNED_PIECES = 40  # beyond this, statics would make the pointer stutter


def would_fall(scene: Scene, added: Sequence[Piece]) -> bool:
    """Whether statics is sure that something falls if these are let go."""
    if is_large(scene):
        return False
    pieces = (*scene.tower, *added)
    if not all(piece.is_sharp_box for piece in pieces):  # their contacts are costly, so only those near are asked about
        first, second = solids_of(pieces).near_pairs(STANDS_MM)
        groups = components(len(pieces), zip(first.tolist(), second.tolist(), strict=True))
        pieces = tuple(pieces[index] for group in groups if group[-1] >= len(scene.tower) for index in group)
    return len(pieces) <= _MOST_WARNED_PIECES and static_verdict(scene.with_pieces(pieces)) is False
