"""How a piece lies among its neighbours: what it is lined up with, and by how much it is not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from turmbau.base.arrays import UP, Bools, Floats
from turmbau.base.tolerances import NEIGHBOUR_MM, SQUARE_COSINE, SUPPORT_COSINE, TOUCH_MM
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.picking import solids_in_sight
from turmbau.geometry.placing import level_directions, lowered
from turmbau.geometry.poses import round_in_plan
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate
from turmbau.geometry.solids import Solids
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector

Line = Literal["face", "edge", "centre", "grid"]
_IN_LINE_MM = 0.04  # less than half of the finest nudge


@dataclass(frozen=True)
class Measures:
    height_mm: float
    """Of its top, over the table or the board."""
    heading_deg: float | None
    """Of its longer level side, counter-clockwise from +x and below 180. None for a round piece."""
    tilt_deg: float
    offset_mm: tuple[float, float] | None
    """From the middle of what it rests on, along and across itself. None on the table or the board."""
    overhang_mm: float | None
    """Likewise: how far it juts out."""
    past_edge_mm: float | None
    """Of the board; negative short of it. None without one, or below its top."""
    lines: frozenset[Line]


def measure(pose: Piece, others: Sequence[Piece], grid_mm: float = 0, board: Piece | None = None) -> Measures:
    """The edge of a `board` is its side towards +x."""
    own, floor_mm, past_edge_mm = solids_of([pose]), 0.0, None
    if board and own.bottoms[0] >= (slab := solids_of([board])).tops[0] - TOUCH_MM:
        floor_mm, past_edge_mm = float(slab.tops[0]), float(own.highs[0, 0] - slab.highs[0, 0])

    offset_mm = overhang_mm = None
    touching = [each for each in within(TOUCH_MM, own, others) if not (board and each.id == board.id)]
    if len(under := _bearing(own, solids_of(touching))):
        ways = _longer_first(under[[0]])
        (lows, highs), (own_lows, own_highs) = _extent(under, ways), _extent(own, ways)
        offset = (own_lows + own_highs - lows.min(axis=0) - highs.max(axis=0))[0] @ ways / 2
        along, across = np.abs(_longer_first(own) @ offset).tolist()
        offset_mm = (along, across)
        overhang_mm = float(max((own_highs - highs.max(axis=0)).max(), (lows.min(axis=0) - own_lows).max(), 0))

    lines = {line for found in _lines(own, others, level_directions(own)[0]) for line in found}
    if grid_mm and min(abs(math.remainder(at, grid_mm)) for at in pose.position_mm[:2]) <= _IN_LINE_MM:
        lines.add("grid")
    x, y, _ = _longer_first(own)[0]
    heading_deg = None if round_in_plan(own)[0] else round(math.degrees(math.atan2(y, x)), 1) % 180
    tilt_deg = math.degrees(math.acos(min(np.abs(own.axes[0, :, 2]).max(), 1)))
    height_mm = float(own.tops[0]) - floor_mm
    return Measures(height_mm, heading_deg, tilt_deg, offset_mm, overhang_mm, past_edge_mm, frozenset(lines))


def on_grid(pose: Piece, others: Sequence[Piece], grid_mm: float) -> Piece:
    """Its centre goes to the grid as far as no neighbour holds it in line, and if it can stay at its height."""
    own, (x, y, z) = solids_of([pose]), pose.position_mm
    ways, shift = level_directions(own)[0], -np.array([math.remainder(x, grid_mm), math.remainder(y, grid_mm), 0])
    free = ways[[not lines for lines in _lines(own, others, ways)]]
    moved = lowered(pose.moved(vector(pose.position_mm + free @ shift @ free)), others, z)
    return moved if abs(moved.position_mm[2] - z) <= TOUCH_MM else pose


def within(reach_mm: float, own: Solids, others: Sequence[Piece]) -> list[Piece]:
    """Those whose bounds are so near to its own."""
    solids = solids_in_sight(others)
    gaps = gaps_between(solids.lows, solids.highs, own.lows, own.highs)
    return [others[index] for index in np.flatnonzero(gaps <= reach_mm).tolist()]


def _bearing(own: Solids, near: Solids) -> Solids:
    """Those that are under it. One that only meets its lower edge is not."""
    if not len(near):
        return near
    apart = separate(near, own[[0] * len(near)])
    parting = apart.gaps >= apart.widest[:, None] - _IN_LINE_MM
    return near[(apart.widest <= TOUCH_MM) & (~parting | (apart.normals @ UP > SUPPORT_COSINE)).all(axis=1)]


def _longer_first(solid: Solids) -> Floats:
    ways = level_directions(solid)[0]
    lows, highs = _extent(solid, ways)
    along, across = (highs - lows)[0]
    return np.asarray(ways if along >= across - TOUCH_MM else ways[::-1])


def _extent(solids: Solids, ways: Floats) -> tuple[Floats, Floats]:
    """(n, ways) each: from where and to where."""
    centres = solids.centres @ ways.T
    return centres - solids.reach_along(-ways), centres + solids.reach_along(ways)


def _lines(own: Solids, others: Sequence[Piece], ways: Floats) -> list[set[Line]]:
    """For each of two level directions, how it is in line with neighbours that lie square to it."""
    near = solids_of(within(NEIGHBOUR_MM, own, others))
    near = near[(np.abs(near.axes @ ways[0]).max(axis=1, initial=0) > SQUARE_COSINE) | round_in_plan(near)]
    (lows, highs), (own_lows, own_highs) = _extent(near, ways), _extent(own, ways)
    middles, abreast = (lows + highs) / 2, np.minimum(near.tops, own.tops) - np.maximum(near.bottoms, own.bottoms)
    opposed = np.minimum(np.abs(lows - own_highs), np.abs(highs - own_lows)) <= _IN_LINE_MM
    facing = (np.minimum(highs, own_highs) - np.maximum(lows, own_lows) > TOUCH_MM)[:, ::-1]
    touches = opposed & facing & (abreast > TOUCH_MM)[:, None]
    edges = [lows - own_lows, highs - own_highs, middles - own_lows, middles - own_highs]
    found: dict[Line, Bools] = {
        "face": touches,
        "edge": (np.abs(edges) <= _IN_LINE_MM).any(axis=0) | (opposed & ~touches),
        "centre": np.abs(middles - (own_lows + own_highs) / 2) <= _IN_LINE_MM,
    }
    return [{line for line, met in found.items() if met[:, way].any()} for way in range(2)]
