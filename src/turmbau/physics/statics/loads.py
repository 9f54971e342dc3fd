"""Weights, added up in the view along gravity."""

from msgspec import Struct

from turmbau.geometry.polygons import Point
from turmbau.geometry.stacks import Slab
from turmbau.scene.model import Scene


def downhill(scene: Scene) -> Point:
    """How far a plumb line runs along the table for each millimetre that it drops."""
    x, y, z = scene.table.down
    return -x / z, -y / z


class Load(Struct):
    """A mass, and its moments about the origin when each part is lowered to the floor along a plumb line."""

    mass_g: float
    x_moment: float
    y_moment: float

    @staticmethod
    def of(slab: Slab, downhill: Point) -> "Load":
        mass_g, (x, y, z) = slab.piece.mass_g, slab.piece.position_mm
        return Load(mass_g, mass_g * (x + z * downhill[0]), mass_g * (y + z * downhill[1]))

    def add(self, other: "Load") -> None:
        self.mass_g += other.mass_g
        self.x_moment += other.x_moment
        self.y_moment += other.y_moment

    def centre_at(self, height_mm: float, downhill: Point) -> Point:
        """Where its line of action passes that height."""
        x, y = self.x_moment / self.mass_g, self.y_moment / self.mass_g
        return x - height_mm * downhill[0], y - height_mm * downhill[1]
