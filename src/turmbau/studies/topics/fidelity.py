"""The table against closed form, and against the laws of motion."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from turmbau.physics.episode import Episode
from turmbau.physics.simulation import simulate
from turmbau.physics.statics import static_verdict
from turmbau.physics.table_motion import ARM_RAMP_S
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_S
from turmbau.scene import samples, specimens
from turmbau.scene.actions import PullPaper
from turmbau.scene.builders import block, cylinder, die
from turmbau.scene.model import BARE_TABLE, Scene, Sheet, Table
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import ZERO, heading
from turmbau.studies.design import Case, Chart, Figure, Measure, Study, Trial, Values, sweep
from turmbau.studies.figures import select, tidy
from turmbau.studies.laws import LAWS
from turmbau.studies.laws.bench import Bench
from turmbau.studies.laws.shapes import CUTS
from turmbau.studies.parameters import Parameter, number, one_of
from turmbau.studies.witnesses import stands_in_simulation, threshold

_SEARCHED_SHARE = 0.2  # on either side of the exact limit; a greater error shows as this one
_HALVINGS = 8
_CREEP_S = 5.0
_ERRORS = ("statics_error_percent", "simulation_error_percent")


class Comparison(NamedTuple):
    quantity: str
    exact: float
    by_statics: float | None
    by_simulation: float
    scene: Scene


def _limit(what: str, exact: float, build: Callable[[float], Scene], rng: random.Random, bench: Bench) -> Comparison:
    """For scenes that stand below `exact`. The search starts off centre, or its first step would be the answer."""
    good, bad = (exact * (1 + side * _SEARCHED_SHARE * rng.uniform(0.8, 1)) for side in (-1, 1))

    def found_by(stands: Callable[[Scene], object]) -> float:
        return sum(threshold(lambda value: stands(build(value)), good, bad, _HALVINGS)) / 2

    by_statics, by_simulation = found_by(static_verdict), found_by(partial(stands_in_simulation, engine=bench.engine))
    return Comparison(what, exact, by_statics, by_simulation, build(rng.uniform(good, bad)))


def tilt_limit(count: int, heading_deg: float, rng: random.Random, bench: Bench) -> Comparison:
    """A column tips over a side of its foot, unless it slides first."""
    along = max(map(abs, heading(heading_deg)))
    exact = math.degrees(math.atan(min(bench.sizes.friction, 1 / (count * along))))
    column = samples.column(count, sizes=bench.sizes).pieces

    def tilted(degrees: float) -> Scene:
        return bench.scene(column, table=Table(tilt_deg=degrees, downhill_deg=heading_deg))

    return _limit(f"tilt of {count} dice, in degrees", exact, tilted, rng, bench)


def tipping(rng: random.Random, bench: Bench) -> Comparison:
    return tilt_limit(math.ceil(1.5 / bench.sizes.friction) + rng.randrange(5), rng.uniform(0, 360), rng, bench)


def sliding(rng: random.Random, bench: Bench) -> Comparison:
    return tilt_limit(1, rng.uniform(0, 360), rng, bench)


def overhang(rng: random.Random, bench: Bench) -> Comparison:
    """Each brick can stick out by 1/2k of its length, with k bricks from it up."""
    count, turn_deg = rng.randint(2, 6), rng.uniform(0, 360)
    exact = sum(bench.sizes.brick_length_mm / (2 * above) for above in range(1, count))

    def staircase(mm: float) -> Scene:
        return bench.scene(carried(samples.staircase(count, mm / exact, sizes=bench.sizes).pieces, ZERO, turn_deg))

    return _limit(f"overhang of {count} bricks, in mm", exact, staircase, rng, bench)


def leaning(rng: random.Random, bench: Bench) -> Comparison:
    """A ladder with thickness: it slips when the floor and the wall have both used up their friction."""
    sizes, turn_deg = bench.sizes, rng.uniform(0, 360)
    width, length, friction = sizes.brick_width_mm, sizes.brick_length_mm, sizes.friction
    exact = math.degrees(math.atan((2 * friction + (1 + friction**2) * width / length) / (1 - friction**2)))
    wall = block("wall", (2 * length, 2 * length, 2 * length), 30 * sizes.brick_mass_g, (length, 0, length))

    def ladder(degrees: float) -> Scene:
        pieces = [wall, samples.leaning_brick("red-1", "red", min(degrees, 88), sizes=sizes)]
        return bench.scene(carried(pieces, ZERO, turn_deg))

    return _limit("lean of a brick on a wall, in degrees", exact, ladder, rng, bench)


def _tips(what: str, piece: Piece, foot_mm: float, downhill_deg: float, rng: random.Random, bench: Bench) -> Comparison:
    """`foot_mm` is from under its centre of mass to the rim of its foot. The table is too rough for it to slide."""

    def tilted(degrees: float) -> Scene:
        return bench.scene([piece], table=Table(tilt_deg=degrees, downhill_deg=downhill_deg, friction=3))

    return _limit(
        f"tilt of {what}, in degrees", math.degrees(math.atan(foot_mm / piece.mass_centre_mm[2])), tilted, rng, bench
    )


def round_tipping(rng: random.Random, bench: Bench) -> Comparison:
    """A rounded block tips over the rim of its flat, and an upright cylinder over its own."""
    width, height = rng.uniform(15, 30), rng.uniform(40, 100)
    if rng.random() < 0.5:
        pillar = cylinder("pillar", width / 2, height, 20, (0, 0, height / 2))
        return _tips("a cylinder", pillar, width / 2, rng.uniform(0, 360), rng, bench)
    radius = rng.uniform(0.05, 0.25) * width
    rounded = block("block", (width, width, height), 20, (0, 0, height / 2), edge_radius_mm=radius)
    return _tips("a rounded block", rounded, width / 2 - radius, 90 * rng.randrange(4), rng, bench)


def lopsided(rng: random.Random, bench: Bench) -> Comparison:
    """An L and a loaded block tip by their true centres of mass."""
    post, off = rng.uniform(15, 30), rng.uniform(0.1, 0.3)
    if rng.random() < 0.5:
        ell = specimens.ell("ell", post, 2 * off * post)
        return _tips("an L", ell, post - ell.position_mm[0], 0, rng, bench)
    loaded = block("loaded", (post, post, 2 * post), 20, (0, 0, post), center_of_mass_mm=(off * post, 0, off * post))
    return _tips("a loaded block", loaded, (0.5 - off) * post, 0, rng, bench)


def arch(rng: random.Random, bench: Bench) -> Comparison:
    """A half circle of wedges stands up to a radius of about 9.3 times its thickness."""
    count, turn_deg = rng.randint(6, 20), rng.uniform(0, 360)

    def thinned(slenderness: float) -> Scene:
        built = specimens.arch(count, 1 / slenderness, sizes=bench.sizes)
        return built.with_pieces(carried(built.pieces, ZERO, turn_deg))

    exact = 1 / specimens.least_arch_thickness(count)
    return _limit(f"radius over thickness of an arch of {count}", exact, thinned, rng, bench)


def logs(rng: random.Random, bench: Bench) -> Comparison:
    """One log lies on two only with a friction of over 2 − √3 between them."""
    radius_mm, turn_deg = rng.uniform(8, 30), rng.uniform(0, 360)

    def smoothed(smoothness: float) -> Scene:
        built = specimens.logs(1 / smoothness, radius_mm, sizes=bench.sizes)
        return built.with_pieces(carried(built.pieces, ZERO, turn_deg))

    return _limit("1 over the friction between three logs", 1 / specimens.LEAST_LOG_FRICTION, smoothed, rng, bench)


def free_fall(rng: random.Random, bench: Bench) -> Comparison:
    drop_mm = rng.uniform(100, 1000)
    start_z = drop_mm + 3 * bench.sizes.die_edge_mm
    scene, fallen = bench.scene([die("d1", (0, 0, start_z), sizes=bench.sizes)]), [0.0]
    with Episode(scene, engine=bench.engine) as episode:
        while fallen[-1] < drop_mm:
            episode.step()
            fallen.append(start_z - episode.world.position_of("d1")[2])
    seconds = episode.world.time_s - TICK_S * (fallen[-1] - drop_mm) / (fallen[-1] - fallen[-2])
    exact = math.sqrt(2 * drop_mm / GRAVITY_MM_S2)
    return Comparison(f"fall of {drop_mm:.0f} mm, in seconds", exact, None, seconds, scene)


def paper_pull(rng: random.Random, bench: Bench) -> Comparison:
    """A tile speeds up by μg until the paper's edge has passed, and slows down over the same distance."""
    speed, reach_mm, grip = rng.uniform(2000, 3000), rng.uniform(80, 140), bench.sizes.friction * GRAVITY_MM_S2
    riding_s = (speed - math.sqrt(speed**2 - 2 * grip * (reach_mm + speed * ARM_RAMP_S / 2))) / grip
    tile, paper = block("tile", (30, 30, 6), 4, (0, 0, 3)), Sheet(size_mm=(2 * reach_mm, 2 * reach_mm))
    pull = PullPaper(by="Tester", speed_mm_s=speed, heading_deg=90 * rng.randrange(4))
    drag_mm = simulate(scene := bench.scene([tile], pull, paper=paper), engine=bench.engine).max_drift_mm
    return Comparison(f"drag at {speed / 1000:.1f} m/s, in mm", grip * riding_s**2, None, drag_mm, scene)


