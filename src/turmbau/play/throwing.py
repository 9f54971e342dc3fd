"""How a die leaves a hand."""

import random
from collections.abc import Sequence

from turmbau.geometry.placing import lowered
from turmbau.scene.actions import Throw
from turmbau.scene.pieces import Piece, die
from turmbau.scene.rotations import Vector, heading, vector

_CARRY_MM = 130.0  # about how far a die tossed like this travels


def toss(rng: random.Random, by: str, id: str, target_mm: Vector, heading_deg: float, others: Sequence[Piece]) -> Throw:
    """A die thrown so as to stop near `target_mm`. Only its start is random; the simulation does the rest."""
    x, y, _ = heading(heading_deg)
    rotation = (rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1))  # uniform over all poses
    start = die(id, (target_mm[0] - _CARRY_MM * x, target_mm[1] - _CARRY_MM * y, 0), rotation)
    clear_z = lowered(start, others, 1e4).position_mm[2]
    speed = rng.uniform(450, 650)
    return Throw(
        by=by,
        piece=start.moved((*start.position_mm[:2], clear_z + rng.uniform(30, 50))),
        velocity_mm_s=(speed * x, speed * y, rng.uniform(0, 200)),
        spin_rad_s=vector(rng.uniform(-25, 25) for _ in range(3)),
    )
