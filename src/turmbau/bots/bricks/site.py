"""Where a challenge lets a partner build: on the paper, on the foundations, or anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from turmbau.geometry.boxes import Bools, Boxes, Floats
from turmbau.geometry.foundations import MISPLACED, Foundations
from turmbau.play.bricks import BrickView, setting_of
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector
from turmbau.solver.masks import Shapes
from turmbau.solver.setting import Setting
from turmbau.solver.spots import Spots, floor_spots

# In the logarithm of the chance that all are content.
_ASTRAY_COST = 6.0
_UNBRIDGED_COST = 6.0
_BARE_FOUNDATION_COST = 3.0


@dataclass(frozen=True)
class Site:
    setting: Setting
    foundations: Foundations | None

    @classmethod
    def of(cls, view: BrickView) -> "Site":
        return cls(setting_of(view), view.challenge.foundations if view.challenge else None)

    def first_spots(self, rng: np.random.Generator) -> Spots:
        """For a bare table: near its middle, or on a foundation."""
        if self.foundations:
            return floor_spots([area.center_mm for area in self.foundations.areas], self.setting)
        x, y = rng.integers(-1, 2, 2) * self.setting.sizes.brick_width_mm / 2
        return floor_spots([(float(x), float(y))], self.setting)

    def admits(self, boxes: Boxes) -> Bools:
        if self.foundations:
            return np.asarray(self.foundations.areas_under(boxes) != MISPLACED)
        paper = self.setting.bare_table.paper
        return np.array([not paper or paper.covers(vector(centre)) for centre in boxes.centres], dtype=bool)

    def price(self, pieces: Sequence[Piece], shapes: Shapes, last: Boxes | None = None) -> Floats:
        """For each shape, which is these pieces, and perhaps one more in each of the boxes `last`."""
        boxes = Boxes.of(pieces)
        price = np.full(len(shapes), _ASTRAY_COST * np.count_nonzero(~self.admits(boxes)))
        if not (layout := self.foundations):
            return price
        fixed = layout.areas_under(boxes).tolist()
        added = [[]] if last is None else layout.areas_under(last)[:, None].tolist()
        for index, touches in enumerate(shapes.touches.T.tolist()):
            areas = fixed + added[index]
            touching = [(a, b) for a, b in combinations(range(len(areas)), 2) if touches[a] >> b & 1]
            bare = len(set(range(len(layout.areas))) - set(areas))
            price[index] += _BARE_FOUNDATION_COST * bare + _UNBRIDGED_COST * (not layout.bridged(areas, touching))
        return price
