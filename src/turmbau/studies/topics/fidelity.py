"""The table against closed form, and against the laws of motion."""

import math
import random
from collections.abc import Iterator, Sequence

from turmbau.scene.model import BARE_TABLE
from turmbau.studies.design import Case, Chart, Figure, Measure, Study, Trial, Values, sweep
from turmbau.studies.experiments import EXPERIMENTS
from turmbau.studies.figures import select, tidy
from turmbau.studies.laws import LAWS
from turmbau.studies.laws.bench import Bench
from turmbau.studies.parameters import Parameter, number, one_of

_ERRORS = ("statics_error_percent", "simulation_error_percent")
_NAMES = (*EXPERIMENTS, *LAWS)


def _cases(given: Values) -> list[Case]:
    """A law draws its own friction."""
    laws = [name for name in given["experiment"] if name in LAWS]
    others = [name for name in given["experiment"] if name not in LAWS]
    return [*sweep(5, experiment=others, friction=given["friction"]), *sweep(4, experiment=laws)]


def _law_trial(name: str, rng: random.Random, bench: Bench) -> Trial:
    found = LAWS[name](rng, bench)
    row = {"holding": bench.holding, "quantity": found.quantity, "limit": tidy(found.limit), "violated": found.violated}
    if math.isfinite(found.value):
        row |= {"simulation": tidy(found.value), "percent_of_limit": round(100 * found.value / found.limit, 4)}
    return Trial(row, found.scene, probe=BARE_TABLE)


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    if given["experiment"] in LAWS:
        return _law_trial(
            given["experiment"], rng, Bench(holding=repeat % 2 == 0, engine=given["engine"], sizes=given["set"])
        )
    found = EXPERIMENTS[given["experiment"]](given["friction"], rng, given["engine"], given["set"])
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
        drifts = [f"{max(each.most for each in drifts):.2g} mm" for drifts in [select(figures, "drift_mm")] if drifts]
        yield f"{title}: the worst error is {' and '.join(worst or drifts)}."


STUDY = Study(
    name="fidelity",
    question="How close is the table to closed form, and does it obey the laws of motion?",
    method=(
        "Each trial draws its sizes and heading, and works out the exact answer. Limits are bisected to 0.1%, once by "
        "statics and once by {engine} with holding off, where a scene stands if it has stayed for two seconds. Free "
        "fall is the time to the table, the paper pull is how far a tile is dragged along, and creep is the drift of "
        "a column in five seconds. The other experiments are laws: each draws a scene and measures it against a "
        "limit, with holding on and off by turns."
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
