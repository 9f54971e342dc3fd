"""Say what falls without each piece, and what if pieces are placed with errors."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from turmbau.base.errors import located
from turmbau.base.files import require_suffix
from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_json, print_table, print_written
from turmbau.cli.progress import showing_progress
from turmbau.cli.protecting import protect
from turmbau.geometry.loading import load_scene
from turmbau.studies import what_if


@click.command()
@options.scene_file
@click.option("--error-mm", default=what_if.ERROR_MM, help="The standard deviation of a placement, along each axis.")
@click.option("--trials", default=what_if.TRIALS, help="How often the tower is rebuilt with that error.")
@click.option("--seed", default=0)
@options.output(help="Draw the answer on the tower: .png or .jpg.")
@options.common
def whatif(file: Path, output: Path | None, sizes: Sizes, as_json: bool, **trying: Any) -> None:
    """For each piece: what falls without it, and how often it falls if the tower is built with errors."""
    protect(Use("-o", output), scene=file)
    scene = load_scene(file, sizes=sizes)
    if output:
        require_suffix(output, "a picture", *what_if.PICTURE_SUFFIXES)
    with located(file), showing_progress(unless=as_json):
        answer = what_if.whatif(scene, **trying)
    if output:
        answer.save_picture(output)
    if as_json:
        record = {key: value for key, value in vars(answer).items() if key not in ("scene", "pieces")}
        pieces = {id: asdict(piece) for id, piece in answer.pieces.items()}
        print_json({"file": str(file), **record, "pieces": pieces} | ({"output": str(output)} if output else {}))
        return
    click.echo(f"{file}:")
    for line in what_if.summary(answer):
        click.echo(f"  {line}")
    print_table(what_if.HEADINGS, what_if.rows(answer))
    if output:
        print_written(output)
