"""Closed surfaces of triangles: what they measure, and manifold3d's volumes, which can be joined and cut."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.base.tolerances import NEGLIGIBLE

if TYPE_CHECKING:
    from manifold3d import Manifold

Surface = tuple[Floats, Ints]
"""Vertices, and triangles that run counter-clockwise from outside."""

JOINT_MM = 0.01  # parts that were typed with two decimals, or saved in single precision, touch across this gap
_SWELLING_MM = 1e-7  # more than the rounding of a double, so that faces which meet surely overlap
_SAME_POINT_SWELLINGS = 10
_ERROR_SHARES = 2.0 ** np.arange(-7, 0.5, 0.5)


def measures(triangles_mm: Floats) -> tuple[float, Floats, Floats]:
    """The volume, centre and spread within (n, 3, 3) triangles, summed over the cones that they span with a point."""
    apex = triangles_mm.mean(axis=(0, 1))
    arms = triangles_mm - apex
    volumes, sums = (cross(arms[:, 0], arms[:, 1]) * arms[:, 2]).sum(axis=1) / 6, arms.sum(axis=1)
    shares = volumes / volumes.sum()
    centre = shares @ sums / 4
    squares = np.einsum("n,nki,nkj->ij", shares, arms, arms) + np.einsum("n,ni,nj->ij", shares, sums, sums)
    return float(volumes.sum()), apex + centre, squares / 20 - np.outer(centre, centre)


def unit_normals(triangles_mm: Floats) -> Floats:
    """Zero for a triangle that is too thin to face any way."""
    first, second = triangles_mm[:, 1] - triangles_mm[:, 0], triangles_mm[:, 2] - triangles_mm[:, 0]
    normals = cross(first, second)
    areas, sides = np.linalg.norm(normals, axis=1, keepdims=True), np.abs(first) + np.abs(second)
    return np.asarray(normals / np.where(areas > NEGLIGIBLE * sides.max(axis=1, keepdims=True), areas, np.inf))


def thickness_mm(points: Floats) -> float:
    """Across the plane that fits them best."""
    arms = points - points.mean(axis=0)
    return float(np.ptp(arms @ np.linalg.eigh(arms.T @ arms)[1][:, 0]))


def volume_within(vertices: Floats, triangles: Ints) -> "Manifold":
    from manifold3d import Manifold, ManifoldError, Mesh64  # late: scenes of boxes do without it

    try:
        return Manifold(Mesh64(np.ascontiguousarray(vertices), np.ascontiguousarray(triangles, dtype=np.uint64)))
    except ManifoldError:
        raise InputError(tr("the triangles do not form a closed surface")) from None


def surface_of(volume: "Manifold") -> Surface:
    mesh = volume.to_mesh64()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts, dtype=np.intp)


def hull_volume(points: Floats) -> "Manifold":
    from manifold3d import Manifold

    return Manifold.hull_points(np.ascontiguousarray(points))


def joined(volumes: Sequence["Manifold"], swelling_mm: float = _SWELLING_MM) -> "Manifold":
    """All that is in any of them. Each swells first, so that no film of air is left where two meet."""
    from manifold3d import Manifold, OpType

    return Manifold.batch_boolean([_swollen(volume, swelling_mm) for volume in volumes], OpType.Add)


def _swollen(volume: "Manifold", by_mm: float) -> "Manifold":
    low, high = np.reshape(volume.bounding_box(), (2, 3))
    middle = surface_of(volume)[0].mean(axis=0)
    return volume.translate(-middle).scale(1 + 2 * by_mm / (high - low)).translate(middle)


def one_body(
    volumes: Sequence["Manifold"], hollows: Sequence["Manifold"] = (), swelling_mm: float = _SWELLING_MM
) -> Surface:
    """The surface of them all less the hollows, without the faces between them. They must hang together."""
    whole, same_point_mm = joined(volumes, swelling_mm), _SAME_POINT_SWELLINGS * swelling_mm
    if len(whole.decompose()) > 1 and (count := len(joined(volumes, JOINT_MM).decompose())) > 1:
        raise InputError(tr("it falls into {count} pieces that do not touch; make a piece of each", count=count))
    if hollows:
        whole -= joined(hollows, 0)
    vertices, triangles = surface_of(whole.as_original().simplify(swelling_mm))
    corners = np.concatenate([surface_of(volume)[0] for volume in (*volumes, *hollows)])
    return snapped([vertices], corners, same_point_mm)[0], triangles


def snapped(groups: Sequence[Floats], targets: Floats, reach_mm: float) -> list[Floats]:
    """Each point that is so near to a target is moved onto it."""
    from scipy.spatial import KDTree

    points = np.concatenate(groups)
    distances, nearest = KDTree(targets).query(points)
    moved = np.where(distances[:, None] < reach_mm, targets[nearest], points)
    return np.split(moved, np.cumsum([len(group) for group in groups])[:-1])


def simplified(volume: "Manifold", most_triangles: int, most_error_mm: float) -> "Manifold":
    """With no more triangles than that, and as little changed as that allows."""
    errors_mm = iter(most_error_mm * _ERROR_SHARES)
    simpler = volume
    while simpler.num_tri() > most_triangles:
        if (error_mm := next(errors_mm, None)) is None:
            raise InputError(tr("it is too intricate; simplify it to {most} triangles", most=most_triangles))
        simpler = simpler.simplify(error_mm)
    return simpler
