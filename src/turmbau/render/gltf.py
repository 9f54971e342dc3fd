"""A scene as a glTF model, in metres with y up."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
import trimesh

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.geometry.posing import solids_of
from turmbau.render.looks import PIP, PIP_RADIUS, PIPS, Rgb, paint_of, pip_scale
from turmbau.render.names import free_name
from turmbau.scene.model import Scene
from turmbau.scene.pieces import FACE_NORMALS
from turmbau.scene.shapes.solid import Solid
from turmbau.scene.shapes.surfaces import surface_of

_TO_GLTF = np.array([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)], dtype=float)
_MATT = {"metallicFactor": 0.0, "roughnessFactor": 0.6}
_PIP_CORNERS = 24
_PIP_LIFT = 0.002  # of half a die; any less, and a viewer would let the face flicker through
_Indexed = tuple[Floats, Floats, Ints]


def gltf_of(scene: Scene, binary: bool) -> bytes:
    ids, solids = {piece.id for piece in scene.pieces}, solids_of(scene.pieces)
    model, paints = trimesh.Scene(base_frame=free_name(" table", ids)), {}

    def add(indexed: _Indexed, name: str, paint: Rgb, **placing: Any) -> None:
        vertices_mm, normals, triangles = indexed
        mesh = trimesh.Trimesh(vertices_mm / 1000, triangles, vertex_normals=normals, process=False)
        model.add_geometry(mesh, node_name=name, geom_name=name, **placing)
        paints[name] = paint

    for piece, centre, axes in zip(scene.pieces, solids.centres, solids.axes, strict=True):
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = axes.T, centre / 1000
        add(surface_of(piece.solid).indexed, piece.id, paint_of(piece), transform=_TO_GLTF @ pose)
        if piece.kind == "die":
            add(_pips(piece.solid), free_name(f"{piece.id} pips", ids), PIP, parent_node_name=piece.id)
    gltf, options = trimesh.exchange.gltf, {"include_normals": True, "tree_postprocessor": partial(_paint, paints)}
    if binary:
        return bytes(gltf.export_glb(model, **options))
    return bytes(gltf.export_gltf(model, embed_buffers=True, **options)["model.gltf"])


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


@lru_cache(maxsize=16)
def _pips(solid: Solid) -> _Indexed:
    """A fan of triangles for each, just over the surface."""
    angles = 2 * np.pi * np.arange(_PIP_CORNERS) / _PIP_CORNERS
    disc = PIP_RADIUS * np.vstack([np.stack([np.cos(angles), np.sin(angles)], axis=1), (0, 0)])
    fan = np.array([(_PIP_CORNERS, corner, (corner + 1) % _PIP_CORNERS) for corner in range(_PIP_CORNERS)])
    half_mm, vertices, normals, triangles = solid.width_mm / 2, [], [], list[Ints]()
    for face, normal in FACE_NORMALS.items():
        outwards = np.array(normal, dtype=float)
        across = np.eye(3)[outwards == 0]  # as piece.frag has it
        for pip in PIPS[face]:
            feet = half_mm * pip_scale(solid) * (disc + pip) @ across
            triangles.append(len(triangles) * len(disc) + (fan if cross(*across) @ outwards > 0 else fan[:, ::-1]))
            vertices.append(feet + np.outer(_heights_mm(solid, feet, outwards) + _PIP_LIFT * half_mm, outwards))
            normals.append(np.tile(outwards, (len(disc), 1)))
    return np.concatenate(vertices), np.concatenate(normals), np.concatenate(triangles)


def _heights_mm(convex: Solid, feet: Floats, upwards: Floats) -> Floats:
    """Of its surface over these points."""
    a, b, c = surface_of(convex).corners.transpose(1, 0, 2)
    normals = cross(b - a, c - a)
    roof = normals @ upwards > 0.1 * np.linalg.norm(normals, axis=1)
    heights = ((normals * a).sum(axis=1)[roof] - feet @ normals[roof].T) / (normals[roof] @ upwards)
    return np.asarray(heights.min(axis=1))
