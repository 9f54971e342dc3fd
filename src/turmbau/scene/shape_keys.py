"""The keys of a `Piece` that give it its shape, from the ways in which programs and files state one."""

from collections.abc import Mapping
from typing import Any

import msgspec

from turmbau.base.errors import InputError, located, require_between, unknown
from turmbau.base.language import tr
from turmbau.base.records import Record, as_record, build
from turmbau.base.spelling import as_number, word
from turmbau.scene.arguments import number
from turmbau.scene.pieces import MOST_SIDE_MM
from turmbau.scene.rotations import ZERO
from turmbau.scene.shapes.kinds import NAMED
from turmbau.scene.shapes.polyhedra import Polyhedron, centred, if_centred, is_box, polyhedral_solid

Keys = dict[str, Any]


def cylinder_keys(radius_mm: float, height_mm: float) -> Keys:
    width_mm = _width_mm(radius_mm)
    require_between("height_mm", height_mm := number("height_mm", height_mm), 1, MOST_SIDE_MM)
    return {"shape": "cylinder", "size_mm": (width_mm, width_mm, height_mm)}


def ball_keys(radius_mm: float) -> Keys:
    return {"shape": "ball", "size_mm": (_width_mm(radius_mm),) * 3}


def _width_mm(radius_mm: float) -> float:
    require_between("radius_mm", radius_mm := number("radius_mm", radius_mm), 0.5, MOST_SIDE_MM / 2)
    return 2 * radius_mm


def polyhedron_keys(given: Polyhedron, decimals: int | None = None) -> Keys:
    """With the `position_mm` at which it stands where its points are."""
    shape, centre_mm = centred(given, decimals)
    size_mm = polyhedral_solid(shape).size_mm
    return {"shape": "box" if is_box(shape) else shape, "size_mm": size_mm, "position_mm": centre_mm}


def read_shapes(table: object) -> dict[str, Polyhedron]:
    """A file's polyhedra, by name."""
    shapes = {}
    for name, entry in as_record(table).items():
        with located(name):
            if name in NAMED:
                raise InputError(tr("a shape of that name exists already"))
            shapes[name] = _read_polyhedron(entry)
    return shapes


def _read_polyhedron(entry: object) -> Polyhedron:
    record = as_record(entry)
    try:
        shape = msgspec.convert(record, Polyhedron)  # for a saved mesh, a hundred times as quick as the forgiving way
    except msgspec.ValidationError:
        shape = build(Polyhedron, record)
    if shape.vertices_mm and not (shape.parts_mm or shape.triangles):
        shape = Polyhedron((shape.vertices_mm,))
    return if_centred(shape) or shape


def with_shape_read(record: Record, shapes: Mapping[str, Polyhedron]) -> Record:
    """A piece of a file, with its shape as `Piece` states it. Its `shape` may be a name among `shapes`."""
    given = record.get("shape", "box")
    if isinstance(given, dict):
        with located("shape"):
            return _with_polyhedron(record, _read_polyhedron(given))
    if (name := "box" if given == "box" else word(given)) in shapes:
        return _with_polyhedron(record, shapes[name])
    if name not in NAMED:
        raise unknown("shape", given, (*NAMED, *shapes))
    if name not in ("cylinder", "ball"):
        if "radius_mm" in record:
            raise InputError(tr('radius_mm needs the shape "cylinder" or "ball"'))
        return record
    own_keys = ("radius_mm", "height_mm") if name == "cylinder" else ("radius_mm",)
    if "size_mm" in record:
        for key in (key for key in own_keys if key in record):
            raise InputError(tr("give either size_mm or {key}", key=key))
        return record
    lengths = [_length(record, key) for key in own_keys]
    keys = cylinder_keys(*lengths) if name == "cylinder" else ball_keys(*lengths)
    return {key: value for key, value in record.items() if key not in own_keys} | keys


def _length(record: Record, key: str) -> float:
    if key not in record:
        raise InputError(tr("{key} is missing", key=key))
    with located(key):
        return as_number(record[key])


def _with_polyhedron(record: Record, shape: Polyhedron) -> Record:
    if "size_mm" in record and if_centred(shape):  # as it was saved, and so it stays, bit for bit
        return {"position_mm": ZERO} | record | {"shape": shape}
    keys = polyhedron_keys(shape)
    return keys | record | {"shape": keys["shape"]}
