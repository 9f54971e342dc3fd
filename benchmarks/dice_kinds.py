"""Each kind of dice in each engine: whether throws are fair, how they roll, and what a game costs.

Usage: python benchmarks/dice_kinds.py [--throws 6000] [--games 60] [--seed FIRST] [--engine ENGINE] [--dice STYLE]
[--set KEY=VALUE]
"""

import argparse
import math
import random
import secrets
import sys
import time
from collections import Counter
from functools import cache, partial
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np
from report import Report, in_parallel
from scipy.stats import chisquare

from turmbau import new_game
from turmbau.base.own_set import own_set
from turmbau.base.sizes import ASSUMED, DIE_STYLES, DieStyle, Sizes
from turmbau.physics.engines import ENGINES, choose_engine, installed_engines
from turmbau.physics.episode import Episode, replay
from turmbau.physics.ticks import TICK_S
from turmbau.play.dice import MOST_THROWN
from turmbau.play.dice.column import beside, is_readable
from turmbau.play.throwing import USUAL_HEADING_DEG, toss
from turmbau.scene.actions import Throw
from turmbau.scene.model import scene_of
from turmbau.scene.rotations import degrees_between

LEAST_CHANCE = 0.01
MOST_COST = 1.5  # of a game with rounded dice, over one with sharp dice
_MOVING_MM_S = 5.0
_BOTS = (2, 4)
_HANDFULS_FOLLOWED = 40
_RESAMPLINGS = 2000


class Rolled(NamedTuple):
    distance_mm: float
    turns: float
    seconds: float


def handful(sizes: Sizes, seed: int) -> list[Throw]:
    """As the game throws it."""
    ids = [f"d{number}" for number in range(MOST_THROWN)]
    return toss(random.Random(seed), "bot", ids, beside([], sizes), USUAL_HEADING_DEG, [], sizes=sizes)


def throw(engine: str, sizes: Sizes, seed: int) -> list[int | None]:
    """The faces; None for a die that must be thrown again."""
    dice = replay(scene_of(sizes), handful(sizes, seed), engine=engine).world.scene.pieces
    return [die.face_up if is_readable(die) else None for die in dice]


def follow(engine: str, sizes: Sizes, seed: int) -> list[Rolled]:
    throws = handful(sizes, seed)
    starts = {each.piece.id: each.piece for each in throws}
    dice, turns, seconds = dict(starts), dict.fromkeys(starts, 0.0), dict.fromkeys(starts, 0.0)
    with Episode(scene_of(sizes), engine=engine) as episode:
        for each in throws:
            episode.act(each)
        while not episode.over:
            episode.step()
            for die in episode.world.scene.pieces:
                turns[die.id] += degrees_between(dice[die.id].rotation, die.rotation) / 360
                if math.dist(dice[die.id].position_mm, die.position_mm) > _MOVING_MM_S * TICK_S:
                    seconds[die.id] = episode.world.time_s
                dice[die.id] = die
    return [
        Rolled(math.dist(die.position_mm[:2], starts[id].position_mm[:2]), turns[id], seconds[id])
        for id, die in dice.items()
    ]


def report_throws(report: Report, engine: str, sizes: Sizes, count: int, seed: int) -> None:
    followed = in_parallel(partial(follow, engine, sizes), range(seed, seed + _HANDFULS_FOLLOWED))
    thrown: list[int | None] = []
    while (missing := count - sum(map(bool, thrown))) > 0:
        seeds = range(seed, seed := seed + math.ceil(missing / MOST_THROWN))
        thrown += chain.from_iterable(in_parallel(partial(throw, engine, sizes), seeds))
    faces = Counter([face for face in thrown if face][:count])
    shown = [faces[face] for face in range(1, 7)]
    test = chisquare(shown)
    told = f"{shown}, χ² = {test.statistic:.1f}, p = {test.pvalue:.2f}"
    name = f"{count} throws of {sizes.die_style} dice on {engine}"
    report.figure(name, told, f"p > {LEAST_CHANCE}", test.pvalue > LEAST_CHANCE)
    distance_mm, turns, seconds = map(fmean, zip(*chain.from_iterable(followed), strict=True))
    report.figure(
        "  on average a die", f"goes {distance_mm:.0f} mm, turns {turns:.1f} times, and moves for {seconds:.2f} s"
    )
    report.figure("  cocked or off the table", f"{thrown.count(None) / len(thrown):.1%}")


@cache
def _warm_up(engine: str, sizes: Sizes) -> None:
    """What is loaded or built once is no part of a game."""
    throw(engine, sizes, 0)


def play(engine: str, sizes: Sizes, bots: int, styles: list[DieStyle], seed: int) -> list[tuple[float, int]]:
    """For each kind, the seconds and the turns of a game of bots. In one process, so that they share its load."""
    found = []
    for style in styles:
        _warm_up(engine, sizes.with_dice(style))
        began = time.process_time()
        game = new_game("dice", bots=bots, seed=seed, dice=style, engine=engine, set=msgspec.to_builtins(sizes))
        game.advance()
        found.append((time.process_time() - began, game.view(None)["turns"]))
    return found


def report_costs(report: Report, engine: str, sizes: Sizes, bots: int, others: list[DieStyle], seeds: range) -> None:
    seconds, turns = np.array(in_parallel(partial(play, engine, sizes, bots, ["casino", *others]), seeds)).transpose(
        2, 1, 0
    )
    report.figure(
        f"a game of {bots} with casino dice on {engine}", f"{seconds[0].mean():.2f} s, {turns[0].mean():.1f} turns"
    )
    resampled = seconds[:, np.random.default_rng(0).integers(len(seeds), size=(_RESAMPLINGS, len(seeds)))].sum(axis=2)
    for index, style in enumerate(others, 1):
        ratio, (low, high) = (
            seconds[index].sum() / seconds[0].sum(),
            np.quantile(resampled[index] / resampled[0], (0.025, 0.975)),
        )
        told = f"{ratio:.2f} times that (95%: {low:.2f}–{high:.2f}), {turns[index].mean():.1f} turns"
        is_bound = style == "rounded" and engine == choose_engine(None)
        report.figure(f"  with {style} dice", told, *((f"{MOST_COST}", ratio <= MOST_COST) if is_bound else ()))


def main(
    throws: int,
    games: int,
    seed: int | None,
    engine: str | None,
    dice: list[DieStyle] | None,
    changes: list[str] | None,
) -> int:
    styles = dice or DIE_STYLES
    first, sizes = secrets.randbelow(10**9) if seed is None else seed, own_set(changes, ASSUMED)
    report = Report(f"Kinds of dice, with seeds from {first}")
    for each in [engine] if engine else installed_engines():
        for style in styles if throws else ():
            report_throws(report, each, sizes.with_dice(style), throws, first)
        for bots in _BOTS if games else ():
            report_costs(
                report, each, sizes, bots, [style for style in styles if style != "casino"], range(first, first + games)
            )
    return report.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--throws", type=int, default=6000)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--engine", choices=ENGINES)
    parser.add_argument("--dice", action="append", choices=DIE_STYLES)
    parser.add_argument("--set", action="append", dest="changes")
    sys.exit(main(**vars(parser.parse_args())))
