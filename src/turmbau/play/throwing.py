"""How dice leave a hand. Only their start is random; the simulation does the rest."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.geometry.placing import lowered
from turmbau.scene.actions import Throw
from turmbau.scene.builders import die
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, heading, vector

USUAL_HEADING_DEG, USUAL_STRENGTH = 90.0, 0.5
_USUAL_CARRY_MM = 110.0  # about how far a die travels at the usual strength
_STRAYING_OF_A_BALL_MM = 200.0  # so that dice with cut corners, which scatter by 45 mm, stay clear of the tower
_CARRY_POWER = 1.2  # a faster die flies farther and also rolls farther; this fits to about a sixth


def _pace(strength: float) -> float:
    """From half the usual speed at strength 0, to twice that speed at 1."""
    return math.pow(4, strength - USUAL_STRENGTH)


def _carry_mm(strength: float) -> float:
    return _USUAL_CARRY_MM * math.pow(_pace(strength), _CARRY_POWER)


@lru_cache(maxsize=16)
def straying_mm(sizes: Sizes) -> float:
    """About how much farther than sharp dice these may roll aside. It goes by how much of their corners is gone."""
    corner_mm, ball_mm = math.sqrt(3) * sizes.die_edge_mm / 2, sizes.die_edge_mm / 2
    roundness = (corner_mm - die("die", ZERO, sizes=sizes).solid.radius_mm) / (corner_mm - ball_mm)
    return round(_STRAYING_OF_A_BALL_MM * roundness**2)


def stopping_place(start_mm: Vector, heading_deg: float, strength: float) -> Vector:
    """About where dice stop that leave the hand over that point."""
    (x, y, _), carry_mm = heading(heading_deg), _carry_mm(strength)
    return (start_mm[0] + carry_mm * x, start_mm[1] + carry_mm * y, 0.0)


def toss(
    rng: random.Random,
    by: str,
    ids: Sequence[str],
    target_mm: Vector,
    heading_deg: float,
    others: Sequence[Piece],
    strength: float = USUAL_STRENGTH,
    sizes: Sizes = ASSUMED,
) -> list[Throw]:
    """Dice thrown together, in rows of three, so as to stop near `target_mm`."""
    x, y, _ = heading(heading_deg)
    spacing, throws = 1.8 * sizes.die_edge_mm, []  # more than a die's diagonal
    for index, id in enumerate(ids):
        across, back = spacing * (0, -1, 1)[index % 3], _carry_mm(strength) + spacing * (index // 3)
        rotation = (rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1))  # uniform over all poses
        start = die(
            id, (target_mm[0] - back * x - across * y, target_mm[1] - back * y + across * x, 0), rotation, sizes=sizes
        )
        clear_z = lowered(start, others, 1e4).position_mm[2]
        speed = rng.uniform(450, 650) * _pace(strength)
        throws.append(
            Throw(
                by=by,
                piece=start.moved((*start.position_mm[:2], clear_z + rng.uniform(30, 50))),
                velocity_mm_s=(speed * x, speed * y, rng.uniform(0, 200)),
                spin_rad_s=vector(rng.uniform(-25, 25) for _ in range(3)),
            )
        )
    return throws
