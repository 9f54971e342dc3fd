"""Everyone builds at once, and may knock it down."""

from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.base.errors import IllegalMove, unknown
from turmbau.base.language import tr
from turmbau.play import mischief
from turmbau.play.building import Building, Clear, Hand, PlaceHeld, Posing, PutBack, Redo, Take, Undo
from turmbau.play.messages import Command
from turmbau.play.rolling import RUN_UP_MM, USUAL_BALL, roll
from turmbau.play.sandbox.moves import rolled_away
from turmbau.play.sandbox.numbering import Numbering
from turmbau.play.table import require_within_reach
from turmbau.play.together.commands import Push, Roll, SetUp, TakeNew
from turmbau.play.together.state import TableState, new_build_name
from turmbau.play.together.stock import (
    READY_MADE,
    on_a_free_spot,
    palette,
    ready_made,
    require_table_room,
    set_beside,
)
from turmbau.play.together.views import Did, Fell, Undid
from turmbau.scene.actions import Action, Place
from turmbau.scene.colors import any_color
from turmbau.scene.pieces import Piece

_MOST_STEPS = 100  # to undo
_SPARE_BALLS = 6  # a full table can still be knocked down


def check(state: TableState, seat: int, command: Command) -> None:
    builder = state.builder
    match command:
        case TakeNew():
            _sample(state, command)
            held = builder.hands[seat].held
            require_table_room(len(_all_pieces(state)) + (not held or held.id in state.homes), state.most_pieces)
        case SetUp():
            if command.name not in READY_MADE:
                raise unknown("name", command.name, READY_MADE)
            require_table_room(len(_all_pieces(state)) + len(ready_made(command.name, state.sizes)), state.most_pieces)
        case Push():
            builder.require_in_sight(command.piece)
            if state.table.scene.piece(command.piece).supply:
                raise IllegalMove(tr("that piece is not part of the build"))
        case Roll():
            require_within_reach("point_mm", command.point_mm)
            if len(_all_pieces(state)) >= state.most_pieces + _SPARE_BALLS:
                require_table_room(len(_all_pieces(state)) + 1, state.most_pieces)
        case Building():
            if isinstance(command, Posing):
                require_within_reach("position_mm", command.position_mm or ())
            builder.check(seat, command)


def apply(state: TableState, seat: int, command: Command) -> None:
    builder, scene, name = state.builder, state.table.scene, state.seats[seat].name
    match command:
        case TakeNew():
            _take_new(state, seat, _sample(state, command))
        case SetUp():
            added = _numbered(state, set_beside(ready_made(command.name, state.sizes), _all_pieces(state)))
            builder.change(scene.with_pieces((*scene.pieces, *added)))
            builder.credit(seat, *(piece.id for piece in added))
            state.tell(Did(seat, "set_up"))
        case Push():
            _act(state, seat, mischief.push(name, command.piece, command.heading_deg, command.strength))
        case Roll():
            (ball,), way = _numbered(state, [USUAL_BALL]), (command.heading_deg, command.strength)
            _act(state, seat, roll(name, ball, command.point_mm, *way, scene.tower, RUN_UP_MM * command.run_up))
        case PutBack():
            put_back(state, seat)
        case Building():
            _build(state, seat, command)
    del builder.earlier[:-_MOST_STEPS]


def _build(state: TableState, seat: int, command: Building) -> None:
    builder, rewound = state.builder, state.builder.rewound
    match command:
        case Take():
            piece = state.table.scene.piece(command.piece)
            state.homes[piece.id] = piece.moved(piece.position_mm)
        case Clear():
            state.cleared.append(state.build)
            state.build_name = new_build_name()
        case PlaceHeld():
            state.built_on |= {seat, None}
    builder.apply(seat, command)
    if isinstance(command, Undo | Redo | Clear) and builder.rewound and builder.rewound is not rewound:
        state.tell(Undid(builder.rewound))


def _all_pieces(state: TableState) -> list[Piece]:
    return [*state.table.scene.pieces, *state.builder.in_hands]


def _sample(state: TableState, command: TakeNew) -> Piece:
    if not (sample := palette(state.sizes).get(command.name)):
        raise unknown("name", command.name, palette(state.sizes))
    keeps_its_own = command.color is None or sample.kind == "brick"
    return sample if keeps_its_own else replace(sample, color=any_color(command.color))


def _numbered(state: TableState, samples: Sequence[Piece]) -> list[Piece]:
    pieces = list(map(Numbering((), state.used_ids).named, samples))
    state.used_ids.update(piece.id for piece in pieces)
    return pieces


def _take_new(state: TableState, seat: int, sample: Piece) -> None:
    hands = state.builder.hands
    steadied, hands[seat] = hands[seat].steadied, Hand(hands[seat].held, None, hands[seat].lifted_from)
    put_back(state, seat)
    hands[seat] = Hand(steadied=steadied)
    (piece,) = _numbered(state, [sample])
    hands[seat] = Hand(on_a_free_spot(piece, _all_pieces(state)), steadied)


def _act(state: TableState, seat: int, action: Action) -> None:
    state.table.act(action)
    state.builder.remember()
    state.builder.credit(seat)


def put_back(state: TableState, seat: int) -> None:
    """There is no supply, so a lifted piece that cannot go back to its place is set down beside the build."""
    if not (pieces := state.builder.hands[seat].pieces):
        return
    state.builder.apply(seat, PutBack())
    for piece in pieces:
        if piece.id in state.homes and all(piece.id != other.id for other in state.table.scene.pieces):
            _act(state, seat, Place(by=state.seats[seat].name, piece=on_a_free_spot(piece, _all_pieces(state))))


def tick(state: TableState) -> None:
    table, was_moving = state.table, state.table.moving
    table.step()
    move = table.last_move if was_moving and not table.moving else None
    if move and (gone := rolled_away(table.scene.pieces, move)):
        table.restore(table.scene.with_pieces(piece for piece in table.scene.pieces if piece not in gone))
    for collapse in table.take_collapses():
        state.collapse = collapse
        state.tell(Fell(collapse))
