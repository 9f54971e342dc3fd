"""The laws of motion, by default and in each engine. Usage: python benchmarks/laws.py [SCENES [FIRST_SEED [ENGINE…]]]

An engine is `default`, `pybullet`, `mujoco` or `rapier`. PyBullet has no target: it gets only what suits it.
"""

import math
import random
import sys
from itertools import product

from report import Report, in_parallel

from turmbau.physics.engines import ENGINES
from turmbau.studies.laws import LAWS
from turmbau.studies.laws.bench import Bench, Finding
from turmbau.studies.laws.shapes import CUTS


def cut_of(seed: int) -> str:
    return list(CUTS)[seed // 2 % len(CUTS)]


def try_law(case: tuple[str, int, str]) -> Finding:
    name, seed, engine = case
    bench = Bench(holding=seed % 2 == 0, engine=None if engine == "default" else engine, cut=cut_of(seed))
    return LAWS[name](random.Random(seed), bench)


def main(scenes: int = 2100, first_seed: int = 10_000, *engines: str) -> int:
    seeds = range(first_seed, first_seed + math.ceil(scenes / len(LAWS)))
    report = Report(
        f"{len(seeds) * len(LAWS)} scenes of all shapes an engine, half with holding off, from seed {first_seed}"
    )
    for engine, name in product(engines or ("default", *ENGINES), LAWS):
        findings = in_parallel(try_law, [(name, seed, engine) for seed in seeds])
        violating = [(seed, cut_of(seed)) for seed, found in zip(seeds, findings, strict=True) if found.violated]
        worst = max(findings, key=lambda found: found.value / found.limit)
        which = f", first with seeds {violating[:5]}" if violating else ""
        told = f"{len(violating)} of {len(seeds)} violate it{which}; "
        told += f"at worst, {worst.quantity}: {worst.value:.3g} of {worst.limit:.3g}"
        report.figure(f"{name}, on {engine}", told, *(() if engine == "pybullet" else ("none", not violating)))
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3]), *sys.argv[3:]))
