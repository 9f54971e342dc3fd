"""The files of a study's folder, and the check that a run can write them and loses nothing by it."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from turmbau.base.files import is_folder
from turmbau.base.overwriting import Use, require_safe_outputs
from turmbau.studies import journal
from turmbau.studies.design import Chart, Study, Values

TRIALS, FIGURES, DATA_CARD, REPORT, RECORD = "trials.csv", "figures.csv", "DATA_CARD.md", "report.html", "study.json"
_OF_EVERY_STUDY = (journal.FILE_NAME, TRIALS, FIGURES, REPORT, RECORD)
_OF_TRIALS = ("*/[0-9]*.png", "*/[0-9]*.npz")


def chart_name(study: Study, chart: Chart) -> str:
    return f"{study.name}-{chart.name}.png"


def stored_files(folder: Path) -> Iterator[Path]:
    """Those that any study may have left there."""
    for pattern in (*_OF_EVERY_STUDY, DATA_CARD, "*.jsonl", "*-*.png", *_OF_TRIALS):
        yield from folder.glob(pattern)


def require_safe_folder(folder: Path, study: Study, name: str | PathLike[str], parameters: Values) -> None:
    """The study's inputs are its own file, and whatever files its parameters name."""
    if not is_folder(folder):
        return  # it will be made, so there is nothing to lose
    names = [*_OF_EVERY_STUDY, *dict.fromkeys(chart_name(study, chart) for chart in study.charts)]
    files = [folder / each for each in (*names, study.data_set, study.data_card and DATA_CARD) if each]
    if study.data_set:
        files += [file for pattern in _OF_TRIALS for file in folder.glob(pattern)]
    inputs = [
        Use(f"its input {key!r}", value)
        for key, given in parameters.items()
        for value in (given if isinstance(given, list | tuple) else [given])
        if isinstance(value, str | PathLike)
    ]
    require_safe_outputs((Use("the study's output", file) for file in files), [Use("its own file", name), *inputs])
