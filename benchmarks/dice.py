"""Fair throws, the hand presets, and the dice game's speed.

Usage: python benchmarks/dice.py [GAMES [FIRST_SEED]] [--engine ENGINE]
"""

import argparse
import random
import secrets
import sys
import time
from collections import Counter
from functools import partial
from statistics import mean, median

from report import JOBS, Report, in_parallel
from scipy.stats import chisquare

from turmbau import new_game, study
from turmbau.physics.engines import ENGINES, choose_engine
from turmbau.physics.episode import replay
from turmbau.play.dice import column
from turmbau.play.throwing import USUAL_HEADING_DEG, toss
from turmbau.scene.model import Scene

COLLAPSE_SHARES = {"steady": (0, 0.15), "normal": (0.25, 0.6), "shaky": (0.75, 1)}


def throw_six(engine: str, seed: int) -> list[int]:
    throws = toss(random.Random(seed), "bot", list("abcdef"), (150, 0, 0), USUAL_HEADING_DEG, [])
    thrown = replay(Scene(), throws, engine=engine).world.scene.pieces
    return [piece.face_up for piece in thrown if column.is_readable(piece)]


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
    throw, play_game = partial(throw_six, engine), partial(play, engine)
    run_study = partial(study, seed=first, sample=0, jobs=JOBS, engine=engine)

    faces = Counter([face for faces in in_parallel(throw, range(first, first + 1050)) for face in faces][:6000])
    chance = chisquare(list(faces.values())).pvalue
    report.figure(
        f"{faces.total()} throws", f"{dict(sorted(faces.items()))}, p = {chance:.2f}", "p > 0.01", chance > 0.01
    )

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

    for dice in (6, 10, 14):
        columns = run_study("dice-height", hand=dice, friction=0.5, dice=26, trials=games)
        found = median(row["height"] + 1 for row in columns.trials())
        report.figure(
            f"a hand fitted to {dice} dice: median fall at", f"{found:g}", "within 20%", abs(found - dice) <= 0.2 * dice
        )
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("games", type=int, nargs="?", default=80)
    parser.add_argument("first_seed", type=int, nargs="?")
    parser.add_argument("--engine", choices=ENGINES)
    sys.exit(main(**vars(parser.parse_args())))
