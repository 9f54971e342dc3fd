"""Seeded pairs of every shape, and what is true of them by other methods than turmbau's."""

import numpy as np
from scipy.spatial import ConvexHull

from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.posing import solids_of
from turmbau.scene.rotations import X, Y, Z, then, turn
from turmbau.scene.shapes.parts import Cylinder
from turmbau.scene.specimens import SHAPES, specimen

KINDS = [kind for kind in SHAPES if kind != "loaded"]
RIM_CORNERS = 96
RIM_ERROR_MM = 2 * 15 * (1 - np.cos(np.pi / RIM_CORNERS))


def meeting_pair(seed, gap_mm=0.0, kinds=KINDS):
    """In the air, the second so far short of running into the first. Most are flush, parallel or coaxial."""
    rng = np.random.default_rng(seed)

    def placed(id):
        rotation = then(turn(X, rng.choice([0, 0, 90, 45])), turn((Y, Z)[rng.integers(2)], rng.choice([0, 0, 90, 30])))
        if seed % 4 == 0:
            rotation = tuple(rng.normal(size=4))
        elif seed % 4 == 1:
            rotation = then(rotation, turn(tuple(rng.normal(size=3)), 10 ** rng.uniform(-7, 0.5)))
        return specimen(rng.choice(kinds), id=id).moved((0, 0, 200), rotation)

    while True:
        first, second = placed("first"), placed("second")
        way = np.eye(3)[rng.integers(3)]
        start = second.moved(second.position_mm + 7.5 * rng.integers(-2, 3, 3) * rng.integers(2, size=3) - 100 * way)
        travel = blocked_spans(solids_of([start]), solids_of([first]), way[None])[0].min()
        if np.isfinite(travel):
            return first, start.moved(start.position_mm + (travel - gap_mm) * way)


def _cores(piece):
    """The corners and the rounding of each part, with a cylinder as a fine prism."""
    solids = solids_of([piece])
    for part in piece.solid.parts:
        if isinstance(part, Cylinder):
            rim = part.rim_radius_mm * np.exp(2j * np.pi * np.arange(RIM_CORNERS) / RIM_CORNERS)
            own, rounding = [(at.real, at.imag, way * part.half_height_mm) for at in rim for way in (-1, 1)], 0
        else:
            own, rounding = part.corners, part.rounding_mm
        yield own @ solids.axes[0] + solids.centres[0], rounding


def _signed_distance(points):
    """From the origin to their hull."""
    if len(points) == 1:
        return float(np.linalg.norm(points))
    hull = ConvexHull(points)
    if (beyond := hull.equations[:, 3].max()) <= 0:
        return beyond
    corners = points[hull.simplices]
    sides = np.roll(corners, -1, axis=1) - corners
    shares = np.clip(-(corners * sides).sum(axis=2) / (sides * sides).sum(axis=2), 0, 1)
    turns = (np.cross(sides, -corners) * hull.equations[:, None, :3]).sum(axis=2)
    over = ((turns > 0).all(axis=1) | (turns < 0).all(axis=1)) & (hull.equations[:, 3] > 0)
    to_edges = np.linalg.norm(corners + shares[..., None] * sides, axis=2).min()
    return max(beyond, min(to_edges, hull.equations[over, 3].min(initial=np.inf)))


def true_gap(first, second):
    """From Qhull's hull of all differences of their corners."""
    return min(
        _signed_distance((own[:, None] - other).reshape(-1, 3)) - rounding - other_rounding
        for own, rounding in _cores(first)
        for other, other_rounding in _cores(second)
    )


def outside_mm(piece, point):
    return min(_signed_distance(corners - point) - rounding for corners, rounding in _cores(piece))


def error_mm(*pieces):
    """Of these methods."""
    return RIM_ERROR_MM if any(isinstance(piece.solid.parts[0], Cylinder) for piece in pieces) else 1e-6
