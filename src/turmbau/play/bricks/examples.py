"""The picture on a card: a few bricks that meet it, with none to spare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.conditions import Condition, Count
from turmbau.cards.decks import Card
from turmbau.cards.meaning import evaluate
from turmbau.geometry.facts import find_facts
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.solver.building import loose_bricks
from turmbau.solver.masks import colors_named
from turmbau.solver.search import from_library
from turmbau.solver.setting import USUAL, Setting
from turmbau.solver.task import Task

_TOWERS_TRIED = 3
_FEWEST_BRICKS = 2


@dataclass(frozen=True)
class Example:
    """A small tower that meets one card alone."""

    tower: tuple[Piece, ...]
    meeting: tuple[str, ...]


def examples(cards: Sequence[Card], bricks: str, setting: Setting = USUAL) -> dict[str, Example]:
    """By card id. A card that no tower of the library meets has none."""
    found = ((card.id, _example(card.condition, bricks, setting)) for card in cards)
    return {id: example for id, example in found if example}


@lru_cache(maxsize=1024)
def _example(condition: Condition, bricks: str, setting: Setting) -> Example | None:
    towers = islice(filter(None, from_library(Task((condition,), bricks, setting))), _TOWERS_TRIED)
    tower = min((_pared_down(tower, condition, setting) for tower in towers), key=len, default=None)
    return (
        Example(tuple(tower), evaluate(condition, find_facts(tower, setting.grazing_touches)).meeting)
        if tower
        else None
    )


def _pared_down(tower: list[Piece], condition: Condition, setting: Setting) -> list[Piece]:
    """What the card speaks of stays: an empty table meets many a card, and explains none."""
    named, meeting = colors_named(condition), evaluate(condition, find_facts(tower, setting.grazing_touches)).meeting
    colors = set() if len(named) == len(COLORS) else named & {piece.color for piece in tower}
    sets_a_limit = isinstance(condition, Count) and condition.amount.kind == "at_most"
    fewest_meeting = len(meeting) if sets_a_limit else min(len(meeting), 1)

    def still_shows_it(rest: list[Piece]) -> bool:
        if not colors <= {piece.color for piece in rest}:
            return False
        verdict = evaluate(condition, facts := find_facts(rest, setting.grazing_touches))
        shown = verdict.holds and facts.connected and len(verdict.meeting) >= fewest_meeting
        return shown and setting.bears(rest, LEAST_MARGIN_DEG)

    while len(tower) > _FEWEST_BRICKS:
        rests = ([piece for piece in tower if piece is not loose] for loose in loose_bricks(tower))
        if not (smaller := next(filter(still_shows_it, rests), None)):
            break
        tower = smaller
    return tower
