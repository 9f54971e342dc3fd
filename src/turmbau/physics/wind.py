"""What a jet of air does to pieces."""

import numpy as np

from turmbau.base.arrays import UP, Bools, Floats, cross
from turmbau.base.tolerances import NEGLIGIBLE, ROUNDING_MM
from turmbau.geometry.bounds import points_within
from turmbau.geometry.separation import cores_of
from turmbau.geometry.solids import Solids
from turmbau.scene.actions import Blow
from turmbau.scene.rotations import heading

_AIR_KG_M3 = 1.2
_DRAG_COEFFICIENT = 1.05  # of a cube, face on
_JET_RADII = 2.5  # farther out, the pressure is under a hundred-thousandth of the centre's
_FEW_RAY_TESTS = 10_000
_NEAR_LEE_MM = 50.0


def drag(blow: Blow, solids: Solids) -> Floats:
    """(n, 2, 3): the force (N) and the torque about its centre (N·mm) on each piece. Pieces shelter each other."""
    wind, loads = np.array(heading(blow.heading_deg)), np.zeros((len(solids), 2, 3))

    def off_axis(points: Floats) -> Floats:
        return np.asarray(np.linalg.norm(cross(points - np.array(blow.at_mm), wind), axis=-1))

    inside = off_axis(solids.centres) < _JET_RADII * blow.radius_mm + solids.radii
    near = solids[inside]
    if not len(near):
        return loads
    levers, areas_m2 = near.patches_facing(wind)
    points = near.centres[:, None] + levers
    speeds_m_s = blow.speed_mm_s / 1000 * np.exp(-((off_axis(points) / blow.radius_mm) ** 2))
    pushes = 0.5 * _AIR_KG_M3 * _DRAG_COEFFICIENT * speeds_m_s**2 * areas_m2

    windward = np.nonzero(pushes > NEGLIGIBLE)
    pushes[windward] *= ~_sheltered(points[windward] - 0.01 * wind, near, wind)
    loads[inside, 0] = pushes.sum(axis=1)[:, None] * wind
    loads[inside, 1] = cross((pushes[..., None] * levers).sum(axis=1), wind)
    return loads


def _sheltered(points: Floats, solids: Solids, wind: Floats) -> Bools:
    """Whether some piece is upwind of each point."""
    if len(points) * len(solids) <= _FEW_RAY_TESTS:
        return np.asarray(np.isfinite(solids.ray_entries(points, -wind)).any(axis=1))
    boxy, cores, roundings = cores_of(solids)
    sharp = boxy & (roundings == 0)
    if sharp.any() and not sharp.all():  # one ball must not send thousands of planks the slow way
        return _sheltered(points, cores[sharp], wind) | _sheltered(points, solids[~sharp], wind)
    ways = np.array([wind, cross(UP, wind), UP])
    places, middles = points @ ways.T, solids.centres @ ways.T
    lows, highs = middles - solids.reach_along(-ways) - ROUNDING_MM, middles + solids.reach_along(ways) + ROUNDING_MM
    sheltered, lee_mm = np.zeros(len(points), bool), _NEAR_LEE_MM
    # Most shelter is near. Looking far only for the points that are left keeps a long row from costing its square.
    while len(exposed := np.flatnonzero(~sheltered)):
        for point, piece in points_within(places[exposed], lows, highs + np.array([lee_mm, 0, 0])):
            sheltered[exposed[point[solids[piece].are_hit(points[exposed[point]], -wind)]]] = True
        if lee_mm > np.ptp(highs[:, 0]):
            break
        lee_mm *= 16
    return sheltered
