"""Makes a piece of a user's own mesh."""

from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError, located
from turmbau.base.language import listing, tr
from turmbau.base.records import choice
from turmbau.base.spelling import shortened, word
from turmbau.scene.builders import Material, Paint, piece_of
from turmbau.scene.mesh_file import UNITS, read_triangles
from turmbau.scene.pieces import MOST_SIDE_MM, TABLE_REACH_MM, Piece
from turmbau.scene.rotations import UPRIGHT, Quaternion, Vector, vector
from turmbau.scene.shape_keys import polyhedron_keys
from turmbau.scene.shapes.kinds import spelt
from turmbau.scene.shapes.polyhedra import MOST_CORNERS, MOST_TRIANGLES, Polyhedron, polyhedron
from turmbau.scene.shapes.shells import enclosed, require_an_inside
from turmbau.scene.shapes.splitting import convex_parts
from turmbau.scene.shapes.volumes import hull_volume, simplified, surface_of

_FIT_MM = 0.1  # how near the parts keep to the mesh: about a layer of a 3D print...
_FIT_SHARES = (1 / 1000, 1 / 400)  # ...but within these shares of its longest side
_BLUR_SHARE = 1e-5  # of that side: more than single precision, or six digits, blur it
_SINGLE_PRECISION = 2.0**-21  # of the largest coordinate, with room to spare
_DECIMALS = 6  # more would only lengthen the scene file
_LIKELY_MM = (5, 1000)
_UNIT_WORDS = {
    "mm": ("millimetre", "millimeter"),
    "cm": ("centimetre", "centimeter"),
    "m": ("metre", "meter"),
    "in": ("inch", "inche", "zoll"),
}


def mesh(
    id: str,
    path: str | PathLike[str],
    mass_g: float,
    unit: str = "mm",
    position_mm: Vector | None = None,
    rotation: Quaternion = UPRIGHT,
    color: Paint = None,
    **material: Unpack[Material],
) -> Piece:
    """A closed mesh from an STL, OBJ or GLB file, convex or not, whose `unit` is `mm`, `cm`, `m` or `in`.

    It stands where the file has it, unless its centre is given a position.
    """
    if not isinstance(path, str | PathLike):
        raise InputError(tr("a mesh is loaded from a path, not from {value}", value=shortened(path)))
    spelt_out = (short for short, words in _UNIT_WORDS.items() if word(unit).removesuffix("s") in words)
    unit = choice("unit", next(spelt_out, unit), UNITS)
    triangles = read_triangles(Path(path))
    with located(path):
        _require_fitting_unit(triangles.reshape(-1, 3), unit)
        keys = polyhedron_keys(_shape_within(triangles * UNITS[unit]), _DECIMALS)
    return piece_of(id, "block", keys | {"mass_g": mass_g, "color": color}, position_mm, rotation, material)


def _require_fitting_unit(points: Floats, unit: str) -> None:
    with np.errstate(over="ignore"):
        size = np.ptp(points, axis=0)
        size_mm, farthest_mm = size * UNITS[unit], np.abs(points).max() * UNITS[unit]
    if size.min() <= _BLUR_SHARE * size.max() < np.inf:
        raise InputError(tr("it is flat, and encloses nothing"))
    if size_mm.min() < 1 or size_mm.max() > MOST_SIDE_MM:
        told = tr("it measures {size} mm, but each side must be from 1 mm to 2 m", size=spelt(vector(size_mm)))
        likely = [
            f'unit="{other}"'
            for other, mm in UNITS.items()
            if size.min() >= 1 / mm and _LIKELY_MM[0] / mm <= size.max() <= _LIKELY_MM[1] / mm
        ]
        raise InputError(tr("{told}; it would fit with {units}", told=told, units=listing(likely)) if likely else told)
    if farthest_mm > TABLE_REACH_MM:
        raise InputError(tr("it lies too far from the origin; move it there"))


def _shape_within(triangles_mm: Floats) -> Polyhedron:
    longest_mm = float(np.ptp(triangles_mm, axis=(0, 1)).max())
    fit_mm = float(np.clip(_FIT_MM, *np.multiply(_FIT_SHARES, longest_mm)))
    blur_mm = min(max(_BLUR_SHARE * longest_mm, _SINGLE_PRECISION * np.abs(triangles_mm).max()), fit_mm / 10)
    volume = simplified(enclosed(triangles_mm, blur_mm).as_original().simplify(blur_mm / 20), MOST_TRIANGLES, fit_mm)
    require_an_inside(volume, blur_mm)
    parts = convex_parts(volume, fit_mm, blur_mm)
    is_one_hull = len(parts) == 1 and len(parts[0]) <= MOST_CORNERS
    is_exact = is_one_hull and abs(hull_volume(parts[0]).volume() / volume.volume() - 1) < _BLUR_SHARE
    return polyhedron(parts, None if is_exact else surface_of(volume))
