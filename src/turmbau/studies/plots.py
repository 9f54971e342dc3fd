"""Draws a study's charts."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from turmbau.base.arrays import Floats
from turmbau.studies.design import Chart, Figure, Study
from turmbau.studies.figures import label, measures_of

_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
}
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")  # safe for the colour-blind
_DASHES = ("-", "--", ":", "-.")
_MOST_PANELS = 12
_MOST_IN_LEGEND = 16
_LEGEND_LETTERS = 110  # in a row
_MOST_DOTS = 120
_LETTERS_A_LINE = 72
_MOST_WITH_BARS = 10


@contextmanager
def new_canvas(inches: tuple[float, float], style: Any = ()) -> Iterator[Canvas]:
    """Users' text stays text on it, and no warning tells of glyphs that the font lacks."""
    with matplotlib.rc_context(dict(style) | {"text.parse_math": False}), warnings.catch_warnings(action="ignore"):
        yield Canvas(inches, dpi=110, layout="constrained")


def encoded(canvas: Canvas, format: str, **options: Any) -> bytes:
    canvas.savefig(data := io.BytesIO(), format=format, **options)
    return data.getvalue()


def _grouped(figures: Iterable[Figure], name_of: Callable[[Figure], str]) -> dict[str, list[Figure]]:
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(name_of(figure), []).append(figure)
    return groups


def _reaches(figures: Sequence[Figure]) -> Floats:
    """(2, figures): how far each interval goes below its figure, and above."""
    ends = np.array([(each.low, each.high) for each in figures], dtype=float).T  # NaN where there is no interval
    return np.asarray(np.nan_to_num(np.abs(ends - [each.value for each in figures])))


def draw_all(study: Study, figures: Sequence[Figure]) -> dict[Chart, bytes]:
    """Each chart that the sweep gave something to show, as a PNG."""
    known, drawn = measures_of(study), {}
    for chart in study.charts:
        if own := [each for each in figures if each.measure in chart.measures and chart.x in (None, *each.where)]:
            are_shares = all(known[name].kind == "share" for name in chart.measures)
            drawn[chart] = _draw(chart, sorted(own, key=lambda each: each.value * chart.ranked), are_shares)
    return drawn


def _draw(chart: Chart, figures: Sequence[Figure], are_shares: bool) -> bytes:
    constant = [key for key, value in figures[0].where.items() if all(f.where.get(key) == value for f in figures)]
    panels = list(_grouped(figures, lambda f: label({k: v for k, v in f.where.items() if k == chart.panels})).items())
    panels = panels[:_MOST_PANELS]
    columns = min(len(panels), 3 if chart.x else 1)
    rows = math.ceil(len(panels) / columns)
    dots = min(max(len({label(each.where) for each in members}) for _, members in panels), _MOST_DOTS)
    dot_inches = 0.3 if any(len(label(each.where, constant)) > _LETTERS_A_LINE for each in figures) else 0.2

    def name_of(figure: Figure) -> str:
        about = label(figure.where, (chart.x, chart.panels, chart.ignores, *constant)) if chart.x else ""
        return ", ".join(filter(None, [figure.measure * (len(chart.measures) > 1), about]))

    def line_of(figure: Figure) -> str:
        return label(figure.where, (chart.panels, *constant))

    names = list(_grouped(figures, name_of))
    with new_canvas((9, 0.9 + rows * (2.8 if chart.x else 0.5 + dot_inches * dots)), _STYLE) as canvas:
        handles: dict[str, Any] = {}
        for place, (title, members) in enumerate(panels, 1):
            axes = canvas.add_subplot(rows, columns, place, sharey=canvas.axes[0] if chart.x and place > 1 else None)
            axes.set_title(title, fontsize=9)
            lines = list(_grouped(members, line_of))[:_MOST_DOTS]
            for name, series in _grouped(members, name_of).items():
                index = names.index(name)
                look = {"color": _COLORS[index % len(_COLORS)], "marker": "o", "markersize": 3.5, "linewidth": 1.2}
                offset = (index + 0.5) / len(names) - 0.5
                if chart.x:
                    look["linestyle"] = _DASHES[index // len(_COLORS) % len(_DASHES)] if chart.joined else ""
                    handles[name] = _curve(axes, chart.x, series, offset, look)
                else:
                    handles[name] = _dots(axes, lines, {line_of(each): each for each in series}, offset, look)
            for level, name in chart.levels(members[0].where):
                axes.axhline(level, color="grey", linewidth=0.6)
                axes.text(0.005, level, name, color="grey", va="bottom", transform=axes.get_yaxis_transform())
            if are_shares:
                (axes.yaxis if chart.x else axes.xaxis).set_major_formatter(PercentFormatter(1, decimals=0))
            axes.update_datalim([(0, 0)], updatex=not chart.x, updatey=bool(chart.x))
            axes.autoscale_view()
        same = label(figures[0].where, [key for key in figures[0].where if key not in constant or key == chart.panels])
        canvas.suptitle(f"{chart.title}\n{same}".strip(), fontsize=10)
        if 1 < len(handles) <= _MOST_IN_LEGEND:
            across = min(max(_LEGEND_LETTERS // max(map(len, handles)), 1), 3)
            canvas.legend(handles.values(), handles, loc="outside lower center", ncols=across, frameon=False)
        return encoded(canvas, "png", metadata={"Software": None})


def _curve(axes: Axes, key: str, series: list[Figure], offset: float, look: dict[str, Any]) -> Any:
    series = sorted(series, key=lambda each: each.where[key])
    xs, values, (below, above) = [f.where[key] for f in series], [f.value for f in series], _reaches(series)
    axes.set_xlabel(key)
    if isinstance(xs[0], int):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if len(series) <= _MOST_WITH_BARS or not look["linestyle"]:
        aside = 0.05 * offset * (xs[-1] - xs[0])  # or the bars would hide each other
        return axes.errorbar([x + aside for x in xs], values, [below, above], capsize=2, **look)
    axes.fill_between(xs, values - below, values + above, color=look["color"], alpha=0.13, linewidth=0)
    return axes.plot(xs, values, **look)[0]


def _dots(axes: Axes, lines: list[str], by_line: dict[str, Figure], offset: float, look: dict[str, Any]) -> Any:
    series = [figure for line, figure in by_line.items() if line in lines]
    places = [lines.index(line) + 0.6 * offset for line in by_line if line in lines]
    wrapped = [textwrap.fill(line, _LETTERS_A_LINE, max_lines=2, placeholder=" …") for line in lines]
    axes.set_yticks(range(len(lines)), wrapped)
    axes.set_ylim(len(lines) - 0.5, -0.5)
    return axes.errorbar([each.value for each in series], places, xerr=_reaches(series), ls="", capsize=2, **look)
