"""Deals a round of TowerBrix. It is slow enough to belong in the worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.cards.decks import Card
from turmbau.rules.bricks import Ending, Match, Mix
from turmbau.scene.model import Scene
from turmbau.solver.search import first_example
from turmbau.solver.solving import Solution, solve_repeatably

_MOST_REDEALS = 12
_SOLVING_S = 1.5


@dataclass(frozen=True)
class Deal:
    match: Match
    examples: dict[str, Scene]
    """By card id: a tower that meets that card alone."""


def deal(
    match: Match, mix: Mix, extra_to: Sequence[int], bricks: str, challenge: int | None, filtered: bool, engine: str
) -> Deal:
    """If `filtered`, hands that the solver cannot build are passed over, but not for ever."""
    match = match.deal(mix, extra_to)
    for _ in range(_MOST_REDEALS if filtered else 0):
        if solve_repeatably(match.dealt, bricks, challenge, _SOLVING_S, engine).status == "solved":
            break
        match = match.end_round(Ending.REDRAWN).deal(mix, extra_to)
    return Deal(match, examples(match.dealt, bricks))


def examples(cards: Sequence[Card], bricks: str) -> dict[str, Scene]:
    return {card.id: first_example(card.condition, bricks) for card in cards}


def solve_openly(cards: Sequence[Card], bricks: str, challenge: int | None, may_waive: bool, engine: str) -> Solution:
    """For a team that gave up. If a card may still be waived, a contradiction is no excuse."""
    solution = solve_repeatably(cards, bricks, challenge, engine=engine)
    for waived in solution.conflict if may_waive else ():
        without = solve_repeatably([card for card in cards if card != waived], bricks, challenge, engine=engine)
        if without.status != "impossible":
            return without
    return solution
