"""The surface around convex parts that touch or overlap, without the faces between them."""

from collections.abc import Iterator, Sequence

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.scene.shapes.parts import Hull

_FLUSH_MM = 0.002  # parts whose corners were typed or rounded meet within this


def skin_around(hulls: Sequence[Hull]) -> tuple[Floats, Ints]:
    """Its vertices and its triangles, which meet edge to edge."""
    polygons = list(_bare_polygons(hulls))
    vertices, numbers = welded(np.concatenate(polygons), _FLUSH_MM)
    middles: list[Floats] = []
    triangles = []
    for corners in np.split(numbers, np.cumsum([len(polygon) for polygon in polygons])[:-1]):
        corners = corners[corners != np.roll(corners, 1)]
        if len(corners) < 3:
            continue
        loop = _with_vertices_on_its_sides(corners, vertices)
        if len(loop) == len(corners):
            triangles += [(loop[0], *loop[at : at + 2]) for at in range(1, len(loop) - 1)]
        else:  # a fan from a corner would have triangles without an area
            triangles += [(len(vertices) + len(middles), loop[at - 1], loop[at]) for at in range(len(loop))]
            middles.append(vertices[corners].mean(axis=0))
    return np.vstack([vertices, *middles]), np.array(triangles, dtype=np.intp)


def welded(points: Floats, within_mm: float) -> tuple[Floats, Ints]:
    """Each place once, and the number of each point's place."""
    from scipy.spatial import KDTree  # late, as it is slow to import

    places = groups(len(points), KDTree(points).query_pairs(within_mm, output_type="ndarray"))
    return points[np.unique(places, return_index=True)[1]], places


def groups(count: int, links: Ints) -> Ints:
    """For each of so many things, the number of the group that (n, 2) links tie it into."""
    from scipy.sparse import coo_array, csgraph  # late, as it is slow to import

    graph = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], dtype=np.intp)


def _bare_polygons(hulls: Sequence[Hull]) -> Iterator[Floats]:
    lows, highs = (np.array([most(hull.corners, axis=0) for hull in hulls]) for most in (np.min, np.max))
    offsets = [hull.reach(hull.normals) for hull in hulls]
    for own, hull in enumerate(hulls):
        for face, normal in zip(hull.faces, hull.normals, strict=True):
            polygons = [corners := hull.corners[face]]
            near = (lows <= corners.max(axis=0) + _FLUSH_MM) & (highs >= corners.min(axis=0) - _FLUSH_MM)
            for other in np.flatnonzero(near.all(axis=1)).tolist():
                normals = hulls[other].normals
                flush = (np.abs(corners @ normals.T - offsets[other]) < _FLUSH_MM).all(axis=0)
                # Where two parts show the same face, the first one keeps it.
                if other < own or not (normals[flush] @ normal > 0).any():
                    planes = normals[~flush], offsets[other][~flush]
                    polygons = [rest for polygon in polygons for rest in _outside(polygon, *planes)]
            yield from polygons


def _outside(polygon: Floats, normals: Floats, offsets: Floats) -> list[Floats]:
    """What is left of it beyond a convex solid with these planes."""
    heights = polygon @ normals.T - offsets
    if (heights > -_FLUSH_MM).all(axis=0).any():
        return [polygon]
    inside, rests = polygon, []
    for plane in np.flatnonzero((heights > _FLUSH_MM).any(axis=0)):
        over = inside @ normals[plane] - offsets[plane]
        if over.min() > -_FLUSH_MM:
            return [polygon]
        if over.max() > _FLUSH_MM:
            rests.append(_below(inside, -over))
            inside = _below(inside, over)
    return rests


def _below(polygon: Floats, heights: Floats) -> Floats:
    kept = []
    for at, (corner, height) in enumerate(zip(polygon, heights, strict=True)):
        before = heights[at - 1]
        if min(before, height) < -_FLUSH_MM and max(before, height) > _FLUSH_MM:
            kept.append(corner + (polygon[at - 1] - corner) * height / (height - before))
        if height <= _FLUSH_MM:
            kept.append(corner)
    return np.array(kept)


def _with_vertices_on_its_sides(corners: Ints, vertices: Floats) -> list[int]:
    own = vertices[corners]
    near = np.flatnonzero(((vertices > own.min(axis=0) - _FLUSH_MM) & (vertices < own.max(axis=0) + _FLUSH_MM)).all(1))
    near, loop = np.setdiff1d(near, corners), []
    for corner, start, side in zip(corners.tolist(), own, np.roll(own, -1, axis=0) - own, strict=True):
        arms = vertices[near] - start
        shares = arms @ side / (side @ side)
        on_it = (shares > 0) & (shares < 1) & (np.linalg.norm(arms - np.outer(shares, side), axis=1) < _FLUSH_MM)
        loop += [corner, *near[on_it][np.argsort(shares[on_it])].tolist()]
    return loop
