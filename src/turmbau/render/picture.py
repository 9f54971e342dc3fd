"""Pictures without a display."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import moderngl
from PIL import Image

from turmbau.errors import InputError, SetupError, require_between
from turmbau.files import write_atomically
from turmbau.render.camera import Camera
from turmbau.render.renderer import Overlay, Renderer
from turmbau.scene.model import Scene
from turmbau.system import HEADLESS_GL, remedy

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


@contextmanager
def _offscreen_context() -> Iterator[Any]:
    try:
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        context = moderngl.create_context(standalone=True, require=330, **backend)
    except Exception as error:  # glcontext raises nothing more exact
        raise SetupError(f"pictures need OpenGL 3.3, which did not start ({error}). {remedy(HEADLESS_GL)}") from None
    try:
        yield context
    finally:
        context.release()


def picture(scene: Scene, size: tuple[int, int], camera: Camera | None = None) -> Image.Image:
    for field, pixels in zip(("width", "height"), size, strict=True):
        require_between(field, pixels, 16, 4096)
    camera = camera or Camera().framing(scene, size[0] / size[1])
    with _offscreen_context() as context:
        smooth = context.simple_framebuffer(size, samples=min(4, context.max_samples))
        Renderer(context).draw(smooth, size, scene, camera, Overlay())
        plain = context.simple_framebuffer(size)
        context.copy_framebuffer(plain, smooth)
        return Image.frombytes("RGB", size, plain.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def encoded_picture(scene: Scene, size: tuple[int, int], format: str = "PNG") -> bytes:
    data = io.BytesIO()
    picture(scene, size).save(data, format)
    return data.getvalue()


def save_picture(scene: Scene, path: str | PathLike[str], *, size: tuple[int, int] = (1280, 720)) -> None:
    """Draw the scene as it is into a PNG or JPEG file. No display is needed."""
    path = Path(path)
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a picture's name must end in .png or .jpg")
    write_atomically(path, encoded_picture(scene, size, _FORMATS[path.suffix.lower()]))
