"""What a finished study gives back."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from turmbau.base.display import as_html
from turmbau.base.errors import InputError
from turmbau.base.files import read_text
from turmbau.base.sizes import Sizes
from turmbau.scene.model import Scene
from turmbau.studies.design import Figure
from turmbau.studies.figures import with_texts
from turmbau.studies.journal import open_journal
from turmbau.studies.plan import Plan, as_plain, versions

FORMAT = "turmbau-study"
VERSION = 1


@dataclass(frozen=True)
class StudyResult:
    figures: list[Figure] = field(repr=False)
    findings: list[str]
    result_hash: str
    """Of every trial's row. It depends on the seed, the parameters and the engine, and not on the workers."""
    resumed: int
    """How many of the trials were already in the folder."""
    _folder: Path = field(repr=False)
    _plan: Plan = field(repr=False)
    _scratch: object = field(repr=False)
    """Keeps a temporary folder alive."""

    @property
    def engine(self) -> str:
        return self._plan.terms.engine

    def trials(self) -> Iterator[dict[str, Any]]:
        """The rows of trials.csv."""
        with open_journal(self._folder) as journal:
            for number, case, entry in journal.entries(self._plan):
                yield {"trial": number, **case, **json.loads(entry.row_json)}

    def scene(self, trial: int) -> Scene:
        with open_journal(self._folder) as journal:
            return journal.numbered_trial(trial, plan=self._plan)[0]

    def as_dict(self) -> dict[str, Any]:
        """What study.json holds."""
        plan, terms = self._plan, self._plan.terms
        return {
            "format": FORMAT,
            "version": VERSION,
            "study": plan.study.name,
            "result_hash": self.result_hash,
            "seed": terms.seed,
            "trials": plan.trials,
            "sample": terms.sample,
            "engine": terms.engine,
            "sample_engines": list(terms.sample_engines),
            "parameters": {name: as_plain(value) for name, value in plan.parameters.items()},
            "cases": [{**each.case, "trials": each.count} for each in plan.series],
            "sizes": as_plain(plan.series[0].given["set"]),
            "versions": versions(),
            "findings": self.findings,
            "figures": [asdict(figure) for figure in self.figures],
        }

    def _repr_html_(self) -> str | None:
        return as_html(self)


def figures_to_show(result: StudyResult) -> list[Figure]:
    return with_texts(result.figures, result._plan.study.texts(result._plan.parameters))


class _Sets(msgspec.Struct):
    sizes: Sizes
    cases: list[dict[str, Any]]


def set_of_trial(folder: Path, number: int, usual: Sizes) -> Sizes:
    """With the bounce that the trial ran with. A scene from before version 4 leaves it out, and study.json has it."""
    with suppress(InputError, msgspec.DecodeError, LookupError):  # the trials open without that file too
        study = msgspec.json.decode(read_text(folder / "study.json"), type=_Sets)
        case = study.cases[bisect_left(list(accumulate(case["trials"] for case in study.cases)), number)]
        return msgspec.structs.replace(usual, restitution=case.get("restitution", study.sizes.restitution))
    return usual
