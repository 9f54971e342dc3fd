"""Finds, in the film of a fall, the joint of the tower that gave way first."""

import math

from msgspec import Struct

from turmbau.base.tolerances import STANDS_DEG, STANDS_MM
from turmbau.physics.ticks import tick_of
from turmbau.play.dice.views import Fall
from turmbau.scene.actions import Carry, LetGo
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, degrees_between, inverse, rotate, then, vector


class GivingWay(Struct, frozen=True):
    tick: int
    die: str
    """The one above the joint."""
    at_mm: Vector
    """Where the joint was before."""


def first_giving_way(fall: Fall) -> GivingWay:
    """The first fallen die to tip or slide on what it stood on. The fall must have been filmed."""
    actions = fall.collapse.actions
    carried = {action.piece.id for action in actions if isinstance(action, Carry)}
    let_go = {action.target: tick_of(action.at_s) for action in actions if isinstance(action, LetGo)}
    joints: dict[str, tuple[Piece, Piece | None]] = {}
    for tick, frame in fall.film:
        dice = {piece.id: piece for piece in frame.scene.pieces}
        for id in fall.collapse.causes.keys() & dice.keys() - joints.keys():
            if id not in carried or tick >= let_go.get(id, math.inf):
                joints[id] = (dice[id], _under(dice[id], frame.scene))
        strains = {id: _strain(*joint, dice) for id, joint in joints.items()}
        if strains and max(strains.values()) >= 1:
            return _at_foot_of(joints[max(sorted(strains), key=strains.__getitem__)][0], tick)
    # Only the end of a very long episode is on film, and the dice were already down by then.
    tick = fall.film[0][0]
    fallen = (piece for piece in fall.film[-1][1].scene.pieces if piece.id in fall.collapse.causes)
    return _at_foot_of(min(fallen, key=lambda piece: piece.position_mm[2]), tick)


def _at_foot_of(die: Piece, tick: int) -> GivingWay:
    x, y, z = die.position_mm
    return GivingWay(tick, die.id, (x, y, z - die.solid.width_mm / 2))


def _under(die: Piece, scene: Scene) -> Piece | None:
    *place, height = die.position_mm
    below = (
        other
        for other in scene.pieces
        if other.position_mm[2] < height and math.dist(other.position_mm[:2], place) < die.solid.width_mm
    )
    return max(below, key=lambda other: other.position_mm[2], default=None)


def _strain(upper: Piece, lower: Piece | None, dice: dict[str, Piece]) -> float:
    """How far the joint has slid or turned since those poses; at 1 it has given way."""
    now = dice[upper.id]
    place, rotation = upper.position_mm, upper.rotation
    if lower and (support := dice.get(lower.id)):
        # Where the upper die would be, had it moved with the lower one.
        moved = then(inverse(lower.rotation), support.rotation)
        arm = rotate(moved, vector(a - b for a, b in zip(place, lower.position_mm, strict=True)))
        place, rotation = vector(a + b for a, b in zip(support.position_mm, arm, strict=True)), then(rotation, moved)
    slid_mm = math.dist(place[:2], now.position_mm[:2])
    return max(slid_mm / STANDS_MM, degrees_between(rotation, now.rotation) / STANDS_DEG)
