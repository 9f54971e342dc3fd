"""How hard the cards are: the share of random standing towers that meet each. Usage: python benchmarks/decks.py"""

import sys

from report import JOBS, Report

from turmbau import study
from turmbau.studies.figures import select

TOWERS = 1000


def main() -> int:
    report = Report(f"The share of {TOWERS} random towers that meet a card, with 95% intervals")
    shares = {}
    for deck in ("green", "pink"):
        figures = study("deck", deck=deck, part="difficulty", trials=TOWERS, sample=0, jobs=JOBS).figures
        for value in (2, 3):
            [found] = select(figures, "mean_met", worth=value)
            mean, error = shares[deck, value] = found.value, found.high - found.value
            by_card = [each.value for each in select(figures, "met", worth=value)]
            report.figure(
                f"{deck}, value {value}",
                f"{mean:.1%} ± {error:.1%}; cards from {min(by_card):.0%} to {max(by_card):.0%}",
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
