"""Closed surfaces of triangles: what they measure, and manifold3d's volumes, which can be joined and cut."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.errors import InputError
from turmbau.base.language import tr

if TYPE_CHECKING:
    from manifold3d import Manifold

Surface = tuple[Floats, Ints]
"""Vertices, and triangles that run counter-clockwise from outside."""

JOINT_MM = 0.01  # parts that were typed with two decimals, or saved in single precision, touch across this gap
_SWELLING_MM = 1e-7  # more than the rounding of a double, so that faces which meet surely overlap
_SAME_POINT_MM = 1e-5


def measures(triangles_mm: Floats) -> tuple[float, Floats, Floats]:
    """The volume, centre and spread within (n, 3, 3) triangles, summed over the cones that they span with a point."""
    apex = triangles_mm.mean(axis=(0, 1))
    arms = triangles_mm - apex
    volumes, sums = (cross(arms[:, 0], arms[:, 1]) * arms[:, 2]).sum(axis=1) / 6, arms.sum(axis=1)
    shares = volumes / volumes.sum()
    centre = shares @ sums / 4
    squares = np.einsum("n,nki,nkj->ij", shares, arms, arms) + np.einsum("n,ni,nj->ij", shares, sums, sums)
    return float(volumes.sum()), apex + centre, squares / 20 - np.outer(centre, centre)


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


def one_body(volumes: Sequence["Manifold"]) -> Surface:
    """Their common surface, without the faces between them. They must hang together."""
    from scipy.spatial import KDTree

    whole = joined(volumes)
    if len(whole.decompose()) > 1 and (count := len(joined(volumes, JOINT_MM).decompose())) > 1:
        raise InputError(tr("it falls into {count} pieces that do not touch; make a piece of each", count=count))
    vertices, triangles = surface_of(whole.as_original().simplify(_SAME_POINT_MM))
    corners = np.concatenate([surface_of(volume)[0] for volume in volumes])
    distances, nearest = KDTree(corners).query(vertices)
    return np.where(distances[:, None] < _SAME_POINT_MM, corners[nearest], vertices), triangles
