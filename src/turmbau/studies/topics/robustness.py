"""What a given scene survives."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.base.sizes import Sizes
from turmbau.geometry.copying import jittered
from turmbau.geometry.loading import load_scene
from turmbau.geometry.posing import solids_of
from turmbau.judge import check
from turmbau.physics.episode import Episode
from turmbau.physics.statics import Stability, static_verdict
from turmbau.play.description import stability_line
from turmbau.scene import samples
from turmbau.scene.actions import Blow, PullPaper, Shake, Slap
from turmbau.scene.model import BARE_TABLE, Scene, Sheet, Table
from turmbau.studies.design import Case, Chart, Figure, Measure, Study, Trial, Values, sweep
from turmbau.studies.figures import select, shown, tidy, told
from turmbau.studies.parameters import Parameter, number, one_of
from turmbau.studies.witnesses import stands_in_simulation, threshold

_BY = "Tester"
# The unit, and the gentlest and the hardest that is tried.
_RANGES = {
    "tilt": ("deg", 0.0, 60.0),
    "shake": ("mm", 0.5, 128.0),
    "blow": ("m_s", 1.5, 48.0),
    "slap": ("mm", 0.3125, 10.0),
    "paper": ("m_s", 0.05, 6.4),
}
_UNITS = {"deg": "°", "mm": " mm", "m_s": " m/s"}
_HALVINGS = 4
_MOST_ROCKING_S = 2.0  # a tower that has not fallen by then only rocks
_TICKS_BETWEEN_LOOKS = 6


def _settled_scene(given: Any, sizes: Sizes, engine: str) -> Scene:
    if given is None:
        given = samples.buttressed_tower(sizes=sizes)
    scene = given if isinstance(given, Scene) else load_scene(given, sizes=sizes)
    report = check(scene.with_actions(), engine=engine)
    if not scene.tower or not report.stands:
        stability = Stability(report.stands, report.tilt_margin_deg, report.weakest_joint)
        raise InputError(f"the study needs something that stands. {stability_line(stability, report.facts.pieces)}")
    return report.scene


def _cases(given: Values) -> list[Case]:
    tests = given["test"]
    return [
        *(Case({"test": test}, 40 if test == "tilt" else 6) for test in tests if test != "placement"),
        *sweep(100, test=["placement"] * ("placement" in tests), error_mm=given["error_mm"]),
    ]


def _paper_under(scene: Scene, sizes: Sizes) -> Sheet:
    """The standard sheet, centred, and larger if it must be."""
    corners = solids_of(scene.tower).corners.reshape(-1, 3)[:, :2]
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    size = np.clip(np.ptp(corners, axis=0), sizes.paper_mm, 2000)
    return Sheet(center_mm=tuple(centre.tolist()), size_mm=tuple(size.tolist()))


def _disturbed(given: Values, heading_deg: float, strength: float) -> Scene:
    scene: Scene = given["scene"]
    match given["test"]:
        case "tilt":
            table = Table(tilt_deg=strength, downhill_deg=heading_deg, friction=scene.table.friction)
            return replace(scene, table=table)
        case "shake":
            shake = Shake(by=_BY, amplitude_mm=strength, hz=given["hz"], seconds=1, heading_deg=heading_deg)
            return scene.with_actions(shake)
        case "blow":
            top = scene.tower[int(solids_of(scene.tower).tops.argmax())].position_mm
            return scene.with_actions(Blow(by=_BY, at_mm=top, speed_mm_s=1000 * strength, heading_deg=heading_deg))
        case "slap":
            return scene.with_actions(Slap(by=_BY, amplitude_mm=strength, heading_deg=heading_deg))
    pull = PullPaper(by=_BY, speed_mm_s=1000 * strength, heading_deg=heading_deg)
    return replace(scene, paper=scene.paper or _paper_under(scene, given["set"]), actions=(pull,))


def _survives(scene: Scene, engine: str) -> bool:
    if not scene.actions:
        verdict = static_verdict(scene)
        return stands_in_simulation(scene, engine=engine) if verdict is None else verdict
    with Episode(scene, engine=engine) as episode:
        episode.act(scene.actions[0])
        while not (episode.over or episode.fallen or episode.undriven_s > _MOST_ROCKING_S):
            for _ in range(_TICKS_BETWEEN_LOOKS):
                episode.step()
        return not episode.fallen


def _first_fall(survives: Callable[[float], bool], strengths: Sequence[float]) -> float | None:
    """Goes along, since a harder jolt may fell less; then closes in on the first strength that fells."""
    for before, strength in zip([strengths[0], *strengths], strengths, strict=False):
        if not survives(strength):
            return threshold(survives, before, strength, _HALVINGS * (before != strength))[1]
    return None


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    scene, test, engine = given["scene"], given["test"], given["engine"]
    if test == "placement":
        copy = jittered(scene, given["error_mm"], rng)
        return Trial({"survives": _survives(copy, engine)}, copy)

    heading_deg, (unit, least, most) = round(rng.uniform(0, 360), 2), _RANGES[test]
    disturbed = partial(_disturbed, given, heading_deg)

    def survives(strength: float) -> bool:
        return _survives(disturbed(strength), engine)

    row: dict[str, Any] = {"heading_deg": heading_deg}
    if test == "tilt":
        limit = None if survives(most) else threshold(survives, least, most, 12)[1]
    else:
        strengths = [least * 2**step for step in range(round(math.log2(most / least)) + 1)]
        limit = _first_fall(survives, strengths)
        if test == "paper" and limit and survives(most):
            row["clean_pull_m_s"] = tidy(_first_fall(survives, strengths[::-1]) or limit)
    row |= {"falls": limit is not None, f"{test}_{unit}": limit and tidy(limit)}
    # The sample alternates between a tilt a tenth short of the limit and one a tenth beyond.
    probe = disturbed(min(limit * (1.1 if repeat % 2 else 0.9), most)) if limit and test == "tilt" else BARE_TABLE
    return Trial(row, disturbed(limit or most), probe)


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    for falls in select(figures, "falls"):
        unit, _, most = _RANGES[test := falls.where["test"]]
        what, sign = "A pull of the paper" if test == "paper" else f"A {test}", _UNITS[unit]
        for limit in select(figures, f"{test}_{unit}"):
            tried = f", from {limit.n} of {falls.n} headings" if limit.n < falls.n else ""
            yield f"{what} fells it at {told(limit, unit=sign)}{tried}; at worst, at {limit.least:.3g}{sign}."
        if not falls.value:
            yield f"{what} of up to {most:g}{sign} never felled it."
    for clean in select(figures, "clean_pull_m_s"):
        yield f"A pull faster than {told(clean, unit=' m/s')} leaves it standing again."
    for each in select(figures, "survives")[-1:]:
        yield f"Rebuilt with an error of {shown(each.where['error_mm'])} mm, {told(each, 'share')} of its copies stand."


STUDY = Study(
    name="robustness",
    question="What does this scene survive?",
    method=(
        "Each trial draws a heading, doubles the disturbance until a piece falls, and then closes in to 6%. Statics "
        "judges a tilt, where sliding counts too; {engine} moves the rest. A shake lasts a second, and a blow is "
        "aimed at the topmost piece. Under placement error the pieces are set down again, lowest first, each missing "
        "its place by a normal error along each axis, stopping at its neighbours, and leaning on what it leant on."
    ),
    parameters=(
        Parameter("scene", "SCENE is a scene file; by default, the demo's tower.", _settled_scene, takes="file"),
        Parameter("test", "What is done to it.", one_of((*_RANGES, "placement")), ",".join((*_RANGES, "placement"))),
        Parameter("error_mm", "The standard deviation of a placement.", number(0, 20), "0.5,1,2,4"),
        Parameter("hz", "The frequency of the shake.", number(0.5, 60), 3, "one"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("falls", "it fell within the range tried", "share"),
        Measure("tilt_deg", "the tilt at which something tips or slides"),
        Measure("shake_mm", "the least amplitude that fells a piece"),
        Measure("blow_m_s", "the least speed of air that does"),
        Measure("slap_mm", "the least slap that does"),
        Measure("paper_m_s", "the slowest pull that does"),
        Measure("clean_pull_m_s", "the fastest pull that does; above it, the paper comes out cleanly"),
        Measure("survives", "it stands when rebuilt", "share"),
    ),
    charts=(
        Chart(
            "limits",
            "The disturbance at which it falls, over all headings",
            ("tilt_deg", "shake_mm", "blow_m_s", "slap_mm", "paper_m_s", "clean_pull_m_s"),
            panels="test",
        ),
        Chart("placement", "The chance that it stands when rebuilt", ("survives",), "error_mm"),
    ),
    findings=_findings,
    sample=6,
)
