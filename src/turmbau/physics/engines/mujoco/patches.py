"""Joints whose patch has more than four corners.

Between meshes, MuJoCo keeps only four of them, and a sound tower could tip over the rest. Its boxes keep all eight, but
now and then only one. So each piece has both shapes, and its box collides only while it is in such a joint.

Flush edges cross at the slightest twist, even that of rounding, and the four points may then miss a whole corner. So in
a group at rest, every joint counts as such a one.
"""

from typing import Any

import numpy as np

from turmbau.geometry.boxes import Bools, Ints

_ASKEW_RAD = 0.002  # two pieces that are turned less against each other mostly meet in a rectangle


def bodies_needing_boxes(model: Any, data: Any, among: Bools, resting: Bools) -> Ints:
    """By the contacts that were last found. Those of one pair of geoms stand in a row."""
    pairs = model.geom_bodyid[data.contact.geom]
    pairs = pairs[2:][np.logical_and.reduce((pairs[2:] == pairs[:-2]) & among[pairs[2:]], axis=1)]  # face on face
    if not len(pairs):
        return np.asarray(pairs)
    axes = data.xmat[pairs].reshape(-1, 2, 3, 3)
    # Between aligned pieces, three of these cosines are 1 and the rest are 0.
    cosines = np.abs(axes[:, 0].transpose(0, 2, 1) @ axes[:, 1])
    askew = np.add.reduce(cosines, axis=(1, 2)) > 3 + 2 * _ASKEW_RAD
    return np.asarray(pairs[askew | resting[pairs[:, 0]]])
