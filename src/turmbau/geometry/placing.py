"""Where a piece in the hand would land."""

from collections.abc import Sequence

import numpy as np

from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.picking import Hit
from turmbau.geometry.separation import separate
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector
from turmbau.tolerances import BEARING_GAP_MM

SNAP_MM = 4.0
_NEIGHBOUR_MM = 60.0
_UP = np.array([0.0, 0.0, 1.0])


def landing(piece: Piece, hit: Hit, others: Sequence[Piece], snap: bool = True) -> Piece:
    """The piece set down where the pointer is: on top of what it points at, or against its side."""
    own, point, normal = Boxes.of([piece]), np.array(hit.point_mm), np.array(hit.normal)
    reach = float(own.radii_along(normal[None, None])[0, 0])
    beside = abs(normal[2]) < 0.5
    centre = point + (normal * reach if beside else _UP * own.extents[0, 2])
    near = piece.moved(vector(centre))
    if snap:
        near = _snapped(near, others, hit.piece)
    # Against a side, the piece's foot starts below the pointer, so that it can go in under an overhang.
    return lowered(near, others, point[2] - own.extents[0, 2] * (1 if beside else -1))


def lowered(piece: Piece, others: Sequence[Piece], from_z_mm: float) -> Piece:
    """The piece lifted from that height of its centre until it is clear, then let down until it touches."""
    x, y, _ = piece.position_mm
    enter, leave = blocked_spans(piece.moved((x, y, 0)), others, _UP)
    floor = float(Boxes.of([piece]).extents[0, 2])
    z = max(from_z_mm, floor)
    while (inside := (enter + BEARING_GAP_MM < z) & (z < leave)).any():
        z = float(leave[inside].max())
    return piece.moved((x, y, float(leave[leave <= z].max(initial=floor))))


def blocked_spans(piece: Piece, others: Sequence[Piece], direction: Floats) -> tuple[Floats, Floats]:
    """For each of `others` in the way, from where to where along `direction` the piece would be inside it."""
    fixed, moving = Boxes.of(others), Boxes.of([piece] * len(others))
    apart = separate(fixed, moving)
    usable = np.isfinite(apart.gaps)
    offsets = (apart.normals @ (moving.centres - fixed.centres)[:, :, None])[..., 0]
    radii = np.where(usable, offsets - apart.gaps, np.inf)
    rates = apart.normals @ direction
    # Sliding along a face, give or take a settled scene's unevenness, is not being inside.
    gliding = np.abs(rates) < 1e-3
    passes = (gliding & (apart.gaps > -BEARING_GAP_MM)).any(axis=1)
    rates = np.where(gliding, 1.0, rates)
    middles, spreads = -offsets / rates, np.where(gliding, np.inf, radii / np.abs(rates))
    enter, leave = (middles - spreads).max(axis=1), (middles + spreads).min(axis=1)
    blocked = ~passes & (leave - enter > BEARING_GAP_MM)
    return enter[blocked], leave[blocked]


def _snapped(piece: Piece, others: Sequence[Piece], pointed_at: Piece | None) -> Piece:
    """Line the piece's sides or middle up with those of its neighbours."""
    own, boxes = Boxes.of([piece]), Boxes.of(others)
    clearances = np.maximum(np.abs(boxes.centres - own.centres) - boxes.extents - own.extents, 0)
    near = boxes[np.linalg.norm(clearances, axis=1) < _NEIGHBOUR_MM]
    guide = own if pointed_at is None else Boxes.of([pointed_at])
    first = guide.axes[0, np.abs(guide.axes[0, :, 2]).argmin()] * (1, 1, 0)
    first /= np.linalg.norm(first)
    centre = own.centres[0]
    for direction in (first, np.array([-first[1], first[0], 0.0])):
        square = near[np.abs(near.axes @ direction).max(axis=1, initial=0) > 0.9999]
        reach = float(own.radii_along(direction[None, None])[0, 0])
        radii = square.radii_along(np.broadcast_to(direction, (len(square), 1, 3)))[:, 0]
        middles = (square.centres - centre) @ direction
        sides = np.concatenate([middles - radii, middles + radii])
        lines = np.concatenate([sides, middles])
        shifts = np.concatenate([middles, lines - reach, lines + reach])
        if len(shifts) and abs(shift := shifts[np.abs(shifts).argmin()]) <= SNAP_MM:
            centre = centre + shift * direction
    return piece.moved(vector(centre))
