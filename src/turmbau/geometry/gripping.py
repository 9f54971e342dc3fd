"""Whether fingers can get at a brick."""

from collections.abc import Sequence

import numpy as np

from turmbau.base.tolerances import FINGERTIP_MM, TOUCH_MM
from turmbau.geometry.boxes import Boxes, cross
from turmbau.geometry.placing import free_ways
from turmbau.geometry.separation import separate
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, Z


def ways_to_slide_out(piece: Piece, others: Sequence[Piece]) -> list[Vector]:
    """The level directions that are free, and at whose end a thumb and a finger fit on either side."""
    own, fixed, ways = Boxes.of([piece]), Boxes.of(others), []
    for way in free_ways(piece, others):
        if way[2]:
            continue
        axes = np.array([way, cross(np.array(Z), np.array(way)), Z])
        ahead, aside, below = own.radii_along(axes[None])[0]
        tip = FINGERTIP_MM / 2
        offsets = np.array([(ahead - tip, side * (aside + tip), tip - below) for side in (-1, 1)])
        fingers = Boxes(own.centres + offsets @ axes, np.array([axes, axes]), np.full((2, 3), tip))
        finger, other = np.indices((2, len(fixed))).reshape(2, -1)
        if (separate(fingers[finger], fixed[other]).widest > -TOUCH_MM).all():
            ways.append(way)
    return ways
