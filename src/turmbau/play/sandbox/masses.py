"""The mass of a piece whose size a player has chosen."""

from msgspec.structs import replace

from turmbau.base.sizes import Sizes
from turmbau.scene.pieces import HEAVIEST_G, LIGHTEST_G, Piece


def weighing(sample: Piece, mass_g: float | None, sizes: Sizes) -> Piece:
    """With no mass, it is of the bricks' wood."""
    if mass_g is None:
        mass_g = sizes.brick_mass_g * sample.solid.volume_mm3 / (sizes.brick_width_mm**2 * sizes.brick_length_mm)
    return replace(sample, mass_g=min(max(round(mass_g, 3), LIGHTEST_G), HEAVIEST_G))
