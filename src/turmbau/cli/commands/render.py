"""Draw a scene."""

from pathlib import Path
from typing import Any

import click

from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_written
from turmbau.cli.protecting import protect
from turmbau.geometry.loading import load_scene
from turmbau.render.picture import USUAL_SIZE, save_picture


@click.command()
@options.scene_file
@options.output(required=True, help="The picture: .png or .jpg; or .npz with depth and mask.")
@options.picture(*USUAL_SIZE)
@options.own_set
@options.as_json
def render(file: Path, output: Path, sizes: Sizes, as_json: bool, **picture: Any) -> None:
    """Draw a scene as it is. No display is needed."""
    protect(Use("-o", output), scene=file)
    scene = load_scene(file, sizes=sizes)
    save_picture(scene, output, **options.shot(scene, **picture))
    print_written(output, as_json)
