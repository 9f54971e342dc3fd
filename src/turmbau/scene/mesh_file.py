"""Reads the triangles of an STL, OBJ or GLB file. Nothing but that one file is opened."""

import codecs
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.errors import InputError, located
from turmbau.base.files import decoded, read_bytes, require_suffix
from turmbau.base.language import tr
from turmbau.base.spelling import shortened

SUFFIXES = (".stl", ".obj", ".glb")
UNITS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}
"""In millimetres."""
MOST_READ_TRIANGLES = 250_000
_MOST_BYTES = 64 * 2**20
_STL_TITLE_BYTES, _STL_HEAD_BYTES, _STL_TRIANGLE_BYTES = 80, 84, 50
_STL_NEEDLESS = re.compile(r"(solid|normal).*")
_COMPRESSIONS = (b"KHR_draco_mesh_compression", b"_meshopt_compression")


def read_triangles(path: Path) -> Floats:
    """(n, 3, 3), in the file's own unit."""
    read = {".stl": _stl, ".obj": _obj, ".glb": _glb}[require_suffix(path, "a mesh", *SUFFIXES)]
    data = read_bytes(path, _MOST_BYTES)
    with located(path):
        if not data.strip():
            raise InputError(tr("is empty"))
        triangles = read(data)
        if not len(triangles):
            raise InputError(tr("holds no triangles"))
        if not np.isfinite(triangles).all():
            raise InputError(tr("holds a coordinate that is not a finite number"))
    return triangles


def _require_few(triangles: int) -> None:
    if triangles > MOST_READ_TRIANGLES:
        raise InputError(tr("has more than the limit of {most} triangles; simplify it", most=MOST_READ_TRIANGLES))


@contextmanager
def _broken_as(format: str) -> Iterator[None]:
    """trimesh has no error of its own for a broken file: it fails in whatever way the damage leads to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception:
        raise InputError(tr("is not a sound {format} file; export it again", format=format)) from None


def _stl(data: bytes) -> Floats:
    is_text = b"\0" not in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return _text_stl(decoded(data)) if is_text else _binary_stl(data)


def _binary_stl(data: bytes) -> Floats:
    from trimesh.exchange.stl import load_stl_binary  # late, as it is slow to import

    present = (len(data) - _STL_HEAD_BYTES) // _STL_TRIANGLE_BYTES
    count = int.from_bytes(data[_STL_TITLE_BYTES:_STL_HEAD_BYTES], "little") or present  # some programs do not count
    if not 0 <= count <= present:
        raise InputError(tr("is cut off, or is not an STL file"))
    _require_few(count)
    if not count:
        return np.empty((0, 3, 3))
    body = data[_STL_HEAD_BYTES : _STL_HEAD_BYTES + count * _STL_TRIANGLE_BYTES]
    with _broken_as("STL"):
        found = load_stl_binary(io.BytesIO(bytes(_STL_TITLE_BYTES) + count.to_bytes(4, "little") + body))
        return np.asarray(found["vertices"], dtype=float).reshape(-1, 3, 3)


def _text_stl(text: str) -> Floats:
    from trimesh.exchange.stl import load_stl_ascii

    text = text.replace("\r", "\n").lower()
    if not text.rfind("endsolid") > text.rfind("endfacet"):
        raise InputError(tr("is cut off, or is not an STL file"))
    # trimesh trips over a keyword in a solid's name, and over a normal such as -1.#IND. Some locales write commas.
    facets = _STL_NEEDLESS.sub("", text).replace(",", ".")
    _require_few(count := facets.count("endfacet"))
    if not count:
        return np.empty((0, 3, 3))
    with _broken_as("STL"):
        found = load_stl_ascii(io.BytesIO(f"solid\n{facets}\nendsolid".encode("ascii", "replace")))
        return np.asarray(found["vertices"], dtype=float).reshape(count, 3, 3)


def _obj(data: bytes) -> Floats:
    """Not by trimesh, which fans every polygon, so that a bent one such as the side of an L folds over itself."""
    vertices: list[tuple[float, float, float]] = []
    faces: list[list[int]] = []
    _require_few(data.count(b"\nf "))  # spares a huge file the reading
    lines = re.sub(r"\\(\r\n?|\n)", " ", decoded(data)).splitlines()
    for number, line in enumerate(lines, 1):
        keyword, *words = line.partition("#")[0].split() or [""]
        try:
            if keyword == "v":
                x, y, z = (float(word.replace(",", ".")) for word in words[:3])
                vertices.append((x, y, z))
            elif keyword == "f":
                first, second, third, *more = (int(word.partition("/")[0]) for word in words)
                faces.append([at - 1 if at >= 0 else len(vertices) + at for at in (first, second, third, *more)])
        except ValueError:
            raise InputError(tr("line {number} is broken: {line}", number=number, line=shortened(line))) from None
    _require_few(sum(len(face) - 2 for face in faces))
    if not all(0 <= min(face) <= max(face) < len(vertices) for face in faces):
        raise InputError(tr("a face names a vertex that the file does not have"))
    return _triangulated(np.array(vertices).reshape(-1, 3), faces)


def _triangulated(vertices: Floats, faces: list[list[int]]) -> Floats:
    from manifold3d import triangulate

    if not np.isfinite(vertices).all():
        raise InputError(tr("holds a coordinate that is not a finite number"))
    a, b, c, d = vertices[np.array([face for face in faces if len(face) == 4], dtype=np.intp).reshape(-1, 4).T]
    fans_out = iter(((cross(b - a, c - a) * cross(c - a, d - a)).sum(axis=1) > 0).tolist())
    triangles = []
    for face in faces:
        if len(face) == 3 or (len(face) == 4 and next(fans_out)):
            triangles += [(face[0], face[at], face[at + 1]) for at in range(1, len(face) - 1)]
            continue
        arms = vertices[face] - vertices[face[0]]
        normal = cross(arms[:-1], arms[1:]).sum(axis=0)
        axis = int(np.abs(normal).argmax())
        seen_from_outside = arms[:, ((axis + 1) % 3, (axis + 2) % 3)] * (1, 1 if normal[axis] > 0 else -1)
        with _broken_as("OBJ"):
            triangles += np.take(face, triangulate([np.ascontiguousarray(seen_from_outside)])).tolist()
    return vertices[np.array(triangles, dtype=np.intp).reshape(-1, 3)]


def _glb(data: bytes) -> Floats:
    import trimesh

    description = data[: 20 + int.from_bytes(data[12:16], "little")]
    if any(name in description for name in _COMPRESSIONS):
        raise InputError(tr("is compressed; export it without compression"))
    placed = [np.empty((0, 3, 3))]
    with _broken_as("GLB"):
        # From bytes, trimesh has no folder in which it could look for textures or buffers.
        scene = trimesh.load(io.BytesIO(data), file_type="glb", force="scene", skip_materials=True, process=False)
        nodes = [(matrix, scene.geometry[name]) for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)]
        meshes = [(matrix, mesh) for matrix, mesh in nodes if isinstance(mesh, trimesh.Trimesh)]
        _require_few(sum(len(mesh.faces) for _, mesh in meshes))
        for matrix, mesh in meshes:
            faces = mesh.faces if np.linalg.det(matrix) > 0 else mesh.faces[:, ::-1]  # a mirror turns them inside out
            placed.append(np.asarray(mesh.vertices)[faces] @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(placed)
