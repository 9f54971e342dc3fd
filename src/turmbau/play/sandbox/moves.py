"""A move as a scene: the table before it, and its actions."""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from turmbau.physics.simulation import resumable
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.play.rolling import rolled_ball
from turmbau.play.table import Move
from turmbau.scene.actions import Action, Place, Throw
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_OUT_OF_REACH_MM = 1500.0  # from where it began the move, and from every piece that has stayed


def as_scene(move: Move, to_come: Iterable[Action] = ()) -> Scene:
    """Simulating it gives what the table showed, bit for bit. What is still `to_come` is timed from now."""
    done = [action for action in move.actions if isinstance(action, Action)]
    later = [replace(action, at_s=(move.ticks + tick_of(action.at_s)) * TICK_S) for action in to_come]
    return resumable(move.start, (), [*done, *later], 0)


def balls_of(move: Move) -> list[Piece]:
    """Those that were rolled in it, where they were let go."""
    return [ball for action in move.actions if (ball := rolled_ball(action))]


def rolled_away(pieces: Sequence[Piece], move: Move) -> list[Piece]:
    """The table has no edge, so they would lie out of the pointer's reach, and be the weakest joint of every tower."""
    added = (action.piece for action in move.actions if isinstance(action, Place | Throw))
    starts = {piece.id: piece.position_mm for piece in (*move.start.pieces, *added)}

    def is_far(piece: Piece, place: Vector) -> bool:
        return math.dist(piece.position_mm, place) > _OUT_OF_REACH_MM

    gone = [piece for piece in pieces if not piece.is_sharp_box and is_far(piece, starts[piece.id])]
    return [piece for piece in gone if all(is_far(piece, other.position_mm) for other in pieces if other not in gone)]
