"""Four bots on unfiltered value-12 rounds, learning or not.

Usage: python benchmarks/bricks.py [ROUNDS] [--engine ENGINE]
"""

import argparse
import sys
from statistics import mean, median

from report import Report, in_parallel

from turmbau.base.processes import AtOnce
from turmbau.bots.bricks.experts import MOST_PROPOSALS
from turmbau.games.starting import start_game
from turmbau.physics.engines import ENGINES, choose_engine
from turmbau.play.bricks import BrickSetup, Ending, play_rounds
from turmbau.play.core import Seat


def one_round(case: tuple[int, bool, str]) -> tuple[bool, int]:
    seed, learns, engine = case
    team = [Seat(f"Bot {number}", bot=True) for number in range(4)]
    setup = BrickSetup(team, "base", filtered=False, seed=seed, engine=engine, bots_learn=learns)
    first = next(play_rounds(start_game(setup, AtOnce())))
    return first.result.ending is Ending.WON, first.towers


def main(rounds: int = 100, engine: str | None = None) -> int:
    engine = choose_engine(engine)
    report, towers = Report(f"TowerBrix bots on {engine}, in {rounds} rounds of the green deck"), {}
    for learns in (True, False):
        cases = [(seed, learns, engine) for seed in range(rounds)]
        wins, towers[learns] = zip(*in_parallel(one_round, cases), strict=True)
        name = f"bots that {'learn' if learns else 'do not learn'}: won within {MOST_PROPOSALS} towers"
        report.figure(name, f"{sum(wins)} of {rounds}", "90%" * learns, not learns or sum(wins) >= 0.9 * rounds)
        report.figure(
            "  towers proposed",
            f"mean {mean(towers[learns]):.1f}, median {median(towers[learns]):g}, most {max(towers[learns])}",
        )
    ratio = mean(towers[True]) / mean(towers[False])
    report.figure("towers needed with learning, over those without", f"{ratio:.2f}", "0.5", ratio <= 0.5)
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("rounds", type=int, nargs="?", default=100)
    parser.add_argument("--engine", choices=ENGINES)
    sys.exit(main(**vars(parser.parse_args())))
