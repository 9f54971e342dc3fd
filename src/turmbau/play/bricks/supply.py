"""Where unused bricks wait."""

import msgspec

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.scene.model import Sheet
from turmbau.scene.pieces import Piece, brick
from turmbau.scene.rotations import LYING_ACROSS
from turmbau.solver.colouring import STOCK

_ROW_Y_MM = -150.0


def _pitch_mm(sizes: Sizes) -> float:
    return 1.25 * sizes.brick_width_mm


def supply_area(sizes: Sizes) -> Sheet:
    return Sheet(center_mm=(0, _ROW_Y_MM), size_mm=(9.5 * _pitch_mm(sizes), 1.3 * sizes.brick_length_mm))


def full_supply(bricks: str, sizes: Sizes = ASSUMED) -> list[Piece]:
    """Each brick of the deck's set, in its own place."""
    named = [(f"{color}-{number + 1}", color) for color, (_, most) in STOCK[bricks].items() for number in range(most)]
    places = (
        ((index - (len(named) - 1) / 2) * _pitch_mm(sizes), _ROW_Y_MM, sizes.brick_width_mm / 2) for index in range(9)
    )
    return [
        msgspec.structs.replace(brick(id, color, place, LYING_ACROSS, sizes=sizes), supply=True)
        for (id, color), place in zip(named, places, strict=False)
    ]
