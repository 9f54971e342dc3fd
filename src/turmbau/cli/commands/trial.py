"""Save or open one trial of a study as a scene."""

import sys
from pathlib import Path

import click

from turmbau.base.errors import InputError
from turmbau.base.files import is_folder
from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_json, print_written
from turmbau.cli.protecting import protect
from turmbau.physics.engines import installed_engines
from turmbau.scene.file import save_scene
from turmbau.studies.folder import stored_files
from turmbau.studies.journal import open_journal
from turmbau.studies.result import set_of_trial


@click.command()
@click.argument("folder", type=options.PATH)
@click.argument("number", type=int)
@options.output(help="Save the scene here, and open no window.")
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
        print_written(output)
