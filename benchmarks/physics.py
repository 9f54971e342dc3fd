"""Statics and the bare simulation against closed form. Usage: python benchmarks/physics.py [COLUMNS]"""

import math
import sys
from collections.abc import Callable
from functools import partial

import msgspec
import numpy as np
from report import Report, in_parallel

from turmbau.physics.episode import Episode
from turmbau.physics.simulation import simulate
from turmbau.physics.statics import stability, static_verdict
from turmbau.scene import samples
from turmbau.scene.model import Scene, Table
from turmbau.tolerances import STANDS_MM

HEADINGS_DEG = (0, 15, 30, 45, 100, 203, 320)
WATCH_S = 2.0


def stands_in_simulation(scene: Scene) -> bool:
    """With holding off, for WATCH_S."""
    with Episode(scene, holding=False) as episode:
        while episode.world.time_s < WATCH_S:
            for _ in range(12):
                episode.step()
            pairs = zip(scene.pieces, episode.world.scene.pieces, strict=True)
            if any(math.dist(before.position_mm, now.position_mm) > STANDS_MM for before, now in pairs):
                return False
    return True


def judge_column(seed: int) -> tuple[bool, bool]:
    stands = seed % 2 == 0
    scene = samples.random_column(seed, stands)
    return static_verdict(scene) is stands, stands_in_simulation(scene) is stands


def angle_errors(case: tuple[int, int]) -> tuple[float, float]:
    """The relative error of the tilt at which a column gives way: by statics, and by simulation."""
    count, heading = case
    along = max(abs(math.cos(math.radians(heading))), abs(math.sin(math.radians(heading))))
    exact = math.degrees(math.atan(min(0.5, 1 / (count * along))))

    def found_by(stands: Callable[[Scene], bool | None]) -> float:
        low, high = 0.9 * exact, 1.1 * exact
        for _ in range(7):
            middle = (low + high) / 2
            tilted = msgspec.structs.replace(samples.column(count), table=Table(tilt_deg=middle, downhill_deg=heading))
            low, high = (middle, high) if stands(tilted) else (low, middle)
        return abs((low + high) / 2 / exact - 1)

    return found_by(static_verdict), found_by(stands_in_simulation)


def main(columns: int = 500) -> int:
    report = Report("Physics against closed form")
    by_statics, by_simulation = np.sum(in_parallel(judge_column, range(columns)), axis=0)
    report.figure("columns right by statics", f"{by_statics} of {columns}", "all", by_statics == columns)
    report.figure("by simulation alone", f"{by_simulation} of {columns}", "99%", by_simulation >= 0.99 * columns)

    scenes = {"21 aligned dice": samples.column(), "21 dice and a 58° lean": samples.column_and_lean()}
    for name, outcome in zip(
        scenes, in_parallel(partial(simulate, seconds=30, holding=False), scenes.values()), strict=True
    ):
        drift = outcome.max_drift_mm
        report.figure(f"drift of {name} in 30 s, holding off", f"{drift:.3f} mm", "under 0.1 mm", drift < 0.1)

    for name, counts in (("sliding", (1,)), ("tipping", (3, 8, 21))):
        errors = np.max(in_parallel(angle_errors, [(n, h) for n in counts for h in HEADINGS_DEG]), axis=0)
        for method, error in zip(("statics", "simulation"), errors, strict=True):
            report.figure(f"worst error of the {name} angle, {method}", f"{error:.1%}", "3%", error <= 0.03)
    margin = stability(samples.column()).tilt_margin_deg
    report.figure("tilt margin of 21 dice", f"{margin:.3f}°; exactly {math.degrees(math.atan(1 / 21)):.3f}°")
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
