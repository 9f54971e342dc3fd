"""The speed of the table in motion, and of blame. Usage: python benchmarks/motion.py"""

import random
import sys
import time
from collections.abc import Iterator
from dataclasses import astuple, dataclass

import msgspec
from report import Report

from turmbau import Place, Push, Remove, Scene, Shake, Slap, check, die, simulate
from turmbau.physics.blame import find_causes
from turmbau.physics.episode import Episode
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.play import mischief
from turmbau.scene import samples
from turmbau.studies.laws.scenes import heap

SHAKE = mischief.shake("Ben", 20, 0.5)
FELLING = (SHAKE, mischief.blow("Ben", (0, 0, 320), 20, 0.6), mischief.push("Ben", "d16", 20, 0.9))


@dataclass(frozen=True)
class Run:
    pace: float
    """Simulated seconds a second."""
    slowest_pace: float
    """In half a simulated second."""
    blame_s: float
    fallen: int


def run(scene: Scene, holding: bool = True, times: int = 1) -> Run:
    """Each figure is the best of so many identical runs, since other work on the machine only ever slows one."""
    runs = [run_once(scene, holding) for _ in range(times)]
    paces, slowest_paces, blames_s, fallen = zip(*map(astuple, runs), strict=True)
    return Run(max(paces), max(slowest_paces), min(blames_s), fallen[0])


def run_once(scene: Scene, holding: bool) -> Run:
    waiting = sorted(scene.actions, key=lambda action: action.at_s)
    with Episode(scene, holding=holding) as episode:
        clock = [time.process_time()]
        while waiting or not episode.over:
            while waiting and tick_of(waiting[0].at_s) <= episode.world.ticks:
                episode.act(waiting.pop(0))
            episode.step()
            clock.append(time.process_time())
    find_causes(episode.record, episode.fallen)
    blame_s, span = time.process_time() - clock[-1], min(TICK_HZ // 2, len(clock) - 1)
    slowest_s = max(later - earlier for earlier, later in zip(clock, clock[span:], strict=False))
    return Run(episode.world.time_s / (clock[-1] - clock[0]), span / TICK_HZ / slowest_s, blame_s, len(episode.fallen))


def seconds_of(work, scene: Scene) -> float:
    began = time.process_time()
    work(scene)
    return time.process_time() - began


def paces(report: Report) -> None:
    for action in FELLING:
        found = run(samples.column().with_actions(action), times=3)
        told = f"{found.pace:.2f}× real time; {found.slowest_pace:.2f}× at its slowest; {found.fallen} fell"
        report.figure(f"21 dice felled by a {type(action).__name__.lower()}", told, "1×", found.pace >= 1)
    report.figure("21 dice slapped, which stand", f"{run(samples.column().with_actions(Slap(by='Ben'))).pace:.2f}×")

    towers = {f"{3 * layers} blocks": samples.jenga([(-1, 0, 1)] * layers) for layers in range(2, 19)}
    towers["54 blocks, thinned"] = samples.jenga([(-1, 0, 1), (-1, 1), (-1, 0, 1), (0,)] * 6)
    by_tower = {
        name: run(tower.with_actions(Push(by="Ben", target=tower.pieces[-2].id, velocity_mm_s=(0, 100, 0))), False).pace
        for name, tower in towers.items()
    }
    slowest = min(by_tower, key=by_tower.get)
    told = f"{by_tower[slowest]:.2f}× at the least, with {slowest}; {by_tower['54 blocks']:.2f}× with 54"
    report.figure("a nudged Jenga tower of 6–54 blocks, holding off", told, "0.5×", by_tower[slowest] >= 0.5)
    felled = run(samples.jenga().with_actions(Shake(by="Ben", amplitude_mm=44, hz=3, seconds=1, heading_deg=20)))
    told = f"{felled.pace:.2f}×; {felled.slowest_pace:.2f}× at its slowest; {felled.fallen} fell"
    report.figure("  54 shaken down", told, "0.5×", felled.pace >= 0.5)

    longest_s = max(seconds_of(check, Scene(tuple(heap(random.Random(seed), 12)))) for seed in range(100))
    report.figure("the longest check of 100 heaps of a dozen blocks", f"{longest_s:.1f} s", "10 s", longest_s < 10)


def two_actors() -> Iterator[tuple[str, Scene]]:
    """Both act on the one tower, so that replays must decide."""
    twenty, last = samples.column(20), die("d21", (1, 0, 328.5))
    late_shake = msgspec.structs.replace(SHAKE, at_s=0.05)
    yield "a placement, then a shake", twenty.with_actions(Place(by="Ada", piece=last), late_shake)
    yield "a shake, then a placement", twenty.with_actions(SHAKE, Place(by="Ada", at_s=0.03, piece=last))
    for action in FELLING:
        touch = Push(by="Ada", at_s=0.05, target="d1", velocity_mm_s=(0, 2, 0))
        yield f"a {type(action).__name__.lower()}, then a touch", samples.column().with_actions(action, touch)


def hundred_actions() -> Iterator[tuple[str, Scene]]:
    dice = [die(f"{name}{n}", (150 * n, 0, z)) for n in range(100) for name, z in (("a", 8), ("b", 24))]
    yield "far apart", Scene(dice, [Remove(by=f"P{n % 3}", at_s=n / 40, target=f"a{n}") for n in range(100)])
    for felling in (10, 50, 90):
        touches = [
            Push(by=f"P{n % 3}", at_s=n / 40, target=f"d{n % 4 + 1}", velocity_mm_s=(0, 2, 0)) for n in range(100)
        ]
        touches[felling] = msgspec.structs.replace(touches[felling], target="d8", velocity_mm_s=(900, 0, 0))
        yield f"on one column of 12, felled by number {felling + 1}", samples.column(12).with_actions(*touches)


def blame(report: Report) -> None:
    for name, scene in two_actors():
        found = run(scene, times=3)
        report.figure(f"blame for 21 dice after {name}", f"{found.blame_s:.2f} s after rest", "1 s", found.blame_s < 1)
    for name, scene in hundred_actions():
        alone = scene.with_actions(*(msgspec.structs.replace(action, by="P0") for action in scene.actions))
        one_s, three_s = seconds_of(simulate, alone), seconds_of(simulate, scene)
        told = f"{three_s / one_s:.1f} ({three_s:.1f} s against {one_s:.1f} s)"
        report.figure(f"100 actions {name}: three actors over one", told, "5", three_s <= 5 * one_s)


def main() -> int:
    report = Report("In motion")
    run(samples.column().with_actions(SHAKE))  # as in a game under way, the engines are open
    for part in (paces, blame):
        part(report)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
