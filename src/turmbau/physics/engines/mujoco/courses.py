"""Whether a part that nears another will meet it within a step, and where.

A contact across a gap is a wall without end. It would stop a piece that only passes by, as at a seam or along a wall.
"""

import mujoco
import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import NEGLIGIBLE, TINY
from turmbau.physics.engines.mujoco.geoms import SIDES, TRIM_MM
from turmbau.physics.engines.mujoco.models import Model

PASSING_MM_S = 5.0  # a slower piece feels its way over a seam
BRUSHING_MM = 0.2  # a contact that is to end this near may yet press
SAME_FACE_COSINE = 0.99999
_LEAST_TRAVEL_MM = 0.2  # a slow piece looks this far ahead, to get past the trim at a seam
_PROBING_MM = 3 * TRIM_MM  # a part is led this deep into a wall; if it only skims a seam, the floor is nearer by then
_MOST_ROUNDS = 6
_FARTHEST_MM = 1e4


def boxes_pass(built: Model, pairs: Ints, normals: Floats, travels_mm: Floats) -> Bools:
    """For pairs of bodies: whether a face keeps them apart while the second travels so far past the first.

    The face at which they have their contact does not count, since other forces may yet close that gap.
    """
    axes = built.data.site_xmat[pairs].reshape(-1, 2, 3, 3).transpose(0, 1, 3, 2).reshape(-1, 6, 3)
    centres, halves = built.data.site_xpos[pairs], built.core_halves_mm[pairs].reshape(-1, 6, 1)
    reaches = (np.abs(axes @ axes.transpose(0, 2, 1)) @ halves)[..., 0]
    if built.padded:
        reaches += np.add.reduce(built.body_paddings_mm[pairs], axis=1, keepdims=True)
    before = (axes @ (centres[:, 1] - centres[:, 0])[:, :, None])[..., 0]
    after = before + (axes @ travels_mm[:, :, None])[..., 0]
    nearest = np.minimum(np.abs(before), np.sign(before) * after)
    other_faces = np.abs(axes @ normals[:, :, None])[..., 0] < SAME_FACE_COSINE
    return np.asarray(np.logical_or.reduce((nearest - reaches > TRIM_MM / 4) & other_faces, axis=1))


def swellings_mm(built: Model, geoms: Ints, normals: Floats, points: Floats) -> Floats:
    """(n, 2): by how much the parts reach farther along each normal than their geoms, at these (n, 2, 3) points."""
    arms = points - built.data.site_xpos[built.bodies[geoms]]
    return np.asarray(built.swellings[geoms] * SIDES * (arms @ normals[:, :, None])[..., 0])


def parting_planes(built: Model, geoms: Ints, normals: Floats, gaps_mm: Floats, travels_mm: Floats) -> None:
    """Lead the second geom of each pair along its travel until it meets the first, has passed it, or is there.

    The `normals` become those that part the two then, and the `gaps_mm` those that they now have along them.
    """
    model, data = built.model, built.data
    places, ends = data.geom_xpos, np.zeros((len(geoms), 6))
    lengths_mm = np.sqrt(np.add.reduce(np.square(travels_mm), axis=1))
    lasts, shares = np.maximum(_LEAST_TRAVEL_MM / lengths_mm, 1), np.zeros(len(geoms))
    paddings_mm = np.add.reduce(built.paddings_mm[geoms], axis=1) + 2 * TRIM_MM
    closings_mm = -np.add.reduce(normals * travels_mm, axis=1)
    going = np.arange(len(geoms))
    for _ in range(_MOST_ROUNDS):
        shares[going] = ((gaps_mm[going] + _PROBING_MM) / closings_mm[going]).clip(shares[going], lasts[going])
        shifts, distances = shares[going, None] * travels_mm[going], np.empty(len(going))
        for row, (first, second) in enumerate(geoms[going].tolist()):
            place = places[second].copy()
            places[second] += shifts[row]
            distances[row] = mujoco.mj_geomDistance(model, data, first, second, _FARTHEST_MM, ends[row])
            places[second] = place
        points = ends[: len(going)].reshape(-1, 2, 3)
        found = (points[:, 1] - points[:, 0]) / np.where(distances == 0, TINY, distances)[:, None]
        points[:, 1] -= shifts
        gaps_then = distances - paddings_mm[going] - swellings_mm(built, geoms[going], found, points).sum(axis=1)
        known = np.abs(distances) > NEGLIGIBLE  # cores that just touch tell no direction
        going, found, gaps_then = going[known], found[known], gaps_then[known]
        normals[going] = found
        closings_mm[going] = -np.add.reduce(found * travels_mm[going], axis=1)
        gaps_mm[going] = gaps_then + shares[going] * closings_mm[going]
        going = going[
            (closings_mm[going] > NEGLIGIBLE) & (shares[going] < lasts[going]) & (gaps_then > -_PROBING_MM / 2)
        ]
        if not len(going):
            return
