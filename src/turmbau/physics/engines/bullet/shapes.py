"""A solid as PyBullet's collision shape."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import sub
from pathlib import Path

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.geometry.solids import axes_of
from turmbau.physics.bodies import Body
from turmbau.physics.engines.bullet.clients import Client, Shape, bullet
from turmbau.physics.engines.bullet.forms import Form
from turmbau.physics.engines.bullet.units import PER_MM, scaled
from turmbau.scene.masses import MassFrame
from turmbau.scene.rotations import ZERO, Quaternion, Vector, axes, heading, vector
from turmbau.scene.shapes.parts import Cylinder, Hull
from turmbau.scene.shapes.solid import Solid

_TRIMS_MM = [0.001 + 0.0006 * (5 * place % 13) for place in range(13)]  # neighbours get very different ones
_GRID_CELLS = 10216  # along each side of a hull's bounds
_GRID_TRIES = 20
_SKIN_MM = 0.001  # a sharp hull's margin; Bullet finds a distance quicker and better than a depth
_DISC_RADII = 0.03  # Bullet heeds a gap of up to 0.028 of them, and what lies behind a disc should not count
_FEET_RADII = 0.85  # from the axis; they stay clear of the side
_LARGE_FACE_SHARE = 0.05  # of the whole surface
_MOST_FOOTED_CORNERS = 500  # more take long to sort into faces


def shape_of(client: Client, body: Body, form: Form, place_in_group: int) -> Shape:
    solid, frame = form.solid, body.mass_frame
    if solid.box_halves:
        box = client.box(scaled(_trimmed(solid.box_halves, body.motion.rotation, place_in_group), PER_MM))
        return box if frame.is_own else _offset(box, frame)
    footed = form.brisk and isinstance(solid.parts[0], Hull)
    key = (solid, frame.centre_mm, frame.rotation, footed)
    return client.shape(key, lambda: _new_shape(client, solid, frame, footed))


def _trimmed(halves_mm: Vector, rotation: Quaternion, place_in_group: int) -> Vector:
    """A level box is made a few micrometres slimmer, and each in a group by another amount.

    Where two edges coincide, Bullet finds other contact points at each step, and the joint jitters.
    """
    trim_mm = _TRIMS_MM[place_in_group % len(_TRIMS_MM)]
    plumb = [abs(axis[2]) > 0.99 for axis in axes(rotation)]
    return vector(map(sub, halves_mm, [trim_mm if any(plumb) and not up else 0 for up in plumb]))


def _offset(shape: Shape, frame: MassFrame) -> Shape:
    return shape._replace(mass_centre=scaled(frame.centre_mm, PER_MM), mass_rotation=frame.rotation)


def _new_shape(client: Client, solid: Solid, frame: MassFrame, footed: bool) -> Shape:
    api, part = bullet(), solid.parts[0]
    if isinstance(part, Cylinder):
        return _offset(_cylinder(client, part), frame)
    if part.is_ball:
        return _offset(Shape(client.createCollisionShape(api.GEOM_SPHERE, radius=part.rounding_mm * PER_MM)), frame)
    hulls = [part.corners for part in solid.parts if isinstance(part, Hull)]
    if footed:
        hulls += list(_feet(solid)[:, None])
    if len(hulls) > 1:
        shape = _offset(Shape(_compound(client, hulls)), frame)
    else:
        # Moved as a whole, it would be a compound, and forget its contacts whenever its bounds part from another's.
        corners = (part.corners - frame.centre_mm) @ axes_of(frame.rotation)[0].T
        shape = Shape(client.createCollisionShape(api.GEOM_MESH, vertices=_on_grid(corners * PER_MM).tolist()))
    client.set_margin(shape, (part.rounding_mm or _SKIN_MM) * PER_MM)
    return shape._replace(parts=len(hulls), corners=sum(map(len, hulls)))


def _feet(solid: Solid) -> Floats:
    """Some corners of each large face. As parts of their own they all land at once, where the hull would find one."""
    hull = solid.envelope
    if not isinstance(hull, Hull) or len(hull.corners) > _MOST_FOOTED_CORNERS:
        return np.empty((0, 3))
    loops = [hull.corners[face] - hull.corners[face[0]] for face in hull.faces]
    areas = np.array([np.linalg.norm(cross(loop[:-1], loop[1:]).sum(axis=0)) for loop in loops])
    large = compress(hull.faces, areas > _LARGE_FACE_SHARE * areas.sum())
    chosen = {corner for face in large for corner in face[np.arange(4) * len(face) // 4].tolist()}
    return hull.corners[sorted(chosen)]


def _cylinder(client: Client, part: Cylinder) -> Shape:
    """Bullet finds one point a step for each part. So it is put together of parts that bear where a whole one would.

    A disc at each end bears one that lies. Three balls, which are sunk flush into each end, bear one that stands.
    """
    api, radius, half = bullet(), part.rim_radius_mm, part.half_height_mm
    disc, foot = min(_DISC_RADII * part.radius_mm, half / 2), min(radius / 8, half / 2)
    parts = [(api.GEOM_CYLINDER, radius, 2 * (half - disc), ZERO)]
    for end in (1, -1):
        parts.append((api.GEOM_CYLINDER, radius, disc, (0, 0, end * (half - disc / 2))))
        for degrees in (0, 120, 240):  # those of the two ends do not meet in a column
            x, y, _ = scaled(heading(degrees + 20 * end), _FEET_RADII * radius)
            parts.append((api.GEOM_SPHERE, foot, 0, (x, y, end * (half - foot))))
    kinds, *sizes = zip(*parts, strict=True)
    radii, lengths, places = ((np.array(each) * PER_MM).tolist() for each in sizes)
    handle = client.createCollisionShapeArray(kinds, radii=radii, lengths=lengths, collisionFramePositions=places)
    return Shape(handle, parts=len(parts))


def _compound(client: Client, hulls_mm: Sequence[Floats]) -> int:
    """PyBullet takes several hulls only from a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "parts.obj"
        path.write_text("\n".join(_obj_lines(hulls_mm)) + "\n", encoding="ascii")
        shape: int = client.createCollisionShape(bullet().GEOM_MESH, fileName=str(path))
    return shape


