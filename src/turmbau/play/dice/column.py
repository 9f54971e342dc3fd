"""The dice on the table: which are in the tower, and what a throw shows."""

import math
import random
from collections.abc import Sequence

import numpy as np

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.tolerances import FALLEN_SHARE, TOUCH_MM
from turmbau.geometry.orientation import tilted
from turmbau.geometry.placing import squared_up
from turmbau.geometry.posing import solids_of
from turmbau.physics.episode import Episode
from turmbau.physics.ticks import TICK_HZ
from turmbau.play.dice.steadiness import Arm, Steadiness
from turmbau.play.throwing import straying_mm
from turmbau.rules.dice import face_at
from turmbau.scene.actions import Shift
from turmbau.scene.builders import die
from turmbau.scene.model import Scene
from turmbau.scene.pieces import FACE_UP, Piece
from turmbau.scene.rotations import ZERO, Vector, vector

_TABLE_RADIUS_MM = 450.0  # a thrown die farther than this from the tray is off the table
_ASIDE_MM = 150.0
_STRAIGHTENING_S = 1.0


def standing(column: Sequence[Piece], scene: Scene) -> int:
    """How many of these dice, bottom first, are still a tower."""
    count = 0
    for level, (piece, leans) in enumerate(zip(column, tilted(solids_of(column)), strict=True)):
        edge = piece.solid.width_mm
        in_place = abs(piece.position_mm[2] - edge * (level + 0.5)) < FALLEN_SHARE * edge
        on_top = not level or math.dist(piece.position_mm[:2], column[level - 1].position_mm[:2]) < edge
        if leans or not in_place or not on_top or piece.face_up != face_at(level):
            break
        count += 1
    # A column may slide off the tray as a whole; one die out there is no tower.
    return 0 if count == 1 and scene.tray and not scene.tray.covers(column[0].position_mm) else count


def lost_from(ids: Sequence[str], episode: Episode) -> set[str]:
    """The dice of the tower `ids` that have left it. One that was never let go is not among them."""
    scene = episode.world.scene
    column = [piece for id in ids for piece in scene.pieces if piece.id == id]
    return {piece.id for piece in column[standing(column, scene) :]}


def is_readable(thrown: Piece) -> bool:
    """Whether a thrown die lies flat on the table, and not cocked, on another die or off the table."""
    top = solids_of([thrown]).tops[0]
    return bool(top < thrown.solid.width_mm + TOUCH_MM) and math.hypot(*thrown.position_mm[:2]) <= _TABLE_RADIUS_MM


def next_die(id: str, column: Sequence[Piece], sizes: Sizes = ASSUMED) -> Piece:
    """The die that belongs on the column, squarely on top of it."""
    edge, rotation = sizes.die_edge_mm, FACE_UP[face_at(len(column))]
    if not column:
        return die(id, (0, 0, edge / 2), rotation, sizes=sizes)
    top = column[-1]
    return die(
        id,
        (*top.position_mm[:2], float(solids_of([top]).tops[0]) + edge / 2),
        squared_up(top, rotation).rotation,
        sizes=sizes,
    )


def aim_over(places_mm: Sequence[Sequence[float]]) -> tuple[float, float]:
    """Where a sensible player aims: at the top die, but a little back towards the foot of the tower."""
    foot, top = (places_mm[0], places_mm[-1]) if places_mm else (ZERO, ZERO)
    return (top[0] + 0.2 * (foot[0] - top[0]), top[1] + 0.2 * (foot[1] - top[1]))


def sound_aim(column: Sequence[Piece]) -> tuple[float, float]:
    return aim_over([piece.position_mm for piece in column])


def most_crooked(column: Sequence[Piece]) -> int:
    """The level of the die that is farthest off the one below."""
    return max(range(1, len(column)), key=lambda k: math.dist(column[k].position_mm[:2], column[k - 1].position_mm[:2]))


def straightening(by: str, column: Sequence[Piece], level: int, steadiness: Steadiness, rng: random.Random) -> Shift:
    """Fingers slide one die, with those on it, over the die below. They can feel the edge, so they err by half."""
    start = np.array(column[level].position_mm)
    goal = np.array([*column[level - 1].position_mm[:2], start[2]])
    arm, path = Arm(steadiness, rng, vector(goal)), []
    arm.steadying = True
    for share in np.linspace(0, 1, round(_STRAIGHTENING_S * TICK_HZ)):
        arm.step()
        eased = share * share * (3 - 2 * share)
        path.append(vector(start + eased * (goal + np.multiply(arm.wander_mm(), (0.5, 0.5, 0)) - start)))
    return Shift(by=by, target=column[level].id, path_mm=tuple(path))


def beside(column: Sequence[Piece], sizes: Sizes) -> Vector:
    """A place for a throw that is well clear of the tower, wherever that has slid to."""
    x, y, _ = column[0].position_mm if column else (0, 0, 0)
    aside_mm = _ASIDE_MM + straying_mm(sizes)
    return (x + aside_mm * (1 if x < _ASIDE_MM else -1), y / 2, 0)


def laid_out(ids: Sequence[str], faces: Sequence[int], at_mm: Vector, sizes: Sizes) -> list[Piece]:
    """A throw set out in a row again, after it was disturbed: what was thrown stays thrown."""
    edge = sizes.die_edge_mm
    return [
        die(id, (at_mm[0], at_mm[1] + 1.5 * edge * (place - len(ids) / 2), edge / 2), FACE_UP[face], sizes=sizes)
        for place, (id, face) in enumerate(zip(ids, faces, strict=True))
    ]
