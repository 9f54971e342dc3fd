"""The changes of a tower, and those that lead from one tower to another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import msgspec

from turmbau.scene.pieces import Piece
from turmbau.solver.building import building_order, is_in_place, next_to_lift
from turmbau.solver.setting import USUAL, Setting

Tower = tuple[Piece, ...]
Kind = Literal["add", "move", "remove", "swap"]


@dataclass(frozen=True)
class Change:
    kind: Kind
    bricks: tuple[str, ...]
    """Of two that are added, one hand holds the first until the second is on."""
    after: Tower
    """The whole tower after this change."""

    def split(self) -> tuple[Tower, Tower]:
        """The bricks that it has put in place, and the rest."""
        put = tuple(piece for piece in self.after if piece.id in self.bricks)
        return put, tuple(piece for piece in self.after if piece not in put)


def colors_of(tower: Sequence[Piece]) -> list[str | None]:
    return [piece.color for piece in tower]


def free_id(color: str | None, others: Iterable[Piece]) -> str:
    taken = {piece.id for piece in others}
    return next(id for number in count(1) if (id := f"{color}-{number}") not in taken)


def swap(tower: Tower, first: str, second: str) -> Change:
    """Each place keeps its index."""
    a, b = (piece for piece in tower if piece.id in (first, second))
    swapped = {a.id: b.moved(a.position_mm, a.rotation), b.id: a.moved(b.position_mm, b.rotation)}
    return Change("swap", (a.id, b.id), tuple(swapped.get(piece.id, piece) for piece in tower))


def swaps_towards(tower: Tower, colors: Sequence[str | None]) -> Iterator[Change]:
    """Until each place has its colour. Each swap puts one brick right, and two if it can."""
    while wrong := [(piece, color) for piece, color in zip(tower, colors, strict=True) if piece.color != color]:
        first, needed = wrong[0]
        offers = [(piece, color) for piece, color in wrong if piece.color == needed]
        second = next((piece for piece, color in offers if color == first.color), offers[0][0])
        yield (change := swap(tower, first.id, second.id))
        tower = change.after


def renamed(wanted: Sequence[Piece], tower: Sequence[Piece]) -> Tower:
    """The wanted bricks with the ids of those that are already in their places, or else with free ones."""
    in_place = {new: old for new in wanted for old in tower if is_in_place(old, new)}
    named: list[Piece] = []
    for piece in wanted:
        id = in_place[piece].id if piece in in_place else free_id(piece.color, (*in_place.values(), *named))
        named.append(msgspec.structs.replace(piece, id=id))
    return tuple(named)


def changes_between(tower: Sequence[Piece], wanted: Sequence[Piece], setting: Setting = USUAL) -> tuple[Change, ...]:
    """One change takes away, from the top, as few bricks as will do; each further one is a step of building.

    There are none if two hands cannot build it.
    """
    by_id = {piece.id: piece for piece in wanted}
    misplaced = {piece for piece in tower if piece.id not in by_id or not is_in_place(piece, by_id[piece.id])}
    left, lifted = list(tower), list[str]()
    while True:
        wrong = [piece for piece in left if piece in misplaced]
        if not wrong and (order := building_order(wanted, setting, [piece.id for piece in left])) is not None:
            break
        if not left:
            return ()
        left.remove(piece := next_to_lift(left, wrong, setting))
        lifted.append(piece.id)
    changes = [Change("remove", tuple(lifted), tuple(left))] if lifted else []
    for step in order:
        left += [by_id[id] for id in step]
        changes.append(Change("add", step, tuple(left)))
    return tuple(changes)
