"""Over which stretches of a straight way one solid of any shape would be inside another."""

import math
from functools import reduce

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.tolerances import BEARING_GAP_MM, GLIDING_SINE, TINY
from turmbau.geometry.convex.approach import PRECISION_MM, approach
from turmbau.geometry.convex.pairs import Pair
from turmbau.geometry.convex.polytopes import polytope_spans
from turmbau.geometry.convex.posed import Posed
from turmbau.geometry.convex.triples import dot, scaled, square_to
from turmbau.scene.rotations import Vector, vector

MOST_ADVANCES = 40  # only a tangent takes over a handful, since each then just halves the way
_MOST_AT_ONCE = 2000  # pairs of parts; more would fill the memory, and in turn most are soon ruled out
Span = tuple[float, float]


def spans(pair: Pair, direction: Floats) -> list[Span]:
    """The second moves. They are in order, and overlap by no more than a piece that just fits between them."""
    way, found = vector(direction), list[Span]()
    firsts, seconds, bounds = _candidates(pair, direction)
    at_once = polytope_spans(pair, firsts, seconds, direction) if 1 < len(firsts) <= _MOST_AT_ONCE else None
    if at_once is not None:
        return reduce(_joined, at_once, found)
    for a, b, ends in zip(firsts.tolist(), seconds.tolist(), bounds.tolist(), strict=True):
        if span := _span(pair.first.part(a), pair.second.part(b), way, ends, found):
            found = _joined(found, span)
    return found


def _joined(found: list[Span], span: Span) -> list[Span]:
    overlapped = [each for each in found if min(each[1], span[1]) - max(each[0], span[0]) > BEARING_GAP_MM]
    starts, ends = zip(span, *overlapped, strict=True)
    return sorted([*(each for each in found if each not in overlapped), (min(starts), max(ends))])


def _candidates(pair: Pair, direction: Floats) -> tuple[Ints, Ints, Floats]:
    """Parts that may run into each other, the most head-on first, with a span that holds theirs."""
    first, second, across = pair.first, pair.second, np.array(square_to(vector(direction)))
    plane = np.array([across, cross(direction, across)])
    here, there = ((body.middles @ plane.T) @ (1, 1j) for body in (first, second))
    aside = there - here[:, None]
    a, b = np.nonzero(np.abs(aside) < first.solid.part_balls[1][:, None] + second.solid.part_balls[1])
    order = np.abs(aside[a, b]).argsort(kind="stable")
    a, b = a[order], b[order]
    headings = np.exp(1j * np.angle(aside[a, b] + TINY))
    outwards = np.column_stack([headings.real, headings.imag]) @ plane
    ahead = np.broadcast_to(direction, outwards.shape)
    beside, before, behind = (first.reaches(a, way) + second.reaches(b, -way) for way in (outwards, -ahead, ahead))
    met = beside > BEARING_GAP_MM
    return a[met], b[met], np.column_stack([-before, behind])[met]


def _span(fixed: Posed, moving: Posed, way: Vector, ends: list[float], known: list[Span]) -> Span | None:
    """Each end advances to the plane that parts the two there, until they touch. None if it adds nothing new."""
    waiting = [(0, 1), (1, -1)]
    for _ in range(MOST_ADVANCES):
        if ends[1] - ends[0] <= BEARING_GAP_MM or any(start <= ends[0] and ends[1] <= end for start, end in known):
            return None
        if not waiting:
            break
        for end, sign in waiting.copy():
            near = approach(fixed, moving, shift=scaled(way, ends[end]), least_mm=math.inf)
            closing = -sign * dot(near.normal, way)
            if near.gap_mm <= PRECISION_MM:
                waiting.remove((end, sign))
            elif closing < GLIDING_SINE:
                return None
            else:
                ends[end] += sign * near.gap_mm / closing
    enter, leave = ends
    return None if _glides(fixed, moving, way, enter, leave) else (enter, leave)


def _glides(fixed: Posed, moving: Posed, way: Vector, enter: float, leave: float) -> bool:
    """Whether it only slides along the other, give or take a settled scene's unevenness."""
    middle, meeting = (enter + leave) / 2, min(max(enter, 0), leave)
    least_mm = -BEARING_GAP_MM - GLIDING_SINE * (leave - enter) / 2
    near = approach(fixed, moving, shift=scaled(way, middle), least_mm=least_mm)
    rate = dot(near.normal, way)
    return abs(rate) < GLIDING_SINE and near.gap_mm + (meeting - middle) * rate > -BEARING_GAP_MM
