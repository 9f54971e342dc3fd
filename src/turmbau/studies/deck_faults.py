"""What is wrong with a deck: how it is proved, and how it is told."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from turmbau.base.language import listing
from turmbau.cards.conditions import Not
from turmbau.cards.decks import Card, Deck
from turmbau.geometry.boxes import Bools
from turmbau.solver.colouring import brick_counts, random_towers
from turmbau.solver.proof import Prover
from turmbau.solver.search import first_example
from turmbau.solver.setting import Setting
from turmbau.studies.design import Figure, Trial, Values
from turmbau.studies.figures import select, told

# Just outside the range of the built-in cards of each value.
HARDEST_TWO, EASIEST_THREE = 0.2, 0.5
_IMPOSSIBLE, _UNSOLVED, _ALWAYS = "is impossible", "has no known tower", "is always true"
_REPEATS, _CONTRADICTS = "means the same as ", "contradicts "
_SAMPLE = 2000
_MOST_OF_A_KIND = 25


@lru_cache(maxsize=2)
def _met_in_sample(deck: Deck, setting: Setting) -> Bools:
    """(cards, towers). One tower can show that two cards differ, or agree, and so spare a proof."""
    towers = random_towers(deck.bricks, brick_counts(deck.bricks)[-1], _SAMPLE, np.random.default_rng(0), setting)
    return np.array([towers.meet(card.condition) for card in deck.cards])


def examine(deck: Deck, index: int, setting: Setting) -> Trial:
    """One card, alone and against each other one."""
    card, met = deck.cards[index], _met_in_sample(deck, setting)
    with Prover(deck.bricks, setting.sizes) as prover:

        def contradicts(other: Card) -> bool:
            return prover.refutes([card.condition, other.condition]) and not prover.refutes([other.condition])

        def repeats(other: Card) -> bool:
            pairs = ((card, other), (other, card))
            return other is not card and all(prover.refutes([one.condition, Not(two.condition)]) for one, two in pairs)

        impossible, trivial = (prover.refutes([each]) for each in (card.condition, Not(card.condition)))
        others = [] if impossible or trivial else list(zip(deck.cards, met, strict=True))
        rivals = [other.id for other, its in others if not (its & met[index]).any() and contradicts(other)]
        twins = [other.id for other, its in others if (its == met[index]).all() and repeats(other)]
    example = first_example(card.condition, deck.bricks, setting)
    row = {"card": card.id, "text": card.text, "impossible": impossible, "always_true": trivial, "at_odds_with": rivals}
    return Trial(row | {"same_as": twins, "unsolved": not (impossible or example.pieces)}, example)


def problems(row: Values) -> list[str]:
    """A folder that an earlier release began has rows without the last two keys."""
    return [
        *(_CONTRADICTS + id for id in row["at_odds_with"]),
        *[_IMPOSSIBLE] * row["impossible"],
        *[_ALWAYS] * row["always_true"],
        *(_REPEATS + id for id in row.get("same_as", ())),
        *[_UNSOLVED] * row.get("unsolved", False),
    ]


def named(figure: Figure) -> str:
    return f"{figure.where['card']} “{figure.where['text'].rstrip('.')}”"


def to_mend(figures: Sequence[Figure]) -> Iterator[str]:
    """The worst first."""
    faults = select(figures, "fault")

    def having(problem: str) -> list[str]:
        return [named(each) for each in faults if each.where["problem"] == problem]

    useless = {name for problem in (_IMPOSSIBLE, _UNSOLVED, _ALWAYS) for name in having(problem)}
    at_odds = [pair for pair in _pairs(faults, _CONTRADICTS) if useless.isdisjoint(pair)]
    kinds = (
        [f"Impossible: no tower can meet {card}." for card in having(_IMPOSSIBLE)],
        [f"Perhaps impossible: the solver's library has no tower for {card}." for card in having(_UNSOLVED)],
        [f"Duplicates: {listing(group)} mean the same." for group in _groups(_pairs(faults, _REPEATS))],
        [f"Contradictory: no tower meets both {one} and {other}." for one, other in at_odds],
        [f"Always true: every tower meets {card}." for card in having(_ALWAYS)],
        list(_misvalued([each for each in select(figures, "met") if named(each) not in useless])),
    )
    for lines in kinds:
        yield from lines[:_MOST_OF_A_KIND]
        if more := lines[_MOST_OF_A_KIND:]:
            yield f"{more[0].partition(':')[0]}: {len(more)} more, which figures.csv lists."
    if select(figures, "sound") and not any(kinds):
        fit = ", and every value fits" * bool(select(figures, "met"))
        yield f"Nothing to mend: no card was proved impossible, always true, a duplicate or at odds with another{fit}."


def _pairs(faults: Sequence[Figure], problem: str) -> list[tuple[str, str]]:
    """Each once, in the deck's order."""
    names = {each.where["card"]: named(each) for each in faults}
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for each in faults:
        if each.where["problem"].startswith(problem):
            other = each.where["problem"].removeprefix(problem)
            pairs.setdefault(frozenset((each.where["card"], other)), (named(each), names.get(other, other)))
    return list(pairs.values())


def _groups(pairs: Sequence[tuple[str, str]]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    later = {other for _, other in pairs}
    for one, other in pairs:
        if one not in later:
            groups.setdefault(one, [one]).append(other)
    return list(groups.values())


def _misvalued(cards: Sequence[Figure]) -> Iterator[str]:
    """Only where the whole interval lies beyond the limit."""

    def beyond(card: Figure) -> float:
        return HARDEST_TWO - (card.high or 0) if card.where["worth"] == 2 else (card.low or 0) - EASIEST_THREE

    for card in sorted((card for card in cards if beyond(card) > 0), key=beyond, reverse=True):
        advice = (
            "only {} of random towers meet it. Make it a 3"
            if card.where["worth"] == 2
            else "{} of random towers meet it. Make it a 2"
        )
        yield f"Wrong value: {named(card)} is a {card.where['worth']}, but {advice.format(told(card, 'share'))}."
