"""A table on which nothing moves while its scene is a draft."""

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.play.sandbox.crewed_table import CrewedTable
from turmbau.scene.actions import AnyAction, Place, Remove
from turmbau.scene.model import Scene, require_possible


class DraftingTable(CrewedTable):
    def reset(self, scene: Scene) -> None:
        if scene.draft:
            self._show_draft(scene.with_actions())
        else:
            super().reset(scene)

    def act(self, action: AnyAction) -> None:
        scene = self.last_rest
        if not scene.draft:
            super().act(action)
            return
        if not isinstance(action, Place | Remove):
            raise IllegalMove(tr("nothing moves in a draft; let go first"))
        require_possible(action, {piece.id for piece in scene.tower}, scene.paper)
        if isinstance(action, Place):
            self._show_draft(scene.with_pieces((*scene.pieces, action.piece)))
        else:
            self._show_draft(scene.with_pieces(piece for piece in scene.pieces if piece.id != action.target))

    def _show_draft(self, scene: Scene) -> None:
        self.restore(scene)
        self.call_off()
        self.has_rested = False
