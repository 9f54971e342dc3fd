"""Shapes that are given by their corners: one convex part, or several."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError, located, require_at_most
from turmbau.base.language import tr
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.scene.rotations import Vector, vector
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid
from turmbau.scene.shapes.volumes import (
    Surface,
    hull_volume,
    joined,
    measures,
    one_body,
    simplified,
    surface_of,
    thickness_mm,
    volume_within,
)

MOST_PARTS = 2000
MOST_CORNERS = 1024  # of one part; more are thinned out
_MOST_GIVEN_CORNERS = 20_000
_THINNING = 0.003  # of its longest side: how far that may move its surface, which even a ball does not need
MOST_POINTS = 100_000  # of all parts together
MOST_TRIANGLES = 20_000
THINNEST_PART_MM = 0.001  # an engine needs a hull with a volume
_THINNEST_MM = 0.5
_FARTHEST_MM = 1e7
_OFF_CENTRE_MM = 1e-4  # what the digits of a file leave
_SKIN_FIT = 0.01  # of the longest side: a skin that is farther from its parts would mislead
_PROBES = np.array(
    [way / np.linalg.norm(way) for way in np.array(list(product((-1.0, 0.0, 1.0), repeat=3))) if way.any()]
)


class Polyhedron(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    parts_mm: tuple[tuple[Vector, ...], ...] = ()
    """The corners of each convex part. They may overlap."""
    vertices_mm: tuple[Vector, ...] = ()
    triangles: tuple[tuple[int, int, int], ...] = ()
    """With those vertices, the closed surface that the parts stand for, if it is not simply the one around them."""

    def __repr__(self) -> str:
        return f"<Polyhedron: {sum(map(len, self.parts_mm))} points in {len(self.parts_mm)} convex part(s)>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.parts_mm, self.vertices_mm, self.triangles)


# Equal shapes are one object. Else each look-up of a piece's solid would compare thousands of numbers.
@lru_cache(maxsize=4096)
def _shared(*fields: Any) -> Polyhedron:
    return Polyhedron(*fields)


def polyhedron(parts_mm: Sequence[Floats], skin: Surface | None = None) -> Polyhedron:
    def rows(array: NDArray[Any]) -> tuple[Any, ...]:
        return tuple(map(tuple, array.tolist()))

    vertices, triangles = map(rows, skin) if skin else ((), ())
    return _shared(tuple(map(rows, parts_mm)), vertices, triangles)


def centred(shape: Polyhedron, decimals: int | None = None) -> tuple[Polyhedron, Vector]:
    """The shape about its own centre, with no points but its corners, and where that centre was."""
    solid, centre = _measured(shape)

    def shifted(points: Floats) -> Floats:
        return points - centre if decimals is None else (points - centre).round(decimals)

    skin = (shifted(solid.skin[0]), solid.skin[1]) if solid.skin and shape.triangles else None
    return polyhedron([shifted(part.corners) for part in solid.parts if isinstance(part, Hull)], skin), vector(centre)


def if_centred(shape: Polyhedron) -> Polyhedron | None:
    """Its equal, if it is about its own centre already, as every saved one is."""
    shared = _shared(shape.parts_mm, shape.vertices_mm, shape.triangles)
    return shared if np.abs(_measured(shared)[1]).max() < _OFF_CENTRE_MM else None


def polyhedral_solid(shape: Polyhedron) -> Solid:
    if not if_centred(shape):
        raise InputError(tr("the points of a shape must be measured from its centre of mass"))
    return _measured(shape)[0]


def is_box(shape: Polyhedron) -> bool:
    """Whether a centred shape fills the box along its axes."""
    solid = polyhedral_solid(shape)
    return bool(abs(solid.volume_mm3 / np.prod(solid.size_mm) - 1) < NEGLIGIBLE)


@lru_cache(maxsize=512)
def _measured(shape: Polyhedron) -> tuple[Solid, Floats]:
    """Where its points are, and its centre."""
    _require_within_limits(shape)
    if (extent_mm := _extent_mm(shape)) < 1:
        raise InputError(tr("it is only {mm:.3g} mm across; the unit is millimetres, not metres", mm=extent_mm))
    hulls = []
    for number, points in enumerate(shape.parts_mm, 1):
        with located(tr("part {number}", number=number) if len(shape.parts_mm) > 1 else ""):
            hulls.append(_hull(np.array(points, dtype=float)))
    if thickness_mm(np.concatenate([hull.corners for hull in hulls])) < _THINNEST_MM:
        raise InputError(tr("it is flat: less than {least} mm thick", least=_THINNEST_MM))
    skin = None
    if shape.triangles or shape.vertices_mm:
        skin = _stated_skin(shape, hulls)
    elif len(hulls) > 1:
        skin = one_body([hull_volume(hull.corners) for hull in hulls])
    vertices, triangles = skin or (hulls[0].corners, hulls[0].triangles)
    volume_mm3, centre, spread_mm2 = measures(vertices[triangles])
    return Solid(tuple(hulls), volume_mm3, spread_mm2, skin), centre


def _require_within_limits(shape: Polyhedron) -> None:
    if not shape.parts_mm:
        raise InputError(tr("{key} is missing", key="parts_mm"))
    for key, count, most in (
        ("parts_mm", len(shape.parts_mm), MOST_PARTS),
        ("vertices_mm", max(sum(map(len, shape.parts_mm)), len(shape.vertices_mm)), MOST_POINTS),
        ("triangles", len(shape.triangles), MOST_TRIANGLES),
    ):
        require_at_most(key, count, most)


def _require_finite(points: Floats) -> None:
    if not (np.abs(points) <= _FARTHEST_MM).all():
        raise InputError(tr("each coordinate must be a number between -{most:g} and {most:g}", most=_FARTHEST_MM))


def _extent_mm(shape: Polyhedron) -> float:
    if (count := min(map(len, shape.parts_mm))) < 4:
        raise InputError(tr("a convex solid needs at least 4 points, not {count}", count=count))
    points = np.concatenate(shape.parts_mm)
    _require_finite(points)
    return float(np.ptp(points, axis=0).max())


def _hull(points: Floats) -> Hull:
    if thickness_mm(points) < THINNEST_PART_MM:
        raise InputError(tr("it is flat: its points lie in one plane"))
    hull = Hull.around(points)
    if (count := len(hull.corners)) <= MOST_CORNERS:
        return hull
    if count > _MOST_GIVEN_CORNERS:
        raise InputError(tr("it has {count} corners, and the limit is {most}", count=count, most=_MOST_GIVEN_CORNERS))
    most_error_mm = _THINNING * np.ptp(points, axis=0).max()
    return Hull.around(surface_of(simplified(hull_volume(hull.corners), 2 * MOST_CORNERS - 4, most_error_mm))[0])


def _stated_skin(shape: Polyhedron, hulls: Sequence[Hull]) -> Surface:
    if not shape.triangles:
        raise InputError(tr("{key} is missing", key="triangles"))
    if not 0 <= min(map(min, shape.triangles)) <= max(map(max, shape.triangles)) < len(shape.vertices_mm):
        raise InputError(tr("triangles: each is three indices into vertices_mm, counted from 0"))
    vertices, triangles = np.array(shape.vertices_mm, dtype=float), np.array(shape.triangles, dtype=np.intp)
    _require_finite(vertices)
    body, leeway_mm = volume_within(vertices, triangles), _SKIN_FIT * np.ptp(vertices, axis=0).max()
    if body.is_empty() or body.volume() <= 0:
        raise InputError(tr("triangles: each must run counter-clockwise, seen from outside"))
    corners, parts = np.concatenate([hull.corners for hull in hulls]), [hull_volume(hull.corners) for hull in hulls]
    overreach_mm = np.abs((corners @ _PROBES.T).max(axis=0) - (vertices @ _PROBES.T).max(axis=0)).max()

    def fills(volume_mm3: float) -> bool:
        return bool(abs(volume_mm3 - body.volume()) <= leeway_mm * body.surface_area())

    # Only parts that overlap need the slow way.
    if overreach_mm > leeway_mm or not (fills(sum(part.volume() for part in parts)) or fills(joined(parts).volume())):
        raise InputError(tr("vertices_mm and triangles are not the surface of parts_mm"))
    return vertices, triangles
