"""Random standing towers, as a player might build them: off any grid, at any heading, some bricks leaning.

Nothing here comes from the solver.
"""

import random

import numpy as np

from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.geometry.placing import blocked_spans, level_directions, lowered
from turmbau.physics.statics import surely_bears
from turmbau.scene.pieces import COLORS, Piece, brick
from turmbau.scene.rotations import LYING, UPRIGHT, Y, Z, heading, then, turn, vector

LEAST_MARGIN_DEG = 0.5


def _slid_in(piece: Piece, way_deg: float, tower: list[Piece]) -> Piece | None:
    way = np.array(heading(way_deg))
    start = piece.moved(vector(np.array(piece.position_mm) - 200 * way))
    travel = blocked_spans(Boxes.of([start]), Boxes.of(tower), way[None])[0].min()
    return start.moved(vector(np.array(start.position_mm) + travel * way)) if np.isfinite(travel) else None


def _try_brick(rng: random.Random, style: str, piece: Piece, tower: list[Piece]) -> Piece | None:
    near = Boxes.of([rng.choice(tower)])
    x, y, _ = near.centres[0] + (rng.gauss(0, 8), rng.gauss(0, 8), 0)
    along = level_directions(near)[0, 0]
    way_deg = np.degrees(np.arctan2(along[1], along[0])) + 90 * rng.randrange(4)
    pose = turn(Y, rng.uniform(30, 60)) if style == "leaning" else rng.choice([UPRIGHT, LYING])
    askew = rng.uniform(-45, 45) if style != "leaning" and rng.random() < 0.25 else 0
    piece = piece.moved((x, y, 0), then(pose, turn(Z, way_deg + askew + 90 * (style == "beside") * rng.randrange(2))))
    if style == "on top":
        return lowered(piece, tower, 1000)
    foot = rng.choice([0, max(near.bottoms[0], 0)])
    slid = _slid_in(piece.moved((x, y, foot + Boxes.of([piece]).extents[0, 2])), way_deg, tower)
    return slid and lowered(slid, tower, slid.position_mm[2])


def random_tower(seed: int, deck: str) -> list[Piece]:
    """One tower of the deck's bricks."""
    rng = random.Random(seed)
    bricks = [brick(f"{color}-{number}", color, (0, 0, 0)) for color in COLORS[:4] for number in (1, 2)]
    if deck == "pink":
        bricks = [piece for piece in bricks if piece.id.endswith("1") or rng.random() < 0.75]
        bricks.append(brick("grey-1", "grey", (0, 0, 0)))
    rng.shuffle(bricks)
    first = bricks[0].moved((0, 0, 0), then(rng.choice([UPRIGHT, LYING]), turn(Z, rng.uniform(0, 360))))
    tower = [lowered(first, [], 0)]
    while len(tower) < len(bricks):
        # The style is kept for some tries, or the one that fails least would crowd the others out.
        style = rng.choices(["on top", "beside", "leaning"], [0.52, 0.3, 0.18])[0]
        for piece in filter(None, (_try_brick(rng, style, bricks[len(tower)], tower) for _ in range(12))):
            if find_facts([*tower, piece]).connected and surely_bears([*tower, piece], LEAST_MARGIN_DEG):
                tower.append(piece)
                break
    return tower
