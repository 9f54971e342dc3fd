"""From observations to figures with 95% intervals, in constant memory."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import Any

from turmbau.studies.design import ENGINE_TITLES, Figure, Measure, Seen, Study, Values

AGREEMENT = Measure("agreement", "statics and {sample_engine} agree, where statics can tell", "share")
AGREEMENT_BY_ENGINE = {
    engine: Measure(f"agreement_{engine}", f"statics and {title} agree, where statics can tell", "share")
    for engine, title in ENGINE_TITLES.items()
}
ENGINES_AGREE = Measure("engines_agree", "the two engines agree with each other", "share")
UNDECIDED = Measure("undecided", "statics cannot tell", "share")
_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_QUANTILE)


def wilson(share: float, count: int) -> tuple[float, float]:
    pull = _Z**2 / count
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max((share + pull / 2 - reach) / (1 + pull), 0.0), min((share + pull / 2 + reach) / (1 + pull), 1.0)


class _Running:
    """Welford's mean and variance."""

    def __init__(self) -> None:
        self.count, self.mean, self.squares, self.least, self.most = 0, 0.0, 0.0, math.inf, -math.inf

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)
        self.least, self.most = min(self.least, value), max(self.most, value)

    def interval(self, kind: str) -> tuple[float | None, float | None]:
        from scipy.special import stdtrit  # late: workers never need it

        if kind == "share":
            return wilson(self.mean, self.count)
        if kind == "exact" or self.count == 1:
            return None, None
        reach = float(stdtrit(self.count - 1, _QUANTILE)) * math.sqrt(self.squares / (self.count - 1) / self.count)
        return max(self.mean - reach, 0.0) if self.least >= 0 else self.mean - reach, self.mean + reach


def measures_of(study: Study) -> dict[str, Measure]:
    of_sample = (AGREEMENT, *AGREEMENT_BY_ENGINE.values(), ENGINES_AGREE, UNDECIDED)
    return {measure.name: measure for measure in (*study.measures, *of_sample)}


class Tally:
    def __init__(self, study: Study) -> None:
        self._study, self._measures = study, measures_of(study)
        self._running: dict[tuple[str, tuple[tuple[str, Any], ...]], _Running] = {}

    def add(self, case: Values, row: Values) -> None:
        named = (Seen(name, value) for name, value in row.items() if name in self._measures)
        for seen in (*named, *self._study.observe({**case, **row})):
            about = {key: value for key, value in case.items() if key not in seen.over}
            self._note(seen.measure, {**about, **seen.where}, seen.value)
        if "by_simulation" in row:
            self._note_sample(row)

    def _note_sample(self, row: Values) -> None:
        by_statics = row["by_statics"]
        by_engine = {engine: row[f"by_{engine}"] for engine in ENGINE_TITLES if f"by_{engine}" in row}
        self._note(UNDECIDED.name, {}, by_statics is None)
        if by_engine:
            self._note(ENGINES_AGREE.name, {}, len(set(by_engine.values())) == 1)
        if by_statics is not None:
            self._note(AGREEMENT.name, {}, by_statics == row["by_simulation"])
            for engine, stands in by_engine.items():
                self._note(AGREEMENT_BY_ENGINE[engine].name, {}, by_statics == stands)

    def _note(self, measure: str, where: Values, value: float | None) -> None:
        if value is not None:
            key = (measure, tuple(where.items()))
            (self._running.get(key) or self._running.setdefault(key, _Running())).add(float(value))

    def figures(self) -> list[Figure]:
        order, figures = list(self._measures), []
        for (name, where), seen in sorted(self._running.items(), key=lambda entry: order.index(entry[0][0])):
            low, high = (None if end is None else tidy(end) for end in seen.interval(self._measures[name].kind))
            figures.append(Figure(name, dict(where), tidy(seen.mean), low, high, seen.count, seen.least, seen.most))
        return figures


def with_texts(figures: Iterable[Figure], texts: Mapping[str, Mapping[Any, str]]) -> list[Figure]:
    """For findings, tables and plots: each key that has texts is followed by the key "text"."""

    def entries(where: Values) -> Iterator[tuple[str, Any]]:
        for key, value in where.items():
            yield key, value
            if key in texts:
                yield "text", texts[key][value]

    return [replace(each, where=dict(entries(each.where))) for each in figures]


def tidy(value: float) -> float:
    """To six figures, which drops the noise of rounding."""
    return float(f"{value:.6g}") + 0.0


def select(figures: Iterable[Figure], measure: str, **where: Any) -> list[Figure]:
    return [each for each in figures if each.measure == measure and where.items() <= each.where.items()]


def sample_findings(figures: Sequence[Figure], engines: Sequence[str]) -> list[str]:
    """How often the witnesses agree, pair by pair."""
    pairs = [
        (f"Statics and {ENGINE_TITLES[engine]}", AGREEMENT_BY_ENGINE[engine] if len(engines) > 1 else AGREEMENT)
        for engine in engines
    ]
    return [
        f"{who} agree on {told(each, 'share')} of a sample of {each.n} scenes."
        for who, measure in (*pairs, (" and ".join(ENGINE_TITLES.values()), ENGINES_AGREE))
        for each in select(figures, measure.name)
    ]


def label(where: Values, without: Sequence[str | None] = ()) -> str:
    """Such as "edition de, players 4"."""
    return ", ".join(
        f"“{value}”" if key == "text" else f"{key} {shown(value)}" for key, value in where.items() if key not in without
    )


def shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def told(figure: Figure, kind: str = "mean", unit: str = "") -> str:
    """Such as "52% (45–59)"."""
    scale, sign = (100, "%") if kind == "share" else (1, "")
    value, low, high = (
        None if each is None else f"{each * scale:.0f}" if sign else f"{float(f'{each:.3g}'):g}".replace("-", "−")
        for each in (figure.value, figure.low, figure.high)
    )
    return f"{value}{sign}{unit}" + ("" if low is None or low == high else f" ({low}–{high})")
