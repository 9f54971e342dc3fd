"""Stacking alone: one die after another, with the game's hand and no throws."""

import random
from collections.abc import Sequence

from turmbau.base.sizes import Sizes
from turmbau.physics.episode import replay
from turmbau.play.dice.column import next_die, placement, standing
from turmbau.play.dice.quick_model import balanced, landing
from turmbau.play.dice.steadiness import Steadiness
from turmbau.scene.model import scene_of, standard_tray
from turmbau.scene.pieces import Piece


class Stacking:
    """With no engine, it uses the quick model."""

    def __init__(self, steadiness: Steadiness, rng: random.Random, engine: str | None, sizes: Sizes) -> None:
        self._steadiness, self._rng, self._engine, self._sizes = steadiness, rng, engine, sizes
        self.scene = scene_of(sizes, tray=standard_tray(sizes))
        self.column: Sequence[Piece] = ()
        """The dice that stand, bottom first."""

    def place(self, aim_mm: Sequence[float]) -> bool:
        """Whether the die stays, with all under it."""
        id, wanted = f"d{len(self.column) + 1}", len(self.column) + 1
        if self._engine:
            actions = placement("Builder", id, self.column, self._steadiness, self._rng, aim_mm, self._sizes)
            self.scene = replay(self.scene.with_pieces(self.column), actions, engine=self._engine).world.scene
            self.column = self.scene.pieces[: standing(self.scene.pieces, self.scene)]
        else:
            die = next_die(id, self.column, self._sizes)
            dice = (*self.column, die.moved((*landing(aim_mm, self._steadiness, self._rng), die.position_mm[2])))
            self.column = dice[: balanced([each.position_mm[:2] for each in dice], self._sizes)]
            self.scene = self.scene.with_pieces(self.column)
        return len(self.column) == wanted
