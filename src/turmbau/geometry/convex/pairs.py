"""Two posed solids, and which of their parts can be near each other."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.tolerances import TINY
from turmbau.geometry.convex.approach import Approach, approach
from turmbau.geometry.convex.posed import Posed, PosedCylinder, posed
from turmbau.geometry.solids import Solids

_SLACK_MM = 1e-3  # for the digits that a difference of squares loses


class Body:
    """One of the solids, measured from `origin` so that no digit is lost far out on the table."""

    def __init__(self, solids: Solids, index: int, origin: Floats) -> None:
        self.solid, self.centre, self.axes = solids.shapes[index], solids.centres[index] - origin, solids.axes[index]
        self.is_convex = len(self.solid.parts) == 1
        self._parts: dict[int, Posed] = {}

    def part(self, index: int) -> Posed:
        if index not in self._parts:
            self._parts[index] = posed(self.solid.parts[index], self.centre, self.axes)
        return self._parts[index]

    @cached_property
    def envelope(self) -> Posed:
        return self.part(0) if self.is_convex else posed(self.solid.envelope, self.centre, self.axes)

    @cached_property
    def middles(self) -> Floats:
        """(parts, 3)"""
        return np.asarray(self.solid.part_balls[0] @ self.axes + self.centre)

    def reaches(self, parts: Ints, directions: Floats) -> Floats:
        """How far each of these parts goes from the origin along its own of (n, 3) unit directions."""
        return np.asarray(self.solid.part_reaches(parts, directions @ self.axes.T) + directions @ self.centre)


class Pair:
    def __init__(self, firsts: Solids, first: int, seconds: Solids, second: int) -> None:
        self.origin: Floats = firsts.centres[first]
        self.first, self.second = Body(firsts, first, self.origin), Body(seconds, second, self.origin)
        self.is_convex = self.first.is_convex and self.second.is_convex

    def within(self, reach_mm: float) -> Iterator[tuple[int, int, Approach]]:
        """Each part of the first and of the second that are so near, and how."""
        for _, a, b in self._candidates(reach_mm):
            if (found := approach(self.first.part(a), self.second.part(b), reach_mm)).gap_mm <= reach_mm:
                yield a, b, found

    def nearest(self, tie_mm: float) -> list[tuple[int, int, Approach]]:
        """The parts that are nearest or overlap deepest, and after them all that are within a tie of that."""
        least, found = self._some_gap(), []
        for bound, a, b in self._candidates(least + tie_mm):
            if bound > least + tie_mm:
                break
            found.append((a, b, near := approach(self.first.part(a), self.second.part(b), least + tie_mm)))
            least = min(least, near.gap_mm)
        return sorted((each for each in found if each[2].gap_mm <= least + tie_mm), key=lambda each: each[2].gap_mm)

    def widest_flats(self, count: int | None = None) -> tuple[Floats, Floats]:
        """The normals, from the first to the second, and the gaps of those that part the whole solids best."""
        first, second = self.first.envelope, self.second.envelope
        if first.is_ball or second.is_ball:
            return np.zeros((0, 3)), np.zeros(0)
        sides = (
            [[first.outwards(second.middle)]]
            if isinstance(first, PosedCylinder) and isinstance(second, PosedCylinder)
            else []
        )
        normals = np.concatenate([first.normals[first.flats], -second.normals[second.flats], *sides])
        gaps = -first.reach(normals) - second.reach(-normals)
        widest = np.argsort(-gaps, kind="stable")[:count]
        return normals[widest], gaps[widest]

    def _some_gap(self) -> float:
        if self.is_convex:
            return math.inf
        a, b = np.unravel_index(self._ball_gaps.argmin(), self._ball_gaps.shape)
        return approach(self.first.part(int(a)), self.second.part(int(b))).gap_mm

    @cached_property
    def _ball_gaps(self) -> Floats:
        """(parts of the first, parts of the second): between the balls that hold them."""
        here, there = self.first.middles, self.second.middles
        squares = (here * here).sum(axis=1)[:, None] + (there * there).sum(axis=1) - 2 * here @ there.T
        radii = self.first.solid.part_balls[1][:, None] + self.second.solid.part_balls[1]
        return np.asarray(np.sqrt(np.maximum(squares, 0)) - radii)

    def _candidates(self, reach_mm: float) -> Iterator[tuple[float, int, int]]:
        """With the least gap that each can have, in the order of that."""
        if self.is_convex:
            return iter([(-math.inf, 0, 0)])
        a, b = np.nonzero(self._ball_gaps <= reach_mm + _SLACK_MM)
        bounds = np.full(len(a), -np.inf)
        for way in range(7):
            between = self.second.middles[b] - self.first.middles[a]
            if way:
                axis = (self.first, self.second)[way % 2].axes[way % 3]
                between = np.where((between @ axis)[:, None] < 0, -axis, axis)
            else:
                between /= np.maximum(np.linalg.norm(between, axis=1, keepdims=True), TINY)
                between[~between.any(axis=1), 2] = 1
            bounds = np.maximum(bounds, -self.first.reaches(a, between) - self.second.reaches(b, -between))
            a, b, bounds = (each[bounds <= reach_mm] for each in (a, b, bounds))
        order = bounds.argsort(kind="stable")
        return zip(bounds[order].tolist(), a[order].tolist(), b[order].tolist(), strict=True)
