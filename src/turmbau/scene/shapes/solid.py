"""The one view of a shape that contacts, statics, the engines and the pictures share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.scene.rotations import ZERO, Quaternion, Vector, axes
from turmbau.scene.shapes.parts import CORNER_SIGNS, Hull, Part

Bounds = tuple[float, float, float, float, float, float]
"""The least x, y and z, then the greatest."""


@dataclass(frozen=True, eq=False)
class Solid:
    """Along the piece's own axes, and from its centre: the centre of mass that it has at even density."""

    parts: tuple[Part, ...]
    volume_mm3: float
    spread_mm2: Floats
    """(3, 3): the mean of xx, xy and so on over its volume."""
    skin: tuple[Floats, Ints] | None = None
    """The vertices and triangles around several parts, without the faces between them."""

    @cached_property
    def box_halves(self) -> Vector | None:
        """If it is a sharp box."""
        part = self.parts[0]
        return part.halves if isinstance(part, Hull) and not part.rounding_mm else None

    @cached_property
    def rounded_box(self) -> tuple[float, float, float, float] | None:
        """The three halves and the rounding of a box, be that none. A ball is one with no halves."""
        part = self.parts[0]
        if isinstance(part, Hull) and (part.halves or part.is_ball):
            return *(part.halves or ZERO), part.rounding_mm
        return None

    @cached_property
    def hulls(self) -> list[Hull]:
        """Only they come in numbers, and they are then sharp."""
        return [part for part in self.parts if isinstance(part, Hull)]

    @cached_property
    def envelope(self) -> Part:
        """A part that reaches as far as they all do, in every direction."""
        return self.parts[0] if len(self.parts) == 1 else Hull.around(self._all_corners[0])

    @cached_property
    def _all_corners(self) -> tuple[Floats, Ints, Ints]:
        """Those of all hulls, where each hull's begin, and how many it has."""
        counts = np.array([len(hull.corners) for hull in self.hulls])
        return np.concatenate([hull.corners for hull in self.hulls]), counts.cumsum() - counts, counts

    @cached_property
    def part_bounds(self) -> tuple[Floats, Floats]:
        """(parts, 3) lows, and highs."""
        if len(self.parts) == 1:
            return self.lows_and_highs[:1], self.lows_and_highs[1:]
        corners, starts, _ = self._all_corners
        return np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)

    @cached_property
    def part_balls(self) -> tuple[Floats, Floats]:
        """The (parts, 3) middles and the radii of balls that hold the parts."""
        if len(self.parts) == 1:
            return np.zeros((1, 3)), np.array([self.radius_mm])
        (corners, starts, counts), (lows, highs) = self._all_corners, self.part_bounds
        middles = (lows + highs) / 2
        return middles, np.maximum.reduceat(np.linalg.norm(corners - middles.repeat(counts, axis=0), axis=1), starts)

    def part_reaches(self, parts: Ints, directions: Floats) -> Floats:
        """How far each of these parts goes along its own of (n, 3) unit directions."""
        if len(self.parts) == 1 or not len(parts):
            return self.parts[0].reach(directions)
        corners, starts, counts = self._all_corners
        starts, counts = starts[parts], counts[parts]
        firsts = counts.cumsum() - counts
        chosen = corners[np.arange(counts.sum()) + (starts - firsts).repeat(counts)]
        return np.maximum.reduceat(np.einsum("ij,ij->i", chosen, directions.repeat(counts, axis=0)), firsts)

    def reach(self, directions: Floats) -> Floats:
        """How far it goes along each of (..., 3) unit directions."""
        return self.envelope.reach(directions)

    def support(self, directions: Floats) -> Floats:
        """A point that goes that far."""
        return self.envelope.support(directions)

    @cached_property
    def radius_mm(self) -> float:
        """Of the ball about its centre that holds it."""
        return self.envelope.radius_mm

    @cached_property
    def lows_and_highs(self) -> Floats:
        """(2, 3)"""
        return np.array([-self.reach(-np.eye(3)), self.reach(np.eye(3))])

    @cached_property
    def outer_corners(self) -> Floats:
        """(8, 3): of the box that just holds it."""
        return np.asarray(np.where(CORNER_SIGNS < 0, *self.lows_and_highs))

    @cached_property
    def size_mm(self) -> Vector:
        a, b, c = np.ptp(self.lows_and_highs, axis=0).tolist()
        return a, b, c

    @cached_property
    def width_mm(self) -> float:
        """Where it is thinnest."""
        envelope = self.envelope
        if not isinstance(envelope, Hull) or envelope.halves or not envelope.faces:
            return min(self.size_mm)
        return float(np.ptp(envelope.normals @ envelope.corners.T, axis=1).min())

    def bounds(self, rotation: Quaternion) -> Bounds:
        """From its centre and along the table's axes, once it is turned."""
        part = self.envelope
        if isinstance(part, Hull) and part.halves:  # for a few pieces, plain Python is quicker than numpy
            (a, b, c), (i, j, k, w), rounding = part.halves, rotation, part.rounding_mm
            x = 2 * (a * abs(0.5 - j * j - k * k) + b * abs(i * j - k * w) + c * abs(i * k + j * w)) + rounding
            y = 2 * (a * abs(i * j + k * w) + b * abs(0.5 - i * i - k * k) + c * abs(j * k - i * w)) + rounding
            z = 2 * (a * abs(i * k - j * w) + b * abs(j * k + i * w) + c * abs(0.5 - i * i - j * j)) + rounding
            return -x, -y, -z, x, y, z
        ways = np.array(axes(rotation)).T
        left, front, below, right, back, above = part.reach(np.concatenate([-ways, ways])).tolist()
        return -left, -front, -below, right, back, above
