"""The points at which two parts face each other.

MuJoCo keeps four of them at most, and one where two cylinders lie side by side. A disc on four points tips at 71% of
its radius, and a log on one rocks for ever.
"""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.tolerances import TINY
from turmbau.physics.engines.mujoco.faces import Face, circle, facing
from turmbau.physics.engines.mujoco.geoms import SIDES, TRIM_MM
from turmbau.physics.engines.mujoco.models import Model
from turmbau.scene.shapes.parts import Hull

# In each way, a patch keeps its outermost point. The two beside the first find both ends of an edge that it leans on.
_WAYS = np.insert(circle(16), (1, 16), [(1, 0.02), (1, -0.02)], axis=0)
_ON_BORDER_MM = 1e-4  # flush borders lie within each other
_DISTINCT_MM = 0.05
_DEEPER_MM = 0.002  # a contact that is nearer than its patch by this lies off the two faces


def put_patches(built: Model, nearest: Ints) -> None:
    """In place of each of these contacts, others like it all round the faces at it."""
    data, contacts = built.data, built.data.contact
    geoms, frames, origins = contacts.geom[nearest], contacts.frame[nearest].reshape(-1, 3, 3), contacts.pos[nearest]
    bodies = built.bodies[geoms]
    turns = (frames[:, None] @ data.site_xmat[bodies].reshape(-1, 2, 3, 3)).transpose(0, 1, 3, 2)
    centres = (data.site_xpos[bodies] - origins[:, None]) @ frames.transpose(0, 2, 1)
    faces = [
        face
        for (first, second), ways in zip(geoms.tolist(), turns[..., 0] * SIDES[:, None], strict=True)
        for face in facing(built.parts.get(first), built.parts[second], ways)
    ]
    pairs, points, gaps_mm = patches(faces, turns.reshape(-1, 3, 3), centres.reshape(-1, 3))
    dists = gaps_mm + 2 * TRIM_MM
    near = dists < contacts.includemargin[nearest[pairs]]
    pairs, points, dists = pairs[near], points[near], dists[near]
    least = np.full(len(nearest), np.inf)
    np.minimum.at(least, pairs, dists)
    patterns, first_new = [contacts[number] for number in nearest.tolist()], data.ncon
    for pair in pairs.tolist():
        _add(built, patterns[pair])
    contacts = data.contact
    contacts.exclude[nearest], contacts.exclude[first_new:] = least < contacts.dist[nearest] + _DEEPER_MM, 0
    contacts.pos[first_new:] = origins[pairs] + (points[:, None] @ frames[pairs])[:, 0]
    contacts.dist[first_new:] = dists


def put_next_corner(built: Model, number: int, step_s: float) -> None:
    """Beside this contact of a hull with the table, one at the corner that will be the lowest halfway through the step.

    MuJoCo leaves out those near the present one, so the hull would dig in with each.
    """
    data, pattern = built.data, built.data.contact[number]
    body, hull = built.bodies[pattern.geom2], built.parts[pattern.geom2]
    assert isinstance(hull, Hull)
    x, y, _ = (step_s / 2 * (data.xmat[body].reshape(3, 3) @ data.qvel[6 * body - 3 : 6 * body])).tolist()
    turn = data.site_xmat[body].reshape(3, 3)
    point = data.site_xpos[body] + turn @ hull.corners[(hull.corners @ ((-y, x, 1) @ turn)).argmin()]
    _add(built, pattern)
    added = data.contact[data.ncon - 1]
    added.pos, added.dist = point, point[2] + 2 * TRIM_MM


def _add(built: Model, pattern: Any) -> None:
    if mujoco.mj_addContact(built.model, built.data, pattern):
        raise mujoco.FatalError(mujoco.mju_warningText(int(mujoco.mjtWarning.mjWARN_CONTACTFULL), built.data.ncon))


