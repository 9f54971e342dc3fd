"""The table against closed form."""

import random
from collections.abc import Iterator, Sequence

from turmbau.studies.design import Case, Chart, Figure, Measure, Study, Trial, Values, sweep
from turmbau.studies.experiments import EXPERIMENTS
from turmbau.studies.figures import select, tidy
from turmbau.studies.parameters import Parameter, number, one_of

_ERRORS = ("statics_error_percent", "simulation_error_percent")


def _cases(given: Values) -> list[Case]:
    return sweep(5, experiment=given["experiment"], friction=given["friction"])


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    found = EXPERIMENTS[given["experiment"]](given["friction"], rng)
    row: dict[str, object] = {"quantity": found.quantity, "exact": tidy(found.exact)}
    for witness, value in (("statics", found.by_statics), ("simulation", found.by_simulation)):
        if value is not None:
            row[witness] = tidy(value)
            if found.exact:
                row[f"{witness}_error_percent"] = round(100 * abs(value / found.exact - 1), 4)
            else:
                row["drift_mm"] = tidy(value)
    return Trial(row, found.scene)


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    for name in dict.fromkeys(each.where["experiment"] for each in figures if each.where):
        worst = [
            f"{max(each.most for each in errors):.2g}% by {measure.split('_')[0]}"
            for measure in _ERRORS
            if (errors := select(figures, measure, experiment=name))
        ]
        drifts = [f"{max(each.most for each in drifts):.2g} mm" for drifts in [select(figures, "drift_mm")] if drifts]
        yield f"{name.capitalize().replace('-', ' ')}: the worst error is {' and '.join(worst or drifts)}."


STUDY = Study(
    name="fidelity",
    question="How close is the table to closed form?",
    method=(
        "Each trial draws its sizes and heading, and works out the exact answer. Limits are bisected to 0.1%, once by "
        "statics and once by PyBullet with holding off, where a scene stands if it has stayed for two seconds. Free "
        "fall is the time to the table, the paper pull is how far a tile is dragged along, and creep is the drift of "
        "a column in five seconds."
    ),
    parameters=(
        Parameter("experiment", f"Of {', '.join(EXPERIMENTS)}.", one_of(tuple(EXPERIMENTS)), ",".join(EXPERIMENTS)),
        Parameter("friction", "Between any two things.", number(0.1, 0.9), "0.3,0.5"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure(_ERRORS[0], "how far statics is from the exact answer"),
        Measure(_ERRORS[1], "how far PyBullet is"),
        Measure("drift_mm", "with holding off; with it on, there is none"),
    ),
    charts=(Chart("errors", "The mean error against closed form, in per cent", _ERRORS),),
    findings=_findings,
    sample=2,
)
