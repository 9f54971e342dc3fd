"""What upright, lying and on end mean for a shape, and how a piece is tipped."""

import math

import numpy as np

from turmbau.base.arrays import UP, Bools, Floats, cross
from turmbau.base.tolerances import LEVEL_DEG, NEARLY_PARALLEL_SINE, PARALLEL_COSINE
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.faces import outer_faces
from turmbau.geometry.posing import solids_of
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT, Quaternion, Vector, X, Y, Z, heading, then, turn, vector
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid

_ALL_AROUND = np.array([heading(360 * step / 7) for step in range(7)])  # no common polygon has these symmetries
_ROUND_MM = 0.1  # more than a settled pillar leans
_QUARTER_DEG, _MOST_TIP_DEG = 90.0, 170.0
# By the own axes along which a shape is thinnest and longest: the turn that takes those to x and z.
_ON_END = {
    (0, 2): UPRIGHT,
    (1, 2): turn(Z, 90),
    (0, 1): turn(X, 90),
    (2, 1): then(turn(X, 90), turn(Z, 90)),
    (2, 0): turn(Y, -90),
    (1, 0): then(turn(Y, -90), turn(Z, 90)),
}


def on_end(solid: Solid) -> Quaternion:
    """As high as can be, and thinnest along x."""
    thinnest, _, longest = np.argsort(solid.size_mm, kind="stable").tolist()
    return _ON_END[thinnest, longest]


def upright(solid: Solid) -> Quaternion:
    """A box or a cylinder on end. Any other shape, such as an arch, the way up that it was made."""
    return UPRIGHT if _is_made_one_way_up(solid) else on_end(solid)


def lying(solid: Solid) -> Quaternion:
    """As low as can be."""
    faces = outer_faces(solid) if _is_made_one_way_up(solid) else []
    normals = [face.normal for face in faces if np.abs(face.normal).max() > PARALLEL_COSINE]
    if not (normals := normals or [face.normal for face in faces]):
        return then(on_end(solid), LYING)
    base = min(normals, key=lambda way: (round(float(solid.reach(way) + solid.reach(-way)), 1), way[2]))
    return turn_between(base, -UP)


def _is_made_one_way_up(solid: Solid) -> bool:
    outer = solid.envelope
    return isinstance(outer, Hull) and not outer.halves and len(outer.corners) > 1


def turn_between(start: Floats, goal: Floats) -> Quaternion:
    """The least turn that takes one unit direction to another."""
    axis = cross(start, goal)
    degrees = math.degrees(math.atan2(sine := float(np.linalg.norm(axis)), start @ goal))
    if sine < NEARLY_PARALLEL_SINE:
        axis = cross(start, np.eye(3)[np.abs(start).argmin()])
    return turn(vector(axis), degrees)


def round_in_plan(solids: Solids) -> Bools:
    """Which have no heading that could be seen: a ball, or an upright cylinder."""
    if isinstance(solids, Boxes):
        return np.zeros(len(solids), bool)
    return np.asarray(np.ptp(solids.reach_along(_ALL_AROUND), axis=1) < _ROUND_MM)


def tipped(piece: Piece, away: Vector, degrees: float) -> Piece:
    """Turned about whichever of its own level axes points most nearly `away`, with its top to the right."""
    return piece.moved(piece.position_mm, then(piece.rotation, turn(vector(_tipping_axis(piece, away)), degrees)))


def tipped_over(piece: Piece, away: Vector) -> Piece:
    """Onto its next side, which for a wedge is no quarter turn."""
    axis, turns_deg = _tipping_axis(piece, away), []
    for face in outer_faces(piece.solid) if _is_made_one_way_up(piece.solid) else ():
        normal = face.on(piece).normal
        degrees = math.degrees(math.atan2(cross(normal, -UP) @ axis, -normal[2]))
        if np.linalg.norm(cross(normal, axis)) > PARALLEL_COSINE and LEVEL_DEG < degrees < _MOST_TIP_DEG:
            turns_deg.append(degrees)
    return tipped(piece, away, min(turns_deg, default=_QUARTER_DEG))


def _tipping_axis(piece: Piece, away: Vector) -> Floats:
    own = solids_of([piece])
    axes = np.eye(3) if round_in_plan(own)[0] else own.axes[0]
    return np.asarray(max((*axes, *-axes), key=lambda axis: axis @ away - 10 * abs(axis[2])))
