"""Where pieces that move in a straight line would run into others."""

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import BEARING_GAP_MM, GLIDING_SINE
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import Solids


def blocked_spans(moving: Solids, fixed: Solids, directions: Floats) -> tuple[Floats, Floats]:
    """(moving, fixed): from where to where along its direction a box would be inside another; else infinite."""
    movers, obstacles = np.indices((len(moving), len(fixed))).reshape(2, -1)
    apart = separate(fixed[obstacles], moving[movers])
    offsets = (apart.normals @ (moving.centres[movers] - fixed.centres[obstacles])[:, :, None])[..., 0]
    radii = offsets - apart.gaps
    rates = (apart.normals @ directions[movers][:, :, None])[..., 0]
    gliding = np.abs(rates) < GLIDING_SINE
    divisors = np.where(gliding, 1.0, rates)
    middles, spreads = -offsets / divisors, np.where(gliding, np.inf, radii / np.abs(divisors))
    enter, leave = (middles - spreads).max(axis=1), (middles + spreads).min(axis=1)
    # Sliding along a face, give or take a settled scene's unevenness, is not being inside.
    # That gap is taken where the two meet, since the slightest slope adds up over a long way.
    to_meeting = np.minimum(np.maximum(enter, 0), leave)[:, None]
    passes = (gliding & (np.abs(offsets + to_meeting * rates) - radii > -BEARING_GAP_MM)).any(axis=1)
    blocked, shape = ~passes & (leave - enter > BEARING_GAP_MM), (len(moving), len(fixed))
    return np.where(blocked, enter, np.inf).reshape(shape), np.where(blocked, leave, np.inf).reshape(shape)
