"""Four bots on unfiltered value-12 rounds, learning or not. Usage: python benchmarks/bricks.py [ROUNDS]"""

import sys
from statistics import mean, median

from report import Report, in_parallel

from turmbau.play.brick_bots import MOST_PROPOSALS, play_out
from turmbau.play.brick_game import BrickGame, BrickSetup
from turmbau.play.brick_round import Teammate
from turmbau.processes import AtOnce
from turmbau.rules.bricks import Ending


def one_round(case: tuple[int, bool]) -> tuple[bool, int]:
    seed, learns = case
    team = [Teammate(f"Bot {number}", bot=True) for number in range(4)]
    [record] = play_out(
        BrickGame(BrickSetup(team, "base", filtered=False, seed=seed), AtOnce()), 12, learns, most_rounds=1
    )
    return record.ending is Ending.WON, record.proposals


def main(rounds: int = 100) -> int:
    report, towers = Report(f"TowerBrix bots, on {rounds} rounds of the green deck"), {}
    for learns in (True, False):
        wins, towers[learns] = zip(*in_parallel(one_round, [(seed, learns) for seed in range(rounds)]), strict=True)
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
    sys.exit(main(*map(int, sys.argv[1:])))
