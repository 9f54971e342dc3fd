"""What a jet of air does to pieces."""

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.geometry.solids import Solids
from turmbau.scene.actions import Blow
from turmbau.scene.rotations import heading

_AIR_KG_M3 = 1.2
_DRAG_COEFFICIENT = 1.05  # of a cube, face on
_JET_RADII = 2.5  # farther out, the pressure is under a hundred-thousandth of the centre's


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
    sheltered = np.isfinite(near.ray_entries(points[windward] - 0.01 * wind, -wind)).any(axis=1)
    pushes[windward] *= ~sheltered
    loads[inside, 0] = pushes.sum(axis=1)[:, None] * wind
    loads[inside, 1] = cross((pushes[..., None] * levers).sum(axis=1), wind)
    return loads
