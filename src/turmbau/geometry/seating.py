"""Turns a piece in the hand so that it lies flush on the sloped face that is pointed at."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from turmbau.base.arrays import UP, Floats, cross
from turmbau.base.tolerances import FLANK_COSINE, LEVEL_DEG, SIDE_COSINE, SQUARE_COSINE, TOUCH_MM
from turmbau.geometry.faces import Face, all_faces, outer_faces
from turmbau.geometry.picking import Hit
from turmbau.geometry.poses import turn_between
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import Quaternion, degrees_between, then, turn, vector

_LEVEL_COSINE = math.cos(math.radians(LEVEL_DEG))
_NEARLY_FLUSH_COSINE = math.cos(math.radians(15))
_ALIKE_SHARE = 1e-4
_WIDEST_WEDGE_DEG = 75.0  # like pieces that meet at a sharper angle are stones of one ring


def slope_under(piece: Piece, hit: Hit) -> Face | None:
    """The sloped face that is pointed at, or a level one among its like, as at the crown of a centring.

    A sharp box takes no notice of another's.
    """
    if not hit.piece or (piece.is_sharp_box and hit.piece.is_sharp_box):
        return None
    faces = [face.on(hit.piece) for face in all_faces(hit.piece.solid)]
    facing = [face for face in faces if face.normal @ hit.normal > SQUARE_COSINE]
    if not (met := min(facing, key=lambda face: math.dist(face.middle.tolist(), hit.point_mm), default=None)):
        return None
    alike = (face for face in faces if math.isclose(face.area_mm2, met.area_mm2, rel_tol=_ALIKE_SHARE))
    return met if any(FLANK_COSINE < abs(face.normal[2]) < _LEVEL_COSINE for face in alike) else None


def face_on_face(piece: Piece, slope: Face, owner: Piece) -> list[Piece]:
    """The poses in which a face of the piece covers the slope exactly.

    First comes one that carries a ring of like stones on, and then that which is least turned from how it is held.
    """

    def rank(pose: Piece) -> tuple[bool, float]:
        in_ring = pose.solid is owner.solid and degrees_between(owner.rotation, pose.rotation) < _WIDEST_WEDGE_DEG
        return not in_ring, degrees_between(piece.rotation, pose.rotation)

    return sorted((pose for face in outer_faces(piece.solid) for pose in _coverings(piece, face, slope)), key=rank)


def _coverings(piece: Piece, face: Face, slope: Face) -> Iterator[Piece]:
    if len(face.corners) != len(slope.corners):
        return
    facing = piece.moved(piece.position_mm, turn_between(face.normal, -slope.normal))
    turned = face.on(facing)
    arms = turned.corners[::-1] - turned.middle
    goals = slope.corners - slope.middle
    if np.ptp(np.sort(np.linalg.norm([arms, goals], axis=2)), axis=0).max() > TOUCH_MM:
        return
    for shift in range(len(arms) if len(arms) > 1 else 0):
        pose = facing.moved(piece.position_mm, then(facing.rotation, _spin(arms[-shift], goals[0], slope.normal)))
        laid = face.on(pose)
        if np.abs(np.roll(laid.corners[::-1], shift, axis=0) - laid.middle - goals).max() <= TOUCH_MM:
            yield pose.moved(vector(pose.position_mm + slope.middle - laid.middle))


def _spin(start: Floats, goal: Floats, axis: Floats) -> Quaternion:
    return turn(vector(axis), math.degrees(math.atan2(cross(start, goal) @ axis, start @ goal)))


def flush_on(piece: Piece, slope: Face, point_mm: Floats) -> Piece | None:
    """With the middle of its base, or of a face that is nearly flush already, at that point of a gentle slope."""
    if not SIDE_COSINE <= slope.normal[2] < _LEVEL_COSINE:
        return None
    faces = [(face, face.on(piece).normal) for face in outer_faces(piece.solid)]
    bases = [face for face, normal in faces if normal @ -slope.normal > _NEARLY_FLUSH_COSINE]
    if not (bases := bases or [face for face, normal in faces if normal @ -UP > _LEVEL_COSINE]):
        return None
    pose = piece.moved(piece.position_mm, then(piece.rotation, turn_between(bases[0].on(piece).normal, -slope.normal)))
    return pose.moved(vector(pose.position_mm + point_mm - bases[0].on(pose).middle))


def far_foot(stone: Piece) -> Piece | None:
    """Where an arch comes down again that begins with this wedge; None unless it lies on one of two like faces."""
    faces = [face.on(stone) for face in outer_faces(stone.solid)]
    for base, joint in product(faces, faces):
        slopes_up = base.normal[2] < -_LEVEL_COSINE and FLANK_COSINE < joint.normal[2] < _LEVEL_COSINE
        if slopes_up and math.isclose(base.area_mm2, joint.area_mm2, rel_tol=_ALIKE_SHARE):
            inwards = joint.normal * (1, 1, 0)
            middle = base.middle + inwards * ((joint.middle - base.middle) @ joint.normal) / (inwards @ inwards)
            return carried([stone], vector(2 * middle * (1, 1, 0)), 180)[0]
    return None
