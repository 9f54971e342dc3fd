"""Whether a stack of level boxes stands, by a method that shares no code and no solver with turmbau's statics.

GEOS clips the footprints, and non-negative least squares looks for forces that balance every box.
"""

import math
from itertools import permutations

import numpy as np
import shapely
import shapely.affinity
from scipy.optimize import nnls

_LEVEL_MM = 1e-6


def _footprint(piece):
    x, y, z, w = piece.rotation
    assert x == y == 0, "only boxes that are turned about the plumb line"
    (length, width, _), (east, north, _) = piece.size_mm, piece.position_mm
    outline = shapely.box(east - length / 2, north - width / 2, east + length / 2, north + width / 2)
    return shapely.affinity.rotate(outline, 2 * math.atan2(z, w), use_radians=True)


def _bearing_points(pieces):
    """(upper, lower or None for the table, point) for each corner of each area of contact."""
    prints = [_footprint(piece) for piece in pieces]
    bottoms, tops = ([p.position_mm[2] + side * p.size_mm[2] / 2 for p in pieces] for side in (-1, 1))
    areas = [(index, None, prints[index]) for index, bottom in enumerate(bottoms) if abs(bottom) < _LEVEL_MM]
    areas += [
        (upper, lower, prints[upper].intersection(prints[lower]))
        for upper, lower in permutations(range(len(pieces)), 2)
        if abs(bottoms[upper] - tops[lower]) < _LEVEL_MM
    ]
    return [
        (upper, lower, np.array([*corner, bottoms[upper]]))
        for upper, lower, area in areas
        for corner in shapely.get_coordinates(area)[1:]
    ]


def _balances(pieces, friction):
    angles = np.linspace(0, 2 * math.pi, 12, endpoint=False) if friction else [0]
    friction /= math.cos(math.pi / 12)  # around the cone, so that failing to balance is a proof
    columns = []
    for upper, lower, point in _bearing_points(pieces):
        for angle in angles:
            force, column = (
                np.array([friction * math.cos(angle), friction * math.sin(angle), 1]),
                np.zeros((len(pieces), 6)),
            )
            for index, sign in ((upper, 1), (lower, -1)):
                if index is not None:
                    column[index] = sign * np.r_[force, np.cross(point - pieces[index].position_mm, force) / 20]
            columns.append(column.ravel())
    weights = np.array([(0, 0, piece.mass_g, 0, 0, 0) for piece in pieces]).ravel()
    return nnls(np.transpose(columns), weights, maxiter=100_000)[1] < 1e-7 * weights.sum()


def stands(pieces, friction=0.5):
    """True if it balances with no friction at all; False if it cannot with friction; else None: that is open."""
    if _balances(pieces, 0):
        return True
    return None if _balances(pieces, friction) else False
