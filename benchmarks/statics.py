"""Statics at every size: how exact it is, and what it costs. Usage: python benchmarks/statics.py"""

import math
import random
import sys
import time
from collections.abc import Callable

import numpy as np
from report import Report

from turmbau import block, simulate
from turmbau.physics.statics import rulings, stability
from turmbau.scene import buildings, samples


def seconds(work: Callable[[], object], first: Callable[[], object] = lambda: None) -> float:
    """Of CPU, with nothing remembered but what `first` leaves. Quick work gets the best of three."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        rulings.forget()
        first()
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def exactness(report: Report) -> None:
    cases = {
        "a pyramid of 1,015 slides": (buildings.pyramid(14), 0.5),
        "a dome slides": (buildings.corbelled_dome(), 0.5),
        "a flush wall of 500 tips": (samples.wall(25, 20), 1 / 20),
    }
    for name, (scene, slope) in cases.items():
        error_deg = abs(stability(scene).tilt_margin_deg - math.degrees(math.atan(slope)))
        report.figure(name, f"{error_deg:.4f}° off closed form", "0.1°", error_deg <= 0.1)


def small_scenes(report: Report) -> None:
    jenga = samples.jenga([(-1, 0, 1)] * 6)
    judged_s, simulated_s = seconds(lambda: stability(jenga)), seconds(lambda: simulate(jenga, 1, holding=False))
    told = f"{1000 * judged_s:.0f} ms, {judged_s / simulated_s:.2f} of simulating them for a second"
    report.figure("the full verdict on 18 Jenga blocks", told, "1 or less", judged_s <= simulated_s)


def one_more_piece(report: Report) -> None:
    tower = buildings.round_tower(100)
    x, y, z = tower.pieces[-1].position_mm
    for where, place in (("beside", (500, 0, 5)), ("on top of", (x, y, z + buildings.PLANK_MM[2] / 2 + 5))):
        changed = tower.with_pieces([*tower.pieces, block("more", (10, 10, 10), 1, place)])
        anew_s = seconds(lambda scene=changed: stability(scene))
        again_s = seconds(lambda scene=changed: stability(scene), first=lambda: stability(tower))
        report.figure(f"one piece more, {where} a tower of 800", f"{again_s / anew_s:.2f} of the first verdict's time")


def large_scenes(report: Report) -> None:
    tower, rng = buildings.round_tower(250), random.Random(0)
    askew = tower.with_pieces(
        piece.moved(np.add(piece.position_mm, (rng.gauss(0, 0.2), rng.gauss(0, 0.2), 0))) for piece in tower.pieces
    )
    scenes = {
        "a round tower of 2,000": tower,
        "the same, with each plank 0.2 mm off": askew,
        "a round tower of 5,000": buildings.round_tower(625),
        "a wall of 5,000": buildings.wall(50, 100),
        "a pyramid of 4,900": buildings.pyramid(24),
    }
    for name, scene in scenes.items():
        report.figure(f"the full verdict on {name}", f"{seconds(lambda scene=scene: stability(scene)):.1f} s")


def main() -> int:
    report = Report("Statics at every size")
    exactness(report)
    small_scenes(report)
    one_more_piece(report)
    large_scenes(report)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
