"""The least tilt, in any heading, that upsets an assembly.

A slope of gravity is a complex number. Those that the cones bear form a convex set, and the margin is the distance to
its nearest border.
"""

import cmath
import math
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from turmbau.base.tolerances import MARGIN_DEG, MARGIN_PRECISION, NEGLIGIBLE, SLOPE_ROUNDING
from turmbau.geometry.polygons import convex_hull
from turmbau.physics.statics.assemblies import GROUND, Assembly, with_top_fused
from turmbau.physics.statics.equilibrium import Equilibrium
from turmbau.physics.statics.failures import Weakness, weakest_contact
from turmbau.physics.statics.plumb import Plumb
from turmbau.physics.statics.symmetry import turns_onto_itself

_EAGER_SOLVES = 8  # so many are spent on `MARGIN_PRECISION`, even once the margin is known to `MARGIN_DEG`
_MOST_STEPS = 400
_FEW_POINTS = 200  # among more, a program with cones costs as much as ten with plumb forces
_MOST_SIDES = 16  # of a polygon around a circle of slopes; its corners are then 2% steeper
_HEADINGS = 8
_REFINEMENTS = 3  # of the worst heading, each by half as much as the last
_COARSE = 0.01  # relative
_COARSEST = 0.05


class Border(NamedTuple):
    """A slope beyond which something gives way."""

    slope: float
    heading: complex
    weakness: Weakness
    is_plumb: bool = False
    """Whether plumb forces bear all lesser slopes. If not, the cones may have borne some by a squeeze."""


class _Side(NamedTuple):
    """Of a counter-clockwise polygon."""

    distance: float
    """From the origin; negative if that lies outside."""
    normal: complex
    start: complex


def degrees_of(slope: float) -> float:
    return math.degrees(math.atan(slope))


def nearest_border(assembly: Assembly, surely_borne: float = 0.0) -> Border | None:
    """Of the slopes that the cones bear. None if the solver fails.

    Each program gives the farthest slope in a heading. No border lies beyond that, and none inside the polygon of
    the slopes that are known to be borne. The next heading is that of the polygon's nearest side, until the two bounds
    meet. In a stack, plumb forces give most of the polygon's corners.
    """
    equilibrium, borne = cache(partial(Equilibrium, assembly)), list[complex]()
    nearest, heading, solves = _border_at_the_foot(assembly), _likeliest_heading(assembly), 0
    is_costly = assembly.is_stacked and len(assembly.points) > _FEW_POINTS
    turns = turns_onto_itself(assembly) if is_costly else []
    for step in range(_MOST_STEPS):
        if nearest:
            enough = _nearly(nearest.slope, _COARSEST if is_costly or solves >= _EAGER_SOLVES else MARGIN_PRECISION)
            side = _nearest_side(borne)
            if max(surely_borne, side.distance, 0) >= enough:
                return nearest._replace(is_plumb=surely_borne >= enough or not solves)
            if step == solves == len(borne) <= 1 and assembly.is_stacked and _bears_a_square(assembly, nearest):
                return nearest._replace(is_plumb=True)
            if is_costly and (corner := _next_plumb_corner(assembly, side, enough, nearest.slope)):
                borne += [corner * turn for turn in turns]
                continue
            heading = side.normal
        if not (reach := equilibrium().reach(heading)):
            return None
        borne.append(reach.slope)
        slope, solves = max((reach.slope / heading).real, 0.0), solves + 1
        if not nearest or slope < nearest.slope:
            nearest = Border(slope, heading, weakest_contact(assembly, reach))
    return None


def _nearly(slope: float, share: float) -> float:
    """Less by that share, or by `MARGIN_DEG`, whichever is nearer."""
    return max(math.tan(math.atan(slope) - math.radians(MARGIN_DEG)), (1 - share) * slope) - 10 * SLOPE_ROUNDING


def _border_at_the_foot(assembly: Assembly) -> Border | None:
    """Gluing its upper pieces together can only help a stack, and leaves a small program. Most give way at the foot."""
    if not (assembly.is_stacked and (fused := with_top_fused(assembly))):
        return None
    foot, contacts = fused
    if not (border := nearest_border(foot)):
        return None
    return border._replace(weakness=border.weakness._replace(contact=int(contacts[border.weakness.contact])))


