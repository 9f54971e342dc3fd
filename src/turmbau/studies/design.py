"""What a study is made of. Each study's module fills in one `Study`."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from turmbau.scene.model import Scene
from turmbau.studies.parameters import Parameter

Values = Mapping[str, Any]

ENGINE_TITLES = {"pybullet": "PyBullet", "mujoco": "MuJoCo", "rapier": "Rapier"}


@dataclass(frozen=True)
class Case:
    """One point of the sweep."""

    values: Values
    trials: int
    """The default: what fits into a minute."""
    exhaustive: bool = False
    """Whether its trials go through a list, so that their number is not the user's to choose."""


def sweep(trials: int, **lists: Iterable[Any]) -> list[Case]:
    """A case for every combination."""
    return [Case(dict(zip(lists, values, strict=True)), trials) for values in product(*lists.values())]


@dataclass(frozen=True)
class Trial:
    row: Values
    scene: Scene
    probe: Scene | None = None
    """What statics and an engine both judge if the trial is in the sample; by default `scene`."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By their paths in the study's folder."""
    line: Values = field(default_factory=dict)
    """Further keys of its line in the data set. Here and in a path, `{trial}` stands for the trial's number."""


class Seen(NamedTuple):
    """One observation of a measure. None is left out."""

    measure: str
    value: float | None
    where: Values = MappingProxyType({})
    """What it is about, besides its case."""
    over: tuple[str, ...] = ()
    """Keys of the case to pool over."""


@dataclass(frozen=True)
class Measure:
    name: str
    meaning: str
    kind: Literal["share", "mean", "exact"] = "mean"
    in_tables: bool = True
    """False if the findings tell all of its figures."""


@dataclass(frozen=True)
class Figure:
    measure: str
    where: dict[str, Any]
    value: float
    """A share from 0 to 1, or a mean."""
    low: float | None
    high: float | None
    """The 95% interval; None for an exact count, or the mean of one observation."""
    n: int
    least: float
    most: float


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    measures: tuple[str, ...]
    x: str | None = None
    """The key along the axis; None for each figure on a line of its own."""
    panels: str | None = None
    ignores: str | None = None
    """A key that only names another."""
    joined: bool = True
    ranked: bool = False
    levels: Callable[[Values], Iterable[tuple[float, str]]] = lambda where: ()
    """Lines across a panel, each with its name, from what the panel's first figure is about."""


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    question: str
    method: str
    """Here and in a measure's meaning, the report puts the engine's name for `{engine}`."""
    parameters: Sequence[Parameter]
    cases: Callable[[Values], list[Case]]
    """From the parameters, `engine` and `set`."""
    trial: Callable[[Values, random.Random, int], Trial]
    """From its values (the case's, the other parameters, `engine` and `set`), its only chance, and its repeat."""
    measures: Sequence[Measure] = ()
    observe: Callable[[Values], Iterable[Seen]] = field(default=lambda row: ())
    """What a row shows, besides its entries that are named after a measure."""
    charts: Sequence[Chart] = ()
    findings: Callable[[Sequence[Figure]], Iterable[str]] = field(default=lambda figures: ())
    findings_first: bool = False
    """Whether the terminal shows them above the tables."""
    texts: Callable[[Values], Mapping[str, Mapping[Any, str]]] = field(default=lambda given: {})
    """From the parameters: for a key such as "card", the text of each of its values. Readers get it beside that key."""
    paired: tuple[str, ...] = ()
    """Cases that differ only in these get the same random draws, so that their differences are not noise."""
    sample: int = 1
    """The default for how many trials of each case both witnesses judge."""
    data_set: str | None = None
    """The name of a file with every trial and its scene."""
    data_card: Callable[[Values, Iterable[Values]], Values] | None = None
    """From the parameters and the rows: what assets/data_card.md says of the data set."""
