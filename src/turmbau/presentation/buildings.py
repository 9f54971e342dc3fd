"""The buildings that the sandbox offers, and the sizes that a player chooses for each."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from turmbau.base.language import marked
from turmbau.base.sizes import Sizes
from turmbau.scene import buildings
from turmbau.scene.model import Scene

_LANE_MM = 260.0  # between two lanes of a winding run; a domino still hits the next in a bend so wide


class Dimension(NamedTuple):
    name: str
    least: int
    most: int
    usual: int


class Building(NamedTuple):
    name: str
    dimensions: tuple[Dimension, ...]
    count: Callable[..., int]
    """Of its pieces, for its dimensions."""
    make: Callable[..., Scene]
    """It takes them too, and `sizes`."""


def winding_run(count: int, *, sizes: Sizes) -> Scene:
    """To and fro in straight lanes, which fill about a square."""
    length_mm, bend_mm = count * buildings.SPACING_MM, math.pi * _LANE_MM / 2
    straight_mm = max(math.sqrt(length_mm * _LANE_MM) - bend_mm, _LANE_MM)
    lanes, within = np.divmod(np.arange(count + 1) * buildings.SPACING_MM, straight_mm + bend_mm)
    angles = np.maximum(within - straight_mm, 0) / bend_mm * math.pi
    along = np.minimum(within, straight_mm) - straight_mm / 2 + np.sin(angles) * _LANE_MM / 2
    path = np.column_stack([along * (-1) ** lanes, _LANE_MM * (lanes + (1 - np.cos(angles)) / 2)])
    path[-1] = (path[-2] + path[-1]) / 2  # half a place more, so that rounding neither adds a domino nor drops one
    return buildings.domino_run(path - (path.min(axis=0) + path.max(axis=0)) / 2, sizes=sizes)


_LAYERS, _DOMINOES = marked("Layers"), marked("Dominoes")
BUILDINGS = (
    Building(
        marked("Square tower"),
        (Dimension(_LAYERS, 1, 2500, 80), Dimension(marked("Planks in a layer"), 2, 4, 2)),
        lambda layers, across: layers * across,
        buildings.square_tower,
    ),
    Building(
        marked("Round tower"),
        (Dimension(_LAYERS, 1, 1700, 100), Dimension(marked("Planks in a layer"), 3, 100, 8)),
        lambda layers, around: layers * around,
        buildings.round_tower,
    ),
    Building(
        marked("Wall"),
        (Dimension(marked("Planks in a layer"), 2, 100, 10), Dimension(_LAYERS, 1, 500, 40)),
        lambda across, high: across * high,
        buildings.wall,
    ),
    Building(
        marked("Pyramid"),
        (Dimension(_LAYERS, 1, 50, 10),),
        buildings.pieces_in_pyramid,
        buildings.pyramid,
    ),
    Building(
        marked("Corbelled dome"),
        (Dimension(_LAYERS, 30, 700, 40),),
        buildings.pieces_in_dome,
        buildings.corbelled_dome,
    ),
    Building(
        marked("Jenga tower"),
        (Dimension(_LAYERS, 2, 40, 18), Dimension(marked("Set of blocks"), 1, 9999, 1)),
        lambda layers, seed: 3 * layers,
        buildings.jenga_tower,
    ),
    Building(marked("Domino spiral"), (Dimension(_DOMINOES, 2, 9999, 400),), int, buildings.domino_run),
    Building(marked("Winding domino run"), (Dimension(_DOMINOES, 2, 9999, 300),), int, winding_run),
)
