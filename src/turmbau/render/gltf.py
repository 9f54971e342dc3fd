"""A scene as a glTF model, in metres with y up."""

from functools import partial
from typing import Any

import numpy as np
import trimesh

from turmbau.geometry.posing import solids_of
from turmbau.render.looks import PIP, PIP_RADIUS, PIPS, Rgb, paint_of
from turmbau.render.meshes import triangles_mm
from turmbau.render.names import free_name
from turmbau.scene.model import Scene
from turmbau.scene.pieces import FACE_NORMALS, Piece

_TO_GLTF = np.array([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)], dtype=float)
_MATT = {"metallicFactor": 0.0, "roughnessFactor": 0.6}


def gltf_of(scene: Scene, binary: bool) -> bytes:
    ids, solids = {piece.id for piece in scene.pieces}, solids_of(scene.pieces)
    model, paints = trimesh.Scene(base_frame=free_name(" table", ids)), {}

    def add(mesh: Any, name: str, paint: Rgb, **placing: Any) -> None:
        mesh.unmerge_vertices()  # or viewers would round the edges off
        model.add_geometry(mesh, node_name=name, geom_name=name, **placing)
        paints[name] = paint

    for piece, centre, axes in zip(scene.pieces, solids.centres, solids.axes, strict=True):
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = axes.T, centre / 1000
        vertices = triangles_mm(piece) / 1000
        body = trimesh.Trimesh(vertices, np.arange(len(vertices)).reshape(-1, 3))
        add(body, piece.id, paint_of(piece), transform=_TO_GLTF @ pose)
        if piece.kind == "die":
            add(_pips(piece), free_name(f"{piece.id} pips", ids), PIP, parent_node_name=piece.id)
    gltf, painting = trimesh.exchange.gltf, partial(_paint, paints)
    if binary:
        return bytes(gltf.export_glb(model, tree_postprocessor=painting))
    return bytes(gltf.export_gltf(model, embed_buffers=True, tree_postprocessor=painting)["model.gltf"])


def _paint(paints: dict[str, Rgb], tree: dict[str, Any]) -> None:
    """trimesh's own materials keep linear light in 8 bits, too few to tell dark colours from black."""
    used = list(dict.fromkeys(paints.values()))
    tree["materials"] = [
        {"pbrMetallicRoughness": {"baseColorFactor": [*map(_linear_light, paint), 1.0], **_MATT}} for paint in used
    ]
    for mesh in tree["meshes"]:
        for primitive in mesh["primitives"]:
            primitive["material"] = used.index(paints[mesh["name"]])


def _linear_light(part: int) -> float:
    """By the definition of sRGB."""
    share = part / 255
    return share / 12.92 if share <= 0.04045 else float(((share + 0.055) / 1.055) ** 2.4)


def _pips(piece: Piece) -> Any:
    discs = []
    for face, normal in FACE_NORMALS.items():
        onto_face = trimesh.geometry.align_vectors([0, 0, 1], normal)
        for u, v in PIPS[face]:
            disc = trimesh.creation.cylinder(radius=PIP_RADIUS, height=0.004, sections=16)
            discs.append(disc.apply_translation((u, v, 1)).apply_transform(onto_face))
    return trimesh.util.concatenate(discs).apply_scale(np.divide(piece.solid.box_halves, 1000))
