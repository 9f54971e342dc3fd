"""Follows hints to their end, on several tables, and times the solver there.

Usage: python benchmarks/hints.py [HANDS] [--engine ENGINE]
"""

import argparse
import random
import sys
import time
from collections import Counter
from functools import partial
from statistics import median

from report import Report, in_parallel

import turmbau
from turmbau.base.surroundings import set_in_use
from turmbau.cards.decks import draw_cards
from turmbau.physics.engines import ENGINES, choose_engine
from turmbau.studies.random_towers import random_tower

MOST_HINTS = 40
TABLES = {
    "wood": ({}, turmbau.Table(), False),
    "slippery": ({}, turmbau.Table(friction=0.2), False),
    "tilted by 5°": ({}, turmbau.Table(tilt_deg=5), False),
    "grazing touches": ({}, turmbau.Table(), True),
    "bricks of 3:1": ({"brick_length_mm": 75}, turmbau.Table(), False),
    "bricks of 2.4:1": ({"brick_length_mm": 60}, turmbau.Table(), False),
    "bricks of 1.5:1": ({"brick_length_mm": 37.5}, turmbau.Table(), False),
}


def follow(engine: str, name: str, seed: int) -> tuple[str, int, bool, int, float]:
    """From a random tower of up to all bricks: how it ends, the hints, whether it began afresh, the falls, the time."""
    (own_set, table, grazing), deck = TABLES[name], ("green", "pink")[seed % 2]
    rng = random.Random(seed)
    hand = draw_cards(turmbau.load_deck(deck), 12, rng)
    with turmbau.using_set(own_set):
        scene = turmbau.Scene(random_tower(seed, deck, set_in_use())[: rng.choice((0, 3, 6, 9, 9))], table=table)
        began, afresh, falls = time.process_time(), False, 0
        for hints in range(MOST_HINTS):
            advice = turmbau.hint(scene, hand, deck=deck, grazing_touches=grazing, engine=engine)
            if not advice.changes:
                return advice.solution.status, hints, afresh, falls, (time.process_time() - began) / (hints + 1)
            change = advice.changes[0]
            afresh |= change.kind == "remove" and len(change.bricks) > 1
            report = turmbau.check(scene.with_pieces(change.after), engine=engine)
            scene, falls = report.scene, falls + (not report.stands)
    return "endless", MOST_HINTS, afresh, falls, 0.0


def main(hands: int = 50, engine: str | None = None) -> int:
    engine = choose_engine(engine)
    report = Report(f"Following hints on {engine}, with {hands} hands of value 12 for each table")
    for name in TABLES:
        ends, hints, afresh, falls, seconds = zip(
            *in_parallel(partial(follow, engine, name), range(hands)), strict=True
        )
        report.figure(f"{name}: ends", str(dict(Counter(ends))), "none endless", "endless" not in ends)
        report.figure("  hints, median and most; begun afresh", f"{median(hints):g}, {max(hints)}; {sum(afresh)}")
        report.figure("  towers that fell", str(sum(falls)), "0", not any(falls))
        report.figure("  CPU time for a hint, median", f"{median(seconds):.2f} s")
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("hands", type=int, nargs="?", default=50)
    parser.add_argument("--engine", choices=ENGINES)
    sys.exit(main(**vars(parser.parse_args())))
