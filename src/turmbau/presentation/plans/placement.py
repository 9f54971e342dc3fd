"""Where a brick goes: what it stands on, what it leans against, and its squares on a grid under the tower."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Literal

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import LEVEL_DEG, TOUCH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.facts import Facts, find_facts
from turmbau.geometry.orientation import tilted
from turmbau.geometry.placing import askew_deg
from turmbau.geometry.posing import solids_of
from turmbau.scene.pieces import Piece, carried
from turmbau.scene.rotations import ZERO
from turmbau.solver.bricks import brick_boxes

Side = Literal["left", "right", "front", "back"]
Pose = Literal["vertical", "horizontal", "leaning", "on_edge"]
_FOOT_MM = 2.0  # what a leaning brick meets this low is under its foot, or stops it


@dataclass(frozen=True, eq=False)
class Placement:
    brick: Piece
    earlier: Sequence[Piece]

    @cached_property
    def box(self) -> Boxes:
        return brick_boxes([self.brick])

    @cached_property
    def facts(self) -> Facts:
        return find_facts([*self.earlier, self.brick])

    @cached_property
    def long_axis(self) -> Floats:
        """It points upwards."""
        axis = self.box.axes[0, int(self.box.halves[0].argmax())]
        return np.asarray(-axis if axis[2] < 0 else axis)

    @property
    def lean_deg(self) -> float:
        """From upright."""
        return math.degrees(math.acos(min(self.long_axis[2], 1)))

    @property
    def pose(self) -> Pose:
        orientation = self.facts.pieces[self.brick.id].orientation
        if orientation != "tilted":
            return orientation
        return "on_edge" if self.lean_deg > 90 - LEVEL_DEG else "leaning"

    @property
    def is_tilted(self) -> bool:
        return self.pose in ("leaning", "on_edge")

    @property
    def foot(self) -> Floats:
        """The two ends of its lowest edge."""
        corners = self.box.corners[0]
        return np.asarray(corners[np.argsort(corners[:, 2])[:2]])

    @property
    def touched(self) -> list[Piece]:
        return [piece for piece in self.earlier if piece.id in self.facts.pieces[self.brick.id].touches]

    @cached_property
    def supports(self) -> list[Piece]:
        """What it rests on; for a leaning brick, with its foot."""
        below = [piece for piece in self.earlier if piece.id in self.facts.supports[self.brick.id]]
        return [piece for piece in below if self.pose != "leaning" or piece not in self.rests]

    @cached_property
    def rests(self) -> dict[Piece, Floats]:
        """What a leaning brick leans on, each with a point at which it does. One that only flanks it is left out."""
        sideways, met = (self.foot[1] - self.foot[0]) / math.dist(*self.foot), {}
        solids = solids_of([self.brick, *self.earlier])
        reach = solids.corners @ sideways
        for contact in find_contacts(solids, TOUCH_MM):
            other, lowest = contact.lower or contact.upper, contact.points[contact.points[:, 2].argmin()]
            if contact.lower == FLOOR or 0 not in (contact.lower, contact.upper):
                continue
            shared_mm = min(reach[0].max(), reach[other].max()) - max(reach[0].min(), reach[other].min())
            is_ahead = (lowest - self.foot[0])[:2] @ self.long_axis[:2] > 0
            if is_ahead and shared_mm > TOUCH_MM and lowest[2] > self.box.bottoms[0] + _FOOT_MM:
                met[self.earlier[other - 1]] = lowest
        return met


def side_of(offset: Floats) -> Side:
    """Where it mainly points, as seen from the front."""
    x, y = offset[:2]
    if abs(x) >= abs(y):
        return "right" if x > 0 else "left"
    return "back" if y > 0 else "front"


@dataclass(frozen=True, eq=False)
class Grid:
    """Its squares are half a brick wide. Letters run from left to right, and numbers from front to back."""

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
