"""`turmbau study` and `turmbau trial`."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from turmbau.base.errors import InputError
from turmbau.base.files import is_folder
from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import complain, print_json, print_table, print_written
from turmbau.cli.protecting import protect
from turmbau.physics.engines import installed_engines
from turmbau.scene.file import save_scene
from turmbau.studies.catalogue import NAMES, find_study, source_of
from turmbau.studies.folder import REPORT, stored_files
from turmbau.studies.journal import open_journal
from turmbau.studies.parameters import Parameter
from turmbau.studies.result import figures_to_show, set_of_trial
from turmbau.studies.running import study
from turmbau.studies.tables import tables
from turmbau.studies.witnesses import SAMPLE_ENGINES

_MOST_ROWS = 45
_MOST_DEFAULT_JOBS = 8
_SWEEPS = "A parameter with a LIST is swept: give values between commas, or FIRST:LAST:STEP."


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS)


def _option(parameter: Parameter) -> click.Parameter:
    if parameter.takes == "file":
        return click.Argument([parameter.name], required=False, type=options.PATH)
    default = f"  [default: {parameter.default}]" if parameter.default else ""
    return click.Option(
        [f"--{parameter.name.replace('_', '-')}"],
        help=parameter.help + default,
        is_flag=parameter.takes == "flag",
        multiple=parameter.takes in ("sweep", "several"),
        metavar="LIST" if parameter.takes == "sweep" else "VALUE",
    )


def _command(name: str) -> click.Command:
    design = find_study(name, source_of(name))

    @click.command(
        design.name,
        params=[_option(parameter) for parameter in design.parameters],
        help=" ".join([design.question, *(each.help for each in design.parameters if each.takes == "file")]),
        short_help=design.question,
        epilog=_SWEEPS,
    )
    @click.option("--trials", type=int, help="For each case of the sweep. By default, what fits into a minute.")
    @click.option("--seed", default=0)
    @click.option(
        "--sample", default=design.sample, help="How many trials of each case statics and an engine both judge."
    )
    @click.option(
        "--sample-engine", metavar="|".join(SAMPLE_ENGINES), help="Which engine judges them. By default the study's."
    )
    @click.option("--set", metavar="FILE|KEY=LIST", multiple=True, help=options.SET_HELP)
    @options.engine
    @click.option("--jobs", type=int, help="Local processes. By default one a core, up to 8.")
    @click.option("--scheduler", metavar="ADDRESS", help="Run the trials on this Dask cluster instead.")
    @click.option("--output", "-o", type=options.PATH, default=f"{design.name}-study", help="The folder.")
    @options.as_json
    def run(jobs: int | None, scheduler: str | None, output: Path, as_json: bool, **given: Any) -> None:
        if jobs is not None and scheduler is not None:
            raise InputError("--jobs is for local processes, so it cannot be combined with --scheduler")
        jobs = _default_jobs() if jobs is None else jobs
        given = {key: value for key, value in given.items() if value != ()}
        try:
            result = study(name, jobs=jobs, scheduler=scheduler, output=output, progress=True, **given)
        except KeyboardInterrupt:
            complain(f"the finished trials are in {output}; the same command resumes the study")
            raise
        if as_json:
            print_json({**result.as_dict(), "resumed": result.resumed, "output": str(output)})
            return
        findings = "\n".join(result.findings)
        if design.findings_first:
            click.echo(f"{findings}\n")
        for table in tables(design, figures_to_show(result)):
            if len(table.rows) <= _MOST_ROWS and len(table.headings) > len(table.measures) + 1:
                print_table(table.headings, table.rows)
                click.echo()
        if not design.findings_first:
            click.echo(f"{findings}\n")
        resumed = f" {result.resumed} trials were already in the folder." if result.resumed else ""
        click.echo(f"Brackets are 95% intervals. Engine: {result.engine}. Result {result.result_hash}.{resumed}")
        print_written(output / REPORT, as_json)

    return run


class _Studies(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return _command(cmd_name)


@click.group("study", cls=_Studies, options_metavar="", subcommand_metavar="NAME [OPTIONS]")
def studies() -> None:
    """Run an experiment, and write its figures, plots and report. `turmbau study NAME --help` lists its options.

    NAME may also be a Python file with a study of your own.
    """


@click.command()
@click.argument("folder", type=options.PATH)
@click.argument("number", type=int)
@click.option("--output", "-o", type=options.PATH, help="Save the scene here, and open no window.")
@options.own_set
@options.as_json
def trial(folder: Path, number: int, output: Path | None, sizes: Sizes, as_json: bool) -> None:
    """Open one trial of a study in the window, or save it as a scene. Its NUMBER is in trials.csv."""
    if as_json and not output:
        raise InputError("--json needs --output")
    if is_folder(folder) and output:
        protect(Use("-o", output), inputs=(Use("a file of the study", file) for file in stored_files(folder)))
    with open_journal(folder) as journal:
        scene, engine = journal.numbered_trial(number, set_of_trial(folder, number, sizes))
    if output is None:
        from turmbau.window.shell.launch import run

        sys.exit(run(setup=scene, engine=engine if engine in installed_engines() else None, sizes=sizes))
    save_scene(scene, output)
    if as_json:
        print_json({"output": str(output), "engine": engine})
    else:
        click.echo(f"The trial ran on {engine}.")
        print_written(output, as_json)
