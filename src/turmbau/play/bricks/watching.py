"""Follows a table of bots, round by round."""

from collections.abc import Iterator
from dataclasses import dataclass

from turmbau.play.bricks.events import Result, RoundEnded, towers_proposed
from turmbau.play.bricks.views import BrickView
from turmbau.play.core import Core


@dataclass(frozen=True)
class PlayedRound:
    cards: list[str]
    result: Result
    towers: int


def play_rounds(game: Core[BrickView]) -> Iterator[PlayedRound]:
    """It ends with the game, or when a person must decide."""
    while not game.over and game.busy:
        game.advance(until=lambda view: isinstance(view.events[-1], RoundEnded))
        if (view := game.view(None)).result and not view.over:
            yield PlayedRound([card.id for card in view.open_cards], view.result, towers_proposed(view.events))
