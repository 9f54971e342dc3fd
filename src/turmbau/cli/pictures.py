"""`turmbau render` and `turmbau export`."""

from pathlib import Path

import click

from turmbau.cli import options
from turmbau.cli.output import print_written
from turmbau.geometry.loading import load_scene
from turmbau.render.model import save_model
from turmbau.render.picture import save_picture


@click.command()
@options.scene_file
@click.option("--output", "-o", type=options.PATH, required=True, help="The picture: .png or .jpg.")
@click.option("--width", default=1280, help="In pixels.")
@click.option("--height", default=720, help="In pixels.")
@options.as_json
def render(file: Path, output: Path, width: int, height: int, as_json: bool) -> None:
    """Draw a scene as it is. No display is needed."""
    save_picture(load_scene(file), output, size=(width, height))
    print_written(output, as_json)


@click.command()
@options.scene_file
@click.option("--output", "-o", type=options.PATH, required=True, help="The model: .glb or .gltf.")
@options.as_json
def export(file: Path, output: Path, as_json: bool) -> None:
    """Write a scene as a glTF model."""
    save_model(load_scene(file), output)
    print_written(output, as_json)