def patches(faces: Sequence[Face], turns: Floats, centres: Floats) -> tuple[Ints, Floats, Floats]:
    """Some points for each pair of faces, which follow each other: the pair, the point and the gap there.

    All is in the frame of the pair's contact, whose first axis points from the first face to the second. For each face,
    `turns` takes its piece's axes there, and `centres` is where its piece's centre is.
    """
    most = max(len(face.corners) for face in faces)
    own = np.empty((len(faces), most, 3))
    for row, face in zip(own, faces, strict=True):
        row[:] = face.corners[-1]
        row[: len(face.corners)] = face.corners
    corners = own @ turns + centres[:, None]
    normals, across = (np.array([(face.normal, face.across) for face in faces]) @ turns).transpose(1, 0, 2)
    outlines = corners[..., 1:].copy()
    outlines[1::2] = outlines[1::2, ::-1]
    points, inside = _overlaps(outlines)
    if across.any():
        middles = (corners[:, 0, 1:] + corners[:, 2, 1:]) / 2
        for side in (0, 1):
            way = across[side::2, None, 1:]
            points -= np.add.reduce((points - middles[side::2, None]) * way, axis=2, keepdims=True) * way

    # Each face is a plane: its height along the first axis is its level, plus its slope times the point.
    slopes = -normals[:, 1:] / normals[:, :1]
    levels = corners[:, 0, 0] - np.add.reduce(slopes * corners[:, 0, 1:], axis=1)
    levels += np.copysign([face.rounding_mm for face in faces], normals[:, 0])
    pairs, points = _outermost(points, inside, slopes[::2] - slopes[1::2])
    near, far = (levels[side::2][pairs] + np.add.reduce(slopes[side::2][pairs] * points, axis=1) for side in (0, 1))
    return pairs, np.column_stack([(near + far) / 2, points]), far - near


def _overlaps(outlines: Floats) -> tuple[Floats, Bools]:
    """For each two convex outlines, where each edge of either enters the other, and whether it does."""
    count, corners = outlines.shape[:2]
    following = np.arange(1, corners + 1) % corners
    edges = outlines[:, following] - outlines
    inwards = edges[..., ::-1] * (-1, 1) / (np.hypot(edges[..., :1], edges[..., 1:]) + TINY)
    borders = np.add.reduce(inwards * outlines, axis=2) - _ON_BORDER_MM
    others = np.arange(count) ^ 1
    starts = inwards[others] @ outlines.transpose(0, 2, 1) - borders[others, :, None]  # outline, border, edge
    gains = inwards[others] @ edges.transpose(0, 2, 1)
    gains[gains == 0] = TINY
    crossings = -starts / gains
    entering = gains > 0
    enters = np.maximum.reduce(crossings * entering, axis=1, initial=0)
    leaves = np.minimum.reduce(np.where(entering, 1, crossings), axis=1, initial=1)
    points = outlines + np.minimum(enters, 1)[..., None] * edges
    return points.reshape(count // 2, -1, 2), (enters <= leaves).reshape(count // 2, -1)


def _outermost(points: Floats, inside: Bools, closing: Floats) -> tuple[Ints, Floats]:
    """In ways all round. The gap closes along the first, so a piece that leans has the point that it tips over."""
    angles = np.arctan2(closing[:, 1], closing[:, 0])
    cosines, sines = np.cos(angles), np.sin(angles)
    ways = _WAYS @ np.array([(cosines, -sines), (sines, cosines)]).T
    reaches = np.where(inside[:, None], ways @ points.transpose(0, 2, 1), -np.inf)
    chosen = points[np.arange(len(points))[:, None], reaches.argmax(axis=2)]
    kept = np.empty(chosen.shape[:2], bool)
    kept[:, 1:] = _apart(chosen[:, 1:], chosen[:, :-1]) & _apart(chosen[:, 1:], chosen[:, :1])
    kept[:, 0] = True
    kept &= np.logical_or.reduce(inside, axis=1, keepdims=True)
    return kept.nonzero()[0], chosen[kept]


def _apart(points: Floats, others: Floats) -> Bools:
    return np.asarray(np.add.reduce(np.abs(points - others), axis=2) > _DISTINCT_MM)
