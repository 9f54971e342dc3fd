"""Where rays enter a solid. Each has its own start and unit direction, along the solid's own axes."""

from functools import lru_cache
from itertools import product

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.base.tolerances import CLIPPING_MM, TINY
from turmbau.scene.shapes.parts import Cylinder, Hull, Part
from turmbau.scene.shapes.solid import Solid

_MOST_STEPS = 40  # a ray that only grazes a round surface halves its distance in each
_SPARE_MM = 1e-3  # for the rounding of a ray from afar
_PATCHES_ACROSS = 7  # a disc gets its area to within 4%
_BALL_DRAG, _ROD_DRAG = 0.45, 0.67  # as shares of a flat face's


def ray_hits(solid: Solid, starts: Floats, ways: Floats) -> tuple[Floats, Floats]:
    """How far each goes, and the normal there. That is 0 from inside, and infinite for a miss."""
    travels, normals = np.full(len(starts), np.inf), np.zeros_like(starts)
    centres, radii = _balls_around_parts(solid)
    near = passes_ball(centres - starts[:, None], ways[:, None], radii)
    for number in np.flatnonzero(near.any(axis=0)).tolist():
        rays = np.flatnonzero(near[:, number])
        found, outwards = _hits(solid.parts[number], starts[rays], ways[rays])
        sooner = found < travels[rays]
        travels[rays[sooner]], normals[rays[sooner]] = found[sooner], outwards[sooner]
    return travels, normals


def passes_ball(to_centres: Floats, ways: Floats, radii: Floats) -> Bools:
    ahead = np.maximum((to_centres * ways).sum(axis=-1), 0)
    return np.asarray((to_centres * to_centres).sum(axis=-1) - ahead * ahead <= (radii + _SPARE_MM) ** 2)


@lru_cache(maxsize=256)
def _balls_around_parts(solid: Solid) -> tuple[Floats, Floats]:
    highs, lows = (np.array([sign * part.reach(sign * np.eye(3)) for part in solid.parts]) for sign in (1, -1))
    return (lows + highs) / 2, np.linalg.norm(highs - lows, axis=1) / 2


def _hits(part: Part, starts: Floats, ways: Floats) -> tuple[Floats, Floats]:
    if isinstance(part, Cylinder):
        return _round_hits(np.array([0, 0, part.half_height_mm]), starts, ways, rim_mm=part.rim_radius_mm)
    if part.rounding_mm:
        return _round_hits(np.array(part.halves or (0, 0, 0)), starts, ways, rounding_mm=part.rounding_mm)
    heights, rates = starts @ part.normals.T - part.reach(part.normals), ways @ part.normals.T
    crossings = -heights / np.where(np.abs(rates) < TINY, TINY, rates)
    entries = np.where(rates <= -TINY, crossings, -np.inf)
    enter, leave = entries.max(axis=1), np.where(rates > -TINY, crossings, np.inf).min(axis=1)
    hit = (enter <= leave + CLIPPING_MM) & (leave > 0)
    return np.where(hit, np.maximum(enter, 0), np.inf), part.normals[entries.argmax(axis=1)]


def _round_hits(
    halves: Floats, starts: Floats, ways: Floats, rounding_mm: float = 0.0, rim_mm: float = 0.0
) -> tuple[Floats, Floats]:
    """Of a box that is swept by a ball or a level disc. Each step goes to the plane that touches it nearest."""
    travels, normals, going = np.zeros(len(starts)), -ways, np.arange(len(starts))
    for _ in range(_MOST_STEPS):
        points = starts[going] + travels[going, None] * ways[going]
        beyond = points - points.clip(-halves, halves)
        if rim_mm:
            across = np.hypot(beyond[:, :1], beyond[:, 1:2])
            beyond[:, :2] *= np.maximum(across - rim_mm, 0) / np.maximum(across, TINY)
        lengths = np.linalg.norm(beyond, axis=1)
        outside = lengths > CLIPPING_MM
        normals[going[outside]] = beyond[outside] / lengths[outside, None]
        gaps, closing = lengths - rounding_mm, -(normals[going] * ways[going]).sum(axis=1)
        apart = gaps > CLIPPING_MM
        travels[going] += np.where(apart, np.where(closing > TINY, gaps / np.maximum(closing, TINY), np.inf), 0)
        if not len(going := going[apart & (closing > TINY)]):
            break
    return travels, normals


@lru_cache(maxsize=256)
def wind_patches(solid: Solid) -> tuple[Floats, Floats]:
    """Its outside as (k, 3) points, each with an area in mm² along its normal, less what its roundness spares it.

    A grid of rays comes from each of six sides, and the sides share a slanted patch by the squares of its normal.
    """
    (lows, highs), shares = solid.lows_and_highs, (np.arange(_PATCHES_ACROSS) + 0.5) / _PATCHES_ACROSS
    grid, points, areas = np.array([(0, *pair) for pair in product(shares, repeat=2)]), [], []
    for axis, side in product(range(3), (-1, 1)):
        starts, ways = lows + np.roll(grid, axis, axis=1) * (highs - lows), np.zeros((len(grid), 3))
        starts[:, axis], ways[:, axis] = side * (solid.radius_mm + 1), -side
        travels, normals = ray_hits(solid, starts, ways)
        hit, cell_mm2 = np.isfinite(travels), np.delete(highs - lows, axis).prod() / len(grid)
        points.append(starts + np.where(hit, travels, 0)[:, None] * ways)
        areas.append(normals * np.abs(normals[:, [axis]]) * cell_mm2 * _drag_share(solid.parts[0], axis))
    return np.concatenate(points), np.concatenate(areas)


def _drag_share(part: Part, axis: int) -> float:
    if isinstance(part, Hull):
        return _BALL_DRAG if part.is_ball else 1.0
    return 1.0 if axis == 2 else _ROD_DRAG