def _likeliest_heading(assembly: Assembly) -> complex:
    """That in which it would first tip as one body."""
    centre = assembly.masses @ assembly.centres / assembly.masses.sum()
    feet = assembly.points[(assembly.pairs == GROUND).any(axis=1)[assembly.owners]]
    return _nearest_side(((feet - centre) @ assembly.across.T @ np.array([1, 1j])).round(6).tolist()).normal


def _is_plumb_at(assembly: Assembly, slope: complex) -> bool:
    return Plumb(assembly, assembly.gravity(slope)).carries()


def _bears_a_square(assembly: Assembly, border: Border) -> bool:
    """One with a side just inside that border. Whatever is built at right angles does."""
    corner = _nearly(border.slope, MARGIN_PRECISION) * border.heading * (1 + 1j)
    return all(_is_plumb_at(assembly, corner * 1j**quarter) for quarter in range(4))


def _next_plumb_corner(assembly: Assembly, side: _Side, inner: float, outer: float) -> complex | None:
    """Between these two radii, and as far around from the side's start as keeps a new side beyond the inner one."""
    for radius, thorough in ((outer, False), ((inner + outer) / 2, True)):
        heading = side.normal
        if abs(side.start) > inner:
            turn = (1 - _COARSE) * (math.acos(inner / abs(side.start)) + math.acos(inner / radius))
            if turn < cmath.phase(side.normal / side.start) % math.tau:
                heading = cmath.rect(1, cmath.phase(side.start) + turn)
        if Plumb(assembly, assembly.gravity(radius * heading)).carries(thorough):
            return radius * heading
    return None


def _nearest_side(points: list[complex]) -> _Side:
    """Of their hull."""
    hull, sides = convex_hull(points), []
    for start, end in pairwise([*hull, *hull[:1]]):
        if abs(end - start) > NEGLIGIBLE:
            normal = -1j * (end - start) / abs(end - start)
            sides.append(_Side((start / normal).real, normal, start))
    only = points[0] if points else 0j
    return min(sides, key=lambda side: side.distance, default=_Side(-math.inf, -cmath.rect(1, cmath.phase(only)), only))


def tips_nowhere(assembly: Assembly, slope: float) -> bool:
    """Whether plumb forces would carry it all around a circle of slopes, if nothing slid.

    Sliding has a round border, which takes 40 programs to trace. But plumb forces slide nowhere within the least
    friction, and tipping has straight borders. So it is enough to try the corners of a polygon around that circle.
    """

    def carries(at: complex) -> bool:
        return Plumb(assembly, assembly.gravity(at), sticking=True).carries()

    def is_covered(middle: float, half: float) -> bool:
        if carries(cmath.rect(slope / math.cos(half), middle)):
            return True
        can_split = half > math.pi / _MOST_SIDES + NEGLIGIBLE and carries(cmath.rect(slope, middle))
        return can_split and all(is_covered(middle + side * half / 2, half / 2) for side in (-1, 1))

    return all(is_covered(quarter * math.pi / 2, math.pi / 4) for quarter in range(4))


def least_failing(bears: Callable[[complex], bool], border: Border) -> complex | None:
    """A slope that is clearly less than that border, and is not borne. It is the least, as far as a search can tell."""
    slope, worst, step = border.slope, None, math.tau / _HEADINGS
    headings = [cmath.phase(border.heading) + step * turn for turn in range(_HEADINGS)]
    for _ in range(1 + _REFINEMENTS):
        for heading in headings:
            borne, failing = 0.0, _nearly(slope, _COARSE)
            if failing > 0 and not bears(cmath.rect(failing, heading)):
                while borne < _nearly(failing, _COARSE):
                    middle = (borne + failing) / 2
                    borne, failing = (middle, failing) if bears(cmath.rect(middle, heading)) else (borne, middle)
                slope, worst = failing, heading
        if worst is None:
            return None
        step /= 2
        headings = [worst - step, worst + step]
    return cmath.rect(slope, worst or 0.0)
