"""Write a scene as a glTF or MJCF model."""

from pathlib import Path

import click

from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_written
from turmbau.cli.protecting import protect
from turmbau.geometry.loading import load_scene
from turmbau.render.model import save_model


@click.command()
@options.scene_file
@options.output(required=True, help="The model: .glb or .gltf; or .xml for MuJoCo.")
@options.own_set
@options.as_json
def export(file: Path, output: Path, sizes: Sizes, as_json: bool) -> None:
    """Write a scene as a glTF or MJCF model."""
    protect(Use("-o", output), scene=file)
    save_model(load_scene(file, sizes=sizes), output)
    print_written(output, as_json)
