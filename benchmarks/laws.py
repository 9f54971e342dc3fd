"""The laws of motion, with holding on and off. Usage: python benchmarks/laws.py [SCENES [FIRST_SEED]]"""

import math
import random
import sys

from report import Report, in_parallel

from turmbau.studies.laws import LAWS
from turmbau.studies.laws.bench import Bench, Finding


def try_law(case: tuple[str, int]) -> Finding:
    name, seed = case
    return LAWS[name](random.Random(seed), Bench(holding=seed % 2 == 0))


def main(scenes: int = 2000, first_seed: int = 10_000) -> int:
    seeds = range(first_seed, first_seed + math.ceil(scenes / len(LAWS)))
    report = Report(f"{len(seeds) * len(LAWS)} random scenes, with seeds from {first_seed}")
    for name in LAWS:
        findings = in_parallel(try_law, [(name, seed) for seed in seeds])
        violating = [seed for seed, found in zip(seeds, findings, strict=True) if found.violated]
        worst = max(findings, key=lambda found: found.value / found.limit)
        which = f", with seeds {violating}" if violating else ""
        told = f"{len(violating)} of {len(seeds)} violate it{which}; "
        told += f"at worst, {worst.quantity}: {worst.value:.3g} of {worst.limit:.3g}"
        report.figure(name, told, "none", not violating)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
