"""Würfelturm without the engine: the game's own rules and hands, with statics in closed form."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.play.dice.column import aim_between
from turmbau.play.dice.steadiness import AIMING_S, Arm, Steadiness
from turmbau.rules.dice import DICE, DiceState, Phase
from turmbau.scene.model import Scene
from turmbau.scene.samples import dice_at, joint_margins_mm

_Offset = tuple[float, float]


@dataclass(frozen=True)
class PlayedGame:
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
    state = DiceState.deal([f"Bot {number}" for number in range(len(hands))], 0, edition, dice)
    column = [(0.0, 0.0)] * state.height
    while state.phase is not Phase.OVER and state.turns <= most_turns:
        if state.phase is Phase.THROW:
            state = state.throw(state.turn, [rng.randint(1, 6) for _ in range(state.most_to_throw)])
            continue
        column.append(landing(aim_between(column[0], column[-1]) if column else (0, 0), hands[state.turn], rng))
        state = state.stack(state.turn, state.needed).settle([state.turn] * (len(column) - balanced(column, sizes)))
        del column[state.height :]
    return PlayedGame(state.winner, state.turns, state.collapses, state.height, dice_at(column, sizes=sizes))
