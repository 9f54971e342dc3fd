"""What there is to build with, how much of it a shared table takes, and where there is room for more."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from turmbau.base.errors import IllegalMove
from turmbau.base.language import marked, tr
from turmbau.base.sizes import Sizes
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.placing import let_down
from turmbau.geometry.posing import solids_of
from turmbau.physics import engines
from turmbau.scene import buildings
from turmbau.scene.builders import brick, die
from turmbau.scene.colors import COLORS
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, heading, vector
from turmbau.scene.toys import toy, toy_box

MOST_PIECES = 120
"""The host moves them itself, between two messages. Only Rapier is quick enough for so many."""
_MOST_WITHOUT_RAPIER, _MOST_BEFORE_RAPIER = 60, 30
_TOYS_BEFORE_THE_GAMES = 3
_ROOM_MM, _RING_MM = 15.0, 40.0
_HEADINGS_DEG = (270, 300, 240, 330, 210, 0, 180, 30, 150, 60, 120, 90)  # the side of the players comes first


class ReadyMade(NamedTuple):
    title: str
    make: Callable[..., Scene]
    """It takes `sizes`."""


READY_MADE = {
    "square_tower": ReadyMade(marked("Square tower"), partial(buildings.square_tower, 14)),
    "round_tower": ReadyMade(marked("Round tower"), partial(buildings.round_tower, 12, 5)),
    "wall": ReadyMade(marked("Wall"), partial(buildings.wall, 3, 10)),
    "pyramid": ReadyMade(marked("Pyramid"), partial(buildings.pyramid, 4)),
    "dominoes": ReadyMade(marked("Domino spiral"), partial(buildings.domino_run, 40)),
}


@lru_cache(maxsize=4)
def palette(sizes: Sizes) -> dict[str, Piece]:
    """A sample of each piece, by its name."""
    toys = [toy(name, name) for name in toy_box()]
    games = [die("die", ZERO, sizes=sizes), *(brick(color, color, ZERO, sizes=sizes) for color in COLORS)]
    return {piece.id: piece for piece in (*toys[:_TOYS_BEFORE_THE_GAMES], *games, *toys[_TOYS_BEFORE_THE_GAMES:])}


@lru_cache(maxsize=16)
def ready_made(name: str, sizes: Sizes) -> tuple[Piece, ...]:
    return READY_MADE[name].make(sizes=sizes).pieces


def engine_for(wanted: str | None, pieces: int) -> str | None:
    """Rapier takes over sooner than elsewhere, and for any shape: one slow tick would keep every guest waiting."""
    return wanted or ("rapier" if pieces > _MOST_BEFORE_RAPIER and "rapier" in engines.installed_engines() else None)


def most_pieces(wanted_engine: str | None) -> int:
    return MOST_PIECES if engine_for(wanted_engine, MOST_PIECES) == "rapier" else _MOST_WITHOUT_RAPIER


def require_table_room(pieces: int, most: int) -> None:
    if pieces > most:
        raise IllegalMove(
            tr("a shared table takes {most} pieces, and that would make {count}", most=most, count=pieces)
        )


def set_beside(group: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    """Moved as one to the free spot that is nearest to the table's middle."""
    own = solids_of(group)
    low, high = own.lows.min(axis=0), own.highs.max(axis=0)
    to_middle = -(low + high) / 2 * (1, 1, 0)
    shifts = (to_middle + ring * _RING_MM * np.array(heading(way)) for ring in count() for way in _HEADINGS_DEG)
    if others:
        there, flat = solids_of(others), np.array([1, 1, 0])
        lows, highs = there.lows * flat, there.highs * flat
        shifts = (
            shift
            for shift in shifts
            if gaps_between(lows, highs, (low + shift) * flat, (high + shift) * flat).min() >= _ROOM_MM
        )
    shift = next(shifts)
    return [piece.moved(vector(piece.position_mm + shift)) for piece in group]


def on_a_free_spot(piece: Piece, others: Sequence[Piece]) -> Piece:
    return set_beside([let_down(piece, ())], others)[0]
