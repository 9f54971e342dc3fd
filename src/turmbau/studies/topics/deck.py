"""How hard a deck is."""

import random
from collections.abc import Iterator, Sequence

from turmbau.base.errors import InputError
from turmbau.cards.drawing import draw_cards, mixes_for
from turmbau.cards.meaning import evaluate
from turmbau.geometry.facts import find_facts
from turmbau.scene.model import scene_of
from turmbau.solver.setting import Setting
from turmbau.solver.solving import solve_repeatably
from turmbau.studies.deck_faults import EASIEST_THREE, HARDEST_TWO, examine, named, problems, to_mend
from turmbau.studies.decks import DECK, unpack_deck
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import select, told
from turmbau.studies.parameters import Parameter, one_of, whole
from turmbau.studies.random_towers import random_tower

_PARTS = ("difficulty", "contradictions", "hands")
_USUAL_TOTALS = (8, 12, 16, 20, 24)


def _cases(given: Values) -> list[Case]:
    deck = unpack_deck(given["deck"])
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
    deck = unpack_deck(given["deck"])
    setting = Setting(given["set"], scene_of(given["set"]), engine=given["engine"])
    if given["part"] == "contradictions":
        return examine(deck, repeat, setting)
    if given["part"] == "difficulty":
        tower = random_tower(rng.getrandbits(62), deck.bricks, given["set"])
        facts = find_facts(tower)
        cards = {card.id: [card.value, evaluate(card.condition, facts).holds] for card in deck.cards}
        return Trial(
            {"cards_met": [id for id, (_, met) in cards.items() if met], "by_card": cards},
            setting.scene(tower),
        )
    drawn = draw_cards(deck, given["total"], rng)
    solution = solve_repeatably(drawn, deck.bricks, setting=setting)
    row = {
        "cards": [card.id for card in drawn],
        "status": solution.status,
        "conflict": [card.id for card in solution.conflict],
    }
    return Trial(row, solution.scene or setting.bare_table)


def _observe(row: Values) -> Iterator[Seen]:
    if row["part"] == "hands":
        yield from (
            Seen(name, row["status"] == status) for name, status in (("solved", "solved"), ("refuted", "impossible"))
        )
    elif row["part"] == "contradictions":
        yield from (Seen("fault", 1, {"card": row["card"], "problem": problem}) for problem in problems(row))
        yield Seen("sound", not problems(row))
    else:
        for id, (value, met) in row["by_card"].items():
            yield Seen("met", met, {"card": id, "worth": value})
        for value in (2, 3):
            if marks := [met for worth, met in row["by_card"].values() if worth == value]:
                yield Seen("mean_met", sum(marks) / len(marks), {"worth": value})


def _texts(given: Values) -> dict[str, dict[str, str]]:
    return {"card": {card.id: card.text for card in unpack_deck(given["deck"]).cards}}


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    yield from to_mend(figures)
    if cards := sorted(select(figures, "met"), key=lambda figure: figure.value):
        hardest, easiest = (f"{named(each)}, met by {told(each, 'share')}" for each in (cards[0], cards[-1]))
        yield f"The hardest card is {hardest} of random towers; the easiest is {easiest}."
    for each in select(figures, "mean_met"):
        yield f"A card of value {each.where['worth']} is met by {told(each, 'share')} of them on average."
    for each in select(figures, "solved")[-1:]:
        yield f"Of the hands of total value {each.where['total']}, {told(each, 'share')} were built."


STUDY = Study(
    name="deck",
    question="What needs mending in this deck, and how hard is it?",
    method=(
        "A card's difficulty is the share of random standing towers that meet it; they are off any grid, with leaning "
        "bricks, and do not come from the solver. A value is wrong if the whole interval of that share is below "
        f"{HARDEST_TWO:.0%} for a 2, or above {EASIEST_THREE:.0%} for a 3. Impossible cards, duplicates and "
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
    texts=_texts,
    sample=3,
)
