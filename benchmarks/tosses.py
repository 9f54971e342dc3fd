"""Each engine against real tosses of a cube, tracked by camera. Usage: python benchmarks/tosses.py"""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from report import Report, in_parallel
from scipy.spatial.transform import Rotation, Slerp

from turmbau import Scene, Throw, block, simulate
from turmbau.physics.engines import ENGINES
from turmbau.physics.ticks import TICK_HZ, TICK_S

EDGE_MM, MASS_G, FRICTION, BOUNCE = 104.8, 370, 0.18, 0.125  # as measured; nothing is fitted
CAMERA_HZ = 148
MOST_PERCENT = 14.5


@dataclass(frozen=True)
class Toss:
    positions_mm: np.ndarray
    rotations: np.ndarray
    velocity_mm_s: list[float]
    spin_rad_s: list[float]


def real_tosses() -> list[Toss]:
    with np.load(Path(__file__).parent / "real" / "cube-tosses.npz") as file:
        starts = np.flatnonzero(np.diff(file["toss"])) + 1
        paths = (np.split(file[name].astype(float), starts) for name in ("positions_mm", "rotations"))
        return list(map(Toss, *paths, file["velocity_mm_s"].tolist(), file["spin_rad_s"].tolist()))


def errors(engine: str | None, toss: Toss) -> tuple[float, float]:
    """Over all frames: the mean distance of the centres in per cent of the edge, and the mean angle in degrees."""
    cube = block("cube", (EDGE_MM,) * 3, MASS_G, toss.positions_mm[0].tolist(), toss.rotations[0].tolist())
    throw = Throw(by="Ada", piece=cube, velocity_mm_s=toss.velocity_mm_s, spin_rad_s=toss.spin_rad_s)
    times_s = np.arange(len(toss.positions_mm)) / CAMERA_HZ
    scene = Scene((), (throw,), FRICTION, bounce=BOUNCE)
    ours = simulate(scene, times_s[-1] + TICK_S, engine=engine, record_hz=TICK_HZ).trajectory
    centres = np.column_stack([np.interp(times_s, ours.times_s, part) for part in ours.positions_mm[:, 0].T])
    poses = Slerp(ours.times_s, Rotation.from_quat(ours.rotations[:, 0].copy()))(times_s)
    angles = (poses * Rotation.from_quat(toss.rotations).inv()).magnitude()
    return 100 * np.linalg.norm(centres - toss.positions_mm, axis=1).mean() / EDGE_MM, np.degrees(angles.mean())


def main() -> int:
    tosses = real_tosses()
    report = Report(f"{len(tosses)} real tosses of a cube")
    for engine in (None, *ENGINES):
        found = np.array(in_parallel(partial(errors, engine), tosses))
        (percent, degrees), (doubt, _) = found.mean(axis=0), found.std(axis=0) / np.sqrt(len(found))
        told = f"{percent:.1f}% of the edge (standard error {doubt:.1f}), and {degrees:.1f}°"
        target = () if engine else (f"{MOST_PERCENT}%", percent <= MOST_PERCENT)
        report.figure(f"mean error, on {engine or 'the default'}", told, *target)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
