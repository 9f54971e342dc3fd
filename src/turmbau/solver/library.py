"""The library of standing shapes in assets/shapes/. `generator.py` writes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from turmbau.base.files import encoded_arrays, write_atomically
from turmbau.base.resources import asset
from turmbau.base.sizes import cached_for_sizes, sizes
from turmbau.base.tolerances import BEARING_GAP_MM, TOUCH_MM
from turmbau.geometry.boxes import Floats, Ints
from turmbau.scene.colors import Color
from turmbau.scene.pieces import Piece, brick
from turmbau.scene.rotations import UPRIGHT, vector
from turmbau.solver.masks import Masks, Shapes
from turmbau.solver.spots import POSE_AXES, POSE_ORIENTATIONS, POSES, brick_halves

BRICK_COUNTS = range(5, 10)
_STEPS_A_HALF_WIDTH = 12_500  # so that a set of another size, but the same proportions, can use the library


@dataclass(frozen=True, eq=False)
class Shelf:
    """The shapes of one number of bricks. Arrays are (bricks, shapes), so that a brick's row is one block."""

    centres: Ints  # (3, bricks, shapes), in steps
    poses: Ints
    touches: Masks
    rests_on: Masks
    symmetric: np.ndarray
    foundations: Ints  # how many foundations the shape bridges, where it stands; mostly 0

    @cached_property
    def shapes(self) -> Shapes:
        heights = self.centres[2] * _step_mm()
        reach = (brick_halves() @ np.abs(POSE_AXES))[self.poses, 2]
        on_floor = heights - reach <= TOUCH_MM
        orientations = POSE_ORIENTATIONS[self.poses]
        return Shapes(self.touches, self.rests_on, orientations, on_floor, heights + reach, self.symmetric)

    def tower(self, shape: int, colors: Sequence[Color]) -> list[Piece]:
        """Of two bricks of a colour, the first in the shape is number 1."""
        centres = (self.centres[:, :, shape].T * _step_mm()).round(6)
        return [
            brick(
                f"{color}-{colors[:index].count(color) + 1}",
                color,
                vector(centres[index]),
                POSES[self.poses[index, shape]],
            )
            for index, color in enumerate(colors)
        ]


def fitting_length_mm() -> float:
    """How long a brick of the set's width is in the library's shapes: twice the height of the lowest upright one."""
    smallest = shelf(BRICK_COUNTS[0])
    return 2 * float(smallest.centres[2][smallest.poses == POSES.index(UPRIGHT)].min()) * _step_mm()


def bricks_fit() -> bool:
    return abs(sizes().brick_length_mm - fitting_length_mm()) <= BEARING_GAP_MM


def advice_on_proportions() -> str | None:
    if bricks_fit():
        return None
    width, length, fitting = sizes().brick_width_mm, sizes().brick_length_mm, fitting_length_mm()
    return (
        f"The solver's towers are made for bricks of {fitting / width:g}:1, and yours are {length:g} × {width:g} mm. "
        f"Solve with brick_length_mm={fitting:g} instead, rebuild that tower with your own bricks, and check it."
    )


def _step_mm() -> float:
    return float(brick_halves()[0]) / _STEPS_A_HALF_WIDTH


def in_steps(centres_mm: Floats) -> Ints:
    return np.asarray((centres_mm / _step_mm()).round(), dtype=np.int32)


def shelf_path(bricks: int) -> Path:
    return asset("shapes", f"{bricks}.npz")


@cached_for_sizes
def shelf(bricks: int) -> Shelf:
    with np.load(shelf_path(bricks)) as arrays:
        return Shelf(**arrays)


def save_shelf(content: Shelf, path: Path) -> None:
    write_atomically(path, encoded_arrays(**{name: getattr(content, name) for name in content.__dataclass_fields__}))
