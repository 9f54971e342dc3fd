"""Bots for Würfelturm. They see the same view as a person, give the same commands, and have the same arm."""

import random
from collections.abc import Callable, Sequence

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.ticks import tick_of
from turmbau.play.dice.column import next_die, sound_aim
from turmbau.play.dice.commands import PickUp, Release, ThrowDice
from turmbau.play.dice.stages import Stage
from turmbau.play.dice.steadiness import AIMING_S, Arm, Steadiness
from turmbau.play.dice.views import DiceView
from turmbau.play.messages import Command
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.pieces import Piece

WATCHED_PAUSE_S = 0.9


class DiceBots:
    """Plays every bot seat. The pause before a move leaves people time to follow; it does not change the game."""

    def __init__(self, view: Callable[[int], DiceView], submit: Callable[[int, Command], None], watched: bool) -> None:
        self._view, self._submit = view, submit
        self._pause_ticks = self._ticks_to_wait = tick_of(WATCHED_PAUSE_S) if watched else 0

    def act(self, seat: int) -> None:
        """In each tick in which it is up to that seat."""
        if self._ticks_to_wait:
            self._ticks_to_wait -= 1
            return
        view = self._view(seat)
        if view.stage is Stage.STACK:
            self._submit(seat, PickUp(sound_aim(view.tower), steady=True))
            self._ticks_to_wait = tick_of(AIMING_S) - 1
        elif not view.held or view.held.held_s >= AIMING_S:
            self._submit(seat, Release() if view.held else ThrowDice())
            self._ticks_to_wait = self._pause_ticks


def placement(
    by: str,
    id: str,
    column: Sequence[Piece],
    steadiness: Steadiness,
    rng: random.Random,
    aim_mm: Sequence[float] = (),
    sizes: Sizes = ASSUMED,
) -> tuple[Carry, LetGo]:
    """The next die, outside a game: the whole of the hand's path at once. Without an aim, it takes a bot's."""
    wanted = next_die(id, column, sizes)
    arm, path = Arm(steadiness, rng, wanted.position_mm), []
    held = wanted.moved(arm.position_mm)
    arm.aim_at(*(aim_mm or sound_aim(column)))
    arm.steadying = True
    while arm.held_s < AIMING_S:
        arm.step()
        path.append(arm.position_mm)
    let_go = LetGo(by=by, at_s=arm.held_s, target=id, velocity_mm_s=arm.release_mm_s)
    return Carry(by=by, piece=held, path_mm=tuple(path)), let_go
