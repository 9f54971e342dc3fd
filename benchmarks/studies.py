"""The studies' defaults, how they scale, and the start-up of `check`. Usage: python benchmarks/studies.py [PART…]"""

import compileall
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from report import TURMBAU, Report, seconds_for

import turmbau
from turmbau import brick, save_scene
from turmbau.scene import samples
from turmbau.studies.catalogue import NAMES

LET_GO = ("dice-height", "--error-mm", "1.5", "--release-mm-s", "100", "--friction", "0.5", "--sample", "0")
TOWERS = ("towers", "--kind", "blocks", "--spread-mm", "7.5", "--sample", "0")
CARDS = {
    "a deck's card": ("--card", "A4", "--deck", "pink"),
    "an English sentence": ("--card", "Every red brick touches a blue brick."),
    "a German sentence": ("--card", "Jeder rote Stein berührt einen blauen Stein."),
}


def run_at_once(*studies: tuple) -> tuple[float, float, list[dict]]:
    """The seconds until all are done, the most memory in any one process, and their results."""
    with tempfile.TemporaryDirectory() as folder:
        began, megabytes = time.monotonic(), 0.0
        commands = [[*TURMBAU, "study", *map(str, each), "-o", f"{folder}/{n}"] for n, each in enumerate(studies)]
        running = [psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for command in commands]
        while alive := [process for process in running if process.poll() is None]:
            with suppress(psutil.Error):
                family = [each for process in alive for each in (process, *process.children())]
                megabytes = max(megabytes, *(each.memory_info().rss / 2**20 for each in family))
            psutil.wait_procs(alive, timeout=0.5)
        seconds = time.monotonic() - began
        return (
            seconds,
            megabytes,
            [json.loads(Path(folder, str(n), "study.json").read_text()) for n in range(len(studies))],
        )


def start_up(report: Report) -> None:
    compileall.compile_dir(Path(turmbau.__file__).parent, quiet=1)  # as an install does, and as numpy is
    tower = samples.buttressed_tower()
    with tempfile.TemporaryDirectory() as folder:
        save_scene(tower.with_pieces([*tower.pieces, brick("grey-1", "grey", (0, 25, 25))]), f"{folder}/nine.json")
        check = [*TURMBAU, "check", f"{folder}/nine.json", "--static"]
        commands = [
            [sys.executable, "-c", "import numpy, pybullet"],
            check,
            *([*check, *each] for each in CARDS.values()),
        ]
        bare, plain, *with_cards = map(
            median, zip(*([seconds_for(each) for each in commands] for _ in range(40)), strict=True)
        )
    told = f"{plain / bare:.2f} ({1000 * plain:.0f} ms against {1000 * bare:.0f} ms)"
    report.figure("check --static on nine bricks, over importing numpy and pybullet", told, "2", plain <= 2 * bare)
    for name, seconds in zip(CARDS, with_cards, strict=True):
        report.figure(f"  with {name}", f"{seconds / bare:.2f}", "2", seconds <= 2 * bare)


def throughput(report: Report) -> None:
    apart = together = 0.0
    for _ in range(2):  # in turns, since the machine's speed drifts
        apart += run_at_once(*((*TOWERS, "--trials", 1000, "--jobs", 1, "--seed", seed) for seed in (0, 1)))[0]
        together += run_at_once((*TOWERS, "--trials", 2000, "--jobs", 2))[0]
    report.figure(
        "throughput of two jobs, over two separate processes", f"{apart / together:.1%}", "90%", apart >= 0.9 * together
    )


def growth(report: Report) -> None:
    (short_s, short_mb, _), (long_s, long_mb, _) = (
        run_at_once((*LET_GO, "--trials", n, "--jobs", 2)) for n in (60, 600)
    )
    told = f"{long_s / short_s:.1f} ({long_s:.0f} s against {short_s:.0f} s)"
    report.figure("600 simulated columns over 60", told, "11", long_s <= 11 * short_s)
    report.figure("  the largest process", f"{long_mb:.0f} MB against {short_mb:.0f} MB", "500 MB", long_mb < 500)


def defaults(report: Report) -> None:
    for name in NAMES:
        seconds, megabytes, [result] = run_at_once((name,))
        told = f"{result['trials']} trials, {seconds:.0f} s, {megabytes:.0f} MB, result {result['result_hash']}"
        report.figure(f"{name} by default", told, "about a minute, and 500 MB", seconds < 75 and megabytes < 500)
        print("".join(f"      {line}\n" for line in result["findings"]), end="")


def main(wanted: list[str]) -> int:
    report = Report("Studies")
    for part in (start_up, throughput, growth, defaults):
        if not wanted or part.__name__ in wanted:
            part(report)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
