"""Where a hint wants a brick."""

from turmbau.play.bricks import BrickView
from turmbau.scene.pieces import Piece


class HintGhost:
    def __init__(self) -> None:
        self.piece: Piece | None = None

    def follow(self, view: BrickView, held: Piece | None) -> None:
        """Lifting a brick ends the game's hint, but its ghost stays for as long as that brick is carried."""
        if view.hint:
            change = view.hint.change
            placed = change.after if change and change.kind in ("add", "move") else ()
            self.piece = next((piece for piece in placed if change and piece.id == change.bricks[0]), None)
        elif not self.takes(held):
            self.piece = None

    def takes(self, held: Piece | None) -> bool:
        return bool(held and self.piece and held.color == self.piece.color)
