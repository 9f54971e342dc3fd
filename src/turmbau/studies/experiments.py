"""Experiments whose answer is known in closed form."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import msgspec

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.episode import Episode
from turmbau.physics.simulation import simulate
from turmbau.physics.statics import static_verdict
from turmbau.physics.table_motion import ARM_RAMP_S
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene import samples
from turmbau.scene.actions import PullPaper
from turmbau.scene.model import Scene, Sheet, Table, scene_of
from turmbau.scene.pieces import block, carried, die
from turmbau.studies.witnesses import stands_in_simulation, threshold

_SEARCHED_SHARE = 0.2  # on either side of the exact limit; a greater error shows as this one
_HALVINGS = 8
_CREEP_S = 5.0


@dataclass(frozen=True)
class Comparison:
    quantity: str
    exact: float
    by_statics: float | None
    by_simulation: float
    scene: Scene


def _limit(
    quantity: str, exact: float, build: Callable[[float], Scene], rng: random.Random, engine: str | None
) -> Comparison:
    """For scenes that stand below `exact`. The search starts off centre, or its first step would be the answer."""
    good, bad = (exact * (1 + side * _SEARCHED_SHARE * rng.uniform(0.8, 1)) for side in (-1, 1))

    def found_by(stands: Callable[[Scene], object]) -> float:
        return sum(threshold(lambda value: stands(build(value)), good, bad, _HALVINGS)) / 2

    by_statics, by_simulation = found_by(static_verdict), found_by(partial(stands_in_simulation, engine=engine))
    return Comparison(quantity, exact, by_statics, by_simulation, build(rng.uniform(good, bad)))


def tilt_limit(
    count: int,
    heading_deg: float,
    friction: float,
    rng: random.Random,
    engine: str | None = None,
    sizes: Sizes = ASSUMED,
) -> Comparison:
    """A column tips over a side of its foot, unless it slides first."""
    along = max(abs(math.cos(math.radians(heading_deg))), abs(math.sin(math.radians(heading_deg))))
    exact = math.degrees(math.atan(min(friction, 1 / (count * along))))

    def tilted(degrees: float) -> Scene:
        return scene_of(
            sizes,
            samples.column(count, sizes=sizes).pieces,
            friction=friction,
            table=Table(tilt_deg=degrees, downhill_deg=heading_deg),
        )

    return _limit(f"tilt of {count} dice, in degrees", exact, tilted, rng, engine)


def tipping(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    return tilt_limit(math.ceil(1.5 / friction) + rng.randrange(5), rng.uniform(0, 360), friction, rng, engine, sizes)


def sliding(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    return tilt_limit(1, rng.uniform(0, 360), friction, rng, engine, sizes)


def overhang(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    """Each brick can stick out by 1/2k of its length, with k bricks from it up."""
    count, turn_deg = rng.randint(2, 6), rng.uniform(0, 360)
    exact = sum(sizes.brick_length_mm / (2 * above) for above in range(1, count))

    def staircase(mm: float) -> Scene:
        return scene_of(
            sizes,
            tuple(carried(samples.staircase(count, mm / exact, sizes=sizes).pieces, (0, 0, 0), turn_deg)),
            friction=friction,
        )

    return _limit(f"overhang of {count} bricks, in mm", exact, staircase, rng, engine)


def leaning(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    """A ladder with thickness: it slips when the floor and the wall have both used up their friction."""
    width, length, turn_deg = sizes.brick_width_mm, sizes.brick_length_mm, rng.uniform(0, 360)
    exact = math.degrees(math.atan((2 * friction + (1 + friction**2) * width / length) / (1 - friction**2)))
    wall = block("wall", (2 * length, 2 * length, 2 * length), 30 * sizes.brick_mass_g, (length, 0, length))

    def ladder(degrees: float) -> Scene:
        pieces = [wall, samples.leaning_brick("red-1", "red", min(degrees, 88), sizes=sizes)]
        return scene_of(sizes, tuple(carried(pieces, (0, 0, 0), turn_deg)), friction=friction)

    return _limit("lean of a brick on a wall, in degrees", exact, ladder, rng, engine)


def free_fall(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    drop_mm, edge = rng.uniform(100, 1000), sizes.die_edge_mm
    scene = scene_of(sizes, (die("d1", (0, 0, drop_mm + 3 * edge), sizes=sizes),), friction=friction)
    with Episode(scene, engine=engine) as episode:
        fallen = [0.0]
        while fallen[-1] < drop_mm:
            episode.step()
            fallen.append(drop_mm + 3 * edge - episode.world.position_of("d1")[2])
    seconds = episode.world.time_s - TICK_S * (fallen[-1] - drop_mm) / (fallen[-1] - fallen[-2])
    return Comparison(
        f"fall of {drop_mm:.0f} mm, in seconds", math.sqrt(2 * drop_mm / GRAVITY_MM_S2), None, seconds, scene
    )


def paper_pull(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    """A tile speeds up by μg until the paper's edge has passed, and slows down over the same distance."""
    speed, reach_mm, grip = rng.uniform(2000, 3000), rng.uniform(80, 140), friction * GRAVITY_MM_S2
    riding_s = (speed - math.sqrt(speed**2 - 2 * grip * (reach_mm + speed * ARM_RAMP_S / 2))) / grip
    scene = scene_of(
        sizes,
        (block("tile", (30, 30, 6), 4, (0, 0, 3)),),
        actions=(PullPaper(by="Tester", speed_mm_s=speed, heading_deg=90 * rng.randrange(4)),),
        friction=friction,
        paper=Sheet(size_mm=(2 * reach_mm, 2 * reach_mm)),
    )
    quantity = f"drag at {speed / 1000:.1f} m/s, in mm"
    return Comparison(quantity, grip * riding_s**2, None, simulate(scene, engine=engine).max_drift_mm, scene)


def creep(friction: float, rng: random.Random, engine: str | None, sizes: Sizes) -> Comparison:
    count = rng.randint(8, 21)
    scene = msgspec.structs.replace(samples.column(count, sizes=sizes), friction=friction)
    drift = simulate(scene, _CREEP_S, holding=False, engine=engine).max_drift_mm
    return Comparison(f"drift of {count} dice, in mm", 0.0, None, drift, scene)


EXPERIMENTS: dict[str, Callable[[float, random.Random, str | None, Sizes], Comparison]] = {
    each.__name__.replace("_", "-"): each
    for each in (tipping, sliding, overhang, leaning, free_fall, paper_pull, creep)
}
