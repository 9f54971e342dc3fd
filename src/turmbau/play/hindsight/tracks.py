"""The motion of each piece as few poses, between which a browser lets it glide."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Floats, Ints
from turmbau.physics.bodies import POSITION, ROTATION

STEP_MM, ROTATION_STEP = 0.02, 1 / 4000
"""What 1 stands for, in a position and in a quaternion."""
FINEST_MM = 0.1
"""How far a corner may stray from its true way, as long as there is room."""

Poses = NDArray[np.float32]
"""By frame and piece, a position and a rotation. NaN before the piece comes, and after it has gone."""


def tracks_of(ticks: Ints, poses: Poses, radii_mm: Floats, most_keys: int) -> tuple[list[list[int]], float]:
    """For each piece its keys, in one row; and how far a corner strays at most.

    A key is a tick and a pose, as eight differences to the key before. Beside each piece's first and last, there are
    at most `most_keys`: those without which a piece would stray farthest.
    """
    poses = _turning_the_short_way(poses)
    worths_mm = np.zeros(poses.shape[:2])
    for (first, last), pieces in _by_stay(poses).items():
        worths_mm[np.ix_([first, last], pieces)] = np.inf
        _weigh(ticks, poses, radii_mm, worths_mm, (first, last), np.array(pieces))
    inner_mm = np.sort(worths_mm[(worths_mm > FINEST_MM) & (worths_mm < np.inf)])
    straying_mm = float(inner_mm[-most_keys - 1]) if len(inner_mm) > most_keys else FINEST_MM
    return list(_rows(ticks, poses, worths_mm > straying_mm)), straying_mm


def _turning_the_short_way(poses: Poses) -> Poses:
    """Of a rotation's two quaternions, each frame has the one nearer to that of the frame before."""
    turned, rotations = poses.copy(), poses[..., ROTATION]
    flips = np.cumsum((rotations[1:] * rotations[:-1]).sum(axis=2) < 0, axis=0) % 2 == 1
    turned[1:, :, ROTATION][flips] *= -1
    return turned


def _by_stay(poses: Poses) -> dict[tuple[int, int], list[int]]:
    """The pieces, under their first and last frame."""
    is_there, stays = ~np.isnan(poses[..., 0]), defaultdict(list)
    firsts, lasts = is_there.argmax(axis=0), len(poses) - 1 - is_there[::-1].argmax(axis=0)
    for piece, stay in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        stays[stay].append(piece)
    return stays


def _weigh(ticks: Ints, poses: Poses, radii_mm: Floats, worths_mm: Floats, span: tuple[int, int], pieces: Ints) -> None:
    """The middle frame is worth as much as a piece strays without it, and never more than the ends are."""
    first, last = span
    if last - first < 2 or not len(pieces):
        return
    true = poses[first : last + 1, pieces]
    shares = ((ticks[first : last + 1] - ticks[first]) / (ticks[last] - ticks[first])).astype(np.float32)
    gliding = true[0] + shares[:, None, None] * (true[-1] - true[0])
    gliding[..., ROTATION] /= np.maximum(np.linalg.norm(gliding[..., ROTATION], axis=2, keepdims=True), ROTATION_STEP)
    off = gliding - true
    turned_mm = 2 * radii_mm[pieces] * np.linalg.norm(off[..., ROTATION], axis=2)
    strays_mm = (np.linalg.norm(off[..., POSITION], axis=2) + turned_mm).max(axis=0)
    middle = (first + last) // 2
    worths_mm[middle, pieces] = np.min([strays_mm, worths_mm[first, pieces], worths_mm[last, pieces]], axis=0)
    for half in ((first, middle), (middle, last)):
        _weigh(ticks, poses, radii_mm, worths_mm, half, pieces[strays_mm > FINEST_MM])


def _rows(ticks: Ints, poses: Poses, are_kept: NDArray[np.bool_]) -> Iterator[list[int]]:
    steps = [STEP_MM] * 3 + [ROTATION_STEP] * 4
    for piece, frames in enumerate(are_kept.T):
        keys = np.column_stack([ticks[frames], np.rint(poses[frames, piece] / steps)]).astype(int)
        yield np.diff(keys, axis=0, prepend=0).ravel().tolist()
