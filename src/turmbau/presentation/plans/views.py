"""Parallel views of bricks: which one shows a brick best, and in which order to draw them."""

from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product

import numpy as np

from turmbau.base.language import marked
from turmbau.base.tolerances import OVERLAP_MM
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.orientation import tilted
from turmbau.geometry.separation import separate
from turmbau.render.orbit import Orbit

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
        for (first, second), gaps, depths in zip(
            pairs.tolist(), apart.gaps, apart.normals @ self.basis[2], strict=True
        ):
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
