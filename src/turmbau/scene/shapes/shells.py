"""Makes one volume of loose triangles, however they are wound, if they form closed shells.

trimesh mends windings only with networkx, and takes two shells that share an edge for a leak.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints, cross
from turmbau.base.errors import InputError
from turmbau.base.language import tr
from turmbau.scene.shapes.links import linked_groups
from turmbau.scene.shapes.volumes import joined, one_body, surface_of, unit_normals, volume_within

if TYPE_CHECKING:
    from manifold3d import Manifold

_MOST_SHELLS = 500
_CLEAR_MAJORITY = 0.9  # of a shell's triangles; with fewer wound one way, the winding says nothing
_PROBES = 2000
_OFF_MIDDLE = np.array([0.31, 0.33, 0.36])  # of a triangle, as its very middle may line up with other edges
_MOST_CROSSED_SHARE = 0.01  # of the surface; many a scan has a few triangles that cross


class _Shell(NamedTuple):
    volume: "Manifold"
    winding: int
    """As the file has it: 1 for outwards, -1 for inwards, and 0 for mixed."""


def enclosed(triangles_mm: Floats, blur_mm: float) -> "Manifold":
    """`blur_mm` is more than the error in the vertices."""
    vertices, triangles = _welded(triangles_mm, blur_mm)
    shells = sorted(_shells(vertices, triangles, blur_mm), key=lambda shell: -shell.volume.volume())
    if not shells:
        raise InputError(tr("it is flat, and encloses nothing"))
    if len(shells) == 1:
        return shells[0].volume
    solids: list[Manifold] = []
    hollows: list[tuple[Manifold, int]] = []
    for shell in shells:
        may_be_hollow = solids and shell.winding * shells[0].winding <= 0
        if may_be_hollow and _is_within(shell.volume, joined(solids), blur_mm):
            hollows.append((shell.volume, len(solids)))
        else:
            solids.append(shell.volume)
    # What is smaller than a hollow and lies in it, such as a strut, stays.
    emptied = [hollow - joined(solids[larger:], 0) for hollow, larger in hollows]
    return volume_within(*one_body(solids, [each for each in emptied if not each.is_empty()], blur_mm / 10))


def require_an_inside(volume: "Manifold", blur_mm: float) -> None:
    """Its surface must have the volume on one side, and air on the other."""
    vertices, triangles = surface_of(volume)
    corners = vertices[triangles]
    areas = np.linalg.norm(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    probed = corners[np.searchsorted(areas.cumsum(), (np.arange(_PROBES) + 0.5) / _PROBES * areas.sum())]
    just_inside = _OFF_MIDDLE @ probed - blur_mm * unit_normals(probed)
    if np.mean(np.array(volume.winding_number(just_inside)) != 1) > _MOST_CROSSED_SHARE:
        raise InputError(tr("its surface crosses itself, so that it has no inside"))


def _is_within(inner: "Manifold", outer: "Manifold", blur_mm: float) -> bool:
    return bool((inner - outer).volume() < blur_mm * inner.surface_area())


def _welded(triangles_mm: Floats, blur_mm: float) -> tuple[Floats, Ints]:
    """With a single vertex for all that are at one place, so that an even number of triangles meet at each edge."""
    from scipy.spatial import KDTree

    vertices, triangles = _numbered(triangles_mm.reshape(-1, 3))
    triangles = _with_area(triangles.reshape(-1, 3))
    if len(loose := np.unique(_open_edges(triangles))):  # the two sides of a seam may differ in their last digit
        nearest = KDTree(vertices[loose]).query(vertices[loose], k=[2, 3, 4], distance_upper_bound=blur_mm)[1]
        rows, columns = np.nonzero(nearest < len(loose))
        groups = linked_groups(len(vertices), loose[rows], loose[nearest[rows, columns]])
        triangles = _with_area(np.unique(groups, return_index=True)[1][groups][triangles])
    if len(_open_edges(triangles)):  # a triangle may stand twice
        triangles = triangles[np.sort(np.unique(np.sort(triangles, axis=1), axis=0, return_index=True)[1])]
    if len(edges := _open_edges(triangles)):
        place = ", ".join(f"{coordinate:.4g}" for coordinate in vertices[edges[0]].mean(axis=0))
        told = tr("it is not closed: {count} edges are open, one at ({place}) mm", count=len(edges), place=place)
        raise InputError(told)
    return vertices, triangles


def _numbered(points: Floats) -> tuple[Floats, Ints]:
    """The distinct ones, and the number of each among them. numpy's `unique` takes several times as long over rows."""
    order = np.lexsort(points.T)
    is_new = np.concatenate([[True], (np.diff(points[order], axis=0) != 0).any(axis=1)])
    numbers = np.empty(len(points), dtype=np.intp)
    numbers[order] = np.cumsum(is_new) - 1
    return points[order][is_new], numbers


