"""The files of the guests' page: those in assets/page/, and our shaders, textures and translations."""

import io
from functools import cache
from typing import NamedTuple

import msgspec
from PIL import Image

from turmbau.base.language import LANGUAGES, catalogue
from turmbau.base.resources import asset
from turmbau.play.core import LONGEST_NAME
from turmbau.render import looks, meshes, textures
from turmbau.render.camera import FIELD_OF_VIEW_DEG

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_WOOD_QUALITY = 80  # without loss, the grain alone would be half of what the page may weigh


class PageFile(NamedTuple):
    type: str
    content: bytes


def _image(pixels: textures.Pixels, format: str) -> PageFile:
    Image.fromarray(pixels).save(data := io.BytesIO(), format, quality=_WOOD_QUALITY)
    return PageFile(f"image/{format}", data.getvalue())


def _json(content: object) -> PageFile:
    return PageFile("application/json", msgspec.json.encode(content))


@cache
def page_files() -> dict[str, PageFile]:
    """By their path under the link. Nothing else is ever served, so no path can lead elsewhere."""
    page = asset("page")
    files = {
        path.relative_to(page).as_posix(): PageFile(_TYPES[path.suffix], path.read_bytes())
        for path in page.rglob("*")
        if path.suffix in _TYPES
    }
    drawing = {
        "shaders": {path.name: path.read_text("utf-8") for path in asset("shaders").iterdir() if path.is_file()},
        "contact_shadow": meshes.CONTACT_SHADOW_MM,
        "field_of_view": FIELD_OF_VIEW_DEG,
        "to_light": looks.TO_LIGHT,
        "backdrop": looks.BACKDROP,
        "pip_paint": looks.PIP,
        "pips": looks.PIPS,
        "longest_name": LONGEST_NAME,
    }
    return files | {
        "": files["index.html"],
        "kit.json": _json(drawing),
        "wood.jpg": _image(textures.wood(), "jpeg"),
        "markings.png": _image(textures.markings(), "png"),
        **{f"words/{code}.json": _json(catalogue(code)) for code in LANGUAGES},
    }
