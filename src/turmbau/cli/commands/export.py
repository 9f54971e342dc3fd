"""Write a scene as a glTF or MJCF model, or as a web page."""

from pathlib import Path

import click

from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_written
from turmbau.cli.progress import showing_progress
from turmbau.cli.protecting import protect
from turmbau.geometry.loading import load_scene
from turmbau.presentation.exporting import save_model


@click.command()
@options.scene_file
@options.output(required=True, help="The model: .glb or .gltf; .xml for MuJoCo; or .html for any browser.")
@options.own_set
@options.engine_with(help="What moves the pieces of a page. By default as for simulate.")
@options.as_json
def export(file: Path, output: Path, sizes: Sizes, engine: str | None, as_json: bool) -> None:
    """Write a scene as a glTF or MJCF model, or as a web page.

    A page is one file that needs no network. If the scene has actions or falls, it replays that, with the blame.
    """
    protect(Use("-o", output), scene=file)
    with showing_progress(unless=as_json):
        save_model(load_scene(file, sizes=sizes), output, engine=engine)
    print_written(output, as_json)
