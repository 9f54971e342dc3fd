"""Pictures without a display."""

import io
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import moderngl
from PIL import Image

from turmbau.base.errors import InputError, SetupError, require_between
from turmbau.base.files import write_atomically
from turmbau.base.system import HEADLESS_GL, remedy
from turmbau.render.camera import Camera
from turmbau.render.renderer import Overlay, Renderer
from turmbau.render.smoothing import SmoothCanvas
from turmbau.scene.model import Scene

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


@contextmanager
def _offscreen_context() -> Iterator[Any]:
    try:
        backend = {"backend": "egl"} if sys.platform == "linux" else {}
        context = moderngl.create_context(standalone=True, require=330, **backend)
    except Exception as error:  # glcontext raises nothing more exact
        raise SetupError(f"pictures need OpenGL 3.3, which did not start ({error}). {remedy(HEADLESS_GL)}") from None
    try:
        with context:  # leaving unbinds it; one that is still bound would never be freed
            yield context
    finally:
        context.release()


def picture(scene: Scene, size: tuple[int, int], camera: Camera | None = None) -> Image.Image:
    for field, pixels in zip(("width", "height"), size, strict=True):
        require_between(field, pixels, 16, 4096)
    camera = camera or Camera().framing(scene, size[0] / size[1])
    # A thread has one OpenGL context at a time, and the caller's may belong to a window.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_draw, scene, size, camera).result()


def _draw(scene: Scene, size: tuple[int, int], camera: Camera) -> Image.Image:
    with _offscreen_context() as context:
        smooth, plain = SmoothCanvas(context, size), context.simple_framebuffer(size)
        Renderer(context).draw(smooth.framebuffer, size, scene, camera, Overlay())
        smooth.copy_to(plain)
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
