"""Where a hint wants a brick."""

from turmbau.play.bricks import BrickView
from turmbau.scene.pieces import Piece


class HintGhost:
    def __init__(self) -> None:
        self.piece: Piece | None = None
        self.needs_holding = False
        """Whether a second hand must hold it there until the next brick is on."""

    def follow(self, view: BrickView, held: Piece | None) -> None:
        """Lifting a brick ends the game's hint, but its ghost stays for as long as that brick is carried."""
        if view.hint:
            change = view.hint.change
            steadied = {hand.steadied.color for hand in view.hands if hand.steadied}
            after = {piece.id: piece for piece in change.after} if change and change.kind in ("add", "move") else {}
            wanted = [after[id] for id in change.bricks] if change and after else []
            self.needs_holding = len(wanted) > 1 and wanted[0].color not in steadied
            self.piece = wanted[0 if self.needs_holding else -1] if wanted else None
        elif not self.takes(held):
            self.piece = None

    def takes(self, held: Piece | None) -> bool:
        return bool(held and self.piece and held.color == self.piece.color)
