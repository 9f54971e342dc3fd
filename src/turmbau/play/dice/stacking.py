"""Stacking without a running game: with the game's own hands, on an engine or with statics in closed form."""

import math
import random
from collections.abc import Sequence

from msgspec import Struct

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.episode import replay
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.play.dice.column import aim_between, next_die, sound_aim, standing
from turmbau.play.dice.steadiness import AIMING_S, Arm, Steadiness
from turmbau.rules.dice import DICE, Match, Phase
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.model import Scene, scene_of, standard_tray
from turmbau.scene.pieces import Piece
from turmbau.scene.samples import dice_at, joint_margins_mm

_Offset = tuple[float, float]


class PlayedGame(Struct, frozen=True):
    winner: int | None
    turns: int
    collapses: int
    height: int
    scene: Scene


def landing(aim_mm: Sequence[float], steadiness: Steadiness, rng: random.Random) -> _Offset:
    """Where a die comes down that is held as a bot holds it."""
    arm = Arm(steadiness, rng, (aim_mm[0], aim_mm[1], 0))
    arm.steadying = True
    while arm.held_s < AIMING_S:
        arm.step()
    return landing_from(arm, 0)


def landing_from(arm: Arm, resting_z_mm: float) -> _Offset:
    """If the fingers open now. The die flies on at its speed, and the impact stops it."""
    x, y, z = arm.position_mm
    arm.step()
    next_x, next_y, _ = arm.position_mm
    flight_s = math.sqrt(2 * max(z - resting_z_mm, 0) / GRAVITY_MM_S2)
    return (
        x + flight_s * ((next_x - x) / TICK_S + arm.release_mm_s[0]),
        y + flight_s * ((next_y - y) / TICK_S + arm.release_mm_s[1]),
    )


def balanced(column: Sequence[Sequence[float]], sizes: Sizes = ASSUMED) -> int:
    """How many of the dice at these places, bottom first, stay."""
    return next(
        (level for level, margin in enumerate(joint_margins_mm(column, sizes=sizes)) if margin < 0), len(column)
    )


def play_quickly(
    hands: Sequence[Steadiness],
    edition: str,
    rng: random.Random,
    most_turns: int,
    dice: int = DICE,
    sizes: Sizes = ASSUMED,
) -> PlayedGame:
    """There is a hand for each seat. Seat 0 begins."""
    match = Match.deal(len(hands), 0, edition, dice)
    column = [(0.0, 0.0)] * match.height
    while match.phase is not Phase.OVER and match.turns <= most_turns:
        if match.phase is Phase.THROW:
            match = match.throw([rng.randint(1, 6) for _ in range(match.most_to_throw)])
            continue
        column.append(landing(aim_between(column[0], column[-1]) if column else (0, 0), hands[match.turn], rng))
        match = match.stack().settle([match.turn] * (len(column) - balanced(column, sizes)))
        del column[match.height :]
    return PlayedGame(match.winner, match.turns, match.collapses, match.height, dice_at(column, sizes=sizes))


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


class Stacking:
    """One die after another, with no throws. With no engine, it uses the quick model."""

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
