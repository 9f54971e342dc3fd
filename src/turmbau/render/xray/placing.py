"""Finds room for labels: near what they name, off what they would hide, and never on each other."""

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.render.xray.ink import Box

_TURNS = np.radians(np.arange(0, 360, 22.5))
_WAYS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])
_LEADER_STEPS = np.linspace(0.15, 1, 12)[:, None, None]
_CROSSING_COST = 150.0  # as for a leader that is longer by so many points


class Room:
    def __init__(self, bounds: Box, scale: float) -> None:
        self._bounds, self._scale = np.array(bounds), scale
        self._taken = np.zeros((0, 4))
        self._leaders = np.zeros((0, 2))
        self._avoided: list[tuple[Floats, float]] = []

    def avoid(self, boxes: Floats, cost: float) -> None:
        """(n, 4). To cover them is as bad as a leader that is longer by `cost` points."""
        self._avoided.append((boxes[np.isfinite(boxes).all(axis=1)], cost))

    def place(self, anchor: Floats, size: Floats, gaps: tuple[float, ...], shyness: float = 1.0) -> Box | None:
        """At one of these distances in points. None if there is no room, or the anchor is out of the picture."""
        if not ((self._bounds[:2] <= anchor) & (anchor <= self._bounds[2:])).all():
            return None
        ways, lengths = np.tile(_WAYS, (len(gaps), 1)), np.repeat(gaps, len(_WAYS))
        ends = anchor + ways * lengths[:, None] * self._scale
        corners = ends + (np.clip(2 * ways, -1, 1) - 1) * size / 2
        boxes = np.hstack([corners, corners + size])
        fits = (boxes[:, :2] >= self._bounds[:2]).all(axis=1) & (boxes[:, 2:] <= self._bounds[2:]).all(axis=1)
        fits &= _covered(boxes, self._taken) == 0
        if not fits.any():
            return None
        leaders = anchor + _LEADER_STEPS * (ends - anchor)
        crossings = _holds(self._taken, leaders).any(axis=(0, 2)) | _holds(boxes, self._leaders).any(axis=0)
        costs = lengths + _CROSSING_COST * crossings
        for avoided, cost in self._avoided:
            costs += shyness * cost * np.sqrt(np.minimum(_covered(boxes, avoided) / size.prod(), 1))
        best = int(np.where(fits, costs, np.inf).argmin())
        self._taken = np.vstack([self._taken, boxes[best]])
        self._leaders = np.vstack([self._leaders, leaders[:, best]])
        return Box(*boxes[best].tolist())


def _covered(boxes: Floats, others: Floats) -> Floats:
    """The area of each that the others cover."""
    sides = np.minimum(boxes[:, None, 2:], others[:, 2:]) - np.maximum(boxes[:, None, :2], others[:, :2])
    return np.asarray(np.maximum(sides, 0).prod(axis=2).sum(axis=1))


def _holds(boxes: Floats, points: Floats) -> Floats:
    """By point, and then by box."""
    return np.asarray(((boxes[:, :2] < points[..., None, :]) & (points[..., None, :] < boxes[:, 2:])).all(axis=-1))
