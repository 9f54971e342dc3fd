"""How hard the cards are: the share of random standing towers that meet each. Usage: python benchmarks/decks.py"""

import sys

import numpy as np
from random_towers import random_tower
from report import Report, in_parallel

from turmbau.cards.decks import load_deck
from turmbau.cards.meaning import evaluate
from turmbau.geometry.facts import find_facts

TOWERS = 1000


def cards_met(case: tuple[int, str]) -> list[bool]:
    facts = find_facts(random_tower(*case))
    return [evaluate(card.condition, facts).holds for card in load_deck(case[1]).cards]


def main() -> int:
    report = Report(f"The share of {TOWERS} random towers that meet a card, with 95% intervals")
    shares = {}
    for deck in ("green", "pink"):
        met = np.array(in_parallel(cards_met, [(seed, deck) for seed in range(TOWERS)]))
        values = np.array([card.value for card in load_deck(deck).cards])
        for value in (2, 3):
            by_tower = met[:, values == value].mean(axis=1)
            mean, error = shares[deck, value] = by_tower.mean(), 1.96 * by_tower.std() / TOWERS**0.5
            by_card = met[:, values == value].mean(axis=0)
            report.figure(
                f"{deck}, value {value}",
                f"{mean:.1%} ± {error:.1%}; cards from {by_card.min():.0%} to {by_card.max():.0%}",
            )
    for harder, easier in [((deck, 3), (deck, 2)) for deck in ("green", "pink")] + [
        (("pink", v), ("green", v)) for v in (2, 3)
    ]:
        gap = shares[easier][0] - shares[harder][0]
        clear = gap > shares[easier][1] + shares[harder][1]
        report.figure(f"{harder} is harder than {easier}", f"by {100 * gap:.1f} points", "intervals apart", clear)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
