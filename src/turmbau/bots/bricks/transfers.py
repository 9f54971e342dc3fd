"""Carries out changes at the table, a brick at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.base.tolerances import LEAST_BUILDING_MARGIN_DEG
from turmbau.geometry.placing import is_clear, lowered
from turmbau.physics.ticks import TICK_S
from turmbau.play.bricks import BrickView, full_supply, setting_of
from turmbau.play.building import Building, Hold, PlaceHeld, Steady, Stow, Swap, Take
from turmbau.scene.pieces import Piece
from turmbau.solver.rebuilding import Change

CARRY_S = 0.7
_ARC_MM = 45.0


@dataclass(frozen=True)
class _Transfer:
    """One brick goes to its place."""

    id: str
    to: Piece | None
    """None for the supply."""
    with_next: bool = False
    """Whether a second hand holds this brick until the next is on too."""


def _moves(changes: Sequence[Change]) -> list[_Transfer | Swap]:
    moves: list[_Transfer | Swap] = []
    for change in changes:
        if change.kind == "swap":
            moves.append(Swap(*change.bricks))
            continue
        places = {piece.id: piece for piece in change.after}
        for id in change.bricks:
            if moves[-1:] == [_Transfer(id, None)]:
                moves.pop()  # it goes straight to its new place
            moves.append(_Transfer(id, places.get(id), change.kind == "add" and id != change.bricks[-1]))
    return moves


class Carrier:
    """Turns changes into one seat's commands, so that each brick is seen to fly."""

    def __init__(self, seat: int, changes: Sequence[Change]) -> None:
        self.seat = seat
        self._moves = _moves(changes)
        self._start: Piece | None = None
        self._flown_s = 0.0

    @property
    def done(self) -> bool:
        return not self._moves

    def next_command(self, view: BrickView) -> Building | None:
        """Once a tick."""
        if self.done or not view.table or (view.table.moving and not self._start):
            return None
        if isinstance(transfer := self._moves[0], Swap):
            self._moves.pop(0)
            return transfer
        end = transfer.to or _home(transfer.id, view)
        if not self._start:
            on_table = {piece.id: piece for piece in view.table.scene.pieces}
            self._start, self._flown_s = on_table.get(transfer.id) or _home(transfer.id, view), TICK_S
            return Take(transfer.id)
        self._flown_s += TICK_S
        if self._flown_s < CARRY_S or view.table.moving:
            return _in_flight(self._start, end, min(self._flown_s / CARRY_S, 1))
        self._start = None
        self._moves.pop(0)
        # If the tower has shifted since the plan was made, the brick goes on top of what is there.
        others = (*view.table.scene.pieces, *(hand.steadied for hand in view.hands if hand.steadied))
        pose = end if is_clear(end, others) else lowered(end, others, end.position_mm[2])
        landing = Steady if transfer.with_next else PlaceHeld
        return landing(pose.position_mm, pose.rotation) if transfer.to else Stow()

    def way_back(self, view: BrickView) -> PlaceHeld | None:
        """For a move that is broken off: a brick that was lifted off the tower goes back, if it would still stand."""
        start, tower = self._start, view.table.scene.tower if view.table else ()
        if not start or start.supply or not tower or any(piece.id == start.id for piece in tower):
            return None
        stands = is_clear(start, tower) and setting_of(view).bears((*tower, start), LEAST_BUILDING_MARGIN_DEG)
        return PlaceHeld(start.position_mm, start.rotation) if stands else None


def _home(id: str, view: BrickView) -> Piece:
    return next(piece for piece in full_supply(view.bricks, view.sizes) if piece.id == id)


def _in_flight(start: Piece, end: Piece, share: float) -> Hold:
    eased = share * share * (3 - 2 * share)
    x, y, z = (a + eased * (b - a) for a, b in zip(start.position_mm, end.position_mm, strict=True))
    shorter_way = math.copysign(1, sum(a * b for a, b in zip(start.rotation, end.rotation, strict=True)))
    i, j, k, w = (a + eased * (shorter_way * b - a) for a, b in zip(start.rotation, end.rotation, strict=True))
    return Hold((x, y, z + _ARC_MM * math.sin(math.pi * share)), (i, j, k, w))
