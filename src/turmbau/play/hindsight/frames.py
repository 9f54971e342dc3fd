"""The poses of a table over time, in bounded memory."""

from bisect import bisect
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Floats
from turmbau.physics.bodies import POSITION, ROTATION
from turmbau.scene.model import Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, vector

MOST_BYTES = 64 * 2**20
_FRAME_BYTES, _REFERENCE_BYTES = 600, 8  # what Python needs besides the arrays

_Poses = NDArray[np.float32]


class Sight(NamedTuple):
    """The table at one moment."""

    pieces: tuple[Piece, ...]
    poses: Floats
    """(n, 7): positions and rotations, in place of the pieces' own."""
    offset_mm: Vector
    paper: Sheet | None


class _Frame(NamedTuple):
    """It holds only the poses that differ from those of a key frame."""

    tick: int
    pieces: tuple[Piece, ...]
    key: _Poses
    moved: NDArray[np.int32]
    moved_to: _Poses
    offset_mm: Vector
    paper: Sheet | None

    @property
    def sight(self) -> Sight:
        poses = self.key.astype(float)
        poses[self.moved] = self.moved_to
        return Sight(self.pieces, poses, self.offset_mm, self.paper)


def between(start: Floats, goal: Floats, share: float) -> Floats:
    """Poses that share of the way, for ones that are near each other."""
    near_side = goal.copy()
    near_side[(start[:, 3:] * goal[:, 3:]).sum(axis=1) < 0, 3:] *= -1  # a rotation has two quaternions
    poses = start + share * (near_side - start)
    poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
    return np.asarray(poses)


def moved_mm(start: Floats, now: Floats, radii_mm: Floats) -> Floats:
    """How far each piece's corners are, at most, from where they were."""
    half_cosines = (now[:, ROTATION] * start[:, ROTATION]).sum(axis=1)
    chords_mm = 2 * radii_mm * np.sqrt(np.maximum(1 - half_cosines**2, 0))
    return np.asarray(np.linalg.norm(now[:, POSITION] - start[:, POSITION], axis=1) + chords_mm)


class Frames:
    """One for each tick at first. Whenever they outgrow their room, every other one is dropped."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._frames: list[_Frame] = []
        self._bytes = self._moved_since_key = 0
        self.stride = 1
        """The ticks from one to the next."""

    @property
    def last_tick(self) -> int:
        return self._frames[-1].tick

    def add(self, tick: int, sight: Sight) -> None:
        """After those that it has."""
        self._append(tick, sight)
        if self._bytes > self._most_bytes:
            frames, self._frames, self._bytes, self.stride = self._frames, [], 0, 2 * self.stride
            for frame in frames:
                if frame.tick % self.stride == 0 or frame.tick == tick:
                    self._append(frame.tick, frame.sight)

    def _append(self, tick: int, sight: Sight) -> None:
        pieces, poses = sight.pieces, sight.poses.astype(np.float32)
        key, moved = poses, np.zeros(0, np.int32)
        if self._frames and (last := self._frames[-1]).pieces == pieces:
            pieces, differing = last.pieces, np.flatnonzero((poses != last.key).any(axis=1))
            self._moved_since_key += len(differing)
            if self._moved_since_key < len(pieces):  # beyond that, a new key frame is the cheaper
                key, moved = last.key, differing.astype(np.int32)
        else:
            self._bytes += _REFERENCE_BYTES * len(pieces)
        if key is poses:
            self._bytes, self._moved_since_key = self._bytes + key.nbytes, 0
        self._frames.append(frame := _Frame(tick, pieces, key, moved, poses[moved], sight.offset_mm, sight.paper))
        self._bytes += _FRAME_BYTES + moved.nbytes + frame.moved_to.nbytes

    def trim(self, from_tick: int, within_mm: float) -> None:
        """Drop the end, in which all is as good as where it stays. A heap creeps for far longer than it fell."""
        end, last = self._frames[-1].sight, len(self._frames) - 1
        radii_mm = np.array([piece.solid.radius_mm for piece in end.pieces])

        def is_as_at_the_end(sight: Sight) -> bool:
            is_the_same_table = sight.pieces is end.pieces and sight.paper == end.paper
            return is_the_same_table and moved_mm(end.poses, sight.poses, radii_mm).max(initial=0) < within_mm

        while last and (earlier := self._frames[last - 1]).tick >= from_tick and is_as_at_the_end(earlier.sight):
            last -= 1
        self._frames[last:] = [self._frames[-1]._replace(tick=self._frames[last].tick)]

    def at(self, tick: float) -> Sight:
        """Between two frames the pieces glide, so that slow motion is smooth."""
        earlier, *following = self._around(tick)
        sight = earlier.sight
        if not following or tick <= earlier.tick or (later := following[0]).pieces is not earlier.pieces:
            return sight
        share = (tick - earlier.tick) / (later.tick - earlier.tick)
        offset_mm = vector(earlier.offset_mm + share * np.subtract(later.offset_mm, earlier.offset_mm))
        return sight._replace(poses=between(sight.poses, later.sight.poses, share), offset_mm=offset_mm)

    def _around(self, tick: float) -> Sequence[_Frame]:
        place = max(bisect(self._frames, tick, key=attrgetter("tick")) - 1, 0)
        return self._frames[place : place + 2]
