"""A study with its parameters settled, and the running of its trials. Nothing here depends on who runs them."""

import hashlib
import json
import platform
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import msgspec

from turmbau.base.errors import InputError, SetupError, located, unknown
from turmbau.base.resources import asset
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.engines import ENGINES, choose_engine, installed_engines
from turmbau.studies.catalogue import find_study, source_of
from turmbau.studies.design import Study, Values
from turmbau.studies.journal import Entry
from turmbau.studies.own_study import Source
from turmbau.studies.parameters import whole
from turmbau.studies.sets import SetSweep
from turmbau.studies.witnesses import choose_sample_engines, sample_verdicts

MOST_TRIALS = 10**7
MOST_CASES = 2000
_PACKAGES = {"mujoco": "mujoco-core"}


def _version_of(library: str) -> str:
    try:
        return version(_PACKAGES.get(library, library))
    except PackageNotFoundError:  # an engine that was built from source, or is packaged under another name
        return "unknown"


@cache
def versions() -> dict[str, str]:
    """`code` tells two checkouts apart that have the same version number."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in (*sorted(package.rglob("*.py")), *sorted(asset().glob("[dgs]*/*"))):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    libraries = {
        name: _version_of(name) for name in ("turmbau", *installed_engines(), "highspy", "numpy", "python-sat")
    }
    return {**libraries, "python": ".".join(platform.python_version_tuple()[:2]), "code": digest.hexdigest()[:12]}


def _conditions(engines: Sequence[str]) -> Values:
    """An engine that the study does not use may differ, or be missing."""
    return {name: found for name, found in versions().items() if name in engines or name not in ENGINES}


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
    engine: str
    sample_engines: Sequence[str]
    sizes: Sizes
    set_keys: Sequence[str]
    """Those of the case that belong to the set. All sets get the same random draws."""
    source: Source | None

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(vars(self), default=msgspec.to_builtins).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Plan:
    study: Study
    seed: int
    sample: int
    parameters: Values
    series: Sequence[Series]
    counts: Sequence[int]
    engine: str
    sample_engines: Sequence[str]
    sets: SetSweep

    @staticmethod
    def of(
        name: str | PathLike[str],
        given: Values,
        trials: int | None,
        seed: int,
        sample: int | None,
        engine: str | None = None,
        sample_engine: str | None = None,
        sizes: Sizes = ASSUMED,
    ) -> "Plan":
        study = find_study(name, source := source_of(name))
        known = {parameter.name: parameter for parameter in study.parameters}
        for stray in given.keys() - {*known, "set"}:
            raise unknown("parameter", stray, (*known, "set"))
        sets = SetSweep.of(given.get("set"), known, sizes)
        given = {**sets.for_the_study, **{key: value for key, value in given.items() if value is not None}}
        with located("trials"):
            trials = None if trials is None else whole(1, MOST_TRIALS)(trials)
        with located("sample"):
            sample = study.sample if sample is None else whole(0, MOST_TRIALS)(sample)
        if not isinstance(seed, int):
            raise InputError(f"seed: {seed!r} is not a whole number")
        series, counts, first_parameters = list[Series](), list[int](), None
        for set_values, own in sets.sets:
            parameters: Values = {name: parameter.settle(given.get(name), own) for name, parameter in known.items()}
            engine = choose_engine(engine)
            parameters = study.prepare(parameters, engine)
            cases = study.cases({**parameters, "engine": engine, "set": own})
            sample_engines = choose_sample_engines(sample_engine, engine)
            shared = {name: value for name, value in parameters.items() if known[name].takes != "sweep"}
            common = (shared, sample, _conditions((engine, *sample_engines)), engine, sample_engines, own)
            series += [
                Series(study.name, seed, {**case.values, **set_values}, *common, list(set_values), source)
                for case in cases
            ]
            counts += [case.trials if case.exhaustive or trials is None else trials for case in cases]
            first_parameters = first_parameters or parameters
        if not 0 < len(series) <= MOST_CASES:
            raise InputError(f"the sweep has {len(series)} cases; it needs from 1 to {MOST_CASES}")
        parameters = {**(first_parameters or {}), **sets.swept}
        return Plan(study, seed, sample, parameters, series, counts, series[0].engine, sample_engines, sets)

    @property
    def numbering(self) -> list[tuple[str, int, int]]:
        """For each case: its key, the number of its first trial, and how many it has."""
        return [(each.key, 1 + sum(self.counts[:at]), self.counts[at]) for at, each in enumerate(self.series)]


class Batch(NamedTuple):
    entries: list[Entry]
    seconds: float


def _require_same_conditions(series: Series) -> None:
    own = _conditions((series.engine, *series.sample_engines))
    for name, wanted in series.conditions.items():
        if own.get(name) != wanted:
            found = f"{name} {own[name]}" if name in own else f"no {name}"
            raise SetupError(
                f"a worker has {found}, but the study has {wanted}; install the same turmbau and libraries everywhere"
            )


def run_trials(series: Series, repeats: Sequence[int]) -> Batch:
    _require_same_conditions(series)
    began, study, entries = time.monotonic(), find_study(series.study, series.source), []
    drawn_for = {name: value for name, value in series.case.items() if name not in (*study.paired, *series.set_keys)}
    for repeat in repeats:
        chance = random.Random(json.dumps([series.seed, series.study, drawn_for, repeat]))
        trial = study.trial(
            {**series.shared, **series.case, "engine": series.engine, "set": series.sizes}, chance, repeat
        )
        probe = trial.probe or trial.scene
        verdicts = sample_verdicts(probe.with_actions(), series.sample_engines) if repeat < series.sample else {}
        entries.append(Entry.of(repeat, {**trial.row, **verdicts}, trial.scene, trial.files))
    return Batch(entries, time.monotonic() - began)
