"""Würfelturm without the engine: the game's own rules and hands, with statics in closed form."""

import math
import random
from dataclasses import dataclass

from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.play.dice.column import aim_between
from turmbau.play.dice.steadiness import AIMING_S, Arm, Steadiness
from turmbau.rules.dice import DiceState, Phase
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


def _landing(column: list[_Offset], steadiness: Steadiness, rng: random.Random) -> _Offset:
    """Where a bot's die comes down: it flies on at its speed, and the impact stops it."""
    arm = Arm(steadiness, rng, (*aim_between(column[0], column[-1]), 0) if column else (0, 0, 0))
    arm.steadying = True
    while arm.held_s < AIMING_S:
        arm.step()
    x, y, gap = arm.position_mm
    arm.step()
    next_x, next_y, _ = arm.position_mm
    flight_s = math.sqrt(2 * max(gap, 0) / GRAVITY_MM_S2)
    return (
        x + flight_s * ((next_x - x) / TICK_S + arm.release_mm_s[0]),
        y + flight_s * ((next_y - y) / TICK_S + arm.release_mm_s[1]),
    )


def play_quickly(players: int, edition: str, steadiness: Steadiness, rng: random.Random, most_turns: int) -> PlayedGame:
    """Seat 0 begins."""
    state = DiceState.deal([f"Bot {number}" for number in range(players)], 0, edition)
    column = [(0.0, 0.0)] * state.height
    while state.phase is not Phase.OVER and state.turns <= most_turns:
        if state.phase is Phase.THROW:
            state = state.throw(state.turn, [rng.randint(1, 6) for _ in range(state.most_to_throw)])
            continue
        column.append(_landing(column, steadiness, rng))
        standing = next((level for level, margin in enumerate(joint_margins_mm(column)) if margin < 0), len(column))
        state = state.stack(state.turn, state.needed).settle([state.turn] * (len(column) - standing))
        del column[state.height :]
    return PlayedGame(state.winner, state.turns, state.collapses, state.height, dice_at(column))
