"""Lays figures out as tables of text, for the terminal and the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from turmbau.studies.design import Figure, Measure, Study
from turmbau.studies.figures import measures_of, shown, told


@dataclass(frozen=True)
class FigureTable:
    measures: list[Measure]
    headings: list[str]
    rows: list[list[str]]


def tables(study: Study, figures: Sequence[Figure]) -> list[FigureTable]:
    """Figures about the same things share a table, with a column for each measure."""
    known = measures_of(study)
    grouped: dict[tuple[str, ...], dict[tuple[Any, ...], dict[str, Figure]]] = {}
    for figure in (each for each in figures if known[each.measure].in_tables):
        lines = grouped.setdefault(tuple(figure.where), {})
        lines.setdefault(tuple(figure.where.values()), {})[figure.measure] = figure
    result = []
    for keys, lines in grouped.items():
        measures = [measure for name, measure in known.items() if any(name in line for line in lines.values())]
        rows = [
            [
                *map(shown, where),
                *(told(line[each.name], each.kind) if each.name in line else "–" for each in measures),
                str(max(figure.n for figure in line.values())),
            ]
            for where, line in lines.items()
        ]
        result.append(FigureTable(measures, [*keys, *(each.name for each in measures), "n"], rows))
    return result
