"""The hand presets, and the dice game's speed.

Usage: python benchmarks/dice.py [GAMES [FIRST_SEED]] [--engine ENGINE]
"""

import argparse
import secrets
import sys
import time
from functools import partial
from itertools import product
from statistics import mean, median

from report import JOBS, Report, in_parallel

from turmbau import new_game, study
from turmbau.base.sizes import DIE_STYLES
from turmbau.physics.engines import ENGINES, choose_engine

COLLAPSE_SHARES = {"steady": (0, 0.15), "normal": (0.25, 0.6), "shaky": (0.75, 1)}


def play(engine: str, case: tuple[int, int, str]) -> tuple[int, int, float]:
    seed, bots, hand = case
    began = time.process_time()
    game = new_game("dice", bots=bots, seed=seed, hand=hand, engine=engine)
    game.advance()
    view = game.view(None)
    return view["collapses"], view["turns"], time.process_time() - began


def main(games: int = 80, first_seed: int | None = None, engine: str | None = None) -> int:
    engine = choose_engine(engine)
    first = secrets.randbelow(10**9) if first_seed is None else first_seed
    report, seeds = Report(f"Würfelturm on {engine}, with seeds from {first}"), range(first, first + games)
    play_game = partial(play, engine)
    run_study = partial(study, seed=first, sample=0, jobs=JOBS, engine=engine)

    for hand, (least, most) in COLLAPSE_SHARES.items():
        collapses, turns, seconds = zip(*in_parallel(play_game, [(seed, 4, hand) for seed in seeds]), strict=True)
        share = sum(map(bool, collapses)) / games
        report.figure(
            f"{hand}: four-bot games with a collapse",
            f"{share:.0%} of {games}",
            f"{least:.0%}–{most:.0%}",
            least <= share <= most,
        )
        report.figure("  turns and collapses in a game", f"{mean(turns):.1f}, {mean(collapses):.2f}")
        quick = run_study("dice-game", edition="de", players=4, hand=hand, trials=1000)
        told = ", ".join(f"{each.measure} {each.value:.3g}" for each in quick.figures[:3])
        report.figure("  by the dice-game study's quick model", told)
        report.figure("  median game", f"{median(seconds):.1f} s", "10 s", median(seconds) < 10)
        _, turns, _ = zip(*in_parallel(play_game, [(seed, 2, hand) for seed in seeds[: games // 10]]), strict=True)
        report.figure(f"  {len(turns)} two-bot games all ended; most turns", str(max(turns)))

    for style, dice in product(DIE_STYLES, (6, 10, 14)):
        columns = run_study("dice-height", hand=dice, friction=0.5, dice=26, trials=games, set={"die_style": style})
        found = median(row["height"] + 1 for row in columns.trials())
        is_near = abs(found - dice) <= 0.2 * dice
        report.figure(f"a hand fitted to {dice} {style} dice: median fall at", f"{found:g}", "within 20%", is_near)
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("games", type=int, nargs="?", default=80)
    parser.add_argument("first_seed", type=int, nargs="?")
    parser.add_argument("--engine", choices=ENGINES)
    sys.exit(main(**vars(parser.parse_args())))
