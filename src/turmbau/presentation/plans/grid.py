"""A grid of half-brick squares under a tower. Letters run from left to right, and numbers from front to back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from turmbau.base.tolerances import TOUCH_MM
from turmbau.geometry.boxes import Boxes, Floats
from turmbau.geometry.orientation import tilted
from turmbau.geometry.placing import askew_deg
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import ZERO


@dataclass(frozen=True, eq=False)
class Grid:
    corner_mm: Floats
    """The front left one of square A1."""
    columns: int
    rows: int
    square_mm: float

    @classmethod
    def under(cls, boxes: Boxes, also_mm: Sequence[Floats] = ()) -> "Grid":
        """Its lines follow the first level brick. It covers the boxes and the further points."""
        square_mm = float(boxes.halves.min())
        anchor = boxes.corners[int(np.argmin(tilted(boxes))), :, :2].min(axis=0)
        points = np.vstack([boxes.corners[:, :, :2].reshape(-1, 2), *also_mm]) - anchor
        low = np.floor((points.min(axis=0) + TOUCH_MM) / square_mm)
        columns, rows = (np.ceil((points.max(axis=0) - TOUCH_MM) / square_mm) - low).astype(int).tolist()
        return cls(anchor + low * square_mm, columns, rows, square_mm)

    @property
    def size_mm(self) -> Floats:
        return np.array([self.columns * self.square_mm, self.rows * self.square_mm])

    def squares(self, points_mm: Floats) -> Floats:
        """How many squares the points are to the right of the corner, and behind it."""
        return np.asarray((points_mm[..., :2] - self.corner_mm) / self.square_mm)

    def name(self, place: Floats) -> str:
        """Of the square that holds this place, which is counted in squares."""
        column, row = (
            min(max(math.floor(at), 0), most - 1) for at, most in zip(place, (self.columns, self.rows), strict=True)
        )
        return f"{column_name(column)}{row + 1}"


def column_name(column: int) -> str:
    before, letter = divmod(column, len(ascii_uppercase))
    return (column_name(before - 1) if before else "") + ascii_uppercase[letter]


def facing_front(pieces: Sequence[Piece]) -> list[Piece]:
    """Turned as a whole, so that the first level brick lies along the table's axes, and a long tower runs across."""
    boxes = Boxes.of(pieces)
    square = carried(pieces, ZERO, -askew_deg(boxes, int(np.argmin(tilted(boxes)))))
    width, depth, _ = np.ptp(Boxes.of(square).corners, axis=(0, 1))
    return carried(square, ZERO, 90) if depth > width + 3 * boxes.halves.min() else square
