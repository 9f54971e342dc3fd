"""How hard a deck is, and what is wrong with it."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from turmbau.base.arrays import Bools
from turmbau.base.errors import InputError
from turmbau.base.language import listing
from turmbau.cards.conditions import Not
from turmbau.cards.decks import Card, Deck, draw_cards, mixes_for
from turmbau.cards.meaning import meets
from turmbau.geometry.facts import find_facts
from turmbau.scene.model import scene_of
from turmbau.solver.colouring import brick_counts, from_library, random_towers
from turmbau.solver.proof import Prover
from turmbau.solver.setting import Setting
from turmbau.solver.solving import solve_repeatably
from turmbau.solver.task import Task
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import select, told
from turmbau.studies.parameters import DECK, Parameter, one_of, whole
from turmbau.studies.random_towers import random_tower

_PARTS = ("difficulty", "contradictions", "hands")
_USUAL_TOTALS = (8, 12, 16, 20, 24)
# Just outside the range of the built-in cards of each value.
_HARDEST_TWO, _EASIEST_THREE = 0.2, 0.5
_IMPOSSIBLE, _UNSOLVED, _ALWAYS = "is impossible", "has no known tower", "is always true"
_REPEATS, _CONTRADICTS = "means the same as ", "contradicts "
_SAMPLE = 2000
_MOST_OF_A_KIND = 25


def _cases(given: Values) -> list[Case]:
    deck = given["deck"]
    whole_deck = sum(card.value or 0 for card in deck.cards)
    totals = given["total"] or [total for total in _USUAL_TOTALS if mixes_for(deck, total)] or [min(whole_deck, 54)]
    for total in totals:
        if not mixes_for(deck, total):
            raise InputError(f"total: no cards of this deck add up to {total}")
    cases = [
        Case({"part": "difficulty"}, 300),
        Case({"part": "contradictions"}, len(deck.cards), exhaustive=True),
        *sweep(40, part=["hands"], total=totals),
    ]
    return [case for case in cases if case.values["part"] in given["part"]]


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    deck, setting = given["deck"], Setting(given["set"], scene_of(given["set"]), engine=given["engine"])
    if given["part"] == "contradictions":
        return _examine(deck, repeat, setting)
    if given["part"] == "difficulty":
        tower = random_tower(rng.getrandbits(62), deck.bricks, given["set"])
        facts = find_facts(tower)
        cards = {card.id: [card.value, meets(card.condition, facts)] for card in deck.cards}
        cards_met = [id for id, (_, met) in cards.items() if met]
        return Trial({"cards_met": cards_met, "by_card": cards}, setting.scene(tower))
    drawn = draw_cards(deck, given["total"], rng)
    solution = solve_repeatably(drawn, deck.bricks, setting=setting)
    conflict = [card.id for card in solution.conflict]
    row = {"cards": [card.id for card in drawn], "status": solution.status, "conflict": conflict}
    return Trial(row, solution.scene or setting.bare_table)


@lru_cache(maxsize=2)
def _met_in_sample(deck: Deck, setting: Setting) -> Bools:
    """(cards, towers). One tower can show that two cards differ, or agree, and so spare a proof."""
    towers = random_towers(deck.bricks, brick_counts(deck.bricks)[-1], _SAMPLE, np.random.default_rng(0), setting)
    return np.array([towers.meet(card.condition) for card in deck.cards])


def _examine(deck: Deck, index: int, setting: Setting) -> Trial:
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
    example = setting.scene(next(filter(None, from_library(Task((card.condition,), deck.bricks, setting))), ()))
    row = {"card": card.id, "text": card.text, "impossible": impossible, "always_true": trivial, "at_odds_with": rivals}
    return Trial(row | {"same_as": twins, "unsolved": not (impossible or example.pieces)}, example)


def _observe(row: Values) -> Iterator[Seen]:
    if row["part"] == "hands":
        yield Seen("solved", row["status"] == "solved")
        yield Seen("refuted", row["status"] == "impossible")
    elif row["part"] == "contradictions":
        problems = [
            *(_CONTRADICTS + id for id in row["at_odds_with"]),
            *[_IMPOSSIBLE] * row["impossible"],
            *[_ALWAYS] * row["always_true"],
            *(_REPEATS + id for id in row["same_as"]),
            *[_UNSOLVED] * row["unsolved"],
        ]
        yield from (Seen("fault", 1, {"card": row["card"], "problem": problem}) for problem in problems)
        yield Seen("sound", not problems)
    else:
        for id, (value, met) in row["by_card"].items():
            yield Seen("met", met, {"card": id, "worth": value})
        for value in (2, 3):
            if marks := [met for worth, met in row["by_card"].values() if worth == value]:
                yield Seen("mean_met", sum(marks) / len(marks), {"worth": value})


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    yield from _to_mend(figures)
    if cards := sorted(select(figures, "met"), key=lambda figure: figure.value):
        hardest, easiest = (f"{_named(each)}, met by {told(each, 'share')}" for each in (cards[0], cards[-1]))
        yield f"The hardest card is {hardest} of random towers; the easiest is {easiest}."
    for each in select(figures, "mean_met"):
        yield f"A card of value {each.where['worth']} is met by {told(each, 'share')} of them on average."
    for each in select(figures, "solved")[-1:]:
        yield f"Of the hands of total value {each.where['total']}, {told(each, 'share')} were built."


def _named(figure: Figure) -> str:
    return f"{figure.where['card']} “{figure.where['text'].rstrip('.')}”"


def _to_mend(figures: Sequence[Figure]) -> Iterator[str]:
    """The worst first."""
    faults = select(figures, "fault")
    names = {each.where["card"]: _named(each) for each in faults}
    proved = {(each.where["card"], each.where["problem"]) for each in faults}

    def having(problem: str) -> list[str]:
        return [name for id, name in names.items() if (id, problem) in proved]

    useless = {name for problem in (_IMPOSSIBLE, _UNSOLVED, _ALWAYS) for name in having(problem)}
    useful = [id for id, name in names.items() if name not in useless]
    at_odds = [(one, other) for one, other in combinations(useful, 2) if (one, _CONTRADICTS + other) in proved]
    twins: list[list[str]] = []
    for id, name in names.items():
        if having(_REPEATS + id) and not any(name in group for group in twins):
            twins.append([name, *having(_REPEATS + id)])
    kinds = (
        [f"Impossible: no tower can meet {card}." for card in having(_IMPOSSIBLE)],
        [f"Perhaps impossible: the solver's library has no tower for {card}." for card in having(_UNSOLVED)],
        [f"Duplicates: {listing(group)} mean the same." for group in twins],
        [f"Contradictory: no tower meets both {names[one]} and {names[other]}." for one, other in at_odds],
        [f"Always true: every tower meets {card}." for card in having(_ALWAYS)],
        list(_misvalued([each for each in select(figures, "met") if _named(each) not in useless])),
    )
    for lines in kinds:
        yield from lines[:_MOST_OF_A_KIND]
        if more := lines[_MOST_OF_A_KIND:]:
            yield f"{more[0].partition(':')[0]}: {len(more)} more, which figures.csv lists."
    if select(figures, "sound") and not any(kinds):
        fit = ", and every value fits" * bool(select(figures, "met"))
        yield f"Nothing to mend: no card was proved impossible, always true, a duplicate or at odds with another{fit}."


def _misvalued(cards: Sequence[Figure]) -> Iterator[str]:
    """Only where the whole interval lies beyond the limit."""

    def beyond(card: Figure) -> float:
        return _HARDEST_TWO - (card.high or 0) if card.where["worth"] == 2 else (card.low or 0) - _EASIEST_THREE

    for card in sorted((card for card in cards if beyond(card) > 0), key=beyond, reverse=True):
        worth, met = card.where["worth"], f"{told(card, 'share')} of random towers meet it"
        advice = f"only {met}. Make it a 3" if worth == 2 else f"{met}. Make it a 2"
        yield f"Wrong value: {_named(card)} is a {worth}, but {advice}."


STUDY = Study(
    name="deck",
    question="What needs mending in this deck, and how hard is it?",
    method=(
        "A card's difficulty is the share of random standing towers that meet it; they are off any grid, with leaning "
        "bricks, and do not come from the solver. A value is wrong if the whole interval of that share is below "
        f"{_HARDEST_TWO:.0%} for a 2, or above {_EASIEST_THREE:.0%} for a 3. Impossible cards, duplicates and "
        "contradictions are proved, for every card and every pair of cards. Hands have a random mix of 2s and 3s, and "
        "the solver gets a fixed amount of work for each; a hand that is neither solved nor refuted is unknown."
    ),
    parameters=(
        DECK,
        Parameter("part", "difficulty, contradictions or hands.", one_of(_PARTS), ",".join(_PARTS)),
        Parameter("total", "The total value of a hand. By default 8:24:4, as far as the deck allows.", whole(2, 100)),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("solved", "a tower was built for the hand", "share"),
        Measure("refuted", "the hand was proved impossible", "share"),
        Measure("met", "a random tower meets the card", "share"),
        Measure("mean_met", "the share of the cards of this value that a random tower meets"),
        Measure("sound", "the share of the cards with no fault", "exact"),
        Measure("fault", "1 for what the prover showed", "exact", in_tables=False),
    ),
    observe=_observe,
    charts=(
        Chart("hands", "Hands by their total value", ("solved", "refuted"), "total"),
        Chart("difficulty", "The share of random towers that meet each card", ("met",), ranked=True),
    ),
    findings=_findings,
    findings_first=True,
    texts=lambda given: {"card": {card.id: card.text for card in given["deck"].cards}},
    sample=3,
)
