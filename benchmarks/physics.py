"""Statics and each engine alone against closed form. Usage: python benchmarks/physics.py [COLUMNS]"""

import math
import random
import sys
from functools import partial

import numpy as np
from report import Report, in_parallel

from turmbau.physics.engines import ENGINES
from turmbau.physics.simulation import simulate
from turmbau.physics.statics import stability, static_verdict
from turmbau.scene import samples
from turmbau.studies.laws.bench import Bench
from turmbau.studies.topics.fidelity import tilt_limit
from turmbau.studies.witnesses import stands_in_simulation

HEADINGS_DEG = (0, 15, 30, 45, 100, 203, 320)


def judge_column(engine: str, seed: int) -> tuple[bool, bool]:
    stands = seed % 2 == 0
    scene = samples.random_column(seed, stands)
    return static_verdict(scene) is stands, stands_in_simulation(scene, engine=engine) is stands


def angle_errors(engine: str, case: tuple[int, int]) -> tuple[float, float]:
    """The relative error of the tilt at which a column gives way: by statics, and by simulation."""
    count, heading = case
    found = tilt_limit(count, heading, random.Random(heading), Bench(holding=False, engine=engine))
    return abs(found.by_statics / found.exact - 1), abs(found.by_simulation / found.exact - 1)


def measure(report: Report, engine: str, columns: int) -> None:
    by_statics, by_simulation = np.sum(in_parallel(partial(judge_column, engine), range(columns)), axis=0)
    report.figure("columns right by statics", f"{by_statics} of {columns}", "all", by_statics == columns)
    report.figure(f"by {engine} alone", f"{by_simulation} of {columns}", "99%", by_simulation >= 0.99 * columns)

    scenes = {"21 aligned dice": samples.column(), "21 dice and a 58° lean": samples.column_and_lean()}
    for name, outcome in zip(
        scenes, in_parallel(partial(simulate, seconds=30, holding=False, engine=engine), scenes.values()), strict=True
    ):
        drift = outcome.max_drift_mm
        report.figure(f"drift of {name} in 30 s, holding off", f"{drift:.3f} mm", "under 0.1 mm", drift < 0.1)

    for name, counts in (("sliding", (1,)), ("tipping", (3, 8, 21))):
        errors = np.max(
            in_parallel(partial(angle_errors, engine), [(n, h) for n in counts for h in HEADINGS_DEG]), axis=0
        )
        for method, error in zip(("statics", engine), errors, strict=True):
            report.figure(f"worst error of the {name} angle, {method}", f"{error:.2%}", "3%", error <= 0.03)


def main(columns: int = 500) -> int:
    report = Report("Physics against closed form")
    for engine in ENGINES:
        measure(report, engine, columns)
    margin = stability(samples.column()).tilt_margin_deg
    report.figure("tilt margin of 21 dice", f"{margin:.3f}°; exactly {math.degrees(math.atan(1 / 21)):.3f}°")
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
