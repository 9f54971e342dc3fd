"""Accuracy beside speed, against default PyBullet and MuJoCo. Usage: python benchmarks/peers.py [TOWERS]

The peer needs: pip install ".[benchmarks]"
"""

import math
import random
import sys
import time
from functools import partial
from itertools import product
from statistics import mean

import truth
from peer_engines import DefaultBullet, Mujoco, Ours, tuned_mujoco, watch
from report import Report, in_parallel

from turmbau.physics.statics import static_verdict
from turmbau.scene import samples
from turmbau.scene.model import Scene
from turmbau.scene.pieces import block
from turmbau.studies.random_towers import random_blocks

WATCH_S = 1.5
SETTINGS = list(product((0.0025, 0.005, 0.01), (0.999, 0.9999), ("elliptic", "pyramidal"), (0.02, 0.1)))
TUNING_SEEDS = range(10**6, 10**6 + 150)


def tower(seed: int) -> tuple[Scene, bool | None]:
    pieces = random_blocks(random.Random(seed), 10, 7.5)
    return Scene(pieces), truth.stands(pieces)


def column(seed: int) -> tuple[Scene, bool]:
    return samples.random_column(seed, seed % 2 == 0), seed % 2 == 0


def overhang(seed: int) -> tuple[Scene, bool]:
    """3 to 8 bricks, within 2–10% of the harmonic limit."""
    rng, stands = random.Random(seed), seed % 2 == 0
    return samples.staircase(rng.randint(3, 8), 1 + rng.uniform(0.02, 0.1) * (-1 if stands else 1)), stands


def lean(seed: int) -> tuple[Scene, bool]:
    """A brick on a wall, within 1–8° of the angle at which a ladder slips."""
    rng, stands = random.Random(seed), seed % 2 == 0
    degrees = math.degrees(math.atan((1 + 1.25 * 0.5) / 0.75)) + rng.uniform(1, 8) * (-1 if stands else 1)
    pieces = [block("wall", (100, 100, 100), 700, (50, 0, 50)), samples.leaning_brick("red-1", "red", degrees)]
    return Scene(samples.carried(pieces, (0, 0, 0), rng.uniform(0, 360))), stands


def try_setting(cases: list[tuple[Scene, bool]], setting: tuple) -> tuple[int, float, tuple]:
    runs = [(watch(tuned_mujoco(scene, *setting), WATCH_S), right) for scene, right in cases]
    return sum(run.stands != right for run, right in runs), mean(run.took_s for run, _ in runs), setting


def judge(engines: dict, case: tuple[Scene, bool]) -> dict[str, tuple[bool, float, float]]:
    """By name: whether it was wrong, its seconds, and its seconds if it may stop at a fall. "Cannot tell" is wrong."""
    scene, right = case
    static_verdict(samples.gate())  # the engines have just emptied the caches; in a batch they are warm
    began = time.process_time()
    verdict = static_verdict(scene)
    took_s = time.process_time() - began
    runs = {name: watch(build(scene), WATCH_S) for name, build in engines.items()}
    return {"our statics": (verdict is not right, took_s, took_s)} | {
        name: (run.stands != right, run.took_s, run.until_known_s) for name, run in runs.items()
    }


def compare(report: Report, title: str, make, count: int) -> dict[str, tuple[int, float, float]]:
    """MuJoCo is tuned for each kind of scene, on seeds of its own: fewest errors first, and then speed."""
    practice, cases = (
        [case for case in map(make, seeds) if case[1] is not None] for seeds in (TUNING_SEEDS, range(count))
    )
    *_, best = min(in_parallel(partial(try_setting, practice), SETTINGS))
    engines = {"our PyBullet": Ours, "default PyBullet": DefaultBullet, "default MuJoCo": Mujoco}
    engines["tuned MuJoCo"] = partial(tuned_mujoco, step_s=best[0], impedance=best[1], cone=best[2], margin_mm=best[3])
    report.figure(title, f"{len(cases)} of {count} have a sure answer, and {sum(right for _, right in cases)} stand")
    report.figure("  MuJoCo's step, impedance, cone and margin", str(best))
    results, totals = in_parallel(partial(judge, engines), cases), {}
    for name in results[0]:
        wrong, took_s, known_s = zip(*(result[name] for result in results), strict=True)
        totals[name] = (sum(wrong), mean(took_s), mean(known_s))
        report.figure(
            f"  {name}",
            f"{sum(wrong)} wrong, {1000 * mean(took_s):.1f} ms ({1000 * mean(known_s):.1f} if it stops at a fall)",
        )
    return totals


def main(towers: int = 1000) -> int:
    report = Report(f"Does it stand? Each engine simulates {WATCH_S} s")
    totals = compare(report, "ten-block towers", tower, towers)
    (our_errors, ours, _), (errors, theirs, stopping) = totals["our statics"], totals["tuned MuJoCo"]
    told = f"{theirs / ours:.1f}× ({stopping / ours:.1f}× if it stops at a fall)"
    report.figure("  statics' speed over tuned MuJoCo's", told, "3×", theirs >= 3 * ours)
    report.figure("  errors", f"{our_errors} against {errors}", "fewer", our_errors < errors)
    for title, make in (("dice columns", column), ("overhangs", overhang), ("leans", lean)):
        compare(report, title, make, towers // 5)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
