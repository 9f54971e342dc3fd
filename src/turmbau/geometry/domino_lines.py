"""Dominoes along a line that a hand has drawn."""

import math
from collections.abc import Sequence

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import BEARING_GAP_MM, TOUCH_MM
from turmbau.geometry.arranging import set_each_down
from turmbau.geometry.overlaps import overlaps
from turmbau.geometry.posing import solids_of
from turmbau.scene.buildings import DOMINO_MM, SPACING_MM, domino
from turmbau.scene.curves import SHARPEST_DEG, places_at, smoothed
from turmbau.scene.model import MAX_PIECES
from turmbau.scene.pieces import Piece

HEIGHT_MM = DOMINO_MM[2]
TALLEST_MM = 480.0
_GROWTH = 1.25  # from one to the next; about 1.5 is the most that still falls
_SMOOTHINGS_MM = (20, 30, 45, 70, 100)


def dominoes_along(
    drawn_mm: Floats, level_mm: float, others: Sequence[Piece], spacing_mm: float = SPACING_MM, last_mm: float = 0.0
) -> list[Piece]:
    """On the level surface at that height. They grow towards the end, until one is `last_mm` high.

    Corners are rounded until the run can take them. Where there is no room or no floor, a domino is left out.
    """
    for smoothing_mm in _SMOOTHINGS_MM:
        line, length_mm = smoothed(drawn_mm, smoothing_mm)
        if length_mm < spacing_mm:
            return []
        scales, reached_mm = _graded(length_mm, spacing_mm, last_mm, MAX_PIECES - len(others))
        places = places_at(line, reached_mm)
        if np.abs(np.diff(places[:, 2])).max(initial=0) <= SHARPEST_DEG:
            break
    if not scales:
        return []
    run = [domino(index, place, scales[index], level_mm) for index, place in enumerate(places.tolist())]
    landed = set_each_down([[piece] for piece in run], others)
    pairs = zip(run, landed, strict=True)
    return _without_crossings([down for up, down in pairs if math.dist(up.position_mm, down.position_mm) < TOUCH_MM])


def _graded(length_mm: float, spacing_mm: float, last_mm: float, room: int) -> tuple[list[float], Floats]:
    """Each one's size against the usual, and how far along the line it stands."""
    steps = math.ceil(math.log(max(last_mm / HEIGHT_MM, 1), _GROWTH))
    growing = np.geomspace(1, max(last_mm / HEIGHT_MM, 1), steps + 1)
    # A step is set by the domino that falls across it, and is longer by what the next is thicker.
    strides = spacing_mm * growing[:-1] + DOMINO_MM[0] * np.diff(growing) / 2
    fitting = int(np.searchsorted(strides.cumsum(), length_mm))
    growing, strides = growing[: fitting + 1], strides[:fitting]
    usual = int((length_mm - strides.sum()) / spacing_mm)
    reached = np.concatenate([[0], np.full(usual, spacing_mm), strides]).cumsum()
    # A growing run ends where the line does, since its end is aimed at something.
    reached += (length_mm - reached[-1]) * bool(fitting)
    return [*[1.0] * usual, *growing.tolist()][:room], reached[:room]


def _without_crossings(run: list[Piece]) -> list[Piece]:
    crossing = {index for _, later, _, _ in overlaps(solids_of(run), BEARING_GAP_MM) for index in later.tolist()}
    return [piece for index, piece in enumerate(run) if index not in crossing]
