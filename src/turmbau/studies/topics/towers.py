"""A data set of random towers."""

import random
from collections.abc import Iterator, Sequence

from turmbau.geometry.facts import facts_record
from turmbau.judge import check
from turmbau.scene.model import Scene
from turmbau.scene.samples import dice_at, random_walk
from turmbau.studies.design import Case, Chart, Figure, Measure, Study, Trial, Values, sweep
from turmbau.studies.figures import label, select, tidy, told
from turmbau.studies.parameters import Parameter, number, one_of, whole
from turmbau.studies.random_towers import random_blocks, random_tower

_KINDS = ("blocks", "dice", "bricks")
_USUAL_SPREADS_MM = {"blocks": (5.0, 7.5, 10.0), "dice": (1.0, 1.75, 2.5)}


def _cases(given: Values) -> list[Case]:
    return [
        case
        for kind in given["kind"]
        for case in (
            sweep(100, kind=[kind], pieces=given["pieces"], spread_mm=given["spread_mm"] or _USUAL_SPREADS_MM[kind])
            if kind != "bricks"
            else sweep(100, kind=[kind])
        )
    ]


def _scene(given: Values, rng: random.Random) -> Scene:
    if given["kind"] == "bricks":
        return Scene(tuple(random_tower(rng.getrandbits(62), "pink")))
    if given["kind"] == "blocks":
        return Scene(tuple(random_blocks(rng, given["pieces"], given["spread_mm"])))
    return dice_at(random_walk(rng, given["pieces"], given["spread_mm"]))


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    scene = _scene(given, rng)
    as_built = check(scene, static=True)
    report = check(scene, engine=given["engine"]) if as_built.stands is None else as_built
    facts = facts_record(as_built.facts)
    row = {
        "stands": report.stands,
        "judged_by": "statics" if report is as_built else "simulation",
        "tilt_margin_deg": tidy(report.tilt_margin_deg or 0),
        "weakest_joint": report.weakest_joint and str(report.weakest_joint),
        **{key: value for key, value in facts.items() if key != "pieces"},
        "facts": facts["pieces"],
    }
    return Trial(row, scene)


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    shares = select(figures, "stands")
    standing, count = sum(round(each.value * each.n) for each in shares), sum(each.n for each in shares)
    yield f"Of {count} towers, {standing} stand. towers.jsonl has each with its scene and facts."
    evenest = min(shares, key=lambda figure: abs(figure.value - 0.5))
    yield f"The most even set is {label(evenest.where)}, where {told(evenest, 'share')} stand."


STUDY = Study(
    name="towers",
    question="A data set of random towers: which of them stand?",
    method=(
        "Blocks come in level layers of one or two, of random size and heading, and dice in one column. Each layer is "
        "set off from the one below by a normal step along each axis. Bricks are five to nine of TowerBrix's, some "
        "leaning, and are built so that they stand. Statics gives the verdict, or {engine} where statics cannot tell. "
        "The facts are of the tower as it was built."
    ),
    parameters=(
        Parameter("kind", "blocks, dice or bricks.", one_of(_KINDS), ",".join(_KINDS)),
        Parameter("pieces", "How many blocks or dice.", whole(1, 30), 10),
        Parameter("spread_mm", "The standard deviation of a step. By default, three for each kind.", number(0, 50)),
        Parameter("pictures", "Also draw each tower.", bool, False, "flag"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("stands", "the tower stands", "share"),
        Measure("tilt_margin_deg", "the least tilt that upsets it; 0 if it falls"),
        Measure("height_mm", "as built"),
    ),
    charts=(
        Chart("standing", "The share of towers that stand", ("stands",), "spread_mm", "kind"),
        Chart("margin", "The mean tilt margin, in degrees", ("tilt_margin_deg",)),
    ),
    findings=_findings,
    sample=10,
    data_set="towers.jsonl",
)
