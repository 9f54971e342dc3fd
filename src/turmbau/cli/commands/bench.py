"""Export the stability benchmark, or score an engine or a model on it."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from turmbau.base.errors import InputError
from turmbau.base.files import is_folder, require_suffix, write_atomically
from turmbau.base.overwriting import Use
from turmbau.base.spelling import shortened
from turmbau.cli import options
from turmbau.cli.output import DOES_NOT_HOLD, complain, print_json, print_table, print_written
from turmbau.cli.protecting import protect
from turmbau.studies.bench.answering import answer
from turmbau.studies.bench.contestants.catalogue import NAMES
from turmbau.studies.bench.predictions import read_predictions, write_predictions
from turmbau.studies.bench.questions import TRACKS, track_named
from turmbau.studies.bench.report import write_report
from turmbau.studies.bench.scores import Score
from turmbau.studies.bench.scoring import as_record, score_of
from turmbau.studies.bench.suite import VERSION, suite_hash
from turmbau.studies.design import Figure
from turmbau.studies.figures import told
from turmbau.studies.folder import RECORD, REPORT
from turmbau.studies.journal import FILE_NAME

_PREDICTIONS, _RECORD = "predictions.csv", "score.json"
_MOST_NAMED = 20


def _tracks(context: click.Context, option: click.Parameter, given: Sequence[str]) -> list[str]:
    wanted = {track_named(name) for each in given for name in each.split(",")}
    return [track for track in TRACKS if track in wanted]


tracks = click.option(
    "--track", "tracks", multiple=True, callback=_tracks, help=f"{', '.join(TRACKS)}. Repeat it. By default all."
)


@click.group("bench")
def bench() -> None:
    """A fixed suite of questions about towers, with known answers, for any engine or model."""


@bench.command()
@click.argument("folder", type=options.PATH)
@tracks
@click.option("--pictures/--no-pictures", default=True, help="A picture of each scene.")
@options.jobs
@options.as_json
def export(folder: Path, tracks: Sequence[str], pictures: bool, jobs: int | None, as_json: bool) -> None:
    """Write the questions and, apart from them, the answers."""
    from turmbau.studies.bench import exporting  # late: scoring need not wait for the renderer

    done = exporting.export(folder, tracks or TRACKS, pictures, options.local_jobs(jobs), progress=True)
    if as_json:
        print_json({**vars(done), "output": str(folder)})
        return
    print_table(("track", "questions"), ((track, str(count)) for track, count in done.questions.items()))
    for note in (*done.notes, f"Suite {done.version}, hash {done.hash}."):
        click.echo(note)
    print_written(folder)


@bench.command()
@click.argument("file", type=options.PATH)
@click.option("--report", type=options.PATH, help="Also write this HTML page, which pictures the worst cases.")
@options.as_json
def score(file: Path, report: Path | None, as_json: bool) -> None:
    """Score a CSV file with the columns id and answer.

    Exit 1: a row is missing, doubled, unknown or unreadable. A track with no answer at all is left out.
    """
    rows = read_predictions(file)
    if not rows:
        raise InputError(f"{file}: it has no answers, only its first line")
    if report:
        require_suffix(report, "a report", ".html", ".htm")
    protect(Use("the report", report), inputs=[Use("the answers", file)])
    found = score_of(file.name, rows)
    if report:
        write_report(found, report)
    _finish(found, report, as_json)


@bench.command(epilog=f"The built-in predictors: {', '.join(NAMES)}.")
@click.argument("predictor")
@tracks
@options.jobs
@options.scheduler
@options.output(help="The folder. By default the predictor's name, with -bench.")
@click.option("--new", is_flag=True, help="Ask every question again, even if the folder has its answer.")
@options.as_json
def run(
    predictor: str,
    tracks: Sequence[str],
    jobs: int | None,
    scheduler: str | None,
    output: Path | None,
    new: bool,
    as_json: bool,
) -> None:
    """Have a predictor answer the questions, and score it. A run that was interrupted goes on where it stopped.

    PREDICTOR is built in, or FILE.py with a function predict(question), or FILE.py:FUNCTION.
    """
    output = output or Path("-".join([*re.findall(r"\w+", Path(predictor).name.replace(".py", "")), "bench"]))
    if is_folder(output):
        _require_own_folder(output)
    jobs = options.local_jobs(jobs, scheduler)
    try:
        name, rows, resumed = answer(predictor, tracks, output, jobs, scheduler, progress=True, afresh=new)
    except KeyboardInterrupt:
        complain(f"the answers so far are in {output}; the same command resumes the run")
        raise
    write_predictions(output / _PREDICTIONS, rows)
    found = score_of(name, rows)
    write_atomically(output / _RECORD, json.dumps(as_record(found), indent=1).encode() + b"\n")
    write_report(found, output / REPORT)
    if resumed:
        complain(f"{resumed} answers are from an earlier run. If the predictor has changed since, add --new")
    _finish(found, output / REPORT, as_json, resumed=resumed)


def _require_own_folder(folder: Path) -> None:
    """Only what an earlier run wrote may be replaced."""
    outputs = [folder / name for name in (_PREDICTIONS, _RECORD, REPORT)]
    is_a_runs = (folder / FILE_NAME).exists() and not (folder / RECORD).exists()
    for taken in (each for each in outputs if each.exists() and not is_a_runs):
        raise InputError(f"{taken}: is not from a run of the benchmark, and would be replaced; choose another folder")
    protect(*(Use("the run's output", each) for each in outputs))


def _finish(found: Score, report: Path | None, as_json: bool, **more: object) -> None:
    if as_json:
        print_json({**as_record(found), **more, "report": report and str(report)})
    else:
        _print_score(found)
        _print_faults(found)
        if report:
            print_written(report)
    if found.missing or found.doubled or found.unknown or found.unreadable or not found.tracks:
        raise SystemExit(DOES_NOT_HOLD)


def _shares(figures: Mapping[str, Figure], names: Sequence[str]) -> list[str]:
    return [told(figures[name], "share") if name in figures else "–" for name in names]


def _print_score(found: Score) -> None:
    grades, timed = found.grades, found.is_timed
    rows = [
        [name, str(each.accuracy.n), told(each.accuracy, "share"), *_shares(each.by_grade, grades)]
        + [f"{1000 * each.seconds:,.1f}" if each.seconds is not None else "–"] * timed
        for name, each in found.tracks.items()
    ]
    if rows:
        print_table(["track", "questions", "right", *grades, *["CPU ms each"] * timed], rows)
        click.echo()
    for name, track in found.tracks.items():
        for family, figure in track.by_family.items() if name == "real" else ():
            click.echo(f"real, {family}: {told(figure, 'share')} of {figure.n} are right")
        for error in track.errors:
            click.echo(f"{', '.join([name, *error.where.values()])}: mean {error.measure} {told(error)}")
    if not found.tracks:
        click.echo("No question of the suite has an answer. An id looks like stands-0001.")
    elif found.not_answered:
        click.echo(f"Not answered: {', '.join(found.not_answered)}.")
    click.echo(f"Brackets are 95% intervals. Suite {VERSION}, hash {suite_hash()}.")


def _print_faults(found: Score) -> None:
    faults = {
        "missing, and counted as wrong": found.missing,
        "doubled, and counted once": found.doubled,
        "unknown, and not counted": [shortened(each) for each in found.unknown],
        "unreadable, and counted as wrong": [f"{id} ({why})" for id, why in found.unreadable.items()],
    }
    for kind, named in faults.items():
        if named:
            more = [f"and {len(named) - _MOST_NAMED} more, which --json names"] * (len(named) > _MOST_NAMED)
            between = "\n  " if kind.startswith("unreadable") else " "
            click.echo(between.join([f"{len(named)} {kind}:", *named[:_MOST_NAMED], *more]))
