"""A study with its parameters settled, and the running of its trials. Nothing here depends on who runs them."""

import hashlib
import json
import platform
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import msgspec

from turmbau.errors import InputError, SetupError, located, unknown
from turmbau.resources import asset
from turmbau.sizes import sizes
from turmbau.studies.catalogue import find_study
from turmbau.studies.design import Study, Values
from turmbau.studies.journal import Entry
from turmbau.studies.parameters import whole
from turmbau.studies.witnesses import both_verdicts

MOST_TRIALS = 10**7
MOST_CASES = 2000
PICTURE_PIXELS = (400, 400)


@cache
def versions() -> dict[str, str]:
    """`code` tells two checkouts apart that have the same version number."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in (*sorted(package.rglob("*.py")), *sorted(asset().glob("[dgs]*/*"))):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    libraries = {name: version(name) for name in ("turmbau", "pybullet", "highspy", "numpy", "python-sat")}
    return {**libraries, "python": ".".join(platform.python_version_tuple()[:2]), "code": digest.hexdigest()[:12]}


def _conditions() -> Values:
    return {**versions(), "sizes": msgspec.json.encode(sizes()).decode()}


@dataclass(frozen=True)
class Series:
    """The trials of one case. It is all that a worker needs."""

    study: str
    seed: int
    case: Values
    shared: Values
    """The parameters that are not swept."""
    sample: int
    conditions: Values

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(vars(self)).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Plan:
    study: Study
    seed: int
    sample: int
    parameters: Values
    series: Sequence[Series]
    counts: Sequence[int]

    @staticmethod
    def of(name: str, given: Values, trials: int | None, seed: int, sample: int | None) -> "Plan":
        study = find_study(name)
        known = {parameter.name: parameter for parameter in study.parameters}
        for stray in given.keys() - known.keys():
            raise unknown("parameter", stray, known)
        parameters = {name: parameter.settle(given.get(name)) for name, parameter in known.items()}
        with located("trials"):
            trials = None if trials is None else whole(1, MOST_TRIALS)(trials)
        with located("sample"):
            sample = study.sample if sample is None else whole(0, MOST_TRIALS)(sample)
        if not isinstance(seed, int):
            raise InputError(f"seed: {seed!r} is not a whole number")
        cases = study.cases(parameters)
        if not 0 < len(cases) <= MOST_CASES:
            raise InputError(f"the sweep has {len(cases)} cases; it needs from 1 to {MOST_CASES}")
        shared = {name: value for name, value in parameters.items() if known[name].takes != "sweep"}
        series = [Series(study.name, seed, case.values, shared, sample, _conditions()) for case in cases]
        counts = [case.trials if case.exhaustive or trials is None else trials for case in cases]
        return Plan(study, seed, sample, parameters, series, counts)

    @property
    def numbering(self) -> list[tuple[str, int, int]]:
        """For each case: its key, the number of its first trial, and how many it has."""
        return [(each.key, 1 + sum(self.counts[:at]), self.counts[at]) for at, each in enumerate(self.series)]


class Batch(NamedTuple):
    entries: list[Entry]
    seconds: float


def run_trials(series: Series, repeats: Sequence[int]) -> Batch:
    for name, own in _conditions().items():
        if own != series.conditions[name]:
            raise SetupError(
                f"a worker has {name} {own}, but the study has {series.conditions[name]}; "
                "install the same turmbau and libraries everywhere"
            )
    began, study, entries = time.monotonic(), find_study(series.study), []
    drawn_for = {name: value for name, value in series.case.items() if name not in study.paired}
    for repeat in repeats:
        chance = random.Random(json.dumps([series.seed, series.study, drawn_for, repeat]))
        trial = study.trial({**series.shared, **series.case}, chance, repeat)
        verdicts = both_verdicts((trial.probe or trial.scene).with_actions()) if repeat < series.sample else {}
        picture = None
        if series.shared.get("pictures"):
            from turmbau.render.picture import encoded_picture  # late: most studies need no OpenGL

            picture = encoded_picture(trial.scene, PICTURE_PIXELS)
        entries.append(Entry.of(repeat, {**trial.row, **verdicts}, trial.scene, picture))
    return Batch(entries, time.monotonic() - began)
