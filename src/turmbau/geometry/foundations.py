"""The foundation cards of the bridge challenges. The cards lie with their middle at the origin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.tolerances import ADJOINS_MM, ROUNDING_MM, TOUCH_MM
from turmbau.geometry.graphs import components
from turmbau.geometry.solids import Solids
from turmbau.scene.model import Sheet

OFF_THE_FLOOR = -1
MISPLACED = -2


@dataclass(frozen=True)
class Foundations:
    card: Sheet
    areas: tuple[Sheet, ...]

    def areas_under(self, solids: Solids) -> Ints:
        """For each brick, the index of the area that it stands in or adjoins, or OFF_THE_FLOOR, or MISPLACED."""
        result = np.where(solids.bottoms <= TOUCH_MM, MISPLACED, OFF_THE_FLOOR)
        for index in np.flatnonzero(result == MISPLACED):
            corners = solids.corners[index]
            # A level brick stands on a face even when it is a little askew; a leaning one on an edge.
            foot = corners[corners[:, 2] <= solids.thicknesses[index] / 5, :2]
            beside_card = _gap(self.card, foot) >= -TOUCH_MM
            for number, area in enumerate(self.areas):
                inside = (np.abs(foot - area.center_mm) <= np.array(area.size_mm) / 2 + TOUCH_MM).all()
                if inside or (beside_card and _gap(area, foot) <= ADJOINS_MM):
                    result[index] = number
        return result

    def bridged(self, areas_under: Sequence[int], touching: Sequence[tuple[int, int]]) -> bool:
        """Whether bricks that are off the floor join all the areas."""
        count = len(self.areas)
        nodes = [count + index if area < 0 else area for index, area in enumerate(areas_under)]
        links = [(nodes[a], nodes[b]) for a, b in touching if OFF_THE_FLOOR in (areas_under[a], areas_under[b])]
        return set(range(count)) <= set(components(count + len(nodes), links)[0])


def _gap(sheet: Sheet, points: Floats) -> float:
    """The widest gap between a rectangle and the points' hull, along any side of either."""
    edges = (points[:, None] - points).reshape(-1, 2)
    edges = edges[np.hypot(*edges.T) > ROUNDING_MM]
    normals = np.vstack([np.eye(2), edges[:, ::-1] * (1, -1) / np.hypot(*edges.T)[:, None]])
    along = (points - sheet.center_mm) @ normals.T
    nearest = np.maximum(along.min(axis=0), -along.max(axis=0))
    return float((nearest - np.abs(normals) @ sheet.size_mm / 2).max())


def _between(x_from: float, x_to: float, y_from: float, y_to: float) -> Sheet:
    return Sheet(center_mm=((x_from + x_to) / 2, (y_from + y_to) / 2), size_mm=(x_to - x_from, y_to - y_from))


def foundations(count: int, sizes: Sizes = ASSUMED) -> Foundations:
    """Two areas at the ends of one card, or three in a triangle on two cards. They are a brick's width apart."""
    short, long = sizes.foundation_card_mm
    gap = sizes.brick_width_mm / 2 - TOUCH_MM
    if count == 2:
        ends = (_between(-long / 2, -gap, -short / 2, short / 2), _between(gap, long / 2, -short / 2, short / 2))
        return Foundations(Sheet(size_mm=(long, short)), ends)
    front = (_between(-short, -gap, -long / 2, -gap), _between(gap, short, -long / 2, -gap))
    return Foundations(Sheet(size_mm=(2 * short, long)), (*front, _between(-short / 2, short / 2, gap, long / 2)))
