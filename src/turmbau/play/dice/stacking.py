"""Stacking without a running game: with the game's own hands, on an engine or with statics in closed form."""

import math
import random
from collections.abc import Sequence

from turmbau.base.sizes import Sizes
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.play.dice.column import aim_over, next_die
from turmbau.play.dice.steadiness import AIMING_S, Arm, Steadiness
from turmbau.rules.dice import Match, Phase
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.samples import dice_at, joint_margins_mm

_Offset = tuple[float, float]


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


def balanced(column: Sequence[Sequence[float]], sizes: Sizes) -> int:
    """How many of the dice at these places, bottom first, stay."""
    return next(
        (level for level, margin in enumerate(joint_margins_mm(column, sizes=sizes)) if margin < 0), len(column)
    )


def set_down(
    column: Sequence[_Offset], aim_mm: _Offset, steadiness: Steadiness, rng: random.Random, sizes: Sizes
) -> list[_Offset]:
    """The dice that stay, when one more is held as a bot holds it, and comes down where it would land."""
    arm = Arm(steadiness, rng, (*aim_mm, 0))
    arm.steadying = True
    while arm.held_s < AIMING_S:
        arm.step()
    dice = [*column, landing_from(arm, 0)]
    return dice[: balanced(dice, sizes)]


def play_quickly(
    hands: Sequence[Steadiness], edition: str, rng: random.Random, most_turns: int, dice: int, sizes: Sizes
) -> tuple[Match, Scene]:
    """There is a hand for each seat, and seat 0 begins. It takes 1.6 ms, where a quick game of bots takes 24 ms."""
    match = Match.deal(len(hands), 0, edition, dice)
    column = [(0.0, 0.0)] * match.height
    while match.phase is not Phase.OVER and match.turns <= most_turns:
        if match.phase is Phase.THROW:
            match = match.throw([rng.randint(1, 6) for _ in range(match.most_to_throw)])
            continue
        column, match = set_down(column, aim_over(column), hands[match.turn], rng, sizes), match.stack()
        match = match.settle([match.turn] * (match.height - len(column)))
        del column[match.height :]
    return match, dice_at(column, sizes=sizes)


def placement(
    by: str, column: Sequence[Piece], aim_mm: _Offset, steadiness: Steadiness, rng: random.Random, sizes: Sizes
) -> tuple[Carry, LetGo]:
    """The same for an engine: the whole of the hand's path at once."""
    wanted = next_die(f"d{len(column) + 1}", column, sizes)
    arm, path = Arm(steadiness, rng, wanted.position_mm), []
    held = wanted.moved(arm.position_mm)
    arm.aim_at(*aim_mm)
    arm.steadying = True
    while arm.held_s < AIMING_S:
        arm.step()
        path.append(arm.position_mm)
    let_go = LetGo(by=by, at_s=arm.held_s, target=held.id, velocity_mm_s=arm.release_mm_s)
    return Carry(by=by, piece=held, path_mm=tuple(path)), let_go
