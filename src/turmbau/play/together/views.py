"""What everyone sees of a shared table. It has no secrets."""

from typing import Literal

import msgspec

from turmbau.physics.dragging import Tug
from turmbau.play.authorship import Rewound
from turmbau.play.core import Seat
from turmbau.play.messages import Event, View
from turmbau.play.table import Collapse, TableView
from turmbau.play.together.commands import Layers, Stage
from turmbau.scene.pieces import Piece


class Fell(Event, frozen=True):
    """In free building."""

    collapse: Collapse


class Undid(Event, frozen=True):
    rewound: Rewound


class Did(Event, frozen=True):
    seat: int
    what: Literal["set_up", "began", "went_back", "dropped", "was_away", "was_skipped"]


class Loss(msgspec.Struct, frozen=True):
    seat: int
    how: Literal["drew", "tapped", "laid", "left"]
    """With "left", it fell by itself, as that seat had left it."""
    layer: int
    """Of the block in question, from 1."""
    fallen: int


class Score(msgspec.Struct, frozen=True):
    laid: int = 0
    """In this game."""
    lost: int = 0
    """Games, since the build was set aside."""


class TakeOut(msgspec.Struct, frozen=True):
    """A take-out game as it stands."""

    layers: Layers
    """At the start."""
    turn: int
    scores: tuple[Score, ...]
    toucher: int
    """Who has last had a hand on the tower."""
    turns_taken: int = 0
    drawn: tuple[str, ...] = ()
    """The blocks that a hand has drawn at since they were last laid."""
    touched: str | None = None
    """The block that a hand has last had in this turn."""
    loose: dict[str, bool] = {}
    """For each block that has been tapped in this turn, the latest last."""
    held: Piece | None = None
    place: int = 0
    is_ending_turn: bool = False
    loss: Loss | None = None


class HandView(msgspec.Struct, frozen=True):
    seat: int
    held: Piece | None
    steadied: Piece | None = None
    lifted: bool = False
    """Whether the held piece came from the table."""


class SharedView(View, frozen=True, kw_only=True):
    stage: Stage
    seats: tuple[Seat, ...]
    table: TableView
    hands: tuple[HandView, ...]
    tugs: tuple[Tug, ...]
    take_out: TakeOut | None
    drawable: tuple[str, ...]
    places: tuple[Piece, ...]
    """Where the block that is out can be laid."""
    events: tuple[Event, ...]
    """The latest, until this seat has built on."""
    collapse: Collapse | None
    """The last."""
    changes: int
    """What an Undo, Redo or Clear gives as `seen`."""
    partners: dict[str, tuple[int, ...]]
    """For each of those three that this seat may give, the other seats whose work it would remove."""
    most_pieces: int
    games: int
    """How many take-out games have been begun."""

    @property
    def turn(self) -> int | None:
        return self.take_out.turn if self.take_out and not self.take_out.loss else None

    @property
    def turns_taken(self) -> int:
        return self.take_out.turns_taken if self.take_out else 0

    @property
    def aided(self) -> bool:
        """The X-ray would show which blocks are loose."""
        return self.turn is None

    @property
    def moment(self) -> tuple[object, ...]:
        return self.games, self.stage.value, self.turn, self.turns_taken
