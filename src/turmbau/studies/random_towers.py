"""Random towers: standing ones as a player might build them, and stacks of blocks that may well fall.

Nothing here comes from the solver's library or its searches.
"""

import math
import random

import numpy as np

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.facts import find_facts
from turmbau.geometry.placing import level_directions, lowered
from turmbau.geometry.posing import solids_of
from turmbau.scene.builders import block, brick
from turmbau.scene.colors import COLORS
from turmbau.scene.model import scene_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, UPRIGHT, Y, Z, heading, then, turn, vector
from turmbau.solver.setting import Setting

LEAST_MARGIN_DEG = 0.5
_WOOD_G_MM3 = 0.0007
_PAIRED_SHARE = 0.35


def _slid_in(piece: Piece, way_deg: float, tower: list[Piece]) -> Piece | None:
    way = np.array(heading(way_deg))
    start = piece.moved(vector(np.array(piece.position_mm) - 200 * way))
    travel = blocked_spans(solids_of([start]), solids_of(tower), way[None])[0].min()
    return start.moved(vector(np.array(start.position_mm) + travel * way)) if np.isfinite(travel) else None


def _try_brick(rng: random.Random, style: str, piece: Piece, tower: list[Piece]) -> Piece | None:
    near = solids_of([rng.choice(tower)])
    x, y, _ = near.centres[0] + (rng.gauss(0, 8), rng.gauss(0, 8), 0)
    along = level_directions(near)[0, 0]
    way_deg = np.degrees(np.arctan2(along[1], along[0])) + 90 * rng.randrange(4)
    pose = turn(Y, rng.uniform(30, 60)) if style == "leaning" else rng.choice([UPRIGHT, LYING])
    askew = rng.uniform(-45, 45) if style != "leaning" and rng.random() < 0.25 else 0
    piece = piece.moved((x, y, 0), then(pose, turn(Z, way_deg + askew + 90 * (style == "beside") * rng.randrange(2))))
    if style == "on top":
        return lowered(piece, tower, 1000)
    foot = rng.choice([0, max(near.bottoms[0], 0)])
    slid = _slid_in(piece.moved((x, y, foot - solids_of([piece]).bottoms[0])), way_deg, tower)
    return slid and lowered(slid, tower, slid.position_mm[2])


def random_tower(seed: int, deck: str, sizes: Sizes = ASSUMED) -> list[Piece]:
    """One standing tower of the deck's bricks: off any grid, at any heading, and with some bricks leaning."""
    rng, setting = random.Random(seed), Setting(sizes, scene_of(sizes))
    bricks = [brick(f"{color}-{number}", color, (0, 0, 0), sizes=sizes) for color in COLORS[:4] for number in (1, 2)]
    if deck == "pink":
        bricks = [piece for piece in bricks if piece.id.endswith("1") or rng.random() < 0.75]
        bricks.append(brick("grey-1", "grey", (0, 0, 0), sizes=sizes))
    rng.shuffle(bricks)
    first = bricks[0].moved((0, 0, 0), then(rng.choice([UPRIGHT, LYING]), turn(Z, rng.uniform(0, 360))))
    tower = [lowered(first, [], 0)]
    while len(tower) < len(bricks):
        # The style is kept for some tries, or the one that fails least would crowd the others out.
        style = rng.choices(["on top", "beside", "leaning"], [0.52, 0.3, 0.18])[0]
        for piece in filter(None, (_try_brick(rng, style, bricks[len(tower)], tower) for _ in range(12))):
            if find_facts([*tower, piece]).connected and setting.bears([*tower, piece], LEAST_MARGIN_DEG):
                tower.append(piece)
                break
    return tower


def random_blocks(rng: random.Random, count: int, spread_mm: float) -> list[Piece]:
    """Level layers of one block or of two, each turned at random and set off by `spread_mm` from the one below."""
    tower: list[Piece] = []
    x = y = z = 0.0
    while len(tower) < count:
        paired = len(tower) < count - 1 and rng.random() < _PAIRED_SHARE
        way_deg, height, gap = rng.uniform(0, 180), rng.uniform(12, 35), rng.uniform(4, 8)
        for side in (-1, 1) if paired else (0,):
            size = (rng.uniform(15, 25) if paired else rng.uniform(35, 70), rng.uniform(30, 50), height)
            centre = np.array([x, y, z + height / 2]) + side * (size[0] + gap) / 2 * np.array(heading(way_deg))
            mass = _WOOD_G_MM3 * math.prod(size)
            tower.append(block(f"b{len(tower) + 1}", size, mass, vector(centre), turn(Z, way_deg)))
        x, y, z = rng.gauss(x, spread_mm), rng.gauss(y, spread_mm), z + height
    return tower
