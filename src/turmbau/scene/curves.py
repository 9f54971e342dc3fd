"""Evenly spaced places along a curve on the table. A place is a row of x, y and the heading in degrees."""

import math

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError, require_between
from turmbau.base.language import marked, tr
from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.scene.model import require_room
from turmbau.scene.pieces import TABLE_REACH_MM

_SPIRAL_START_MM = 150.0
_SPIRAL_LANE_MM = 60.0
_SAMPLES_A_PLACE = 16
_DRAWN_STEP_MM = 4.0
_SAME_POINT_MM = 0.001
SHARPEST_DEG = 20.0  # from one domino to the next
_LEAST_LANE_MM = 32.0  # nearer, a falling domino may brush the other lane


def spiral(count: int, spacing_mm: float) -> Floats:
    """From the inside out."""
    require_room(count)
    outermost_mm = math.sqrt(_SPIRAL_START_MM**2 + (count + 1) * spacing_mm * _SPIRAL_LANE_MM / math.pi)
    radii = np.linspace(_SPIRAL_START_MM, outermost_mm, _SAMPLES_A_PLACE * (count + 1))
    angles = 2 * math.pi * (radii - _SPIRAL_START_MM) / _SPIRAL_LANE_MM
    return _spaced(radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), spacing_mm, count)


def evenly_along(path_mm: ArrayLike, spacing_mm: float) -> Floats:
    """On the cubic spline through these points. If the last is the first, it is a smooth loop."""
    from scipy.interpolate import CubicSpline  # late: it is slow to import

    knots = _knots(path_mm)
    reached = _distances_along(knots)
    require_room(least := int(reached[-1] / spacing_mm))
    closed = len(knots) > 3 and bool(np.hypot(*(knots[-1] - knots[0])) < _SAME_POINT_MM)
    if closed:
        knots[-1] = knots[0]
    curve = CubicSpline(reached, knots, bc_type="periodic" if closed else "natural")
    line = curve(np.linspace(0, reached[-1], _SAMPLES_A_PLACE * (least + 1)))
    length_mm = float(_distances_along(line)[-1])
    require_room(count := max(int(length_mm / spacing_mm + NEGLIGIBLE) + (not closed), 1))
    places = _spaced(line, spacing_mm, count)
    _require_gentle_bends(places, spacing_mm)
    _require_no_crossing(places, spacing_mm, length_mm if closed else math.inf)
    return places


def _knots(path_mm: ArrayLike) -> Floats:
    try:
        knots = np.array(path_mm, dtype=float)
    except (TypeError, ValueError, OverflowError):
        knots = np.zeros(0)
    if knots.shape[1:] != (2,) or len(knots) < 2:
        raise InputError(tr("path_mm must be a count, or a list of at least two points (x, y)"))
    require_between("path_mm", float(knots.flat[np.abs(knots).argmax()]), -TABLE_REACH_MM, TABLE_REACH_MM)
    if len(doubled := np.flatnonzero(np.diff(_distances_along(knots)) < _SAME_POINT_MM)):
        raise InputError(tr("path_mm: point {number} is the same as the one before it", number=doubled[0] + 2))
    return knots


def _require_gentle_bends(places: Floats, spacing_mm: float) -> None:
    turns_deg = np.abs(np.diff(places[:, 2]))
    if turns_deg.max(initial=0) > SHARPEST_DEG:
        x, y, _ = places[turns_deg.argmax()]
        told = marked("path_mm: the bend near ({x}, {y}) is too sharp; it needs a radius of {radius} mm")
        raise InputError(tr(told, x=round(x), y=round(y), radius=math.ceil(spacing_mm / math.radians(SHARPEST_DEG))))


def _require_no_crossing(places: Floats, spacing_mm: float, loop_mm: float) -> None:
    from scipy.spatial import KDTree

    first, second = KDTree(places[:, :2]).query_pairs(_LEAST_LANE_MM, output_type="ndarray").T
    along_mm = (second - first) * spacing_mm
    if len(met := first[np.minimum(along_mm, loop_mm - along_mm) > 2 * _LEAST_LANE_MM]):
        x, y, _ = places[met.min()]
        told = marked("path_mm: near ({x}, {y}) the path crosses itself, or comes within {least:g} mm of itself")
        raise InputError(tr(told, x=round(x), y=round(y), least=_LEAST_LANE_MM))


def _distances_along(line: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])


def smoothed(drawn_mm: Floats, smoothing_mm: float) -> tuple[Floats, float]:
    """A line without a hand's trembling, and its length. It keeps its ends, and their directions."""
    from scipy.ndimage import gaussian_filter1d  # late: it is slow to import

    reached = _distances_along(drawn_mm)
    wanted = np.linspace(0, reached[-1], int(reached[-1] / _DRAWN_STEP_MM) + 3)
    line = np.column_stack([np.interp(wanted, reached, values) for values in drawn_mm.T])
    steps = smoothing_mm / _DRAWN_STEP_MM
    beyond = math.ceil(4 * steps)
    longer = np.pad(line, ((beyond, beyond), (0, 0)), "reflect", reflect_type="odd")
    line = gaussian_filter1d(longer, steps, axis=0)[beyond:-beyond]
    return line, float(_distances_along(line)[-1])


def _spaced(line: Floats, spacing_mm: float, count: int) -> Floats:
    return places_at(line, spacing_mm * np.arange(count, dtype=float))


def places_at(line: Floats, wanted_mm: Floats) -> Floats:
    """So far along a line of closely set points."""
    reached = _distances_along(line)
    along = np.gradient(line, axis=0, edge_order=2)
    headings = np.degrees(np.unwrap(np.arctan2(along[:, 1], along[:, 0])))
    return np.column_stack([np.interp(wanted_mm, reached, values) for values in (*line.T, headings)])
