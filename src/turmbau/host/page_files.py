"""The files of the guests' page: those in assets/page/, and our shaders, textures and translations."""

from functools import cache
from typing import NamedTuple

import msgspec

from turmbau.base.language import LANGUAGES, catalogue
from turmbau.base.resources import asset
from turmbau.host.dead_ends import starting_lines
from turmbau.play.core import LONGEST_NAME
from turmbau.presentation.standalone import blank_page
from turmbau.render.for_browsers import drawing_kit, markings_png, meshes_of, wood_jpeg
from turmbau.scene.toys import toy, toy_box

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class PageFile(NamedTuple):
    type: str
    content: bytes


def _json(content: object) -> PageFile:
    return PageFile("application/json", msgspec.json.encode(content))


@cache
def toy_meshes() -> PageFile:
    """For the sandbox's palette. They take a while to make, so no other game waits for them."""
    return _json(meshes_of(toy(name, name) for name in toy_box()))


@cache
def page_files() -> dict[str, PageFile]:
    """By their path under the link. No path is looked up on the disk, so none can lead elsewhere."""
    page = asset("page")
    files = {
        path.relative_to(page).as_posix(): PageFile(_TYPES[path.suffix], path.read_bytes())
        for path in page.rglob("*")
        if path.suffix in _TYPES
    }
    index = files.pop("index.html").content.replace(b"<!-- starting lines -->", starting_lines().encode())
    return files | {
        "": PageFile("text/html", index),
        # No die can be read without its pips, so they come with the kit.
        "kit.json": _json(drawing_kit() | {"longest_name": LONGEST_NAME, "markings_png": markings_png()}),
        "wood.jpg": PageFile("image/jpeg", wood_jpeg()),
        **{f"words/{code}.json": _json(catalogue(code)) for code in LANGUAGES},
        **{f"blank/{code}.txt": PageFile("text/plain", blank_page(code).encode()) for code in LANGUAGES},
    }
