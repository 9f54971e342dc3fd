"""What a browser draws from, on the guests' page and in an exported one. assets/page/types/ has the same shapes."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import msgspec
from PIL import Image

from turmbau.base.resources import asset
from turmbau.render import looks, textures
from turmbau.render.camera import FIELD_OF_VIEW_DEG
from turmbau.render.looks import Rgb, paint_of, painted_sheets
from turmbau.render.meshes import CONTACT_SHADOW_MM, Mesh, mesh_of
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import heading

_WOOD_QUALITY = 80  # without loss, the grain alone would be half of what the page may weigh


def rounded(point_mm: Iterable[float]) -> list[float]:
    """To a hundredth of a millimetre, which no screen shows."""
    return [round(float(part), 2) + 0.0 for part in point_mm]


def pose_of(piece: Piece) -> list[float]:
    return [*rounded(piece.position_mm), *(round(float(part), 4) + 0.0 for part in piece.rotation)]


def look_of(piece: Piece) -> dict[str, object]:
    """Its mesh must be sent too."""
    name, _ = _packed(mesh_of(piece))
    return {"mesh": name, "size": piece.size_mm, "paint": paint_of(piece), "marking": textures.marking_of(piece)}


def meshes_of(pieces: Iterable[Piece]) -> dict[str, msgspec.Raw]:
    """Each under a name that only an equal mesh has."""
    return dict(map(_packed, dict.fromkeys(map(mesh_of, pieces))))


@lru_cache(maxsize=4096)
def _packed(mesh: Mesh) -> tuple[str, msgspec.Raw]:
    arrays = {name: getattr(mesh, name).tobytes() for name in ("vertices", "triangles", "bands", "gaps")}
    facts = {"is_box": mesh.is_box, "rolls": mesh.rolls, "uniforms": mesh.uniforms, "cells": mesh.gaps.shape[::-1]}
    packed = msgspec.json.encode(facts | arrays)
    return blake2b(packed, digest_size=6).hexdigest(), msgspec.Raw(packed)


def sheets_of(scene: Scene, marks: Sequence[tuple[Sheet, Rgb]] = ()) -> list[tuple[list[float], Rgb]]:
    return [(rounded(rectangle), paint) for rectangle, paint in painted_sheets(scene, marks)]


def tilt_of(scene: Scene) -> list[float]:
    """The axis about which its table is turned in the room, and by how many degrees."""
    x, y, _ = heading(scene.table.downhill_deg)
    return rounded((-y, x, 0, scene.table.tilt_deg))


def drawing_kit() -> dict[str, object]:
    return {
        "shaders": {path.name: path.read_text("utf-8") for path in sorted(asset("shaders").glob("*.*"))},
        "contact_shadow": CONTACT_SHADOW_MM,
        "field_of_view": FIELD_OF_VIEW_DEG,
        "to_light": looks.TO_LIGHT,
        "backdrop": looks.BACKDROP,
        "pip_paint": looks.PIP,
        "pips": looks.PIPS,
    }


def wood_jpeg(shrunk_by: int = 1) -> bytes:
    Image.fromarray(textures.wood()).reduce(shrunk_by).save(data := io.BytesIO(), "jpeg", quality=_WOOD_QUALITY)
    return data.getvalue()


def markings_png() -> bytes:
    Image.fromarray(textures.markings()).save(data := io.BytesIO(), "png")
    return data.getvalue()
