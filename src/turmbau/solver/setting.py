"""What is in play besides the cards: the set, the table, the house rule and the engine."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.tolerances import TOUCH_MM
from turmbau.physics.statics import structures
from turmbau.scene.builders import brick
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import UPRIGHT, Quaternion, Vector
from turmbau.solver.bricks import BrickForm


@dataclass(frozen=True)
class Setting:
    sizes: Sizes
    bare_table: Scene
    """With its tilt, its frictions and its bounce, and with no piece."""
    grazing_touches: bool = False
    engine: str | None = None

    @property
    def brick_mm(self) -> tuple[float, float]:
        return self.sizes.brick_width_mm, self.sizes.brick_length_mm

    @property
    def form(self) -> BrickForm:
        return BrickForm(*self.brick_mm, self.sizes.brick_edge_radius_mm)

    @property
    def grazes_count(self) -> bool:
        """Whether bricks that lie edge to edge touch. Rounded edges keep them apart, whatever the house rule."""
        return self.grazing_touches and 2 * (math.sqrt(2) - 1) * self.form.radius_mm <= TOUCH_MM

    @property
    def is_harsh(self) -> bool:
        """Whether the table is tilted, or anything is more slippery than wood."""
        scene = self.bare_table
        return scene.table.tilt_deg > 0 or min(scene.friction, scene.floor_friction) < ASSUMED.friction

    def brick(self, id: str, color: str, position_mm: Vector, rotation: Quaternion = UPRIGHT) -> Piece:
        return brick(id, color, position_mm, rotation, sizes=self.sizes)

    def scene(self, pieces: Iterable[Piece]) -> Scene:
        return self.bare_table.with_pieces(pieces)

    def bears(self, pieces: Sequence[Piece], tilt_deg: float) -> bool:
        """Whether the pieces stand on this table with at least this margin. It errs towards no."""
        return all(part.surely_bears(tilt_deg) for part in structures(pieces, self.bare_table))


USUAL = Setting(ASSUMED, BARE_TABLE)
