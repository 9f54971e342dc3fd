"""A step as two SVG drawings. They need no OpenGL, and stay sharp in print. One unit is a millimetre."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from html import escape
from itertools import combinations, product

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.language import marked, tr
from turmbau.base.tolerances import OVERLAP_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.orientation import tilted
from turmbau.geometry.separation import separate
from turmbau.presentation.plans.placement import Grid, Placement, column_name
from turmbau.render.looks import TO_LIGHT, paint_of
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.shapes.parts import CORNER_SIGNS
from turmbau.solver.bricks import brick_boxes

_INK, _FAINT_INK, _PAPER = "#1c1917", "#77706a", "#f6f3ee"
_PALENESS = 0.58
_ARROW_MM, _MARGIN_MM, _LEAST_WIDTH_MM = 24.0, 11.0, 110.0
_TO_BASELINE = np.array([0, 2.3])  # from the middle of a text
_AROUND = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_FAR_MM = 2000.0
_SAMPLES = np.array(list(product((-0.85, -0.3, 0.3, 0.85), repeat=3)))
_ENOUGH_IN_SIGHT = 0.6
_SIDE_ON_COSINE = 0.7


@dataclass(frozen=True, eq=False)
class View:
    caption: str
    heading_deg: float
    pitch_deg: float = 27.0

    @cached_property
    def basis(self) -> Floats:
        """Rows: right, up and forward."""
        return Orbit(heading_deg=self.heading_deg, pitch_deg=self.pitch_deg).basis

    def flat(self, points_mm: Floats) -> Floats:
        """On the page, where y runs downwards."""
        return np.asarray(points_mm @ self.basis[:2].T * (1, -1))

    def in_sight(self, boxes: Boxes, index: int) -> float:
        """The share of this box that no other hides."""
        points = boxes.centres[index] + (_SAMPLES * boxes.halves[index]) @ boxes.axes[index]
        entries = boxes.ray_entries(points - _FAR_MM * self.basis[2], self.basis[2])
        return float((entries.argmin(axis=1) == index).mean())

    def shows_tilt(self, boxes: Boxes, index: int) -> bool:
        """A tilt is hard to judge from its front or its back."""
        axes = boxes.axes[index]
        hinge = axes[np.abs(axes[:, 2]).argmin()]
        return not tilted(boxes)[index] or abs(hinge @ self.basis[0]) < _SIDE_ON_COSINE

    def back_to_front(self, boxes: Boxes) -> list[int] | None:
        """None if three boxes hide each other in a ring."""
        order: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(len(boxes)), ()))
        pairs = np.array(list(combinations(range(len(boxes)), 2)), dtype=int).reshape(-1, 2)
        apart = separate(boxes[pairs[:, 0]], boxes[pairs[:, 1]])
        along_sight = apart.normals @ self.basis[2]
        for (first, second), gaps, depths in zip(pairs.tolist(), apart.gaps, along_sight, strict=True):
            # If planes that part them disagree on which is nearer, neither hides the other.
            farther = set(np.sign(depths[gaps > -OVERLAP_MM].round(6)).tolist())
            if farther in ({1}, {-1}):
                order.add(*((first, second) if farther == {1} else (second, first)))
        try:
            return list(order.static_order())
        except CycleError:
            return None


FROM_ABOVE = View(marked("From above"), 90, 90)
_USUAL = (View(marked("From the front right"), 122), View(marked("From the front left"), 58))
_FROM_BEHIND = (View(marked("From the back right"), 238), View(marked("From the back left"), 302))
_SIDEWAYS = (View(marked("From the right"), 155), View(marked("From the left"), 25))
_STEEP = tuple(View(view.caption, view.heading_deg, 55) for view in (*_USUAL, *_FROM_BEHIND))


def views_for(boxes: Boxes, steps: list[range]) -> list[View]:
    """One for each step, whose boxes are the next in order. The view changes only if it would hide a new brick."""

    def sight(view: View, step: range) -> float:
        built = boxes[list(range(step.stop))]
        shares = (view.in_sight(built, index) * (1 if view.shows_tilt(built, index) else 0.5) for index in step)
        return min(shares) if view.back_to_front(built) else 0

    usual = max(_USUAL, key=lambda view: sum(min(sight(view, step), 1.5 * _ENOUGH_IN_SIGHT) for step in steps))
    choices = (usual, *_USUAL, *_SIDEWAYS, *_FROM_BEHIND, *_STEEP)
    return [max(choices, key=lambda view: min(sight(view, step), _ENOUGH_IN_SIGHT)) for step in steps]


class Sketch:
    """What all steps of a plan have in common: the grid, the foundations, and one scale."""

    def __init__(self, tower: Sequence[Piece], grid: Grid, foundations: Sequence[Sheet]) -> None:
        self._grid, self._foundations, self._corners = grid, foundations, Boxes.of(tower).corners.reshape(-1, 3)
        self._floor = _on_floor(grid.corner_mm + _AROUND * grid.size_mm)

    def picture(self, view: View, new: Sequence[Placement]) -> str:
        """The new bricks are in full colour, each under an arrow."""
        earlier, bricks = new[0].earlier, [each.brick for each in new]
        shapes = [*self._ground(view), *self._lines(view), *_bricks(view, earlier, bricks)]
        tips = [view.flat(_own_spot(each, new[number:])) for number, each in enumerate(new, 1)]
        shapes += [_arrow(tip, str(number) * (len(new) > 1)) for number, tip in enumerate(tips, 1)]
        built = Boxes.of([*earlier, *bricks]).corners.reshape(-1, 3)
        seen = np.vstack([view.flat(built), view.flat(self._floor), *(tip - (0, _ARROW_MM) for tip in tips)])
        widest = view.flat(np.vstack([self._corners, self._floor]))
        return _svg(shapes, (widest[:, 0].min(), seen[:, 1].min()), (widest[:, 0].max(), seen[:, 1].max()))

    def from_above(self, new: Sequence[Placement]) -> str:
        """The new bricks are drawn last, even where they go under another."""
        view, grid = FROM_ABOVE, self._grid
        shapes = [*self._ground(view), *_bricks(view, new[0].earlier, [])]
        for each in new:
            shapes += _bricks(view, [], [each.brick], opacity=0.8)
        shapes += self._lines(view)
        for number, each in enumerate(new, 1):
            if each.is_tilted:
                shapes.append(_line(view.flat(each.foot), _INK, 2.6, 'stroke-dasharray="3 1.6"'))
            if len(new) > 1:
                shapes.append(_badge(view.flat(_own_spot(each, new[number:])), str(number)))
        (left, front), side = grid.corner_mm, grid.square_mm
        for column in range(grid.columns):
            shapes.append(_text((left + (column + 0.5) * side, -front - grid.size_mm[1] - 2), column_name(column)))
        for row in range(grid.rows):
            shapes.append(_text((left - 5, _TO_BASELINE[1] - front - (row + 0.5) * side), str(row + 1)))
        floor = view.flat(self._floor)
        return _svg(shapes, floor.min(axis=0), floor.max(axis=0))

    def _ground(self, view: View) -> list[str]:
        front = view.flat(self._floor[:2])
        middle = view.flat(self._floor[:2].mean(axis=0) - (0, 6 if view is FROM_ABOVE else 15, 0))
        shapes = [_polygon(view.flat(self._floor), _PAPER, _FAINT_INK, 0.3), _line(front, _INK, 1.4)]
        for number, sheet in enumerate(self._foundations):
            corners = _on_floor(sheet.center_mm + (_AROUND - 0.5) * sheet.size_mm)
            shapes.append(_polygon(view.flat(corners), "#c9c4bc" if number else "#ffffff", _FAINT_INK, 0.5))
        return [*shapes, _text(middle + _TO_BASELINE, tr("front"))]

    def _lines(self, view: View) -> list[str]:
        grid, lines = self._grid, []
        for axis, count in enumerate((grid.columns, grid.rows)):
            for step in range(1, count):
                ends = np.array([(0.0, 0.0), grid.size_mm])
                ends[:, axis] = step * grid.square_mm
                lines.append(_line(view.flat(_on_floor(grid.corner_mm + ends)), _INK, 0.25, 'stroke-opacity="0.45"'))
        return lines


def _on_floor(points_mm: Floats) -> Floats:
    return np.column_stack([points_mm, np.zeros(len(points_mm))])


def _own_spot(placing: Placement, later: Sequence[Placement]) -> Floats:
    """A point on top of it: above its centre, or towards the end that a later brick leaves free."""
    centre = placing.box.centres[0]
    if later and placing.pose != "vertical":
        reach = placing.long_axis * placing.box.halves.max() * 0.7
        centre = max((centre + reach, centre - reach), key=lambda end: np.linalg.norm(end - later[0].box.centres[0]))
    above, down = np.append(centre[:2], placing.box.tops[0] + 1), np.array([0.0, 0.0, -1.0])
    return np.asarray(above + down * placing.box.ray_entries(above[None], down)[0, 0])


def _bricks(view: View, earlier: Sequence[Piece], new: Sequence[Piece], opacity: float = 1) -> list[str]:
    pieces = [*earlier, *new]
    boxes = brick_boxes(pieces)
    shapes = []
    for index in view.back_to_front(boxes) or np.argsort(-boxes.centres @ view.basis[2]).tolist():
        is_new = index >= len(earlier)
        for axis, sign in product(range(3), (-1, 1)):
            normal = sign * boxes.axes[index, axis]
            if normal @ view.basis[2] < -1e-6:
                face = boxes.corners[index][CORNER_SIGNS[:, axis] == sign][[0, 1, 3, 2]]
                lit = 0.86 + 0.14 * float(normal @ TO_LIGHT) + 0.08 * normal[2]
                paint = np.minimum(np.array(paint_of(pieces[index])) * lit, 255)
                paint += (255 - paint) * _PALENESS * (not is_new)
                fill = "#" + bytes(paint.astype(np.uint8)).hex()
                ink, width = (_INK, 1.2) if is_new else (_FAINT_INK, 0.5)
                shapes.append(_polygon(view.flat(face), fill, ink, width, f'fill-opacity="{opacity}"' * (opacity < 1)))
    return shapes


def _arrow(tip: Floats, number: str) -> str:
    outline = np.array([(0, 0), (-5, -7), (-1.8, -7), (-1.8, -18), (1.8, -18), (1.8, -7), (5, -7)])
    return _polygon(tip + outline, _INK, "#ffffff", 0.7) + (number and _badge(tip - (0, _ARROW_MM - 4), number))


def _badge(at: Floats, number: str) -> str:
    disc = f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="5" fill="#ffffff" stroke="{_INK}" stroke-width="0.8"/>'
    return disc + _text(at + _TO_BASELINE, number)


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())


def _polygon(points: Floats, fill: str, ink: str, width: float, more: str = "") -> str:
    return f'<polygon points="{_points(points)}" fill="{fill}" stroke="{ink}" stroke-width="{width}" {more}/>'


def _line(ends: Floats, ink: str, width: float, more: str = "") -> str:
    return f'<polyline points="{_points(ends)}" stroke="{ink}" stroke-width="{width}" {more}/>'


def _text(at: Iterable[float], text: str) -> str:
    x, y = at
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="middle" fill="{_INK}">{escape(text)}</text>'


def _svg(shapes: Iterable[str], low: Iterable[float], high: Iterable[float]) -> str:
    (left, top), (right, bottom) = low, high
    width, height = max(right - left + 2 * _MARGIN_MM, _LEAST_WIDTH_MM), bottom - top + 2 * _MARGIN_MM
    frame = f"{(left + right - width) / 2:.1f} {top - _MARGIN_MM:.1f} {width:.1f} {height:.1f}"
    style = 'font-family="sans-serif" font-size="7" stroke-linejoin="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{frame}"><g {style}>{"".join(shapes)}</g></svg>'
