"""Where one part of a solid goes on into another. Nothing can press on a solid there."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.base.tolerances import TINY
from turmbau.geometry.convex.pairs import Body
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid
from turmbau.scene.shapes.volumes import JOINT_MM

_OFF_MM = (
    0.95 * JOINT_MM
)  # a probe lies this far off a face, which takes back most of the slack that a part is given...
_ASIDE_MM = 0.25  # ...and this far from the point in question, which may well be on the face's border
_LEAST_RISE_MM = 1e-3


def is_inner(body: Body, part: int, face: int) -> bool:
    """Whether other parts cover all of that face."""
    return not body.is_convex and _is_inner(body.solid, part, face)


@lru_cache(maxsize=65536)
def _is_inner(solid: Solid, part: int, face: int) -> bool:
    corners = _corners(solid, part, face)
    middle = corners.mean(axis=0, keepdims=True)
    spread = [middle, (corners + middle) / 2, (corners + np.roll(corners, 1, axis=0)) / 2, corners]
    return _covers(solid, part, face, _towards(np.concatenate(spread), middle))


def covers_face(body: Body, part: int, face: int, points: Floats) -> bool:
    """Whether other parts cover that face all around these points of it."""
    hull, own = body.solid.hulls[part], (points - body.centre) @ body.axes.T
    corners = _corners(body.solid, part, face)
    middle, normal = corners.mean(axis=0, keepdims=True), hull.normals[face]
    own = own - ((own - middle) @ normal)[:, None] * normal
    around = _towards(own.mean(axis=0, keepdims=True), 0.9 * corners + 0.1 * middle)
    return _covers(body.solid, part, face, np.concatenate([around, _towards(own, middle)]))


def covers_edge(body: Body, part: int, point: Floats, outwards: Floats, least_sine: float) -> bool:
    """Whether another part rises from that point of an edge or a corner, more steeply than that."""
    own, way = body.axes @ (point - body.centre), body.axes @ outwards
    for hull in _others_near(body.solid, part, own[None]):
        arms = hull.corners - own
        rises = arms @ way > least_sine * np.linalg.norm(arms, axis=1) + _LEAST_RISE_MM
        if rises.any() and _holds(hull, own[None])[0]:
            return True
    return False


def _corners(solid: Solid, part: int, face: int) -> Floats:
    return solid.hulls[part].corners[solid.hulls[part].faces[face]]


def _towards(points: Floats, targets: Floats) -> Floats:
    ways = targets - points
    lengths = np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), TINY)
    return np.asarray(points + ways * np.minimum(_ASIDE_MM / lengths, 1))


def _covers(solid: Solid, part: int, face: int, points: Floats) -> bool:
    """A part that covers a face may begin as thin as a knife there. One that is only flush with it covers nothing."""
    normal, offset = solid.hulls[part].normals[face], solid.hulls[part].offsets[face]
    probes = points + _OFF_MM * normal
    rising = (hull for hull in _others_near(solid, part, probes) if hull.reach(normal) > offset + JOINT_MM)
    return bool(_lie_in(rising, probes).all())


def lie_in(solid: Solid, points: Floats) -> Bools:
    """Which of these points, along its own axes, some part holds."""
    return _lie_in(_others_near(solid, None, points), points)


def _lie_in(hulls: Iterable[Hull], points: Floats) -> Bools:
    held = np.zeros(len(points), bool)
    for hull in hulls:
        held |= _holds(hull, points)
        if held.all():
            break
    return held


def _others_near(solid: Solid, part: int | None, points: Floats) -> list[Hull]:
    lows, highs = solid.part_bounds
    near = np.flatnonzero(((lows <= points.max(axis=0) + JOINT_MM) & (highs >= points.min(axis=0) - JOINT_MM)).all(1))
    holding = (lows[near, None] <= points + JOINT_MM) & (highs[near, None] >= points - JOINT_MM)
    return [solid.hulls[other] for other in near[np.any(holding.all(axis=2), axis=1)].tolist() if other != part]


def _holds(hull: Hull, points: Floats) -> Bools:
    return np.asarray((points @ hull.normals.T <= hull.offsets + JOINT_MM).all(axis=1))
