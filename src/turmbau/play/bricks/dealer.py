"""Deals a round of TowerBrix. It is slow enough to belong in the worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.cards.decks import Card
from turmbau.play.bricks.examples import Example, examples
from turmbau.play.bricks.setup import BrickSetup
from turmbau.rules.bricks import Ending, Match, Mix
from turmbau.solver.solving import Solution, look_up, solve_repeatably

_MOST_REDEALS = 12
_SOLVING_S = 1.5


@dataclass(frozen=True)
class Deal:
    match: Match
    examples: dict[str, Example]
    """By card id."""


def deal(match: Match, mix: Mix, extra_to: Sequence[int], setup: BrickSetup, engine: str) -> Deal:
    """In a filtered game, cards that the solver cannot build together are passed over, but not for ever."""
    match, bricks, setting = match.deal(mix, extra_to), setup.deck.bricks, setup.setting(engine)
    for _ in range(_MOST_REDEALS if setup.filtered else 0):
        if solve_repeatably(match.dealt, bricks, setup.challenge, _SOLVING_S, setting).status == "solved":
            break
        match = match.end_round(Ending.REDRAWN).deal(mix, extra_to)
    return Deal(match, {} if setup.quick else examples(match.dealt, bricks, setting))


def solve_openly(cards: Sequence[Card], may_waive: bool, setup: BrickSetup, engine: str) -> Solution:
    """For a team that gave up. If a card may still be waived, a contradiction is no excuse."""
    bricks, challenge, setting = setup.deck.bricks, setup.challenge, setup.setting(engine)
    if setup.quick and (known := look_up(cards, bricks, setting)):
        return known
    solution = solve_repeatably(cards, bricks, challenge, setting=setting)
    for waived in solution.conflict if may_waive else ():
        without = solve_repeatably([card for card in cards if card != waived], bricks, challenge, setting=setting)
        if without.status != "impossible":
            return without
    return solution
