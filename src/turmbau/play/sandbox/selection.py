"""The pieces that are selected, and all that can be done with them at once."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.geometry.arranging import foot_of, layer_of, moved_as_one, set_down, with_all_that_rests_on
from turmbau.play.sandbox.edits import Edit
from turmbau.play.sandbox.free_play import FreePlay
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, ZERO, Quaternion, Vector, vector


class Selection:
    def __init__(self, box: FreePlay) -> None:
        self._box = box
        self.ids: frozenset[str] = frozenset()
        self.copied: Sequence[Piece] = ()

    @property
    def pieces(self) -> list[Piece]:
        return [piece for piece in self._box.scene.tower if piece.id in self.ids] if self.ids else []

    def required(self) -> list[Piece]:
        if not (pieces := self.pieces):
            raise IllegalMove(tr("select some pieces first"))
        return pieces

    def choose(self, ids: Iterable[str]) -> None:
        """Those that are gone or locked are left out."""
        if ids := frozenset(ids):
            ids &= {piece.id for piece in self._box.table.sight[0].tower}
        self.ids = ids - self._box.locked

    def choose_all(self) -> None:
        self.choose(piece.id for piece in self._box.table.sight[0].tower)

    def add_layer(self) -> None:
        self.required()
        self.choose(layer_of(self.ids, self._box.scene.tower))

    def add_all_that_rests_on_it(self) -> None:
        self.required()
        self.choose(with_all_that_rests_on(self.ids, self._box.scene.tower))

    def others(self) -> list[Piece]:
        return [piece for piece in self._box.scene.tower if piece.id not in self.ids]

    def move(self, by_mm: Vector = ZERO, rotation: Quaternion = UPRIGHT) -> None:
        """It turns about its foot, and is set down where it then is. In a draft it stays in the air."""
        group = self.required()
        moved = moved_as_one(group, by_mm, rotation, foot_of(group))
        self._box.edit(Edit.of_changed(set_down(moved, self.others(), lowers=not self._box.drafting)))

    def recolour(self, color: str) -> None:
        """A brick can have only one of the game's colours, and is named after it."""
        group = [piece for piece in self.required() if piece.color != color]
        bricks = [piece for piece in group if piece.kind == "brick"]
        if bricks and color not in COLORS:
            raise IllegalMove(tr("a brick can only be yellow, purple, red, blue or grey"))
        renamed = self._box.new_pieces([replace(piece, color=color) for piece in bricks], replacing=len(bricks))
        painted = (*(replace(piece, color=color) for piece in group if piece.kind != "brick"), *renamed)
        self._box.edit(Edit(frozenset(piece.id for piece in group), painted))
        self.choose((*self.ids, *(piece.id for piece in renamed)))

    def delete(self) -> None:
        self._box.edit(Edit(frozenset(piece.id for piece in self.required())))
        self.ids = frozenset()

    def copy(self) -> None:
        self.copied = self.required()

    def pasted_at(self, foot_mm: Vector) -> Edit:
        shift = vector(np.subtract(foot_mm, foot_of(self.copied)))
        return Edit(added=self._box.new_pieces(set_down(moved_as_one(self.copied, shift), self._box.scene.tower)))
