"""The records in which a seat is told about TowerBrix. `showing.py` fills them."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from turmbau.base.message import Message
from turmbau.cards.challenges import Limits
from turmbau.cards.meaning import Verdict
from turmbau.geometry.facts import find_facts
from turmbau.geometry.foundations import Foundations
from turmbau.play.authorship import Rewound
from turmbau.play.bricks.commands import Activity, Stage
from turmbau.play.bricks.events import BrickEvent, Result
from turmbau.play.description import Description
from turmbau.play.messages import View
from turmbau.play.table import TableView
from turmbau.rules.bricks import Attempt, Mix
from turmbau.scene.model import Sheet
from turmbau.scene.pieces import Piece
from turmbau.solver.rebuilding import Change
from turmbau.solver.setting import Setting

Awaited = Literal["reading", "start", "move"]
Unfinished = Literal["held", "bricks", "thumbs"]
facts_of = lru_cache(64)(find_facts)  # every view asks again


class Signal(Struct, frozen=True):
    """What everyone saw while one tower rested."""

    tower: tuple[Piece, ...]
    thumbs: tuple[bool | None, ...]
    """None for a thumb that has not been shown for this tower."""
    noes: tuple[int, ...]
    """The seats that said "no" to the move that led here."""
    movers: tuple[int, ...] = ()
    """The seats that made that move."""


class Example(Struct, frozen=True):
    """A small tower that meets one card alone."""

    tower: tuple[Piece, ...]
    meeting: tuple[str, ...]


class CardView(Struct, frozen=True):
    """Without an owner, it stands for the challenge's demand."""

    id: str
    text: str
    value: int | None
    owner: int | None
    verdict: Verdict | None
    """None for a seat that cannot see the tower."""
    example: Example | None = None
    progress: str = ""
    """One plain line on how the card stands, such as "1 of 2 tilted"; empty without a verdict."""


class SeatView(Struct, frozen=True):
    name: str
    bot: bool
    blind: bool
    backs: tuple[int, ...]
    """The values of its cards."""
    ready: bool
    thumb: bool
    said_no: bool
    points_at: str | None
    doing: Activity | None
    brought: int
    """How many of the tower's bricks it took from the supply."""


class HandView(Struct, frozen=True):
    seat: int
    held: Piece | None
    steadied: Piece | None


class ChallengeView(Struct, frozen=True):
    number: int
    name: str
    text: str
    foundations: Foundations | None


class HintView(Struct, frozen=True):
    text: Message
    change: Change | None


class SolutionView(Struct, frozen=True):
    status: str
    conflict: tuple[str, ...]
    tower: tuple[Piece, ...]
    order: tuple[tuple[str, ...], ...]


class BrickView(View, frozen=True, kw_only=True):
    stage: Stage
    mode: str
    deck: str
    bricks: str
    """Whose brick rule applies: green or pink."""
    grazing_touches: bool
    challenge: ChallengeView | None
    limits: Limits
    seats: tuple[SeatView, ...]
    turn: None = None
    cards: tuple[CardView, ...]
    """This seat's own."""
    open_cards: tuple[CardView, ...]
    """Those that everyone may see: a lone seat's, and all once the team has given up or the round is over."""
    rulings: tuple[CardView, ...]
    """Those that the judging has read out."""
    unjudged: int
    table: TableView | None
    """None for the blind seat, which also gets no supply, hands or signals."""
    supply: tuple[Piece, ...]
    supply_area: Sheet
    hands: tuple[HandView, ...]
    """Those that hold something."""
    signals: tuple[Signal, ...]
    changes: int
    """How often a command has changed the table in this round."""
    at_stake: dict[str, tuple[int, ...]]
    """For undo, redo and clear: the other seats whose work it would remove."""
    rewound: Rewound | None
    blame: tuple[Message, ...]
    """A line for each cause of the last collapse, until the team has built on. Empty unless people watch the game."""
    facts: Description
    """Of the tower as it last rested."""
    demand: Verdict | None
    unfinished: Unfinished | None
    time_left_s: float | None
    may_waive: bool
    bots_paused: bool
    bot_level: str
    bots_invited: bool
    bots_wait_for: Awaited | None = None
    """Why partners do nothing: a person has not read their cards, none has placed a brick, or it is their move."""
    hint: HintView | None
    solution: SolutionView | None
    suggested: Mix | None
    """Or what the team has picked instead."""
    extra_to: int
    """The seat that gets the first left-over card."""
    result: Result | None
    attempts: tuple[Attempt, ...]
    rounds_won: int
    score: int
    won: bool
    rating: int | None
    events: tuple[BrickEvent, ...]


def setting_of(view: BrickView) -> Setting:
    """For a seat that sees the table."""
    assert view.table
    return Setting(view.sizes, view.table.resting.with_pieces(()), view.grazing_touches, view.engine)
