"""Bots for Würfelturm. They make the same moves as a person, with the same hand."""

import math
import random
from collections.abc import Sequence

from turmbau.physics.ticks import TICK_S
from turmbau.play.dice.column import next_die, sound_aim
from turmbau.play.dice.game import DiceGame
from turmbau.play.dice.steadiness import Arm, Hand
from turmbau.rules.dice import Phase
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.pieces import Piece

AIMING_S = 0.6


class DiceBots:
    """Plays every bot seat of a game. `pause_s` leaves people time to follow; it does not change the game."""

    def __init__(self, game: DiceGame, pause_s: float = 0.0) -> None:
        self._game, self._pause_s = game, pause_s
        self._waited_s = 0.0

    @property
    def on_the_move(self) -> bool:
        game = self._game
        return game.player.bot and not game.fall and game.state.phase in (Phase.THROW, Phase.STACK)

    def step(self) -> None:
        """Advance the game by one tick, moving first if it is a bot's turn."""
        game = self._game
        if self.on_the_move and game.arm and game.arm.held_s >= AIMING_S:
            game.let_go()
        elif self.on_the_move and not game.busy:
            self._waited_s += TICK_S
            if self._waited_s >= self._pause_s:
                self._waited_s = 0.0
                self._move()
        game.step()

    def _move(self) -> None:
        game = self._game
        if game.state.phase is Phase.THROW:
            game.throw()
            return
        game.pick_up()
        game.aim(*sound_aim(game.column)[:2])
        if game.arm:
            game.arm.steadying = True


def placement(by: str, id: str, column: Sequence[Piece], hand: Hand, rng: random.Random) -> tuple[Carry, LetGo]:
    """A bot's next die, outside a game: the whole of the hand's path at once."""
    wanted = next_die(id, column)
    arm = Arm(hand, rng, wanted.position_mm)
    carry = Carry(by=by, piece=wanted.moved(arm.position_mm), path_mm=[])
    arm.aim_mm, arm.steadying = sound_aim(column), True
    while arm.held_s < AIMING_S:
        arm.step()
        carry.path_mm.append(arm.position_mm)
    return carry, LetGo(by=by, at_s=arm.held_s, target=id, velocity_mm_s=arm.release_mm_s)


def play_out(game: DiceGame, most_turns: float = math.inf) -> None:
    """Let a table of bots play to the end, or for so many turns."""
    bots = DiceBots(game)
    while game.state.phase is not Phase.OVER and game.state.turns <= most_turns:
        game.carry_on()
        bots.step()
    game.carry_on()
