"""Refusals beyond the limits, and the cost of large scenes below them. Usage: python benchmarks/limits.py"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import msgspec
from report import TURMBAU, Report, seconds_for

from turmbau import Scene, Shake, Table, check, save_scene, simulate
from turmbau.base.processes import AtOnce
from turmbau.play.table import LiveTable
from turmbau.scene import samples
from turmbau.scene.pieces import carried

SHAKE = Shake(by="Ben", amplitude_mm=30, hz=3, seconds=1, heading_deg=80)


def columns(count: int, pitch_mm: float) -> Scene:
    rows = (carried(samples.column().pieces, (pitch_mm * number, 0, 0)) for number in range(count))
    return Scene([msgspec.structs.replace(die, id=f"{n}{die.id}") for n, row in enumerate(rows) for die in row])


def least_s(work, scene: Scene, runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        work(scene)
        times.append(time.process_time() - began)
    return min(times)


def refusals(report: Report, folder: Path) -> None:
    head, die = {"format": "turmbau-scene", "version": 1}, {"id": "d", "kind": "die", "position_mm": [0, 0, 8]}
    files = {
        "80,000 pieces": json.dumps(head | {"pieces": [die] * 80_000}),
        "80,000 actions": json.dumps(head | {"pieces": [], "actions": [{"by": "Ben", "do": "slap"}] * 80_000}),
        "100 MB": " " * 10**8,
    }
    for name, text in files.items():
        (folder / "large.json").write_text(text)
        seconds = seconds_for([*TURMBAU, "check", folder / "large.json"])
        report.figure(f"refusing {name}", f"{seconds:.2f} s", "2 s", seconds < 2)
    seconds = seconds_for([*TURMBAU, "solve", *["--card", "No brick is tilted"] * 5000])
    report.figure("refusing 5,000 cards", f"{seconds:.2f} s", "2 s", seconds < 2)


LONG_REST = """
import resource, sys, turmbau
from turmbau.scene import samples
trajectory = turmbau.simulate(samples.column(), 15_800).trajectory
{job}
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def trajectory_memory(report: Report, folder: Path) -> None:
    """Of 21 dice for over four hours, which is just under the limit of poses."""
    jobs = {"one frame's scene": ("trajectory.scene(-1)", 150), "saving": ("trajectory.save('t.npz')", 150)}
    jobs["reading its 239 MB of positions"] = ("trajectory.positions_mm", 400)
    for name, (job, most_mb) in jobs.items():
        peak_mb = float(subprocess.check_output([sys.executable, "-c", LONG_REST.format(job=job)], cwd=folder))
        report.figure(f"the longest trajectory, {name}", f"{peak_mb:.0f} MB", f"{most_mb} MB", peak_mb < most_mb)


def main() -> int:
    report = Report("Limits")
    with tempfile.TemporaryDirectory() as folder:
        trajectory_memory(report, Path(folder))  # first, since a child's peak starts at that of this process
    works = {"check": (check, 5), "a shake that fells them": (lambda scene: simulate(scene.with_actions(SHAKE)), 1)}
    for name, (work, runs) in works.items():
        one = least_s(work, columns(1, 0), runs + 2)
        for pitch_mm in (100, 20):
            ten = least_s(work, columns(10, pitch_mm), runs)
            told = f"{ten / one:.1f} ({ten:.2f} s against {one:.3f} s)"
            # Close together they fall into one heap, which is other work than ten collapses.
            target = "15" * (work is check or pitch_mm == 100)
            report.figure(
                f"ten columns {pitch_mm} mm apart over one, {name}", told, target, not target or ten <= 15 * one
            )

    wall, big, cube = samples.wall(10, 10), samples.wall(25, 20), samples.wall(6, 10, depth=8)
    scenes = {
        "a wall of 100 bricks": wall,
        "the wall, shaken down": wall.with_actions(SHAKE),
        "a wall of 500": big,
        "that wall, shaken down": big.with_actions(SHAKE),
        "a solid block of 480": cube,
        "that block, on a table tilted by 40°": Scene(cube.pieces, table=Table(tilt_deg=40)),
    }
    with tempfile.TemporaryDirectory() as folder:
        refusals(report, Path(folder))
        for name, scene in scenes.items():
            save_scene(scene, file := Path(folder, "scene.json"))
            command = "simulate" if scene.actions else "check"
            report.figure(f"{name}: {command}", f"{seconds_for([*TURMBAU, command, file]):.1f} s")
            report.figure("  the longest that the window would wait for one tick", f"{longest_tick_s(scene):.2f} s")
    return report.exit_code


def longest_tick_s(scene: Scene) -> float:
    clock = [time.monotonic()]
    table = LiveTable(scene, AtOnce(), blames=False)
    for action in scene.actions:
        table.act(action)
    clock.append(time.monotonic())
    while table.moving:
        table.step()
        clock.append(time.monotonic())
    return max(later - earlier for earlier, later in pairwise(clock))


if __name__ == "__main__":
    sys.exit(main())
