"""Decides most level stacks without a linear program, and always as the programs would."""

from collections.abc import Sequence
from functools import cached_property

from turmbau.geometry.stacks import level_stack
from turmbau.physics.statics.equilibrium import MOST_WITH_FRICTION
from turmbau.physics.statics.load_paths import carries_its_weight
from turmbau.physics.statics.tipping import has_a_part_that_falls
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece


class Shortcut:
    def __init__(self, pieces: Sequence[Piece], scene: Scene) -> None:
        self._scene = scene
        # Both proofs stand in for programs with friction, which a huge structure does not get.
        self.stack = level_stack(pieces) if len(pieces) <= MOST_WITH_FRICTION else None

    @cached_property
    def stands(self) -> bool | None:
        """None where the programs must decide."""
        if self.stack is None:
            return None
        if has_a_part_that_falls(self.stack, self._scene):
            return False
        return True if carries_its_weight(self.stack, self._scene) else None
