"""Four bots on unfiltered value-12 rounds, learning or not.

Usage: python benchmarks/bricks.py [ROUNDS] [--engine ENGINE]
"""

import argparse
import sys
from statistics import mean, median

from report import Report, in_parallel

from turmbau.base.processes import AtOnce
from turmbau.physics.engines import ENGINES, choose_engine
from turmbau.play.bricks.bots import MOST_PROPOSALS, play_out
from turmbau.play.bricks.game import BrickGame, BrickSetup
from turmbau.play.bricks.round import Teammate
from turmbau.rules.bricks import Ending


def one_round(case: tuple[int, bool, str]) -> tuple[bool, int]:
    seed, learns, engine = case
    team = [Teammate(f"Bot {number}", bot=True) for number in range(4)]
    [record] = play_out(
        BrickGame(BrickSetup(team, "base", filtered=False, seed=seed, engine=engine), AtOnce()),
        12,
        learns,
        most_rounds=1,
    )
    return record.ending is Ending.WON, record.proposals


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
