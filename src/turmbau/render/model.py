"""Exports a scene as a model: glTF to look at, or MJCF to simulate."""

from os import PathLike
from pathlib import Path

from turmbau.base.errors import InputError
from turmbau.base.files import require_suffix, write_atomically
from turmbau.render.mjcf import mjcf_of
from turmbau.scene.model import Scene


def save_model(scene: Scene, path: str | PathLike[str]) -> None:
    """Write the pieces, each named by its id: as glTF into .glb or .gltf, or for MuJoCo into .xml or .mjcf."""
    suffix = require_suffix(Path(path), "a model", ".glb", ".gltf", ".xml", ".mjcf")
    if not scene.pieces:
        raise InputError(f"{path}: there are no pieces to export")
    if suffix in (".xml", ".mjcf"):
        write_atomically(Path(path), mjcf_of(scene))
    else:
        from turmbau.render.gltf import gltf_of  # late, because importing trimesh is slow

        write_atomically(Path(path), gltf_of(scene, binary=suffix == ".glb"))
