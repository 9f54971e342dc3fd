"""Hands over a table, one for each seat, and the moves that can be undone. TowerBrix and the sandbox both build so."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import msgspec

from turmbau.base.errors import IllegalMove, InputError, unknown
from turmbau.base.language import tr
from turmbau.base.message import named, say
from turmbau.geometry.loading import require_clear
from turmbau.geometry.placing import is_clear, let_down, near_in_plan
from turmbau.play.authorship import Authorship, Rewound, displaced
from turmbau.play.messages import Command, name_of
from turmbau.play.table import LiveTable
from turmbau.play.warning import would_fall
from turmbau.scene.actions import Place, Remove
from turmbau.scene.model import Scene, require_room
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Quaternion, vector


class Building(Command, frozen=True):
    """The base of the commands that a `Builder` carries out."""


class Take(Building, frozen=True):
    """Into the hand, from the supply or from the table."""

    piece: str


class Posing(Building, frozen=True):
    position_mm: tuple[float, ...] | None = None
    """With only x and y, the piece is let down there; with nothing, on top of the tower."""
    rotation: Quaternion | None = None
    """By default, as it is held."""


class Hold(Posing, frozen=True):
    """Move or turn the held piece, for all to see."""


class PlaceHeld(Posing, frozen=True, tag="place"):
    """Let go of the held piece, and of one that the second hand holds."""


class Steady(Posing, frozen=True):
    """A second hand holds the piece there, until the next is placed."""


class Stow(Building, frozen=True):
    """Put the held piece away; or with none, the steadied one."""


class PutBack(Building, frozen=True):
    """Empty the hands. A lifted piece returns to its place if it can stand there; all else goes to the supply."""


class Swap(Building, frozen=True):
    first: str
    second: str


class Rewinding(Building, frozen=True, omit_defaults=True):
    """The base of the commands that can remove the work of other seats."""

    seen: int | None = None
    """The table's count of `changes` that it is meant for. By default, any."""


class Undo(Rewinding, frozen=True):
    """Take back the last move, whoever made it. A piece that has only just left the supply goes back first."""


class Redo(Rewinding, frozen=True): ...


class Clear(Rewinding, frozen=True): ...


BUILDING = (Take, Hold, PlaceHeld, Steady, Stow, PutBack, Swap, Undo, Redo, Clear)


@dataclass(frozen=True)
class Hand:
    held: Piece | None = None
    steadied: Piece | None = None
    lifted_from: Scene | None = None
    """The table as it was, if the held piece came from there."""

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in (self.steadied, self.held) if piece)

    @property
    def home(self) -> Piece | None:
        """The held piece where it rested. One that was caught while it still moved has rested nowhere."""
        rested = self.lifted_from.pieces if self.lifted_from else ()
        return next((piece for piece in rested if self.held and piece.id == self.held.id), None)


