"""Reruns every figure in the manual. Usage: python benchmarks/everything.py [SCRIPT…]"""

import os
import subprocess
import sys
import time
from pathlib import Path

SCRIPTS = (
    "collapses",
    "statics",
    "physics",
    "laws",
    "shapes",
    "mixed_shapes",
    "tosses",
    "odds",
    "waves",
    "tilts",
    "table",
    "motion",
    "blame",
    "engines",
    "peers",
    "studies",
    "limits",
    "meshes",
    "sentences",
    "decks",
    "solver",
    "hints",
    "dice",
    "dice_kinds",
    "bricks",
    "partners",
    "pictures",
    "environments",
    "window",
    "drawing",
    "building",
    "hosting",
    "fair_timing",
)
_ON_A_SCREEN = ("xvfb-run", "-a", "-s", "-screen 0 1920x1080x24")


def main(names: list[str]) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    missed = []
    for name in names or SCRIPTS:
        began = time.monotonic()
        command = [
            *_ON_A_SCREEN * (name in ("window", "drawing", "building")),
            sys.executable,
            Path(__file__).with_name(f"{name}.py"),
        ]
        missed += [name] * bool(subprocess.run(command, check=False).returncode)
        print(f"({name}.py took {time.monotonic() - began:.0f} s)\n", flush=True)
    print(f"Missed or failed: {', '.join(missed)}" if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
