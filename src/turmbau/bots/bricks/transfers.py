"""From one tower to another, a brick at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import msgspec

from turmbau.base.tolerances import LEAST_BUILDING_MARGIN_DEG, SAME_POSE_DEG, TOUCH_MM
from turmbau.geometry.placing import is_clear, lowered
from turmbau.physics.ticks import TICK_S
from turmbau.play.bricks import BrickView, full_supply, setting_of
from turmbau.play.building import Building, Hold, PlaceHeld, Steady, Stow, Swap, Take
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import degrees_between
from turmbau.solver.building import building_order, next_to_lift
from turmbau.solver.setting import USUAL, Setting

CARRY_S = 0.7
_ARC_MM = 45.0


@dataclass(frozen=True)
class Transfer:
    """One brick goes to its place."""

    id: str
    to: Piece | None
    """None for the supply."""
    with_next: bool = False
    """Whether a second hand holds this brick until the next is on too."""


Move = Transfer | Swap
Outline = frozenset[tuple[object, ...]]


def outline(pieces: Sequence[Piece]) -> Outline:
    """What tells one tower from another to the eye: each brick's colour and place."""
    return frozenset((piece.color, *(round(value) for value in piece.position_mm)) for piece in pieces)


def _same_place(a: Piece, b: Piece) -> bool:
    return (
        a.color == b.color
        and math.dist(a.position_mm, b.position_mm) < TOUCH_MM
        and degrees_between(a.rotation, b.rotation) < SAME_POSE_DEG
    )


def renamed(wanted: Sequence[Piece], tower: Sequence[Piece]) -> list[Piece]:
    """The wanted bricks with the ids of the set's bricks, keeping those that are already in place."""
    kept = {index: old for index, new in enumerate(wanted) for old in tower if _same_place(old, new)}
    used, result = {piece.id for piece in kept.values()}, []
    for index, piece in enumerate(wanted):
        free = next(id for number in count(1) if (id := f"{piece.color}-{number}") not in used)
        result.append(kept.get(index) or msgspec.structs.replace(piece, id=free))
        used.add(result[-1].id)
    return result


def transfers_between(tower: Sequence[Piece], wanted: Sequence[Piece], setting: Setting = USUAL) -> list[Transfer]:
    """Take off, from the top, as few bricks as will do; then build. Empty if two hands cannot build it."""
    left, taken = list(tower), list[Transfer]()
    while True:
        wrong = [piece for piece in left if piece not in wanted]
        if not wrong and (order := building_order(wanted, setting, [piece.id for piece in left])) is not None:
            break
        if not left:
            return []
        lifted = next_to_lift(left, wrong, setting)
        taken.append(Transfer(lifted.id, None))
        left.remove(lifted)
    by_id = {piece.id: piece for piece in wanted}
    placed = [Transfer(id, by_id[id], id != step[-1]) for step in order for id in step]
    if taken and placed and taken[-1].id == placed[0].id:
        taken.pop()  # it goes straight to its new place
    return taken + placed


class Carrier:
    """Turns moves into one seat's commands, so that each brick is seen to fly."""

    def __init__(self, seat: int, moves: Sequence[Move], bricks: str) -> None:
        self.seat = seat
        self._moves, self._bricks = list(moves), bricks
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
        end = transfer.to or self._homes(view)[transfer.id]
        if not self._start:
            on_table = {piece.id: piece for piece in view.table.scene.pieces}
            self._start, self._flown_s = (self._homes(view) | on_table)[transfer.id], TICK_S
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

    def _homes(self, view: BrickView) -> dict[str, Piece]:
        return {piece.id: piece for piece in full_supply(self._bricks, view.sizes)}

    def way_back(self, view: BrickView) -> PlaceHeld | None:
        """For a move that is broken off: a brick that was lifted off the tower goes back, if it would still stand."""
        start, tower = self._start, view.table.scene.tower if view.table else ()
        if not start or start.supply or not tower or any(piece.id == start.id for piece in tower):
            return None
        stands = is_clear(start, tower) and setting_of(view).bears((*tower, start), LEAST_BUILDING_MARGIN_DEG)
        return PlaceHeld(start.position_mm, start.rotation) if stands else None


def _in_flight(start: Piece, end: Piece, share: float) -> Hold:
    eased = share * share * (3 - 2 * share)
    x, y, z = (a + eased * (b - a) for a, b in zip(start.position_mm, end.position_mm, strict=True))
    shorter_way = math.copysign(1, sum(a * b for a, b in zip(start.rotation, end.rotation, strict=True)))
    i, j, k, w = (a + eased * (shorter_way * b - a) for a, b in zip(start.rotation, end.rotation, strict=True))
    return Hold((x, y, z + _ARC_MM * math.sin(math.pi * share)), (i, j, k, w))
