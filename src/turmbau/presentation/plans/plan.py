"""A tower and its building order, as steps that a person can follow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from turmbau.base.language import listing, tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.foundations import foundations
from turmbau.presentation.plans.drawing import FROM_ABOVE, Sketch, views_for
from turmbau.presentation.plans.lines import line_for, place_for
from turmbau.presentation.plans.placement import Grid, Placement, facing_front
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece
from turmbau.solver.bricks import brick_boxes
from turmbau.solver.building import Step, building_order

_MOST_COLUMNS_ON_A_PHONE = 9


@dataclass(frozen=True)
class Instruction:
    line: str
    place: str
    two_hands: bool


@dataclass(frozen=True)
class Drawing:
    caption: str
    svg: str


class Plan:
    """Its words are in the language of whoever asks. Without an order, one is worked out."""

    def __init__(
        self, tower: Sequence[Piece], order: Sequence[Step] = (), foundation_count: int = 0, sizes: Sizes = ASSUMED
    ) -> None:
        order = order or building_order(tower) or [(piece.id,) for piece in sorted(tower, key=_height)]
        by_id = {piece.id: piece for piece in (tower if foundation_count else facing_front(tower))}
        self._tower = [by_id[id] for step in order for id in step]
        self._spans = [range(*ends) for ends in pairwise(accumulate(map(len, order), initial=0))]
        self._steps = [[Placement(self._tower[at], self._tower[:at]) for at in span] for span in self._spans]
        layout = foundations(foundation_count, sizes) if foundation_count else None
        self._sheets = [layout.card, *layout.areas] if layout else []
        corners = [sheet.center_mm + np.outer((-0.5, 0.5), sheet.size_mm) for sheet in self._sheets]
        self._grid = Grid.under(Boxes.of(self._tower), corners)

    @property
    def is_wide(self) -> bool:
        """Whether its two drawings would be too small side by side on a phone."""
        return self._grid.columns > _MOST_COLUMNS_ON_A_PHONE

    @property
    def needs(self) -> str:
        counts = Counter(piece.color for piece in self._tower)
        bricks = listing([f"{counts[color]} × " + tr(color) for color in COLORS if counts[color]])
        return tr("You need {bricks}.", bricks=bricks)

    @property
    def about_the_grid(self) -> str:
        square = tr("A square is half as wide as a brick: {mm:g} mm.", mm=self._grid.square_mm)
        return square + " " + tr("Letters run from left to right, and numbers from front to back.")

    @property
    def about_the_drawings(self) -> str:
        told = [tr("The new brick is the bright one under the arrow.")]
        if any(each.is_tilted for step in self._steps for each in step):
            told.append(tr("A dashed line is the edge on which a tilted brick stands."))
        return " ".join(told + [tr("The grey areas are the foundations.")] * bool(self._sheets))

    @cached_property
    def instructions(self) -> list[Instruction]:
        return [Instruction(line_for(step), self._places(step), len(step) > 1) for step in self._steps]

    def _places(self, step: Sequence[Placement]) -> str:
        places = [place_for(each, self._grid) for each in step]
        return " ".join(f"{f'({number}) ' * (len(step) > 1)}{place}." for number, place in enumerate(places, 1))

    @cached_property
    def drawings(self) -> list[tuple[Drawing, Drawing]]:
        """For each step: a picture, and the view from above."""
        sketch, views = Sketch(self._tower, self._grid, self._sheets), views_for(brick_boxes(self._tower), self._spans)
        above = tr(FROM_ABOVE.caption)
        return [
            (Drawing(tr(view.caption), sketch.picture(view, step)), Drawing(above, sketch.from_above(step)))
            for step, view in zip(self._steps, views, strict=True)
        ]


def _height(piece: Piece) -> float:
    return piece.position_mm[2]
