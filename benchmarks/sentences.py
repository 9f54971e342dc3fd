"""How many freely written cards are read. Usage: python benchmarks/sentences.py [--show]

house_cards.tsv holds model-written cards, each with its meaning. `--show` prints each reading beside that.
"""

import sys
from collections import Counter
from pathlib import Path

from report import Report

from turmbau.cards.sentences import SentenceError, read_sentence, write_sentence


def outcome(text: str) -> tuple[str, str]:
    try:
        return "read", write_sentence(read_sentence(text))
    except SentenceError as error:
        return "offered readings" if error.suggestions else "refused", str(error)


def main(shows: bool) -> int:
    cards = [line.split("\t") for line in Path(__file__).with_name("house_cards.tsv").read_text("utf-8").splitlines()]
    outcomes = [outcome(text) for text, _ in cards]
    for (text, meaning), (kind, told) in zip(cards, outcomes, strict=True) if shows else ():
        print(f"{text}\n  means: {meaning}\n  {kind}: {told}")
    report, tally = Report(f"{len(cards)} cards, written without the manual"), Counter(kind for kind, _ in outcomes)
    report.figure("outcomes", str(dict(tally)), "90% read", tally["read"] >= 0.9 * len(cards))
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main("--show" in sys.argv))
