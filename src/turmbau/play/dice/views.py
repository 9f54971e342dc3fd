"""What a seat may know of Würfelturm. The game has no secret but its seed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from turmbau.play.dice.column import beside
from turmbau.play.dice.events import DiceEvent
from turmbau.play.dice.stages import Stage
from turmbau.play.messages import View
from turmbau.play.table import Collapse, Frame, TableView
from turmbau.rules.dice import BYSTANDER, Phase, face_at
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

if TYPE_CHECKING:
    from turmbau.play.dice.game import DiceGame


@dataclass(frozen=True)
class SeatView:
    name: str
    bot: bool
    dice: int


@dataclass(frozen=True)
class HeldDie:
    piece: Piece
    aim_mm: Vector
    steady: bool
    breath: float
    held_s: float


@dataclass(frozen=True)
class Fall:
    """Dice have left the tower, and still lie where they fell."""

    collapse: Collapse
    slip: bool
    takers: dict[str, int]
    """For each die that changes hands, the seat that gets it."""
    film: tuple[tuple[int, Frame], ...]
    """By tick; empty unless the game is watched."""


class DiceView(View, frozen=True, kw_only=True):
    stage: Stage
    edition: str
    mischief: bool
    seats: tuple[SeatView, ...]
    cards: tuple[()] = ()
    turn: int
    needed: int
    most_to_throw: int
    safe_throw_mm: Vector
    tower: tuple[Piece, ...]
    thrown: tuple[Piece, ...]
    """The last throw, once it has been read."""
    held: HeldDie | None
    fall: Fall | None
    table: TableView
    unclaimed: int | None
    """The dice that the bystander felled; None in a game that has no bystander."""
    winner: int | None
    turns: int
    collapses: int
    events: tuple[DiceEvent, ...]


def view_for(game: "DiceGame", seat: int | None) -> DiceView:
    state, arm, column, table = game.state, game.arm, game.column, game.table.view
    held = HeldDie(table.scene.piece(game.held_id), arm.aim_mm, arm.steadying, arm.breath, arm.held_s) if arm else None
    lying = () if game.throwing else game.thrown
    return DiceView(
        game="dice",
        seat=seat,
        over=game.over,
        engine=game.engine,
        sizes=game.sizes,
        stage=game.stage,
        edition=state.edition,
        mischief=game.allows_mischief,
        seats=tuple(SeatView(each.name, each.bot, count) for each, count in zip(game.seats, state.owned, strict=True)),
        turn=BYSTANDER if game.stage is Stage.BYSTANDER else state.turn,
        needed=face_at(state.height - 1) if state.phase is Phase.PLACING else state.needed,
        most_to_throw=state.most_to_throw,
        safe_throw_mm=beside(column),
        tower=tuple(column),
        thrown=tuple(piece for piece in table.resting.pieces if piece.id in lying),
        held=held,
        fall=game.fall,
        table=table,
        unclaimed=state.unclaimed if game.has_bystander else None,
        winner=state.winner,
        turns=state.turns,
        collapses=state.collapses,
        events=tuple(game.events),
    )
