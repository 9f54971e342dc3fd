"""The running game of Würfelturm, on the quick model in place of an engine."""

from collections.abc import Sequence
from typing import ClassVar

from turmbau.physics.blame import Cause
from turmbau.play.dice import commands, stages
from turmbau.play.dice.column import laid_out
from turmbau.play.dice.game import DiceGame
from turmbau.play.dice.quick_model import balanced, landing_from
from turmbau.play.dice.stages import Stage
from turmbau.play.dice.steadiness import Arm
from turmbau.play.messages import GoOn
from turmbau.play.table import Collapse
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_PLAIN_PLAY = (commands.ThrowDice, commands.PickUp, commands.Aim, commands.Release, commands.Pass, GoOn)


class QuickDiceGame(DiceGame):
    """Faces are drawn, a die is set down where it would land, and statics says which dice fall."""

    COMMANDS: ClassVar = {kind: stages.COMMANDS[kind] for kind in _PLAIN_PLAY}

    def _keep_only(self, pieces: list[Piece]) -> None:
        self.table.restore(self.table.scene.with_pieces(pieces))

    def _toss(self, ids: Sequence[str], at_mm: Vector, heading_deg: float = 0.0, strength: float = 0.0) -> None:
        faces = self._chance().choices(range(1, 7), k=len(ids))
        self._keep_only([*self.column, *laid_out(ids, faces, at_mm, self.sizes)])
        self._enter(Stage.SETTLE)
        self._count_throw(tuple(sorted(faces)))

    def _carry(self, die: Piece) -> None:
        self._keep_only([*self.table.scene.pieces, die])

    def _open_fingers(self, arm: Arm) -> None:
        before, (*below, held), z = self.table.scene, self.column, arm.aim_mm[2]
        column = [*below, held.moved((*landing_from(arm, z), z))]
        self._keep_only([*column, *(piece for piece in before.pieces if piece.id not in self.tower)])
        self._enter(Stage.SETTLE)
        lost = self.tower[balanced([die.position_mm[:2] for die in column], self.sizes) :]
        self._judge(Collapse(before, (), dict.fromkeys(lost, Cause(self._player.name, None))) if lost else None)

    def _tick(self) -> None:
        """Nothing can happen while a die is on its way to the aim, so that takes one tick."""
        self._let_bot_act()
        while self.arm and self.arm.held_s < self._arrives_s:
            self.arm.step()