def _with_area(triangles: Ints) -> Ints:
    return np.asarray(triangles[(triangles != triangles[:, (1, 2, 0)]).all(axis=1)])


def _edges(triangles: Ints) -> tuple[Ints, Bools]:
    """For each corner, a number for the edge that leaves it, and whether it runs to the higher vertex."""
    starts, stops = triangles.ravel(), triangles[:, (1, 2, 0)].ravel()
    return np.minimum(starts, stops) << 32 | np.maximum(starts, stops), starts < stops


def _open_edges(triangles: Ints) -> Ints:
    edges, counts = np.unique(_edges(triangles)[0], return_counts=True)
    return np.column_stack(np.divmod(edges[counts % 2 == 1], 1 << 32))


def _twins(triangles: Ints) -> tuple[Ints, Ints, Bools]:
    """The corners whose edges pair up, and whether a pair runs the same way, as only a wrongly wound one does.

    Where shells share an edge, its triangles pair up in the order of the file, which lists one shell after another.
    """
    edges, rises = _edges(triangles)
    order = np.argsort(edges, kind="stable")
    first, second = order[rises[order]], order[~rises[order]]
    if not np.array_equal(edges[first], edges[second]):  # the winding is mixed, and so it is no guide
        first, second = order[::2], order[1::2]
    return first, second, rises[first] == rises[second]


def _shells(vertices: Floats, triangles: Ints, blur_mm: float) -> list[_Shell]:
    """Each wound outwards. Those that enclose nothing are left out."""
    if not (count := len(triangles)):
        return []
    first, second, clashes = _twins(triangles)
    # Each triangle has a front and a back, and the faces that run into each other form one side of a shell.
    fronts, met = 2 * (first // 3), 2 * (second // 3) + clashes
    sides = linked_groups(2 * count, np.concatenate([fronts, fronts + 1]), np.concatenate([met, met ^ 1])).reshape(
        -1, 2
    )
    if (sides[:, 0] == sides[:, 1]).any():
        raise InputError(tr("its surface crosses itself, so that it has no inside"))
    is_flipped, numbers = sides[:, 0] > sides[:, 1], np.unique(sides.min(axis=1), return_inverse=True)[1]
    own_vertices, own_triangles = _unshared(vertices, triangles, first, second, clashes)
    own_triangles[is_flipped] = own_triangles[is_flipped, ::-1]
    a, b, c = (own_vertices - vertices.mean(axis=0))[own_triangles.T]
    volumes = np.bincount(numbers, (cross(a, b) * c).sum(axis=1) / 6)
    areas = np.bincount(numbers, np.linalg.norm(cross(b - a, c - a), axis=1) / 2)
    if len(real := np.flatnonzero(np.abs(volumes) > blur_mm * areas)) > _MOST_SHELLS:
        raise InputError(tr("it is made of {count} shells; the limit is {most}", count=len(real), most=_MOST_SHELLS))
    shells = []
    for number in real:
        members, is_inside_out = numbers == number, volumes[number] < 0
        used, faces = np.unique(own_triangles[members].ravel(), return_inverse=True)
        volume = volume_within(own_vertices[used], faces.reshape(-1, 3)[:, :: -1 if is_inside_out else 1])
        outwards = np.mean(is_flipped[members] == is_inside_out)
        shells.append(_Shell(volume, int(outwards > _CLEAR_MAJORITY) - int(outwards < 1 - _CLEAR_MAJORITY)))
    return shells


def _unshared(vertices: Floats, triangles: Ints, first: Ints, second: Ints, clashes: Bools) -> tuple[Floats, Ints]:
    """With a vertex of its own for each fan of triangles, where several meet in one point."""
    after_first, after_second = (corners - corners % 3 + (corners + 1) % 3 for corners in (first, second))
    partners = [np.where(clashes, second, after_second), np.where(clashes, after_second, second)]
    fans = linked_groups(triangles.size, np.concatenate([first, after_first]), np.concatenate(partners))
    return vertices[triangles.ravel()[np.unique(fans, return_index=True)[1]]], fans.reshape(-1, 3)