def creep(rng: random.Random, bench: Bench) -> Comparison:
    scene = samples.column(count := rng.randint(8, 21), sizes=bench.sizes)
    drift = simulate(scene, _CREEP_S, holding=False, engine=bench.engine).max_drift_mm
    return Comparison(f"drift of {count} dice, in mm", 0.0, None, drift, scene)


_IN_CLOSED_FORM = (
    tipping,
    sliding,
    overhang,
    leaning,
    round_tipping,
    lopsided,
    arch,
    logs,
    free_fall,
    paper_pull,
    creep,
)
_EXPERIMENTS = {experiment.__name__.replace("_", "-"): experiment for experiment in _IN_CLOSED_FORM}
_NAMES = (*_EXPERIMENTS, *LAWS)


def _cases(given: Values) -> list[Case]:
    """A law draws its own friction."""
    laws = [name for name in given["experiment"] if name in LAWS]
    others = [name for name in given["experiment"] if name not in LAWS]
    return [*sweep(5, experiment=others, friction=given["friction"]), *sweep(4, experiment=laws)]


def _law_trial(name: str, rng: random.Random, bench: Bench) -> Trial:
    found = LAWS[name](rng, bench)
    row: dict[str, object] = {"holding": bench.holding, "shape": bench.cut, "quantity": found.quantity}
    row |= {"limit": tidy(found.limit), "violated": found.violated}
    if math.isfinite(found.value):
        row |= {"simulation": tidy(found.value), "percent_of_limit": round(100 * found.value / found.limit, 4)}
    return Trial(row, found.scene, probe=BARE_TABLE)


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    name, engine, sizes = given["experiment"], given["engine"], given["set"]
    if name in LAWS:
        return _law_trial(name, rng, Bench(repeat % 2 == 0, engine, sizes, rng.choice(list(CUTS))))
    found = _EXPERIMENTS[name](rng, Bench(False, engine, replace(sizes, friction=given["friction"])))
    row: dict[str, object] = {"quantity": found.quantity, "exact": tidy(found.exact)}
    for witness, value in (("statics", found.by_statics), ("simulation", found.by_simulation)):
        if value is not None:
            row[witness] = tidy(value)
            if found.exact:
                row[f"{witness}_error_percent"] = round(100 * abs(value / found.exact - 1), 4)
            else:
                row["drift_mm"] = tidy(value)
    return Trial(row, found.scene)


