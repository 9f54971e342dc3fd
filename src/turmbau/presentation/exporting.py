"""Exports a scene: as glTF to look at, as MJCF to simulate, or as a page for any browser. A collapse, as a page."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from turmbau.base.errors import InputError
from turmbau.base.files import require_suffix, require_writable, write_atomically
from turmbau.base.language import tr
from turmbau.base.message import Text
from turmbau.render.mjcf import mjcf_of
from turmbau.scene.actions import Place, Throw
from turmbau.scene.model import Scene

if TYPE_CHECKING:
    from turmbau.play.hindsight.footage import Footage
    from turmbau.play.table import Collapse

_MOST_KEYS = 120_000  # about 4 MB
_MOST_MEGABYTES = 32
_OF_PAGES = (".html", ".htm")


def save_model(scene: Scene, path: str | PathLike[str], *, engine: str | None = None) -> None:
    """Write the pieces, each named by its id: as glTF into .glb or .gltf, or for MuJoCo into .xml or .mjcf.

    An .html file is a page that any browser shows, with no network. If the scene has actions, or does not stand, it
    has the motion on that `engine`, and says who felled what.
    """
    file = Path(path)
    suffix = require_suffix(file, "a model", ".glb", ".gltf", ".xml", ".mjcf", *_OF_PAGES)
    gains_pieces = suffix in _OF_PAGES and any(isinstance(action, Place | Throw) for action in scene.actions)
    if not (scene.pieces or gains_pieces):
        raise InputError(f"{path}: there are no pieces to export")
    if suffix in _OF_PAGES:
        from turmbau.play.hindsight.shooting import scene_footage  # late, as a model needs no engine

        require_writable(file)
        _save_page(scene_footage(scene, engine, _MOST_KEYS), file)
    elif suffix in (".xml", ".mjcf"):
        write_atomically(file, mjcf_of(scene))
    else:
        from turmbau.render.gltf import gltf_of  # late, because importing trimesh is slow

        write_atomically(file, gltf_of(scene, binary=suffix == ".glb"))


def save_collapse(collapse: "Collapse", engine: str | None, file: Path) -> None:
    """With the sandbox's names for its pieces."""
    from turmbau.play.hindsight.shooting import collapse_footage
    from turmbau.play.sandbox import by_name

    _save_page(collapse_footage(collapse, engine, _MOST_KEYS), file, by_name)


def _save_page(footage: "Footage", file: Path, words: Callable[[Text], str] | None = None) -> None:
    from turmbau.presentation.film import Telling, film_of
    from turmbau.presentation.standalone import page_with

    title = file.stem.encode(errors="replace").decode()
    page = page_with(film_of(footage, title, Telling(words) if words else Telling()))
    if len(page) > _MOST_MEGABYTES * 2**20:
        why = tr("a page may take at most {megabytes} MB; there are too many shapes", megabytes=_MOST_MEGABYTES)
        raise InputError(f"{file}: {why}")
    write_atomically(file, page)
