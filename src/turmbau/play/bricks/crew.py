"""What TowerBrix gives its bots, what it asks of them, and how their rounds come out."""

import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor

from msgspec import Struct

from turmbau.cards.decks import Card
from turmbau.play.bricks.events import Result, RoundEnded, towers_proposed
from turmbau.play.bricks.views import Awaited, BrickView
from turmbau.play.core import Core
from turmbau.play.messages import Command


class Briefing(Struct, frozen=True):
    """All that bots get."""

    view: Callable[[int | None], BrickView]
    """Of a bot's seat, or of someone who only watches."""
    submit: Callable[[int, Command], None]
    worker: Executor
    deck: Sequence[Card]
    """The whole list, which anyone may read."""
    rng: random.Random
    level: str
    learns: bool
    automatic_thumbs: bool
    watched: bool


class Crew:
    """All the bots at one table. This base does nothing, which spares a quick game among people their views."""

    @property
    def at_work(self) -> bool:
        """Whether they are in the middle of something."""
        return False

    @property
    def active(self) -> bool:
        """Whether they will do something if time passes."""
        return False

    def awaited(self, view: BrickView) -> Awaited | None:
        """What partners need from the people before they go on."""
        return None

    def act(self, pending: bool) -> None:
        """Once a tick. `pending` says that the last move is still taking effect."""

    def make_way(self) -> None:
        """Drop any plan, empty the hand, and wait afresh."""

    def skip_past_events(self) -> None:
        """Do not answer what has happened so far."""


class PlayedRound(Struct, frozen=True):
    cards: list[str]
    result: Result
    towers: int


def play_rounds(game: Core[BrickView]) -> Iterator[PlayedRound]:
    """Follows a table of bots. It ends with the game, or when a person must decide."""
    while not game.over and game.busy:
        game.advance(until=lambda view: isinstance(view.events[-1], RoundEnded))
        if (view := game.view(None)).result and not view.over:
            yield PlayedRound([card.id for card in view.open_cards], view.result, towers_proposed(view.events))
