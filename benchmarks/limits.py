"""What large scenes cost, and refusals beyond the limits. Usage: python benchmarks/limits.py [PART…]"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from report import TURMBAU, Report, seconds_for

MOST_TIME, MOST_MEMORY = 25, 12  # for ten times the pieces
BUILDINGS = {
    "round tower": "round_tower(round({count} / 8))",
    "wall": "wall({count} // 25, 25)",
    "domino run": "domino_run({count})",
}
WORKS = {
    "check": "turmbau.check(scene).facts.symmetric",
    "a second of collapse": "turmbau.simulate(knock(scene, 'Ben'), 1)",
}

# Each runs in a process of its own, for its peak. That starts at the peak of this one, which so imports no turmbau.
PEAK = """
import resource, sys, time, turmbau
def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
"""
GROWTH = """
turmbau.check(turmbau.round_tower(2)).facts.symmetric  # these two import all that is needed
turmbau.simulate(turmbau.toppled(turmbau.domino_run(2), "Ben"), 0.5, engine="rapier")
imports_mb, began = peak_mb(), time.process_time()
scene, knock = turmbau.{building}, turmbau.{knock}
{work}
print(time.process_time() - began, peak_mb(), peak_mb() - imports_mb)
"""
LONG_REST = """
from turmbau.scene import samples
trajectory = turmbau.simulate(samples.column(), 15_800).trajectory
{job}
print(peak_mb())
"""


def printed_by(program: str, folder: Path) -> list[float]:
    return [float(word) for word in subprocess.check_output([sys.executable, "-c", PEAK + program], cwd=folder).split()]


def growth(report: Report, folder: Path, name: str, few: int, work: str) -> None:
    knock = "toppled" if name == "domino run" else "knocked_down"
    small, large = (
        printed_by(GROWTH.format(building=BUILDINGS[name].format(count=count), knock=knock, work=WORKS[work]), folder)
        for count in (few, 10 * few)
    )
    measures = (("time", "s", MOST_TIME), ("whole memory", "MB", MOST_MEMORY), ("above the imports", "MB", MOST_MEMORY))
    for (measure, unit, most), less, more in zip(measures, small, large, strict=True):
        told = (
            f"{more / less:.1f} ({more:.3g} {unit} against {less:.3g})" if less else f"{more:.3g} {unit} against none"
        )
        report.figure(f"{name}, {10 * few} over {few}, {work}, {measure}", told, str(most), more <= most * less)


def growths(report: Report, folder: Path) -> None:
    for work in WORKS:
        for name in BUILDINGS:
            for few in (200, 500):
                growth(report, folder, name, few, work)


def commands(report: Report, folder: Path) -> None:
    """As a user runs them: the whole process, by the clock."""
    tower = folder / "tower.json"
    lines = {
        "build": ("build", "round-tower", "--layers", "250", "--knocked-down-by", "Ben", "-o", tower),
        "check": ("check", tower),
        "simulate, until all rests": ("simulate", tower),
        "export to MJCF": ("export", tower, "-o", folder / "tower.xml"),
        "export to glTF": ("export", tower, "-o", folder / "tower.glb"),
    }
    for name, line in lines.items():
        report.figure(f"a tower of 2,000 planks: {name}", f"{seconds_for([*TURMBAU, *line]):.1f} s")


def refusals(report: Report, folder: Path) -> None:
    head, die = {"format": "turmbau-scene", "version": 1}, {"id": "d", "kind": "die", "position_mm": [0, 0, 8]}
    files = {
        "250,000 pieces": json.dumps(head | {"pieces": [die] * 250_000}),
        "500,000 actions": json.dumps(head | {"pieces": [], "actions": [{"by": "Ben", "do": "slap"}] * 500_000}),
        "5,000 pieces in one place": json.dumps(head | {"pieces": [die | {"id": f"d{n}"} for n in range(5000)]}),
        "100 MB": " " * 10**8,
    }
    for name, text in files.items():
        (folder / "large.json").write_text(text)
        seconds = seconds_for([*TURMBAU, "check", folder / "large.json"])
        report.figure(f"refusing {name}", f"{seconds:.2f} s", "2 s", seconds < 2)
    seconds = seconds_for([*TURMBAU, "solve", *["--card", "No brick is tilted"] * 5000])
    report.figure("refusing 5,000 cards", f"{seconds:.2f} s", "2 s", seconds < 2)


def trajectory_memory(report: Report, folder: Path) -> None:
    """Of 21 dice for over four hours, which is just under the limit of poses."""
    jobs = {"one frame's scene": ("trajectory.scene(-1)", 150), "saving": ("trajectory.save('t.npz')", 150)}
    jobs["reading its 239 MB of positions"] = ("trajectory.positions_mm", 400)
    for name, (job, most_mb) in jobs.items():
        [peak_mb] = printed_by(LONG_REST.format(job=job), folder)
        report.figure(f"the longest trajectory, {name}", f"{peak_mb:.0f} MB", f"{most_mb} MB", peak_mb < most_mb)


# The refusals come last, since their files raise this process's peak.
PARTS = {"growth": growths, "trajectory": trajectory_memory, "commands": commands, "refusals": refusals}


def main() -> int:
    report = Report("Limits")
    with tempfile.TemporaryDirectory() as folder:
        for name in sorted(sys.argv[1:] or PARTS, key=list(PARTS).index):
            PARTS[name](report, Path(folder))
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
