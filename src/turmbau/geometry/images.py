"""Pairs the mirror images of points with the points that they land near."""

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.geometry.bounds import close_points

_FEW = 100  # up to so many, each is held against each


class Images:
    """For one mirror after another. A point that found no partner is tried first, since it mostly fails again."""

    def __init__(self, points: Floats, reach_mm: float) -> None:
        self._points, self._reach_mm = points, reach_mm
        self._odd_ones: list[int] = []

    def candidates(self, images: Floats) -> tuple[Ints, Ints, Floats] | None:
        """Each image with each point in reach, and their distance; None if some image has none."""
        for odd in reversed(self._odd_ones[-4:]):
            if np.linalg.norm(self._points - images[odd], axis=1).min() > self._reach_mm:
                return None
        image, point, apart = close_points(images, self._points, self._reach_mm)
        if len(alone := np.flatnonzero(np.bincount(image, minlength=len(images)) == 0)):
            self._odd_ones.append(int(alone[0]))
            return None
        return image, point, apart

    def nearest(self, images: Floats) -> Ints | None:
        """The point nearest to each image; None if one of them is out of reach."""
        if len(images) <= _FEW:
            apart = np.linalg.norm(images[:, None] - self._points, axis=2)
            return apart.argmin(axis=1) if apart.min(axis=1).max() <= self._reach_mm else None
        found = self.candidates(images)
        return found and cheapest(*found)


def cheapest(image: Ints, point: Ints, costs: Floats) -> Ints:
    """For each image, in order: its point of the least cost, and the first of those in a tie."""
    order = np.lexsort((point, costs, image))
    return np.asarray(point[order[np.diff(image[order], prepend=-1) > 0]])
