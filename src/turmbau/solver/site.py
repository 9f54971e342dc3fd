"""Where a challenge lets one build: on the paper, on the foundations, or anywhere."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.foundations import MISPLACED, Foundations
from turmbau.geometry.solids import Solids
from turmbau.scene.model import Sheet
from turmbau.scene.rotations import vector
from turmbau.solver.masks import Shapes


@dataclass(frozen=True)
class Site:
    foundations: Foundations | None
    paper: Sheet | None = None

    def admits(self, bricks: Solids) -> Bools:
        if self.foundations:
            return np.asarray(self.foundations.areas_under(bricks) != MISPLACED)
        return np.array([not self.paper or self.paper.covers(vector(centre)) for centre in bricks.centres], dtype=bool)

    def faults(self, shapes: Shapes, boxes: Boxes, last: Boxes | None = None) -> Floats:
        """For each shape, which is these boxes, and perhaps its own one of `last`."""
        if not (layout := self.foundations):
            return np.full(len(shapes), float(np.count_nonzero(~self.admits(boxes))))
        shared = layout.areas_under(boxes).tolist()
        areas = [shared] if last is None else [[*shared, area] for area in layout.areas_under(last).tolist()]
        return np.array([_bridge_faults(layout, *each) for each in zip(areas, shapes.touches.T.tolist(), strict=True)])


def _bridge_faults(layout: Foundations, areas: list[int], touches: list[int]) -> float:
    """Bricks astray, bare foundations and a missing bridge, from the area under each brick and whom each touches."""
    bare = set(range(len(layout.areas))) - set(areas)
    touching = [(a, b) for a, b in combinations(range(len(areas)), 2) if touches[a] >> b & 1]
    return areas.count(MISPLACED) + len(bare) / 2 + (not layout.bridged(areas, touching))
