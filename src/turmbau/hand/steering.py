"""From a pointer's motion to the way of a hand that has gripped a piece: along its slot, on the level, or up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import UP, Floats, cross
from turmbau.base.tolerances import SIDE_COSINE, TOUCH_MM
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import near_in_plan
from turmbau.geometry.posing import solids_of
from turmbau.hand.gestures import Pointer
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, X, Y, axes, vector

_LEAST_SINE = 0.2  # a way that is seen more nearly end on counts as seen so, or a pixel would be a leap
_DECIDING_MM = 4.0  # of the pointer's first motion, which chooses between two ways
_CLEAR_MM = 3.0
_AGAINST_MM = 2 * TOUCH_MM


class Axis(NamedTuple):
    way: Floats
    length_mm: float


def level_axes(piece: Piece) -> list[Axis]:
    """Those of its own that are the nearest to level, made exactly so. The longer comes first."""
    own = sorted(zip(axes(piece.rotation), piece.size_mm, strict=True), key=lambda each: abs(each[0][2]))[:2]
    return sorted((Axis(_level(np.array(way)), length) for way, length in own), key=lambda axis: -axis.length_mm)


def _level(way: Floats, otherwise: Vector = X) -> Floats:
    length = np.hypot(*way[:2])
    return np.array([*way[:2] / length, 0]) if length > 1e-6 else np.array(otherwise)


def _covers(piece: Piece, others: Sequence[Piece]) -> list[Piece]:
    """Those that lie on it, or all but do."""
    near = [each for each in near_in_plan(piece, others) if each.id != piece.id]
    if not near:
        return []
    own, solids = solids_of([piece]), solids_of(near)
    overlaps_mm = (np.minimum(own.highs, solids.highs) - np.maximum(own.lows, solids.lows))[:, :2].min(axis=1)
    lies_on = (np.abs(solids.bottoms - own.tops[0]) < _AGAINST_MM) & (overlaps_mm > TOUCH_MM)
    return [near[index] for index in np.flatnonzero(lies_on)]


class Steering:
    """A piece with others on it goes straight, along one of its own axes, until it is out from under them."""

    def __init__(self, hit: Hit, others: Sequence[Piece], pointer: Pointer) -> None:
        assert hit.piece
        self._pointer, self._covers = pointer, _covers(hit.piece, others)
        self._ways = [axis.way for axis in level_axes(hit.piece)] if self._covers else []
        if self._ways and abs(self._ways[0] @ hit.normal) > SIDE_COSINE:
            del self._ways[1:]  # it is gripped by its end

    @property
    def in_slot(self) -> bool:
        return bool(self._ways)

    def notice(self, piece: Piece) -> None:
        """Where it has got to."""
        if len(self._ways) == 1:
            own, covers = (solids_of(each).corners.reshape(-1, 3) @ self._ways[0] for each in ([piece], self._covers))
            if max(own.min() - covers.max(), covers.min() - own.max()) > _CLEAR_MM:
                self._ways = []

    def nudged(self, goal_mm: Vector, way: Vector) -> Vector:
        """By a millimetre, as far as its slot allows."""
        along = max((each * (each @ way) for each in self._ways), key=lambda each: each @ each, default=way)
        return vector(np.add(goal_mm, along))

    def goal_after(self, goal_mm: Vector, pointer: Pointer, lifting: bool) -> Vector:
        """It moves across the picture as the pointer has."""
        eye, direction = pointer.ray
        if pointer.eye_mm != self._pointer.eye_mm:  # the camera has moved, and not the hand
            self._pointer = pointer
        across = (direction - self._pointer.ray[1]) * np.linalg.norm(goal_mm - eye)
        sight = goal_mm + across - eye
        sight /= np.linalg.norm(sight)
        if lifting:
            way = _in_plane(across, sight, _level(sight, Y))
            way = way * UP if self._ways else way
        elif not self._ways:
            way = _in_plane(across, sight, UP)
        elif len(self._ways) > 1 and np.linalg.norm(across) < _DECIDING_MM:
            return goal_mm
        else:
            self._ways = [max(self._ways, key=lambda way: _likeness(across, sight, way))]
            seen = _as_seen(self._ways[0], sight)
            way = self._ways[0] * (across @ seen) / max(seen @ seen, _LEAST_SINE**2)
        self._pointer = pointer
        return vector(goal_mm + way)


def _as_seen(way: Floats, sight: Floats) -> Floats:
    return np.asarray(cross(sight, cross(way, sight)))


def _likeness(across: Floats, sight: Floats, way: Floats) -> float:
    seen = _as_seen(way, sight)
    return float(abs(across @ seen) / max(float(np.linalg.norm(seen)), _LEAST_SINE))


def _in_plane(across: Floats, sight: Floats, normal: Floats) -> Floats:
    """The way in that plane which looks like `across`. A plane that is seen edge on is taken as seen from its front."""
    slope = sight @ normal
    way = across - sight * (across @ normal) / (slope if abs(slope) > _LEAST_SINE else -_LEAST_SINE)
    return np.asarray(way - normal * (way @ normal))