def _obj_lines(hulls_mm: Sequence[Floats]) -> Iterator[str]:
    """It makes a hull of the corners that an object's triangles name, whichever triangles those are."""
    for number, corners in enumerate(hulls_mm):
        yield f"o part{number}"
        yield from (f"v {x!r} {y!r} {z!r}" for x, y, z in _on_grid(corners * PER_MM).tolist())
        for first in range(0, len(corners), 3):  # counted backwards from the last one
            yield "f " + " ".join(str(-1 - each % len(corners)) for each in range(first, first + 3))


def _on_grid(corners: Floats) -> Floats:
    """Bullet cuts corners down to a grid over their bounds. Given these, it ends at the nearest crossing instead."""
    if len(corners) == 1:
        return corners
    lows, highs = corners.min(axis=0).astype(np.float32), corners.max(axis=0).astype(np.float32)  # as from a file
    last_digit = np.spacing(np.maximum(np.abs(lows), np.abs(highs)))
    highs = np.maximum(highs, lows + last_digit)
    for _ in range(_GRID_TRIES):  # by Bullet's own rounding, the outermost corners may fall short of the last crossing
        middle, cell = (highs.astype(float) + lows) / 2, (highs.astype(float) - lows) / _GRID_CELLS
        falls_short = (highs - middle) * (1 / cell) < _GRID_CELLS / 2
        if not falls_short.any():
            break
        highs = highs + falls_short * last_digit
    cells = np.round((corners - middle) / cell)
    return np.asarray(np.clip(middle + (cells + np.sign(cells) / 4) * cell, lows, highs))
