"""Two pieces that lean on each other with their tops, as in a house of cards."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import LEVEL_DEG, TOUCH_MM
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import is_clear, leant, level_directions, lowered
from turmbau.geometry.posing import solids_of
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import vector

_FIRST_HALF_DEG = 20.0  # from upright; its foot needs a friction of about 0.2
_OTHER_ANGLES_DEG = (25, 15, 30, 35, 40)
_FLATTEST_DEG = 60.0


def first_half(piece: Piece, hit: Hit, others: Sequence[Piece]) -> Piece:
    """Tilted where the pointer is, with nothing to lean on yet."""
    if _lean_of(piece) is None:
        own = solids_of([piece])
        ways = level_directions(own)[0]
        piece = leant(piece, ways[own.reach_along(ways)[0].argmin()], _FIRST_HALF_DEG)
    return lowered(piece.moved(hit.point_mm), others, hit.point_mm[2] + piece.solid.radius_mm)


def second_halves(piece: Piece, partner: Piece, others: Sequence[Piece]) -> Iterator[Piece]:
    """The ways to stand against the top of a partner that leans, where there is room."""
    rest = [other for other in others if other.id != partner.id]
    for pose in _facing(piece, partner):
        z = pose.position_mm[2]
        if is_clear(pose, others) and abs(lowered(pose, rest, z).position_mm[2] - z) <= TOUCH_MM:
            yield pose


def _facing(piece: Piece, partner: Piece) -> Iterator[Piece]:
    """Its like is its mirror image. Of two unlike ones, the higher lies on the other's top edge."""
    if not (lean := _lean_of(partner)):
        return
    (towards, degrees), fixed = lean, solids_of([partner])
    if piece.solid is partner.solid:
        ridge = fixed.centres[0] + towards * fixed.reach_along(towards[None])[0, 0]
        [mirrored] = carried([partner], vector(2 * ridge * (1, 1, 0)), 180)
        yield piece.moved(mirrored.position_mm, mirrored.rotation)
        return
    for angle_deg in (degrees, *_OTHER_ANGLES_DEG):
        tilted = leant(piece, -towards, angle_deg)
        start = fixed.centres[0] + towards * (partner.solid.radius_mm + piece.solid.radius_mm)
        start[2] = fixed.bottoms[0] + tilted.position_mm[2] - solids_of([tilted]).bottoms[0]
        travel = blocked_spans(solids_of([tilted.moved(vector(start))]), fixed, -towards[None])[0].min()
        if np.isfinite(travel):
            yield tilted.moved(vector(start - travel * towards))


def _lean_of(piece: Piece) -> tuple[Floats, float] | None:
    """The level direction of its top, and its angle from upright; None if it stands or lies."""
    axis = solids_of([piece]).long_axis(0)
    degrees = math.degrees(math.acos(min(abs(axis[2]), 1)))
    if not LEVEL_DEG / 2 < degrees < _FLATTEST_DEG:
        return None
    return axis * (1, 1, 0) * np.sign(axis[2]) / math.hypot(*axis[:2]), degrees
