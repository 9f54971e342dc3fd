"""A change to many pieces at once, and what would come of it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from turmbau.base.tolerances import OVERLAP_MM
from turmbau.geometry.overlaps import overlaps
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics import stability, static_verdict
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece


class Edit(Struct, frozen=True, dict=True):
    """A piece that is moved or recoloured is both removed and added."""

    removed: frozenset[str] = frozenset()
    added: tuple[Piece, ...] = ()

    @staticmethod
    def of_changed(pieces: Sequence[Piece]) -> "Edit":
        return Edit(frozenset(piece.id for piece in pieces), tuple(pieces))

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(piece.id for piece in self.added)

    def kept_of(self, pieces: Sequence[Piece]) -> list[Piece]:
        return [piece for piece in pieces if piece.id not in self.removed]

    def made_to(self, scene: Scene) -> Scene:
        return scene.with_pieces((*self.kept_of(scene.pieces), *self.added))


class Prospect(Struct, frozen=True):
    stands: bool | None
    """None where statics cannot tell, or pieces clash."""
    falling: tuple[str, ...] = ()
    """Those that would move at once."""
    clashing: tuple[str, ...] = ()
    """The added pieces that reach into another."""


def foresee(scene: Scene, edit: Edit, held: Sequence[Piece] = ()) -> Prospect:
    """What a hand holds is in the way, but bears nothing."""
    after = edit.made_to(scene)
    tower = (*held, *after.tower)
    is_new = np.arange(len(tower)) >= len(tower) - len(edit.added)
    # The first batch is enough to show the fault, and a heap of copies in one place would have millions.
    for first, second, _, _ in overlaps(solids_of(tower), OVERLAP_MM, is_new):
        pairs = np.union1d(first, second)
        return Prospect(None, clashing=tuple(tower[index].id for index in pairs[is_new[pairs]].tolist()))
    stands = static_verdict(after)
    return Prospect(stands, stability(after, seen=False).first_to_move if stands is False else ())
