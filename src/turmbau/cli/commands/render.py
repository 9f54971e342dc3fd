"""Draw a scene."""

from pathlib import Path
from typing import Any

import click

from turmbau.base.errors import InputError
from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_written
from turmbau.cli.protecting import protect
from turmbau.geometry.loading import load_scene
from turmbau.render.camera import FIELD_OF_VIEW_DEG, Camera
from turmbau.render.orbit import Orbit
from turmbau.render.picture import USUAL_SIZE, checked_size, save_picture
from turmbau.scene.model import Scene


def shot(
    scene: Scene, width: int, height: int, eye_mm: str | None, target_mm: str | None, fov_deg: float | None, xray: bool
) -> dict[str, Any]:
    """The size, the camera and the look, as keywords."""
    size = checked_size((width, height))
    if eye_mm is None:
        if target_mm is not None or fov_deg is not None:
            raise InputError("--target-mm and --fov-deg need --eye-mm")
        return {"size": size, "xray": xray}
    eye: Any = eye_mm.split(",")
    target: Any = Orbit().framing(scene, 1).target_mm if target_mm is None else target_mm.split(",")
    return {
        "size": size,
        "xray": xray,
        "camera": Camera(eye, target, FIELD_OF_VIEW_DEG if fov_deg is None else fov_deg),
    }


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
    save_picture(scene, output, **shot(scene, **picture))
    print_written(output, as_json)
