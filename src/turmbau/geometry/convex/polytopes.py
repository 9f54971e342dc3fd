"""The spans of many small, sharp parts at once, by their separating axes. A ghost could not wait for them in turn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.tolerances import BEARING_GAP_MM, GLIDING_SINE, NEARLY_PARALLEL_SINE, NEGLIGIBLE, TINY
from turmbau.geometry.convex.pairs import Body, Pair
from turmbau.scene.shapes.parts import Hull
from turmbau.scene.shapes.solid import Solid

_MOST_CORNERS = 16  # of a part; the axes grow with the square of that


class Polytopes(NamedTuple):
    """(parts, k, 3) each. A part that has fewer than others repeats its own."""

    corners: Floats
    normals: Floats
    edges: Floats


@lru_cache(maxsize=256)
def polytopes_of(solid: Solid) -> Polytopes | None:
    """None unless all its parts are small and sharp."""
    hulls = [part for part in solid.parts if isinstance(part, Hull) and not part.rounding_mm]
    if len(hulls) < len(solid.parts) or any(len(hull.corners) > _MOST_CORNERS for hull in hulls):
        return None
    edges = [
        np.concatenate([hull.corners[face] - hull.corners[np.roll(face, 1)] for face in hull.faces]) for hull in hulls
    ]
    return Polytopes(
        _stacked([hull.corners for hull in hulls]),
        _stacked([_lines(hull.normals) for hull in hulls]),
        _stacked(list(map(_lines, edges))),
    )


def _lines(ways: Floats) -> Floats:
    """One unit direction for all that are parallel."""
    units = ways / np.linalg.norm(ways, axis=1, keepdims=True)
    parallel = np.linalg.norm(cross(units[:, None], units), axis=2) < NEGLIGIBLE
    return np.asarray(units[parallel.argmax(axis=1) == np.arange(len(units))])


def _stacked(lists: list[Floats]) -> Floats:
    return np.array([np.resize(each, (max(map(len, lists)), 3)) for each in lists])


def polytope_spans(pair: Pair, firsts: Ints, seconds: Ints, direction: Floats) -> list[tuple[float, float]] | None:
    """Of these pairs of parts, as the second solid moves; None if they are not of that kind."""
    fixed, moving = _posed(pair.first, firsts), _posed(pair.second, seconds)
    if not (fixed and moving):
        return None
    crossed = cross(fixed.edges[:, :, None], moving.edges[:, None]).reshape(len(firsts), -1, 3)
    normals = np.concatenate([fixed.normals, moving.normals, crossed], axis=1)
    sines = np.linalg.norm(normals, axis=2, keepdims=True)
    normals = np.where(sines > NEARLY_PARALLEL_SINE, normals / np.maximum(sines, TINY), normals[:, :1])
    here, there = (each.corners @ normals.transpose(0, 2, 1) for each in (fixed, moving))
    lows, highs = there.min(axis=1) - here.max(axis=1), there.max(axis=1) - here.min(axis=1)
    enter, leave = spans_along_axes((highs + lows) / 2, (highs - lows) / 2, normals @ direction)
    met = np.isfinite(enter)
    return list(zip(enter[met].tolist(), leave[met].tolist(), strict=True))


def _posed(body: Body, parts: Ints) -> Polytopes | None:
    if not (own := polytopes_of(body.solid)):
        return None
    corners, normals, edges = (each[parts] @ body.axes for each in own)
    return Polytopes(corners + body.centre, normals, edges)


def spans_along_axes(offsets: Floats, radii: Floats, rates: Floats) -> tuple[Floats, Floats]:
    """From (pairs, axes). Two overlap along an axis while their offset, growing at its rate, is within its radius."""
    gliding = np.abs(rates) < GLIDING_SINE
    divisors = np.where(gliding, 1.0, rates)
    middles, spreads = -offsets / divisors, np.where(gliding, np.inf, radii / np.abs(divisors))
    enter, leave = (middles - spreads).max(axis=1), (middles + spreads).min(axis=1)
    # Sliding along a face, give or take a settled scene's unevenness, is not being inside.
    # That gap is taken where the two meet, since the slightest slope adds up over a long way.
    to_meeting = np.minimum(np.maximum(enter, 0), leave)[:, None]
    passes = (gliding & (np.abs(offsets + to_meeting * rates) - radii > -BEARING_GAP_MM)).any(axis=1)
    blocked = ~passes & (leave - enter > BEARING_GAP_MM)
    return np.where(blocked, enter, np.inf), np.where(blocked, leave, np.inf)
