"""Bullet sees a contact only once two boxes overlap."""

import numpy as np

from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.physics.bodies import Body, Group, boxes_of
from turmbau.scene.rotations import ZERO

EMBED_MM = 0.0001  # exact contact makes a column sway


def _enters_level(body: Body) -> bool:
    return not body.simulated and body.motion.velocity_mm_s[2] == 0 and body.motion.spin_rad_s == ZERO


def seat(group: Group) -> None:
    """Set pieces that enter the engine at rest, or sliding, EMBED_MM into their supports, lowest first.

    With less, Bullet misses the contact for a step; with more, it would throw the piece out.
    """
    if not any(map(_enters_level, group)):
        return
    boxes = boxes_of(group)
    supports: list[list[tuple[int, float]]] = [[] for _ in group]
    for contact in find_contacts(boxes):
        if contact.normal[2] > 0.99:
            supports[contact.upper].append((contact.lower, min(contact.gaps_mm)))
    sinks = {FLOOR: 0.0}
    for index in np.argsort(boxes.bottoms, kind="stable").tolist():
        body = group[index]
        if _enters_level(body) and supports[index]:
            sinks[index] = min(sinks.get(lower, 0.0) + gap for lower, gap in supports[index]) + EMBED_MM
            x, y, z = body.motion.position_mm
            body.motion.position_mm = (x, y, z - sinks[index])
