"""Flat shapes and words over a picture, in its pixels from the top left."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from turmbau.render.looks import Rgb
from turmbau.render.xray.lettering import Words, lettered

LAYOUT = {"ends": 4, "paint": 4, "form": 3}
"""Of a shape's row. Its form is its kind, its half width and its pattern."""


class Shape(IntEnum):
    """As ink.frag draws them. Each runs from a start to an end; a round one has both at its centre."""

    LINE = 0
    DASHES = 1
    ARROW = 2
    CENTRE = 3
    RING = 4
    BOX = 5


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Writing(NamedTuple):
    words: Words
    left: int
    top: int
    paint: Rgb

    @property
    def box(self) -> Box:
        width, height = lettered(self.words).size
        return Box(self.left, self.top, self.left + width, self.top + height)


class Ink:
    """Shapes are drawn in order, and then the words."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        """Pixels to a point, in which widths and letters are given."""
        self.writings: list[Writing] = []
        self._rows = [np.zeros((0, sum(LAYOUT.values())), np.float32)]

    @property
    def rows(self) -> NDArray[np.float32]:
        return np.concatenate(self._rows)

    def add(
        self, shape: Shape, starts: ArrayLike, ends: ArrayLike, width: ArrayLike, paint: Rgb, opacity: float = 1.0
    ) -> None:
        """One, or many. Those that are not at a finite place are left out."""
        both = np.hstack([np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))])
        rows = np.zeros((len(both), self._rows[0].shape[1]), np.float32)
        rows[:, :4], rows[:, 4:9] = both, (*np.divide(paint, 255), opacity, shape)
        rows[:, 9] = np.multiply(width, self.scale / 2)
        self._rows.append(rows[np.isfinite(both).all(axis=1)])

    def fill(self, box: Box, paint: Rgb, opacity: float = 1.0, pattern: int = 0) -> None:
        middle, height = (box.top + box.bottom) / 2, (box.bottom - box.top) / self.scale
        self.add(Shape.BOX, (box.left, middle), (box.right, middle), height, paint, opacity)
        self._rows[-1][:, -1] = pattern

    def words(self, text: str, points: float, is_bold: bool = False) -> Words:
        return Words(text, round(points * self.scale), is_bold)

    def write(self, words: Words, left: float, top: float, paint: Rgb) -> None:
        self.writings.append(Writing(words, round(left), round(top), paint))

    def lay_over(self, other: "Ink") -> None:
        self._rows += other._rows
        self.writings += other.writings
