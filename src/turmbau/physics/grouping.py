"""Which bodies could touch each other within a tick. That is worked out only when it may have changed."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from turmbau.geometry.boxes import Floats, Ints
from turmbau.geometry.graphs import components
from turmbau.physics.bodies import Body, Group, Hold, boxes_of
from turmbau.physics.ticks import TICK_S, tick_of
from turmbau.tolerances import REACH_MM

_AHEAD_S = 1.5 * TICK_S  # a piece may speed up within the tick
_REVIEW_TICKS = tick_of(0.1)


class Grouping:
    """Groups join as soon as they could touch. That they have parted is looked for only now and then."""

    def __init__(self, bodies: Collection[Body]) -> None:
        self._bodies = bodies
        self._groups: list[Group] | None = None
        self._clearance_mm = 0.0
        """Any group with a body awake is at least this far from any other."""
        self._ticks_since_review = 0

    def forget(self) -> None:
        """A body has come, gone or been woken."""
        self._groups = None

    def awake(self) -> list[Group]:
        """The groups for the next tick, but for those in which all is held."""
        self._ticks_since_review += 1
        if self._groups is None:
            return self._regroup(())
        self._groups = groups = [group for group in self._groups if not all(body.hold for body in group)]
        if not groups:
            return groups
        if self._ticks_since_review >= _REVIEW_TICKS and any(len(group) > 1 for group in groups):
            return self._regroup(())
        self._clearance_mm -= 2 * _AHEAD_S * max(body.speed_mm_s for group in groups for body in group)
        return groups if self._clearance_mm > 0 else self._regroup(groups)

    def _regroup(self, kept: Sequence[Group]) -> list[Group]:
        if not kept:
            self._ticks_since_review = 0
        self._groups, self._clearance_mm = awake_groups(list(self._bodies), kept)
        return self._groups


def awake_groups(bodies: Sequence[Body], kept: Sequence[Group] = ()) -> tuple[list[Group], float]:
    """The groups with a body that is not held, and their clearance. Neither a hold nor a `kept` group is split."""
    awake = np.array([not body.hold for body in bodies])
    if not awake.any():
        return [], math.inf
    if len(bodies) == 1:
        return [tuple(bodies)], math.inf
    kept_in = {body: number for number, group in enumerate(kept) for body in group}
    first_of: dict[Hold | Body | int, int] = {}
    labels = np.array([first_of.setdefault(kept_in.get(b, b.hold or b), index) for index, b in enumerate(bodies)])
    sweeps = _Sweeps(bodies)
    while labels.any():
        rows = np.flatnonzero(np.bincount(labels, awake)[labels])
        gaps = np.where(labels[rows, None] == labels, np.inf, sweeps.gaps_mm(rows, labels))
        if (clearance_mm := float(gaps.min())) > 0:
            members: dict[int, list[Body]] = {}
            for row, label in zip(rows.tolist(), labels[rows].tolist(), strict=True):
                members.setdefault(label, []).append(bodies[row])
            return [tuple(group) for group in members.values()], clearance_mm
        first, second = np.nonzero(gaps <= 0)
        labels = _joined(labels, labels[rows[first]], labels[second])
    return [tuple(bodies)], math.inf


def _joined(labels: Ints, first: Ints, second: Ints) -> Ints:
    """A group's label is the place of its first body."""
    new_labels = list(range(len(labels)))
    for members in components(len(labels), zip(first.tolist(), second.tolist(), strict=True)):
        for member in members:
            new_labels[member] = members[0]
    return np.array(new_labels)[labels]


class _Sweeps:
    """Each box sweeps along its path. What it has of speed beyond that, by spin or by a hit, may go any way."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        boxes = boxes_of(bodies)
        velocities = np.array([body.motion.velocity_mm_s for body in bodies])
        travel = _AHEAD_S * velocities
        landing = boxes.bottoms + travel[:, 2] < REACH_MM  # the table may turn it any way, too
        self._speeds = np.array([body.speed_mm_s for body in bodies])
        self._along_path = np.sqrt(np.square(velocities).sum(axis=1)) * ~landing
        self._centres = (boxes.centres + travel / 2).T.copy()
        self._extents = (boxes.extents + np.abs(travel) / 2).T.copy()

    def gaps_mm(self, rows: Ints, labels: Ints) -> Floats:
        """From the bodies in `rows` to all. A piece that is hit passes the speed on to its group within the tick."""
        fastest = np.zeros(len(labels))
        np.maximum.at(fastest, labels, self._speeds)
        any_way = REACH_MM / 2 + _AHEAD_S * (fastest[labels] - self._along_path)
        centres, extents = self._centres, self._extents + any_way
        apart = np.abs(centres[:, rows, None] - centres[:, None]) - extents[:, rows, None] - extents[:, None]
        return np.asarray(apart.max(axis=0))
