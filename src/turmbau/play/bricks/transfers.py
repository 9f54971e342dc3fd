"""From one tower to another, a brick at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import msgspec

from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.placing import is_clear, lowered
from turmbau.physics.ticks import TICK_S
from turmbau.play.bricks.round import Round
from turmbau.play.bricks.supply import full_supply
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import degrees_between, vector
from turmbau.solver.building import building_order, loose_bricks

CARRY_S = 0.7
_ARC_MM = 45.0


@dataclass(frozen=True)
class Move:
    id: str
    to: Piece | None
    """None for the supply."""
    with_next: bool = False
    """Whether a second hand holds this brick until the next is on too."""


def _same_place(a: Piece, b: Piece) -> bool:
    return (
        a.color == b.color
        and math.dist(a.position_mm, b.position_mm) < TOUCH_MM
        and degrees_between(a.rotation, b.rotation) < 1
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


def moves_between(tower: Sequence[Piece], wanted: Sequence[Piece]) -> list[Move]:
    """Take off, from the top, as few bricks as will do; then build. Empty if two hands cannot build it."""
    left, taken = list(tower), list[Move]()
    while True:
        wrong = [piece for piece in left if piece not in wanted]
        if not wrong and (order := building_order(wanted, [piece.id for piece in left])) is not None:
            break
        if not left:
            return []
        lifted = _next_to_lift(left, wrong)
        taken.append(Move(lifted.id, None))
        left.remove(lifted)
    by_id = {piece.id: piece for piece in wanted}
    placed = [Move(id, by_id[id], id != step[-1]) for step in order for id in step]
    if taken and placed and taken[-1].id == placed[0].id:
        taken.pop()  # it goes straight to its new place
    return taken + placed


def _next_to_lift(left: list[Piece], wrong: list[Piece]) -> Piece:
    """A loose brick that is wrong; or else the loose one that is most nearly above a wrong one."""
    loose, buried = loose_bricks(left) or left, wrong or left
    tops = dict(zip(left, Boxes.of(left).tops, strict=True))
    return min(
        loose,
        key=lambda piece: (
            piece not in wrong,
            min(math.dist(piece.position_mm[:2], other.position_mm[:2]) for other in buried) - tops[piece],
        ),
    )


class Carrier:
    """Makes moves on a round's table, visibly and one at a time."""

    def __init__(self, round: Round, seat: int, moves: Sequence[Move]) -> None:
        self.seat = seat
        self._round, self._moves = round, list(moves)
        self._flight: tuple[Piece, Piece] | None = None
        self._flown_s = 0.0

    @property
    def done(self) -> bool:
        return not self._moves

    @property
    def in_the_air(self) -> list[Piece]:
        if not self._flight:
            return []
        (start, end), share = self._flight, min(self._flown_s / CARRY_S, 1)
        eased = share * share * (3 - 2 * share)
        x, y, z = (a + eased * (b - a) for a, b in zip(start.position_mm, end.position_mm, strict=True))
        sign = math.copysign(1, sum(a * b for a, b in zip(start.rotation, end.rotation, strict=True)))
        i, j, k, w = (a + eased * (sign * b - a) for a, b in zip(start.rotation, end.rotation, strict=True))
        flying = end.moved(vector((x, y, z + _ARC_MM * math.sin(math.pi * share))), (i, j, k, w))
        return [flying]

    def stop(self) -> None:
        if self._flight:
            self._round.stow()
        self._moves, self._flight, self._round.steadied = [], None, None

    def step(self) -> None:
        round = self._round
        if self.done or (round.table.moving and not self._flight):
            return
        move = self._moves[0]
        if not self._flight:
            start = next(piece for piece in (*round.table.scene.pieces, *round.supply) if piece.id == move.id)
            end = move.to or next(piece for piece in full_supply(round.bricks) if piece.id == move.id)
            round.take(self.seat, move.id)
            self._flight, self._flown_s = (start, end), 0.0
        self._flown_s += TICK_S
        if self._flown_s < CARRY_S or round.table.moving:
            return
        self._flight = None
        self._moves.pop(0)
        self._land(move)

    def _land(self, move: Move) -> None:
        round = self._round
        if not (pose := move.to):
            round.stow()
        elif move.with_next:
            round.steady(self.seat, pose)
        else:
            # If the tower has shifted since the plan was made, the brick goes on top of what is there.
            others = (*round.table.scene.pieces, *filter(None, [round.steadied]))
            round.place(self.seat, pose if is_clear(pose, others) else lowered(pose, others, pose.position_mm[2]))
