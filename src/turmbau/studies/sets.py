"""The user's own set in a study, where its sizes can be swept like any parameter."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from turmbau.base.errors import InputError, located
from turmbau.base.own_set import PAIRS, changed_sizes, set_entries
from turmbau.base.sizes import Sizes
from turmbau.studies.design import Figure, Study, Values
from turmbau.studies.figures import label
from turmbau.studies.parameters import Parameter, number

_MOST_SETS = 200


@dataclass(frozen=True)
class SetSweep:
    sets: Sequence[tuple[Values, Sizes]]
    """Each with the values that tell it from the others."""
    swept: dict[str, list[float]]
    for_the_study: Values
    """What the study has a parameter of its own for, as some have for friction."""

    @staticmethod
    def of(given: Any, parameters: Collection[str], usual: Sizes) -> "SetSweep":
        with located("set"):
            entries = set_entries(given)
            for_the_study = {key: entries.pop(key) for key in entries.keys() & set(parameters)}
            lists = {
                key: Parameter(key, "", number(0, 1e5)).settle(value)
                for key, value in entries.items()
                if key not in PAIRS
            }
            combinations = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
            if not 0 < len(combinations) <= _MOST_SETS:
                raise InputError(f"the sweep has {len(combinations)} sets; it needs from 1 to {_MOST_SETS}")
            swept = {key: values for key, values in lists.items() if len(values) > 1}
            sets = [({key: each[key] for key in swept}, changed_sizes(entries | each, usual)) for each in combinations]
        return SetSweep(sets, swept, for_the_study)

    def findings(self, study: Study, figures: Sequence[Figure]) -> Iterator[str]:
        """The study speaks of each set as if it were the only one."""
        for values, _ in self.sets:
            own = [
                replace(each, where={key: value for key, value in each.where.items() if key not in values})
                for each in figures
                if values.items() <= each.where.items()
            ]
            yield from (f"{label(values)}: {line}" if values else line for line in study.findings(own))