class Builder:
    """`stock` is the pieces that wait beside the table while unused. A `yielding` seat's hand never bars an undo."""

    def __init__(
        self,
        table: LiveTable,
        name_of: Callable[[int], str],
        stock: Sequence[Piece] = (),
        yielding: Callable[[int], bool] = lambda seat: False,
    ) -> None:
        self.table = table
        self.hands: defaultdict[int, Hand] = defaultdict(Hand)
        self.earlier: list[Scene] = []
        self.undone: list[Scene] = []
        self.authors = Authorship()
        self.changes = 0
        """How often a command has changed the table."""
        self.rewound: Rewound | None = None
        """The last undo, redo or clearing."""
        self._lone_lifter: int | None = None
        """The seat whose lifting of a piece is all that has happened since the table rested."""
        self._name_of, self._stock, self._yielding = name_of, stock, yielding

    @property
    def in_hands(self) -> list[Piece]:
        return [piece for hand in self.hands.values() for piece in hand.pieces]

    @property
    def supply(self) -> list[Piece]:
        used = {piece.id for piece in (*self.table.scene.pieces, *self.in_hands)}
        return [piece for piece in self._stock if piece.id not in used]

    def changes_placed_pieces(self, seat: int, command: Building) -> bool:
        match command:
            case Take():
                return any(piece.id == command.piece for piece in self.table.scene.pieces)
            case Undo():
                return not self._undo_only_stows(seat)
        return isinstance(command, Swap | Redo | Clear)

    def _undo_only_stows(self, seat: int) -> bool:
        return bool(self.hands[seat].pieces) and self.hands[seat].lifted_from is None

    def whose_work(self, seat: int | None, command: Building) -> tuple[int, ...]:
        """The other seats whose move that command would take back, or whose pieces it would take from their places."""
        seats: Collection[int] = ()
        match command:
            case Undo() if self.earlier and (seat is None or not self._undo_only_stows(seat)):
                seats = self.authors.now.movers
            case Redo() if self.undone:
                seats = self.authors.placers_of(displaced(self.table.last_rest, self.undone[-1]))
            case Clear():
                seats = self.authors.placers_of(self.table.scene.pieces)
        return tuple(sorted({*seats} - {seat}))

    def posed(self, seat: int, pose: Posing) -> Piece:
        """The held piece, where the command wants it."""
        if not (held := self.hands[seat].held):
            raise IllegalMove(tr("take a piece into the hand first"))
        at = pose.position_mm
        if at is None:
            top = max(self.table.scene.tower, key=lambda piece: piece.position_mm[2], default=None)
            at = top.position_mm[:2] if top else (0, 0)
        if len(at) == 3:
            return held.moved(vector(at), pose.rotation)
        if len(at) != 2:
            raise InputError(tr("position_mm is x and y, or x, y and z"))
        return let_down(held.moved((at[0], at[1], 0), pose.rotation), self._obstacles())

    def _obstacles(self) -> list[Piece]:
        return [*self.table.scene.tower, *(hand.steadied for hand in self.hands.values() if hand.steadied)]

    def check(self, seat: int, command: Building) -> None:
        hand, scene = self.hands[seat], self.table.scene
        match command:
            case Rewinding() if command.seen not in (None, self.changes):
                raise IllegalMove(tr("the table has just changed, so look again"))
            case Take() if hand.held:
                raise IllegalMove(tr("a brick is already in the hand"))
            case Take():
                self.require_in_sight(command.piece)
            case Hold():
                self.posed(seat, command)
            case Steady() if hand.steadied:
                raise IllegalMove(tr("the second hand already holds a piece"))
            case Posing():
                posed = self.posed(seat, command)
                require_clear([posed], among=near_in_plan(posed, self._obstacles()))
                if hand.steadied:  # the tower may have moved into it since
                    require_clear([hand.steadied], among=scene.tower)
                require_room(len(scene.pieces) + len(hand.pieces))
            case Stow() | PutBack() if not hand.pieces:
                raise IllegalMove(tr("take a piece into the hand first"))
            case Swap():
                self._require_placed(command.first, command.second)
                _swapped(scene, command)
                if self.table.moving:
                    raise IllegalMove(tr("the table must come to rest first"))
            case Undo() | Redo() if self.changes_placed_pieces(seat, command):
                if not (scenes := self.earlier if isinstance(command, Undo) else self.undone):
                    raise IllegalMove(tr("there is no move to undo or redo"))
                others = [other for other in self.hands if other != seat and not self._yielding(other)]
                self._require_unheld({piece.id for piece in scenes[-1].pieces}, others)
            case Clear() if not scene.pieces:
                raise IllegalMove(tr("nothing has been built yet"))

    def require_in_sight(self, id: str) -> None:
        """On the table or in the supply."""
        self._require_unheld({id}, self.hands)
        if id not in (ids := [piece.id for piece in (*self.table.scene.pieces, *self.supply)]):
            raise unknown("piece", id, ids)

    def _require_placed(self, *ids: str) -> None:
        for id in ids:
            self.require_in_sight(id)
        if any(piece.id in ids for piece in self.supply):
            raise IllegalMove(tr("only two pieces of one size, both on the table, can be swapped"))

    def _require_unheld(self, ids: set[str], seats: Collection[int]) -> None:
        for seat in seats:
            for piece in (piece for piece in self.hands[seat].pieces if piece.id in ids):
                raise IllegalMove(say("{name} is holding {id}", name=self._name_of(seat), id=named(piece)))

    def apply(self, seat: int, command: Building) -> None:
        """After `check`."""
        hand, scene = self.hands[seat], self.table.scene
        if isinstance(command, Rewinding) and self.changes_placed_pieces(seat, command):
            self.rewound = Rewound(seat, name_of(type(command)), self.whose_work(seat, command), self.changes)
        match command:
            case Take():
                self._take(seat, command.piece)
            case Hold():
                self.hands[seat] = replace(hand, held=self.posed(seat, command))
            case PlaceHeld():
                self._place(seat, replace(hand, held=self.posed(seat, command)))
                self.credit(seat, *(piece.id for piece in hand.pieces))
            case Steady():
                self.hands[seat] = Hand(steadied=self.posed(seat, command))
            case PutBack():
                self._put_back(seat)
            case Swap():
                self.change(_swapped(scene, command))
                self.credit(seat, command.first, command.second)
            case Clear():
                self.change(scene.with_pieces(()))
                self.credit(seat)
                self.hands[seat] = Hand()
            case Undo() if not self._undo_only_stows(seat):
                self.undone.append(scene)
                self.authors.keep_for(scene)
                self.go_back(seat, self.earlier.pop())
            case Redo():
                self.earlier.append(self.table.last_rest)
                self.authors.keep_for(self.table.last_rest)
                self.go_back(seat, self.undone.pop())
            case Stow() | Undo():
                self.hands[seat] = Hand(steadied=hand.steadied if hand.held else None)

    def credit(self, seat: int, *placed: str) -> None:
        """That seat has just changed the table, in a move that is remembered."""
        self.changes += 1
        self.authors.credit(seat, placed, self.earlier, self.undone)

    def _take(self, seat: int, id: str) -> None:
        scene, spare = self.table.scene, next((piece for piece in self.supply if piece.id == id), None)
        piece, lifted_from = (spare, None) if spare else (scene.piece(id), self.table.last_rest)
        if lifted_from and piece.supply:
            self.change(scene.with_pieces(other for other in scene.pieces if other is not piece))
        elif lifted_from:
            self.remember()
            self._lone_lifter = None if self.table.moving else seat
            self.table.act(Remove(by=self._name_of(seat), target=id))
        if lifted_from:
            self.credit(seat)
        self.hands[seat] = Hand(msgspec.structs.replace(piece, supply=False), self.hands[seat].steadied, lifted_from)

    def _put_back(self, seat: int) -> None:
        """Unlike an undo, it never takes back the move of another seat."""
        hand, scene = self.hands[seat], self.table.scene
        home = hand.home
        if home and self._lone_lifter == seat:
            self.go_back(seat, self.earlier.pop())
        elif home and not home.supply and is_clear(home, self._obstacles()) and not would_fall(scene, [home]):
            self._place(seat, Hand(home, lifted_from=hand.lifted_from))
            self.credit(seat)
        else:
            self.hands[seat] = Hand()

    def _place(self, seat: int, hand: Hand) -> None:
        if not self._ends_a_lifting(hand):
            self.remember()
        for piece in hand.pieces:
            self.table.act(Place(by=self._name_of(seat), piece=piece))
        self.hands[seat], self._lone_lifter = Hand(), None

    def _ends_a_lifting(self, hand: Hand) -> bool:
        """Lifting and placing are one move to undo, unless someone else has made a move in between."""
        return bool(self.earlier) and self.earlier[-1] is hand.lifted_from

    def remember(self) -> None:
        """The table is about to change. All that happens before it next rests is one move to undo."""
        if not self.earlier or self.earlier[-1] is not self.table.last_rest:
            self.earlier.append(self.table.last_rest)
        self.undone.clear()
        self._lone_lifter = None

    def call_off(self, seat: int) -> None:
        """The table drops the move that is under way, which must leave nothing to undo, or in the hand."""
        scene, held = self.table.last_rest, self.hands[seat].held
        if self.earlier and self.earlier[-1] is scene:
            self.earlier.pop()
        if held and any(piece.id == held.id for piece in scene.pieces):
            self.hands[seat] = Hand(steadied=self.hands[seat].steadied)
        self._lone_lifter = None

    def change(self, scene: Scene) -> None:
        self.remember()
        self.table.reset(scene)

    def go_back(self, seat: int, scene: Scene) -> None:
        """It empties that seat's hand, and any that holds one of the scene's pieces."""
        ids = {piece.id for piece in scene.pieces}
        for other, hand in self.hands.items():
            if other == seat or any(piece.id in ids for piece in hand.pieces):
                self.hands[other] = Hand()
        self._lone_lifter = None
        self.changes += 1
        self.authors.go_back(scene)
        self.table.reset(scene)


def _swapped(scene: Scene, swap: Swap) -> Scene:
    a, b = scene.piece(swap.first), scene.piece(swap.second)
    if a is b or a.size_mm != b.size_mm or a.supply or b.supply:
        raise IllegalMove(tr("only two pieces of one size, both on the table, can be swapped"))
    if a.solid is not b.solid:
        raise IllegalMove(tr("only two pieces of one shape can be swapped"))
    other = {a: b, b: a}
    return scene.with_pieces(
        p.moved(other[p].position_mm, other[p].rotation) if p in other else p for p in scene.pieces
    )
