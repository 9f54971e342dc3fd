"""Writes a study's folder: CSV, JSON, plots and one page of HTML."""

import base64
import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2

from turmbau.base.files import write_atomically, writing
from turmbau.base.resources import asset
from turmbau.studies.design import ENGINE_TITLES, Figure, Values
from turmbau.studies.folder import DATA_CARD, FIGURES, RECORD, REPORT, TRIALS, chart_name
from turmbau.studies.journal import Journal
from turmbau.studies.plan import Plan
from turmbau.studies.plots import draw_all
from turmbau.studies.result import StudyResult, figures_to_show, numbered_entries
from turmbau.studies.tables import FigureTable, tables

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _cell(value: object) -> object:
    """A spreadsheet would run text that looks like a formula; an apostrophe keeps it text."""
    if isinstance(value, bool):
        return int(value)
    text = "; ".join(map(str, value)) if isinstance(value, list) else value
    return f"'{text}" if isinstance(text, str) and text.startswith(_FORMULA_STARTS) else text


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[Values]) -> None:
    with writing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # without the mark, Excel garbles accents
        csv.writer(text).writerow(columns)
        csv.writer(text).writerows([_cell(row.get(column)) for column in columns] for row in rows)
        text.detach()


def _write_data_set(folder: Path, name: str, plan: Plan, journal: Journal) -> None:
    with writing(folder / name) as file:
        for number, case, entry in numbered_entries(plan, journal):
            record = {"trial": number, **case, **entry.row, "scene": json.loads(entry.scene_json)}
            file.write(json.dumps(record | _written(entry.files, folder, number)).encode() + b"\n")


def _written(value: Any, folder: Path, number: int) -> Any:
    """With each file written, and its path in its place."""
    if isinstance(value, list):
        return [_written(each, folder, number) for each in value]
    if not isinstance(value, dict):
        return value
    if not isinstance(value.get("data"), bytes):
        return {key: _written(each, folder, number) for key, each in value.items()}
    write_atomically(folder / (path := value["path"].format(trial=number)), value["data"], make_folder=True)
    return path


def _with_engines_named(text: str, plan: Plan) -> str:
    own, sampling = ENGINE_TITLES[plan.engine], ENGINE_TITLES[plan.sample_engines[0]]
    return text.replace("{engine}", own).replace("{sample_engine}", sampling)


def _tables_with_engines_named(figures: list[Figure], plan: Plan) -> Iterator[FigureTable]:
    for table in tables(plan.study, figures):
        measures = [replace(each, meaning=_with_engines_named(each.meaning, plan)) for each in table.measures]
        yield replace(table, measures=measures)


def write_reports(result: StudyResult, plan: Plan, journal: Journal, folder: Path) -> None:
    study, record, shown = plan.study, result.as_dict(), figures_to_show(result)
    charts = draw_all(study, shown)
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        asset("report.html").read_text("utf-8")
    )
    page = template.render(
        study=replace(study, method=_with_engines_named(study.method + " The study ran on {engine}.", plan)),
        record=record,
        charts=[(chart, base64.b64encode(picture).decode()) for chart, picture in charts.items()],
        tables=_tables_with_engines_named(shown, plan),
        as_text=lambda value: json.dumps(value, ensure_ascii=False),
    )

    columns = dict.fromkeys(["trial", *(key for series in plan.series for key in series.case)])
    for row in result.trials():
        columns |= {key: None for key, value in row.items() if not isinstance(value, dict)}
    journal.number(plan.numbering)
    _write_csv(folder / TRIALS, list(columns), result.trials())
    keys = dict.fromkeys(key for figure in result.figures for key in figure.where)
    texts = {key for figure in shown for key in figure.where} - keys.keys()
    _write_csv(
        folder / FIGURES,
        ["measure", *keys, "value", "low", "high", "n", "least", "most", *texts],
        ({**figure.where, **vars(figure)} for figure in shown),
    )
    if study.data_set:
        _write_data_set(folder, study.data_set, plan, journal)
    if study.data_card:
        write_atomically(folder / DATA_CARD, study.data_card(result).encode())
    for chart, picture in charts.items():
        write_atomically(folder / chart_name(study, chart), picture)
    write_atomically(folder / REPORT, page.encode(errors="backslashreplace"))
    write_atomically(folder / RECORD, json.dumps(record, indent=1).encode() + b"\n")
