"""TowerBrix's hand. It also knows the supply, the hints and a challenge's last step."""

import math

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.gestures import Deed, Pointer, Stroke
from turmbau.hand.sharing import SharedGrip
from turmbau.play.access import Access
from turmbau.play.bricks import BrickView, Stage, commands
from turmbau.play.building import Building, Hand, Hold, Stow, Take
from turmbau.play.messages import Command
from turmbau.scene.pieces import Piece

_BY_STROKE: dict[Deed, type[commands.SlapTable | commands.PullOutPaper]] = {
    "slap": commands.SlapTable,
    "pull_paper": commands.PullOutPaper,
}


def last_stroke(view: BrickView) -> Deed | None:
    """The challenge's last step, if it is due and is made with a stroke."""
    return next((deed for deed in _BY_STROKE if deed == view.limits.last_step and view.stage is Stage.FINALE), None)


class BrickGrip(SharedGrip):
    def __init__(self, game: Access[BrickView], seat: int | None) -> None:
        super().__init__()
        self.game, self.seat = game, seat
        self.hinted: Piece | None = None
        """Where a hint wants a brick."""
        self._hint_needs_holding = False
        self.catch_up()

    def _was_lifted(self, hand: Hand) -> bool:
        """A view does not tell, but the last one still has it on the table."""
        return any(hand.held and piece.id == hand.held.id for piece in self.scene.tower)

    def follow(self, view: BrickView) -> None:
        """Any seat's view will do. A blind one's changes nothing in the hand."""
        self._view = view
        if view.table:
            own = (Hand(hand.held, hand.steadied) for hand in view.hands if hand.seat == self.seat)
            self._follow(view.table.scene, next(own, Hand()), not view.table.moving, view.limits.aided)
            self.supply = view.supply
            self._follow_hint(view)

    def _follow_hint(self, view: BrickView) -> None:
        """Lifting a brick ends the game's hint, but its ghost stays for as long as that brick is carried."""
        if view.hint:
            change = view.hint.change
            steadied = {hand.steadied.color for hand in view.hands if hand.steadied}
            after = {piece.id: piece for piece in change.after} if change and change.kind in ("add", "move") else {}
            wanted = [after[id] for id in change.bricks] if change and after else []
            self._hint_needs_holding = len(wanted) > 1 and wanted[0].color not in steadied
            self.hinted = wanted[0 if self._hint_needs_holding else -1] if wanted else None
        elif not (self.piece and self.hinted and self.piece.color == self.hinted.color):
            self.hinted = None

    def submit(self, command: Command) -> None:
        self.game.submit(self.seat, command)
        self.catch_up()

    def catch_up(self) -> None:
        self.follow(self.game.view(self.seat))

    def _show(self, hold: Hold) -> None:
        self.game.submit(self.seat, hold)

    def take_next(self) -> None:
        """From the supply; the next time, the one after it."""
        if held := self.piece:
            self.submit(Stow())
        if not (ids := [piece.id for piece in self.supply]):
            raise IllegalMove(tr("the supply is empty"))
        self.submit(Take(ids[(ids.index(held.id) + 1) % len(ids)] if held else ids[0]))

    def point_out(self) -> None:
        if id := self.pointed:
            self.submit(commands.Point(id))

    def find_pose(self) -> None:
        self.on_hint = False
        super().find_pose()

    def _aimed(self, piece: Piece, pointer: Pointer) -> Piece | None:
        if (ghost := self.hinted) and ghost.color == piece.color:
            hit = pointer.hit((*self.scene.tower, ghost))
            if hit and hit.piece is ghost:
                self.on_hint = True
                return piece.moved(ghost.position_mm, ghost.rotation)
        return super()._aimed(piece, pointer)

    def _command_for(self, pose: Piece, steady: bool) -> Building:
        if self._view.supply_area.covers(pose.position_mm):
            return Stow()
        return super()._command_for(pose, steady or (self.on_hint and self._hint_needs_holding))

    def _stroke(self, stroke: Stroke) -> None:
        if stroke.deed not in _BY_STROKE:
            raise IllegalMove(tr("this challenge has another last step"))
        self.submit(_BY_STROKE[stroke.deed](stroke.strength, heading_deg=stroke.heading_deg % 360))

    def click_last_step(self, heading_deg: float, strength: float) -> None:
        """A brick comes out towards a player who looks that way. A slap or a pull goes from the tower to the click."""
        if not (hit := self.hit):
            return
        if not (deed := last_stroke(self._view)):
            if hit.piece and not hit.piece.supply:
                self.submit(commands.PullBrick(hit.piece.id, heading_deg=(heading_deg + 180) % 360))
        elif hit.piece:
            raise IllegalMove(tr("click beside the tower, not on it"))
        else:
            x, y, _ = self._view.signals[-1].tower[0].position_mm
            outwards_deg = math.degrees(math.atan2(hit.point_mm[1] - y, hit.point_mm[0] - x))
            self._stroke(Stroke.at(hit, deed, outwards_deg, strength))