def _law_finding(figures: Sequence[Figure], name: str) -> str:
    (violated,) = select(figures, "violated", experiment=name)
    if violated.value:
        return f"the law is violated in {round(violated.value * violated.n)} of {violated.n} scenes"
    (nearness,) = select(figures, "percent_of_limit", experiment=name)
    return f"the law holds in all {violated.n} scenes, and the worst uses {nearness.most:.0f}% of its limit"


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    for name in dict.fromkeys(each.where["experiment"] for each in figures if each.where):
        title = name.capitalize().replace("-", " ")
        if name in LAWS:
            yield f"{title}: {_law_finding(figures, name)}."
            continue
        worst = [
            f"{max(each.most for each in errors):.2g}% by {measure.split('_')[0]}"
            for measure in _ERRORS
            if (errors := select(figures, measure, experiment=name))
        ]
        if not worst:  # the exact answer is 0, so there is no share of it
            worst = [f"{max(each.most for each in select(figures, 'drift_mm')):.2g} mm"]
        yield f"{title}: the worst error is {' and '.join(worst)}."


STUDY = Study(
    name="fidelity",
    question="How close is the table to closed form, and does it obey the laws of motion?",
    method=(
        "Each trial draws its sizes and heading, and works out the exact answer. Limits are bisected to 0.1%, once by "
        "statics and once by {engine} with holding off, where a scene stands if it has stayed for two seconds. Free "
        "fall is the time to the table, the paper pull is how far a tile is dragged along, and creep is the drift of "
        "a column in five seconds. The other experiments are laws: each draws a scene and measures it against a "
        "limit, with pieces of a drawn shape, and with holding on and off by turns."
    ),
    parameters=(
        Parameter("experiment", f"Of {', '.join(_NAMES)}.", one_of(_NAMES), ",".join(_NAMES)),
        Parameter("friction", "Between any two things.", number(0.1, 0.9), "0.3,0.5"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure(_ERRORS[0], "how far statics is from the exact answer"),
        Measure(_ERRORS[1], "how far {engine} is"),
        Measure("drift_mm", "with holding off; with it on, there is none"),
        Measure("violated", "a law is violated", "share"),
        Measure("percent_of_limit", "how near a law's quantity comes to its limit"),
    ),
    charts=(
        Chart("errors", "The mean error against closed form, in per cent", _ERRORS),
        Chart("laws", "How near each law comes to its limit, in per cent", ("percent_of_limit",)),
    ),
    findings=_findings,
    sample=2,
)
