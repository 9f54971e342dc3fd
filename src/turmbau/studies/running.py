"""Runs a study from start to report."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from turmbau.base.errors import located
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.engines import choose_engine
from turmbau.studies.catalogue import find_study, source_of
from turmbau.studies.dispatch import Dispatcher, Progress
from turmbau.studies.figures import Tally, sample_findings, with_texts
from turmbau.studies.folder import require_safe_folder
from turmbau.studies.journal import engine_to_resume, open_journal
from turmbau.studies.parameters import whole
from turmbau.studies.plan import Plan
from turmbau.studies.result import StudyResult, numbered_entries

MOST_JOBS = 256


def study(
    name: str | PathLike[str],
    *,
    trials: int | None = None,
    seed: int = 0,
    sample: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    output: str | PathLike[str] | None = None,
    progress: bool = False,
    engine: str | None = None,
    sample_engine: str | None = None,
    _sizes: Sizes = ASSUMED,  # any other name could be that of a study's parameter
    **parameters: Any,
) -> StudyResult:
    """Run a study. With an `output` folder it writes its reports there, and resumes from the trials that it finds.

    It goes on with their engine. `sample_engine` may name another engine for the sample, or be "both".
    `name` may be a .py file of your own, and the parameter `set` gives your own sizes, to use or to sweep.
    """
    engine = None if engine is None else choose_engine(engine)
    if output is not None:
        require_safe_folder(Path(output), find_study(name, source_of(name)), name, parameters)
        engine = engine_to_resume(Path(output), engine)
    plan = Plan.of(name, parameters, trials, seed, sample, engine, sample_engine, _sizes)
    with located("jobs"):
        jobs = None if jobs is None else whole(1, MOST_JOBS)(jobs)
    scratch = TemporaryDirectory(prefix="turmbau-") if output is None else None
    folder = Path(scratch.name if scratch else output or ".")
    tally, digest = Tally(plan.study), hashlib.sha256()
    with open_journal(folder, create=True) as journal:
        journal.note_engine((series.key for series in plan.series), plan.engine)
        with _progress_bar(plan, progress) as show:
            dispatcher = Dispatcher(plan, journal, show)
            show(resumed := dispatcher.done, "")
            dispatcher.finish(jobs, scheduler)
        for _, case, entry in numbered_entries(plan, journal):
            tally.add(case, entry.row)
            digest.update(f"{json.dumps(case)}{entry.row_json}".encode())
        figures = tally.figures()
        told = plan.sets.findings(plan.study, with_texts(figures, plan.study.texts(plan.parameters)))
        findings = [*told, *sample_findings(figures, plan.sample_engines)]
        result = StudyResult(figures, findings, digest.hexdigest()[:16], resumed, folder, plan, scratch)
        if scratch is None:
            from turmbau.studies.reports import write_reports  # late: workers import this module, but never plot

            write_reports(result, plan, journal, folder)
    return result


@contextmanager
def _progress_bar(plan: Plan, wanted: bool) -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
    clocks = (progress.TimeElapsedColumn(), progress.TimeRemainingColumn(), "{task.fields[absence]}")
    # It is drawn from this thread: PyBullet's output is silenced now and then, and would take the bar's with it.
    bar = progress.Progress(*columns, *clocks, console=Console(stderr=True), auto_refresh=False, disable=not wanted)
    task, last_absence = bar.add_task(plan.study.name, total=sum(plan.counts), absence=""), ""

    def show(done: int, absence: str) -> None:
        nonlocal last_absence
        if wanted and absence and not last_absence and not bar.console.is_terminal:
            print(absence, file=sys.stderr)
        last_absence = absence
        bar.update(task, completed=done, absence=absence, refresh=True)

    with bar:
        yield show
