"""Deals a round of TowerBrix, with the pictures on its cards. It is slow enough to belong in the worker."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from turmbau.base.tolerances import LEAST_MARGIN_DEG
from turmbau.cards.conditions import Condition, Count
from turmbau.cards.decks import Card
from turmbau.cards.meaning import evaluate
from turmbau.geometry.facts import find_facts
from turmbau.play.bricks.setup import BrickSetup
from turmbau.play.bricks.views import Example
from turmbau.rules.bricks import Ending, Match, Mix
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.solver.building import loose_bricks
from turmbau.solver.colouring import from_library
from turmbau.solver.masks import colors_named
from turmbau.solver.setting import USUAL, Setting
from turmbau.solver.solving import Solution, look_up, solve_repeatably
from turmbau.solver.task import Task

_MOST_REDEALS = 12
_SOLVING_S = 1.5
_TOWERS_TRIED = 3
_FEWEST_BRICKS = 2
Dealing = tuple[Match, dict[str, Example]]


def deal(match: Match, mix: Mix, extra_to: Sequence[int], setup: BrickSetup, setting: Setting) -> Dealing:
    """In a filtered game, cards that the solver cannot build together are passed over, but not for ever."""
    match, bricks = match.deal(mix, extra_to), setup.deck.bricks
    for _ in range(_MOST_REDEALS if setup.filtered else 0):
        if solve_repeatably(match.dealt, bricks, setup.challenge, _SOLVING_S, setting).status == "solved":
            break
        match = match.end_round(Ending.REDRAWN).deal(mix, extra_to)
    return match, {} if setup.quick else examples(match.dealt, bricks, setting)


def solve_openly(cards: Sequence[Card], may_waive: bool, setup: BrickSetup, setting: Setting) -> Solution:
    """For a team that gave up. If a card may still be waived, a contradiction is no excuse."""
    bricks, challenge = setup.deck.bricks, setup.challenge
    if setup.quick and (known := look_up(cards, bricks, setting)):
        return known
    solution = solve_repeatably(cards, bricks, challenge, setting=setting)
    for waived in solution.conflict if may_waive else ():
        without = solve_repeatably([card for card in cards if card != waived], bricks, challenge, setting=setting)
        if without.status != "impossible":
            return without
    return solution


def examples(cards: Sequence[Card], bricks: str, setting: Setting = USUAL) -> dict[str, Example]:
    """By card id: a few bricks that meet it, with none to spare. A card that no tower of the library meets has none."""
    found = ((card.id, _example(card.condition, bricks, setting)) for card in cards)
    return {id: example for id, example in found if example}


@lru_cache(maxsize=1024)
def _example(condition: Condition, bricks: str, setting: Setting) -> Example | None:
    towers = islice(filter(None, from_library(Task((condition,), bricks, setting))), _TOWERS_TRIED)
    tower = min((_pared_down(list(tower), condition, setting) for tower in towers), key=len, default=None)
    if not tower:
        return None
    return Example(tuple(tower), evaluate(condition, find_facts(tower, setting.grazing_touches)).meeting)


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
