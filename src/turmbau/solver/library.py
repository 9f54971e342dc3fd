"""The library of standing shapes in assets/shapes/, fitted to the bricks in play. `generator.py` writes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from turmbau.base.arrays import Bools, Floats, Ints
from turmbau.base.files import encoded_arrays, write_atomically
from turmbau.base.resources import asset
from turmbau.base.tolerances import ROUNDING_MM, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.foundations import Foundations, foundations
from turmbau.scene.colors import Color
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector
from turmbau.solver.bricks import BrickForm
from turmbau.solver.masks import Masks, Shapes
from turmbau.solver.refitting import contacts, refitted
from turmbau.solver.setting import USUAL, Setting
from turmbau.solver.site import Site
from turmbau.solver.spots import POSE_AXES, POSES, orientations_of

BRICK_COUNTS = range(5, 10)
GROWN = BrickForm(25.0, 50.0)  # the stored shapes' bricks
_STEP_MM = 0.001  # of the stored centres
_FITTED_AT_ONCE = 2048  # an easy hand then waits for few
_MOST_PARTS_KEPT = 200  # those of three or four settings


@dataclass(frozen=True, eq=False)
class Shelf:
    """Shapes of one number of bricks. Arrays are (bricks, shapes), so that a brick's row is one block."""

    form: BrickForm
    centres: Floats  # (3, bricks, shapes)
    poses: Ints
    touches: Masks
    rests_on: Masks
    symmetric: Bools
    foundations: Ints  # how many foundations the shape bridges, where it stands; mostly 0

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def __getitem__(self, chosen: slice | Bools) -> "Shelf":
        return Shelf(self.form, **{name: array[..., chosen] for name, array in self.arrays.items()})

    @cached_property
    def shapes(self) -> Shapes:
        heights, reach = self.centres[2], self.form.extents(POSE_AXES)[self.poses, 2]
        brick_mm = self.form.width_mm, self.form.length_mm
        on_floor, kinds = heights - reach <= TOUCH_MM, orientations_of(self.poses, brick_mm)
        return Shapes(brick_mm, self.touches, self.rests_on, kinds, on_floor, heights + reach, self.symmetric)

    def boxes(self, shape: int) -> Boxes:
        return self.form.boxes(self.centres[:, :, shape].T, POSE_AXES[self.poses[:, shape]])

    def tower(self, shape: int, colors: Sequence[Color], setting: Setting = USUAL) -> list[Piece]:
        """Of two bricks of a colour, the first in the shape is number 1."""
        centres = self.centres[:, :, shape].T.round(6) + 0.0
        return [
            setting.brick(
                f"{color}-{colors[:index].count(color) + 1}",
                color,
                vector(centres[index]),
                POSES[self.poses[index, shape]],
            )
            for index, color in enumerate(colors)
        ]


def _is_in_proportion(form: BrickForm) -> bool:
    return not form.radius_mm and abs(form.length_mm - form.width_mm * GROWN.length_mm / GROWN.width_mm) <= ROUNDING_MM


def all_stand(setting: Setting) -> bool:
    """Whether the shapes stand there as they did when they were grown."""
    return _is_in_proportion(setting.form) and not setting.is_harsh


def shelves(bricks: int, setting: Setting) -> Iterator[Shelf]:
    """The shapes for those bricks and that house rule. They are fitted a part at a time, as they are asked for."""
    if setting.form == GROWN and not setting.grazes_count:
        yield shelf(bricks)
        return
    for start in range(0, len(shelf(bricks).symmetric), _FITTED_AT_ONCE):
        yield _fitted(bricks, start, setting.form, setting.grazes_count)


@lru_cache(maxsize=_MOST_PARTS_KEPT)
def _fitted(bricks: int, start: int, form: BrickForm, grazing_touches: bool) -> Shelf:
    part, widening = shelf(bricks)[start : start + _FITTED_AT_ONCE], form.width_mm / GROWN.width_mm
    centres, poses = part.centres.T * widening, part.poses.T
    if not _is_in_proportion(form):
        widened = BrickForm(form.width_mm, GROWN.length_mm * widening)
        centres = refitted(centres, poses, widened, form, part.foundations > 0)
    touches, rests_on, is_clear = contacts(centres, poses, form, grazing_touches)
    keeps_its_contacts = (touches.T & part.touches == part.touches).all(axis=0)
    fitted = replace(part, form=form, centres=centres.T, touches=touches.T, rests_on=rests_on.T)
    return fitted[is_clear & keeps_its_contacts]


@lru_cache(maxsize=_MOST_PARTS_KEPT)
def on_foundations(content: Shelf, layout: Foundations) -> Shelf:
    """Of the shapes that were grown on so many foundations, those that bridge this set's."""
    grown = content[content.foundations == len(layout.areas)]
    if content.form == GROWN and layout == foundations(len(layout.areas)):
        return grown

    def bridges(shape: int) -> bool:
        return not Site(layout).faults(grown.shapes[shape], grown.boxes(shape)).any()

    def is_placed(shape: int) -> bool:
        """Bricks that do not fit into the foundations may still stand against them, behind the card."""
        if bridges(shape):
            return True
        feet = grown.boxes(shape)[grown.shapes.on_floor[:, shape]]
        grown.centres[1, :, shape] += layout.card.size_mm[1] / 2 - (feet.centres - feet.extents)[:, 1].min()
        return bridges(shape)

    return grown[np.array([is_placed(shape) for shape in range(len(grown.symmetric))], dtype=bool)]


def shelf_path(bricks: int) -> Path:
    return asset("shapes", f"{bricks}.npz")


@cache
def shelf(bricks: int) -> Shelf:
    """As it is stored."""
    with np.load(shelf_path(bricks)) as arrays:
        return Shelf(GROWN, **{**arrays, "centres": arrays["centres"] * _STEP_MM})


def save_shelf(content: Shelf, path: Path) -> None:
    steps = (content.centres / _STEP_MM).round().astype(np.int32)
    write_atomically(path, encoded_arrays(**content.arrays | {"centres": steps}))
