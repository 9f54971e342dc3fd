"""Which friction can be counted on among boxes, told from the slopes of their joints alone.

It takes one program where `thrust.py` takes three, and vouches for stacks and simple leans. Other convex pieces are
as good as boxes while all their joints are level or upright. A hollow one could clamp a piece between level faces.
"""

import math

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.base.tolerances import FLANK_COSINE, LEVEL_JOINT_COSINE, PINCH_COSINE, STEEP_DEG, UNEVENNESS
from turmbau.geometry.contacts import Contact

_SLOPE_ALLOWANCE = 1.1  # a friction pyramid is up to 8% narrower than its cone


def is_level_or_upright(contact: Contact) -> bool:
    return not FLANK_COSINE <= contact.normal[2] <= LEVEL_JOINT_COSINE


def could_be_squeezed(contacts: list[Contact], leans: Bools) -> list[bool]:
    """Every steep joint, except where a tilted piece leans on one side only."""
    steep = [contact.normal[2] < math.cos(math.radians(STEEP_DEG)) for contact in contacts]
    pushes: list[list[Floats]] = [[] for _ in leans]
    for contact, is_steep in zip(contacts, steep, strict=True):
        if is_steep:
            pushes[contact.upper].append(contact.normal)
            pushes[contact.lower].append(-contact.normal)

    def is_lean(contact: Contact) -> bool:
        sides = ((contact.upper, contact.normal), (contact.lower, -contact.normal))
        pinched = any(push @ other < PINCH_COSINE for piece, push in sides if leans[piece] for other in pushes[piece])
        flank_on_flank = contact.normal[2] < FLANK_COSINE and len(contact.points) > 2
        return bool(leans[contact.upper] or leans[contact.lower]) and not pinched and not flank_on_flank

    return [is_steep and not is_lean(contact) for contact, is_steep in zip(contacts, steep, strict=True)]


def frictions_called_for(contacts: list[Contact], down: Floats) -> Floats:
    """By each joint's slope. Where nothing leans, it gets no more.

    With more, a post could be held upright by opposite pulls at its two ends, which nothing need produce.
    """
    cosines = np.clip(-np.array([contact.normal for contact in contacts]).reshape(-1, 3) @ down, 1e-6, 1)
    return np.asarray(_SLOPE_ALLOWANCE * np.tan(np.arccos(cosines)) + UNEVENNESS)
