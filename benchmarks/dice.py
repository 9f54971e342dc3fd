"""Fair throws, the hand presets, and the dice game's speed. Usage: python benchmarks/dice.py [GAMES [FIRST_SEED]]"""

import random
import secrets
import sys
import time
from collections import Counter
from statistics import mean, median

from report import JOBS, Report, in_parallel
from scipy.stats import chisquare

from turmbau import study
from turmbau.physics.blame import find_causes
from turmbau.physics.episode import Episode, replay
from turmbau.play import column, mischief
from turmbau.play.dice_bots import play_out
from turmbau.play.dice_game import THROW_HEADING_DEG, DiceGame, DiceSetup, Seat
from turmbau.play.hand import HANDS
from turmbau.play.throwing import toss
from turmbau.processes import AtOnce
from turmbau.scene import samples
from turmbau.scene.actions import Action
from turmbau.scene.model import Scene

COLLAPSE_SHARES = {"steady": (0, 0.15), "normal": (0.25, 0.6), "shaky": (0.75, 1)}


def throw_six(seed: int) -> list[int]:
    throws = toss(random.Random(seed), "bot", list("abcdef"), (150, 0, 0), THROW_HEADING_DEG, [])
    return [piece.face_up for piece in replay(Scene(), throws).world.scene.pieces if column.is_readable(piece)]


def play(case: tuple[int, int, str]) -> tuple[int, int, float]:
    seed, bots, hand = case
    began = time.process_time()
    game = DiceGame(DiceSetup([Seat(f"Bot {n}", True, HANDS[hand]) for n in range(bots)], seed=seed), AtOnce())
    play_out(game)
    return game.state.collapses, game.state.turns, time.process_time() - began


def collapse_speed(action: Action) -> tuple[float, float, float]:
    """Simulated seconds a second, over a whole collapse and at its slowest half second; and the time for blame."""
    with Episode(samples.column()) as episode:
        episode.act(action)
        clock = [time.monotonic()]
        while not episode.over:
            episode.step()
            clock.append(time.monotonic())
    find_causes(episode.start, episode.actions, episode.fallen)
    assert len(episode.fallen) > 3
    slowest = max(later - earlier for earlier, later in zip(clock, clock[60:], strict=False))
    return episode.world.time_s / (clock[-1] - clock[0]), 0.5 / slowest, time.monotonic() - clock[-1]


def main(games: int = 80, first_seed: int | None = None) -> int:
    first = secrets.randbelow(10**9) if first_seed is None else first_seed
    report, seeds = Report(f"Würfelturm, with seeds from {first}"), range(first, first + games)

    for action in (
        mischief.shake("bot", 20, 0.5),
        mischief.blow("bot", (0, 0, 320), 20, 0.6),
        mischief.push("bot", "d16", 20, 0.9),
    ):
        whole, slowest, blame_s = collapse_speed(action)
        told = f"{whole:.2f}×; {slowest:.2f}× at its slowest"
        report.figure(f"21 dice felled by a {type(action).__name__.lower()}, against real time", told, "1×", whole >= 1)
        report.figure("  blame, after rest", f"{blame_s:.3f} s", "1 s", blame_s < 1)

    faces = Counter([face for faces in in_parallel(throw_six, range(first, first + 1050)) for face in faces][:6000])
    chance = chisquare(list(faces.values())).pvalue
    report.figure(
        f"{faces.total()} throws", f"{dict(sorted(faces.items()))}, p = {chance:.2f}", "p > 0.01", chance > 0.01
    )

    for hand, (least, most) in COLLAPSE_SHARES.items():
        collapses, turns, seconds = zip(*in_parallel(play, [(seed, 4, hand) for seed in seeds]), strict=True)
        share = sum(map(bool, collapses)) / games
        report.figure(
            f"{hand}: four-bot games with a collapse",
            f"{share:.0%} of {games}",
            f"{least:.0%}–{most:.0%}",
            least <= share <= most,
        )
        report.figure("  turns and collapses in a game", f"{mean(turns):.1f}, {mean(collapses):.2f}")
        quick = study("dice-game", edition="de", players=4, hand=hand, trials=1000, seed=first, sample=0, jobs=JOBS)
        told = ", ".join(f"{each.measure} {each.value:.3g}" for each in quick.figures[:3])
        report.figure("  by the dice-game study's quick model", told)
        report.figure("  median game", f"{median(seconds):.1f} s", "10 s", median(seconds) < 10)
        _, turns, _ = zip(*in_parallel(play, [(seed, 2, hand) for seed in seeds[: games // 10]]), strict=True)
        report.figure(f"  {len(turns)} two-bot games all ended; most turns", str(max(turns)))

    for dice in (6, 10, 14):
        columns = study("dice-height", hand=dice, friction=0.5, dice=26, trials=games, seed=first, sample=0, jobs=JOBS)
        found = median(row["height"] + 1 for row in columns.trials())
        report.figure(
            f"a hand fitted to {dice} dice: median fall at", f"{found:g}", "within 20%", abs(found - dice) <= 0.2 * dice
        )
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
