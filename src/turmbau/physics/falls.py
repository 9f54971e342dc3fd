"""Which pieces have fallen: by where they end, against where they last rested."""

import math
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import UP
from turmbau.base.tolerances import FALLEN_MM, FALLEN_SHARE, FOR_GOOD_SHARE, ROUNDING_MM, TOUCH_MM
from turmbau.geometry.placing import lowered, near_in_plan
from turmbau.geometry.posing import solids_of
from turmbau.physics.bodies import Body
from turmbau.scene.pieces import Piece, upwards


class _Rest(NamedTuple):
    """What a piece's fall is measured from."""

    height_mm: float
    clear_of_table: bool

    @staticmethod
    def at(piece: Piece) -> "_Rest":
        return _Rest(piece.position_mm[2], not _touches_table(piece))


_NEVER_RESTED = _Rest(-math.inf, False)


def _touches_table(piece: Piece) -> bool:
    return piece.position_mm[2] + piece.solid.bounds(piece.rotation)[2] <= TOUCH_MM + ROUNDING_MM


def _is_far_below(rest: _Rest, piece: Piece, height_mm: float, share: float) -> bool:
    return rest.height_mm - height_mm > max(share * piece.solid.width_mm, FALLEN_MM)


def _at_most(height_mm: float, piece: Piece) -> Piece:
    return piece if piece.position_mm[2] <= height_mm else piece.moved((*piece.position_mm[:2], height_mm))


def _rest_when_let_go(piece: Piece, others: Iterable[Piece], rests: dict[str, _Rest]) -> _Rest:
    """Where it would rest, if that is near, once those under it are at their `rests`."""
    z = piece.position_mm[2]
    under = [other for other in near_in_plan(piece, others) if other.position_mm[2] < z]
    touching_z = lowered(piece, under, z).position_mm[2]
    if z - touching_z > piece.solid.width_mm:
        return _Rest(z, clear_of_table=False)
    settled = [_at_most(rests[other.id].height_mm, other) if other.id in rests else other for other in under]
    if settled != under:
        touching_z = lowered(piece, settled, touching_z).position_mm[2]
    return _Rest.at(_at_most(touching_z, piece))


def _close_below(pieces: Sequence[Piece]) -> dict[int, list[Piece]]:
    """Among pieces in upward order, those on which each might settle."""
    solids, below = solids_of(pieces), dict[int, list[Piece]]()
    lowers, uppers = solids.near_pairs(np.outer(solids.thicknesses, UP) + TOUCH_MM)
    for lower, upper in zip(lowers.tolist(), uppers.tolist(), strict=True):
        below.setdefault(upper, []).append(pieces[lower])
    return below


class Falls:
    """The one judge of what has fallen. A piece of `start` that is not `resting` counts as just let go."""

    def __init__(self, start: Sequence[Piece], resting: Collection[str]) -> None:
        self._start, self._resting = start, resting
        self._lying: set[str] = set()  # they fell, and have come to rest since

    @cached_property
    def _rests(self) -> dict[str, _Rest]:
        """A piece that is thrown or carried has no entry."""
        rests: dict[str, _Rest] = {}
        pieces = upwards(self._start)
        below = _close_below(pieces) if len(self._resting) < len(pieces) else {}
        for number, piece in enumerate(pieces):
            resting = piece.id in self._resting
            rests[piece.id] = _Rest.at(piece) if resting else _rest_when_let_go(piece, below.get(number, ()), rests)
        return rests

    def copy(self) -> "Falls":
        rests, twin = self._rests, copy(self)
        twin._rests, twin._lying = dict(rests), set(self._lying)
        return twin

    def forget(self, id: str) -> None:
        self._rests.pop(id, None)
        self._lying.discard(id)

    def let_go(self, piece: Piece, others: Iterable[Piece]) -> None:
        self.forget(piece.id)
        self._rests[piece.id] = _rest_when_let_go(piece, others, self._rests)

    def set_down(self, piece: Piece, others: Iterable[Piece]) -> None:
        """By a hand that has dragged it. If it had fallen before, that stands."""
        if piece.id not in self._lying:
            self.let_go(piece, others)

    def come_to_rest(self, pieces: Collection[Piece]) -> None:
        self._lying |= self.among(pieces)
        self._rests.update((piece.id, _Rest.at(piece)) for piece in pieces)

    def among(self, pieces: Iterable[Piece]) -> set[str]:
        """Those that have fallen, if they end where they are."""
        return {piece.id for piece in pieces if piece.id in self._lying or self._is_down(piece)}

    def _is_down(self, piece: Piece) -> bool:
        rest = self._rests.get(piece.id, _NEVER_RESTED)
        dropped = _is_far_below(rest, piece, piece.position_mm[2], FALLEN_SHARE)
        return dropped or (rest.clear_of_table and _touches_table(piece))

    def is_down_for_good(self, body: Body) -> bool:
        """Whether it has fallen so far that it cannot come back."""
        id = body.piece.id
        rest = self._rests.get(id, _NEVER_RESTED)
        return id in self._lying or _is_far_below(rest, body.piece, body.motion.position_mm[2], FOR_GOOD_SHARE)
