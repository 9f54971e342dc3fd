"""What our engines cost over bare ones, and whether they agree. Usage: python benchmarks/engines.py [PART…]

The parts are collapses, game, agreement and memory.
"""

import math
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator

import clear_scenes
import msgspec
import psutil
from peer_engines import tuned_mujoco
from report import Report, in_parallel

from turmbau import Push, Scene, Throw, die, new_game, simulate
from turmbau.physics.engines import ENGINES
from turmbau.physics.statics import static_verdict
from turmbau.scene import samples
from turmbau.scene.rotations import heading, vector
from turmbau.studies.witnesses import stands_in_simulation

BARE = (0.002, 0.9999, "elliptic", 0.01)  # the margin is on each of two pieces
REPEATS = 3
GAMES = 40


def flick(target: str, heading_deg: float) -> Push:
    return Push(by="Ben", target=target, velocity_mm_s=vector(3000 * part for part in heading(heading_deg)))


def dice_collapses() -> Iterator[Scene]:
    for target, heading_deg in (("d2", 0), ("d3", 130), ("d5", 45), ("d8", 75), ("d11", 200), ("d14", 20)):
        yield samples.column().with_actions(flick(target, heading_deg))
    for x, y, _ in map(heading, (20, 75)):
        yield samples.dice_at([(0.9 * level * x, 0.9 * level * y) for level in range(21)])


def jenga_collapses() -> Iterator[Scene]:
    """In each, a player has taken out a block too many."""
    thinned, full = samples.jenga([(-1, 0, 1), (-1, 1), (-1, 0, 1), (0,)] * 6), samples.jenga()
    for tower, taken in ((thinned, [3]), (thinned, [13]), (full, [6, 7])):
        yield tower.with_pieces(piece for place, piece in enumerate(tower.pieces) if place not in taken)


def ours_and_bare_s(scene: Scene) -> tuple[float, float, int]:
    """All of `simulate`, against the stepping alone for as long. Each is its best of a few runs, taken in turns."""
    ours_s = bare_s = math.inf
    for _ in range(REPEATS):
        began = time.process_time()
        outcome = simulate(scene, engine="mujoco")
        ours_s = min(ours_s, time.process_time() - began)
        bare = tuned_mujoco(BARE, scene)
        began = time.process_time()
        bare.advance(outcome.seconds)
        bare_s = min(bare_s, time.process_time() - began)
    assert outcome.at_rest and outcome.fallen
    return ours_s, bare_s, len(outcome.fallen)


def collapses(report: Report) -> None:
    for name, scenes, most in (
        ("21 dice collapsing", dice_collapses(), 2),
        ("a Jenga tower collapsing", jenga_collapses(), 2),
    ):
        ours_s, bare_s, fallen = zip(*map(ours_and_bare_s, scenes), strict=True)
        ratio, ratios = sum(ours_s) / sum(bare_s), [ours / bare for ours, bare in zip(ours_s, bare_s, strict=True)]
        told = f"{ratio:.2f}× ({min(ratios):.2f}–{max(ratios):.2f}× in {len(ratios)} scenes; "
        told += f"{sum(ours_s) / len(ratios):.2f} s each; {min(fallen)}–{max(fallen)} fell)"
        report.figure(f"{name}, on MuJoCo, over bare MuJoCo", told, f"{most}×", ratio <= most)


def game(report: Report) -> None:
    began, turns = time.process_time(), 0
    for seed in range(GAMES):
        played = new_game("dice", bots=4, seed=seed)
        played.advance()
        turns += played.view(None)["turns"]
    seconds = time.process_time() - began
    told = f"{seconds / GAMES:.2f} s a game; {1000 * seconds / turns:.0f} ms a turn"
    report.figure(f"{GAMES} four-bot dice games on the default engine", told)


def verdicts(seed: int) -> tuple[str, bool, bool, bool]:
    kind, scene = clear_scenes.draw(seed, clear_scenes.KINDS | clear_scenes.SHAPED_KINDS)
    return kind, static_verdict(scene), *(stands_in_simulation(scene, engine=engine) for engine in ENGINES)


def agreement(report: Report, count: int = 1000) -> None:
    found = in_parallel(verdicts, range(count))
    apart = [(seed, kind) for seed, (kind, _, bullet, mujoco, _) in enumerate(found) if bullet != mujoco]
    report.figure("scenes over 0.5° from their limit", str(dict(Counter(kind for kind, *_ in found))))
    told = f"{count - len(apart)} of {count}, of which {sum(row[1] for row in found)} stand; not on {apart}"
    report.figure("  MuJoCo and PyBullet agree, with holding off", told, "99%", len(apart) <= count / 100)
    for place, engine in enumerate(ENGINES, 2):
        report.figure(f"  {engine} agrees with statics", f"{sum(row[1] == row[place] for row in found)} of {count}")


def peaks_mb(engine: str) -> list[float]:
    """In each 2,000 calls. Sizes, counts and actions vary, as caches would feel it."""
    rng, megabytes = random.Random(0), []
    for call in range(10_000):
        column = samples.column(rng.randint(1, 21))
        odd = msgspec.structs.replace(die("odd", (-40, 0, 12)), size_mm=(rng.uniform(10, 20), 16, 16))
        throw = Throw(by="Ada", piece=odd, velocity_mm_s=(100, 0, 0))
        simulate(column.with_actions(throw), 1 / 120, holding=call % 2 == 0, engine=engine)
        megabytes.append(psutil.Process().memory_info().rss / 2**20)
    return [max(megabytes[start : start + 2000]) for start in range(0, len(megabytes), 2000)]


def memory(report: Report) -> None:
    for engine, peaks in zip(ENGINES, in_parallel(peaks_mb, ENGINES), strict=True):
        told = f"{peaks[-1] - peaks[0]:+.1f} MB (peaks of {', '.join(f'{peak:.1f}' for peak in peaks)} MB)"
        report.figure(f"memory over 10,000 calls of simulate, on {engine}", told, "10 MB", peaks[-1] < peaks[0] + 10)


def main(names: list[str]) -> int:
    report, parts = Report("The engines"), {part.__name__: part for part in (collapses, game, agreement, memory)}
    for name in names or parts:
        parts[name](report)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
