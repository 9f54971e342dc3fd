"""`turmbau whatif`."""

from dataclasses import asdict
from pathlib import Path

import click

from turmbau.base.errors import located
from turmbau.base.files import require_suffix
from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_json, print_table, print_written
from turmbau.cli.protecting import protect
from turmbau.geometry.loading import load_scene
from turmbau.studies import what_if


@click.command()
@options.scene_file
@click.option("--error-mm", default=what_if.ERROR_MM, help="The standard deviation of a placement, along each axis.")
@click.option("--trials", default=what_if.TRIALS, help="How often the tower is rebuilt with that error.")
@click.option("--seed", default=0)
@click.option("--output", "-o", type=options.PATH, help="Draw the answer on the tower: .png or .jpg.")
@options.own_set
@options.engine
@options.as_json
def whatif(
    file: Path,
    error_mm: float,
    trials: int,
    seed: int,
    output: Path | None,
    sizes: Sizes,
    engine: str | None,
    as_json: bool,
) -> None:
    """For each piece: what falls without it, and how often it falls if the tower is built with errors."""
    protect(Use("-o", output), scene=file)
    scene = load_scene(file, sizes=sizes)
    if output:
        require_suffix(output, "a picture", *what_if.PICTURE_SUFFIXES)
    with located(file):
        answer = what_if.whatif(scene, error_mm=error_mm, trials=trials, seed=seed, engine=engine)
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
        print_written(output, as_json)
