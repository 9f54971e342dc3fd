"""The margin, in closed form, of pieces that each rest on one contact, as in a column.

All that a contact bears is then one plumb force through the centre of mass of what lies on it. It holds while that line
passes through the patch and within the friction cone. A program would take seconds over patches with round rims.
"""

import math
from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import ROUNDING_MM
from turmbau.geometry.contacts import FLOOR, Contact
from turmbau.geometry.polygons import convex_hull
from turmbau.geometry.solids import axes_of
from turmbau.physics.statics.failures import Joint, Limit, turning_failure
from turmbau.physics.statics.forces import Grips, rings, spot_corners
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector

_SPOT_CORNERS = 32
_TIE_DEG = 1e-3  # of joints that are as weak, the one that bears most is named


def determinate_limit(pieces: Sequence[Piece], contacts: list[Contact], grips: Grips, down: Floats) -> Limit | None:
    """Of a structure that stands. None if it is not of that kind."""
    under = {contact.upper: contact.lower for contact in contacts}
    if not len(pieces) == len(contacts) == len(under):
        return None
    masses, moments = np.zeros(len(pieces)), np.zeros((len(pieces), 3))
    for index, piece in enumerate(pieces):
        path = [index]
        while (lower := under[path[-1]]) != FLOOR and lower not in path:
            path.append(lower)
        masses[path] += piece.mass_g
        moments[path] += np.multiply(piece.mass_g, piece.mass_centre_mm)
    limits = []
    for contact, friction, spot_mm in sorted(zip(contacts, *grips, strict=True), key=lambda at: -masses[at[0].upper]):
        piece, centre = pieces[contact.upper], moments[contact.upper] / masses[contact.upper]
        if not (turning := _turning_limit(piece, contact, spot_mm, centre, down)):
            return None
        turning_deg, axis = turning
        sliding_deg = math.degrees(math.atan(friction) - math.acos(min(float(-contact.normal @ down), 1.0)))
        failure = "slides" if sliding_deg < turning_deg else turning_failure(piece, contact, axis)
        support = None if contact.lower == FLOOR else pieces[contact.lower].id
        joint = Joint(piece.id, support, failure, vector(contact.points.mean(axis=0)))
        limits.append(Limit(max(min(sliding_deg, turning_deg), 0.0), joint))
    least_deg = min(limit.tilt_deg for limit in limits)
    return Limit(least_deg, next(limit.joint for limit in limits if limit.tilt_deg <= least_deg + _TIE_DEG))


def _turning_limit(
    piece: Piece, contact: Contact, spot_mm: float, centre: Floats, down: Floats
) -> tuple[float, Floats] | None:
    """The tilt that takes a load with that centre over a side of the patch, and that side. None on a knife's edge."""
    [ring] = rings(contact.normal[None], axes_of(piece.rotation), down, _SPOT_CORNERS)
    arms = (contact.points[:, None] + spot_corners(contact, spot_mm, ring)).reshape(-1, 3) - centre
    in_plane = arms @ (ring[0] + 1j * cross(contact.normal, ring[0]))
    arm_at = dict(zip((in_plane / ROUNDING_MM).round().tolist(), arms, strict=True))
    corners = np.array([arm_at[point] for point in convex_hull(arm_at)]).reshape(-1, 3)
    if len(corners) < 3:
        return None
    sides = np.roll(corners, -1, axis=0) - corners
    inwards = cross(sides, corners)  # of the planes through centre and sides
    sines = inwards @ down / np.linalg.norm(inwards, axis=1)
    return math.degrees(math.asin(sines.min())), sides[sines.argmin()]
