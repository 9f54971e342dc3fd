"""What a seat may know of Würfelturm. The game has no secret but its seed."""

from msgspec import Struct

from turmbau.play.dice.commands import Stage
from turmbau.play.dice.events import DiceEvent
from turmbau.play.dice.steadiness import Sway
from turmbau.play.messages import View
from turmbau.play.table import Collapse, Frame, TableView
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector


class SeatView(Struct, frozen=True):
    name: str
    bot: bool
    dice: int


class HeldDie(Struct, frozen=True):
    piece: Piece
    aim_mm: Vector
    steady: bool
    breath: float
    held_s: float
    sway: Sway | None = None
    """For the seat that holds it, if that names its ticks."""


class Fall(Struct, frozen=True):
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
