"""Poses in which a piece leans on another."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import blocked_spans, is_clear, level_directions, lowered
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Y, Z, then, turn, vector

_ANGLES_DEG = (40, 46, 52, 35, 57)


def leaning_poses(
    piece: Piece, hit: Hit, others: Sequence[Piece], angles_deg: Sequence[float] = _ANGLES_DEG
) -> Iterator[Piece]:
    """Against the side that is pointed at, or that is nearest to the pointer; the usual angle first."""
    if not others:
        return
    point, boxes = np.array(hit.point_mm), Boxes.of(others)
    wall = Boxes.of([hit.piece]) if hit.piece else boxes[[int(np.linalg.norm(boxes.centres - point, axis=1).argmin())]]
    sides = np.vstack([level_directions(wall)[0], -level_directions(wall)[0]])
    radii = wall.radii_along(sides[None])[0]
    side = int((sides @ (point - wall.centres[0]) / radii).argmax())
    inwards = -sides[side]
    length = max(piece.size_mm)
    for degrees in angles_deg:
        rotation = then(turn(Y, degrees), turn(Z, math.degrees(math.atan2(inwards[1], inwards[0]))))
        tilted = piece.moved(vector(wall.centres[0]), rotation)
        # Its foot stands on whatever is below the place where the foot will be.
        foot = wall.centres[0] - inwards * (radii[side] + length * math.sin(math.radians(degrees)))
        drop = boxes.ray_entries(np.array([[*foot[:2], wall.tops[0] - 1]]), -np.array(Z))[0].min()
        ledge = max(wall.tops[0] - 1 - drop, 0) if np.isfinite(drop) else 0
        start = wall.centres[0] - inwards * (radii[side] + length)
        start[2] = ledge + Boxes.of([tilted]).extents[0, 2]
        enter, leave = blocked_spans(Boxes.of([tilted.moved(vector(start))]), boxes, inwards[None])
        if np.isfinite(travel := np.where(leave > 0, enter, np.inf).min()):
            slid = tilted.moved(vector(start + travel * inwards))
            if is_clear(slid, others):
                yield lowered(slid, others, slid.position_mm[2])
