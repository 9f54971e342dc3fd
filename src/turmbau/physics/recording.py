"""The states of a running world, kept so that only what moves takes memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from turmbau.geometry.boxes import Floats, Ints
from turmbau.physics.bodies import Motion
from turmbau.scene.pieces import Piece

POSITION, ROTATION, VELOCITY, SPIN = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 13)
_COLUMNS = SPIN.stop


@dataclass(frozen=True, eq=False)
class KeyFrame:
    pieces: list[Piece]
    rows: Floats


class Motions(NamedTuple):
    """A row for each piece, kept as those that differ from a key frame."""

    key: KeyFrame
    changed: Ints
    changed_rows: Floats

    @property
    def rows(self) -> Floats:
        rows = self.key.rows.copy()
        rows[self.changed] = self.changed_rows
        return rows


_NONE_CHANGED, _NO_ROWS = np.zeros(0, int), np.zeros((0, _COLUMNS))


class Packer:
    """It begins a new key frame once the changes since the last have taken as much room as one."""

    def __init__(self) -> None:
        self._key, self._changes = KeyFrame([], _NO_ROWS), 0

    def packed(self, motions: Sequence[tuple[Piece, Motion]]) -> Motions:
        pieces = [piece for piece, _ in motions]
        values = [(*each.position_mm, *each.rotation, *each.velocity_mm_s, *each.spin_rad_s) for _, each in motions]
        rows = np.array(values, dtype=float).reshape(-1, _COLUMNS)
        if pieces == self._key.pieces:
            pieces, changed = self._key.pieces, np.flatnonzero((rows != self._key.rows).any(axis=1))
            if not len(changed):
                return Motions(self._key, _NONE_CHANGED, _NO_ROWS)
            self._changes += len(changed)
            if self._changes < len(pieces):
                return Motions(self._key, changed.copy(), rows[changed])
        self._key, self._changes = KeyFrame(pieces, rows), 0
        return Motions(self._key, _NONE_CHANGED, _NO_ROWS)
