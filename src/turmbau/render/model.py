"""Exports a scene as a model: glTF to look at, or MJCF to simulate."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from turmbau.base.errors import InputError
from turmbau.base.files import require_suffix, write_atomically
from turmbau.geometry.boxes import Boxes
from turmbau.render.looks import PIP, PIP_RADIUS, PIPS, Rgb, paint_of
from turmbau.render.meshes import BEVEL_MM, bevelled_box
from turmbau.render.mjcf import mjcf_of
from turmbau.scene.model import Scene
from turmbau.scene.pieces import FACE_NORMALS, Piece

# glTF counts in metres, with y up.
_TO_GLTF = np.array([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)], dtype=float)


def _trimesh() -> Any:
    import trimesh  # late, because importing it is slow

    return trimesh


def _painted(mesh: Any, paint: Rgb) -> Any:
    trimesh = _trimesh()
    mesh.unmerge_vertices()  # or viewers would round the edges off
    linear = [(part / 255) ** 2.2 for part in paint]
    material = trimesh.visual.material.PBRMaterial(
        baseColorFactor=[*linear, 1.0], metallicFactor=0.0, roughnessFactor=0.6
    )
    mesh.visual = trimesh.visual.TextureVisuals(material=material)
    return mesh


def _body(piece: Piece) -> Any:
    (corners, normals), bevel = bevelled_box(), min(BEVEL_MM, min(piece.size_mm) / 10)
    vertices = corners * (np.array(piece.size_mm) / 2 - bevel) + normals * bevel
    return _trimesh().Trimesh(vertices / 1000, np.arange(len(vertices)).reshape(-1, 3))


def _pips(piece: Piece) -> Any:
    trimesh, discs = _trimesh(), []
    for face, normal in FACE_NORMALS.items():
        onto_face = trimesh.geometry.align_vectors([0, 0, 1], normal)
        for u, v in PIPS[face]:
            disc = trimesh.creation.cylinder(radius=PIP_RADIUS, height=0.004, sections=16)
            discs.append(disc.apply_translation((u, v, 1)).apply_transform(onto_face))
    return trimesh.util.concatenate(discs).apply_scale(np.array(piece.size_mm) / 2000)


def save_model(scene: Scene, path: str | PathLike[str]) -> None:
    """Write the pieces, each named by its id: as glTF into .glb or .gltf, or for MuJoCo into .xml or .mjcf."""
    suffix = require_suffix(Path(path), "a model", ".glb", ".gltf", ".xml", ".mjcf")
    if not scene.pieces:
        raise InputError(f"{path}: there are no pieces to export")
    if suffix in (".xml", ".mjcf"):
        write_atomically(Path(path), mjcf_of(scene))
    else:
        write_atomically(Path(path), _gltf_of(scene, binary=suffix == ".glb"))


def _gltf_of(scene: Scene, binary: bool) -> bytes:
    trimesh = _trimesh()
    model, boxes = trimesh.Scene(base_frame=" table"), Boxes.of(scene.pieces)
    for piece, centre, axes in zip(scene.pieces, boxes.centres, boxes.axes, strict=True):
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = axes.T, centre / 1000
        body = _painted(_body(piece), paint_of(piece))
        model.add_geometry(body, node_name=piece.id, geom_name=piece.id, transform=_TO_GLTF @ pose)
        if piece.kind == "die":
            name = f"{piece.id} pips"
            model.add_geometry(_painted(_pips(piece), PIP), node_name=name, geom_name=name, parent_node_name=piece.id)
    gltf = trimesh.exchange.gltf
    return bytes(gltf.export_glb(model) if binary else gltf.export_gltf(model, embed_buffers=True)["model.gltf"])
