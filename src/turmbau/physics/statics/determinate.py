"""The closed form for an assembly of one contact, as each in a column is.

All that the contact bears is one plumb force through the centre of mass of what lies on it. It holds while that line
passes through the patch and within the friction cone.
"""

import math
from itertools import pairwise

import numpy as np

from turmbau.base.tolerances import NEGLIGIBLE, ROUNDING_MM, TINY
from turmbau.geometry.polygons import convex_hull
from turmbau.physics.statics.assemblies import GROUND, Assembly
from turmbau.physics.statics.equilibrium import tangents
from turmbau.physics.statics.failures import Weakness
from turmbau.scene.rotations import vector


def determinate_weakness(assembly: Assembly) -> Weakness:
    """Its tilt is negative if it falls as it is."""
    on_top = bool(assembly.pairs[0, 0] != GROUND)
    [normal] = normals = assembly.normals if on_top else -assembly.normals
    [(first, second)] = tangents(normals)
    in_plane, arms = first + 1j * second, assembly.points - assembly.centres[0]
    corners, height_mm = arms @ in_plane, -float((arms @ normal).mean())
    pressing, pulling = -float(assembly.down @ normal), complex(assembly.down @ in_plane)
    sliding = math.atan(assembly.frictions[0]) - math.atan2(abs(pulling), pressing)

    # The plane through the centre and a side of the patch: the sine of gravity's angle to it.
    outwards = np.array(_outward_normals(corners.tolist(), height_mm * pulling - pressing * complex(corners[0])))
    rooms_mm = (outwards.conj()[:, None] * corners).real.max(axis=1) + assembly.spots_mm[0]
    leeways = rooms_mm * pressing - height_mm * (outwards.conj() * pulling).real
    sines = leeways / np.maximum(np.hypot(rooms_mm, height_mm), TINY)
    turning, side = math.asin(min(max(sines.min(), -1), 1)), complex(1j * outwards[sines.argmin()])
    axis = None if sliding < turning else vector((side.real * first + side.imag * second).tolist())
    downhill = pulling if axis is None else -1j * side
    heading = complex(*assembly.across @ (downhill.real * first + downhill.imag * second))
    heading = heading / abs(heading) if abs(heading) > NEGLIGIBLE else 0
    return Weakness(math.degrees(min(sliding, turning)), 0, on_top, axis, heading)


def _outward_normals(corners: list[complex], to_plumb_line: complex) -> list[complex]:
    """Of a patch's sides. A line also has its two ends, and a point the side that faces the plumb line."""
    hull = convex_hull(corners)
    sides = [end - start for start, end in pairwise([*hull, *hull[:1]]) if abs(end - start) > ROUNDING_MM]
    longest = max(sides, key=abs, default=to_plumb_line or 1)
    ends = [longest * 1j**quarter for quarter in range(4)]
    return [way / abs(way) for way in (*(-1j * side for side in sides), *ends)]
