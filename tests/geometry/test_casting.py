import math

import numpy as np
import pytest
from pairs_of_shapes import KINDS, meeting_pair

from turmbau import ball, block, cylinder
from turmbau.geometry.casting import blocked_spans
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate
from turmbau.scene.specimens import gateway, specimen


def spans(moving, fixed, way):
    enter, leave = blocked_spans(solids_of([moving]), solids_of(fixed), np.array([way], dtype=float))
    return np.array(sorted(span for span in zip(enter[0], leave[0], strict=True) if np.isfinite(span[0])))


@pytest.mark.parametrize("seed", range(24))
def test_a_piece_touches_at_the_ends_of_a_span_and_overlaps_only_within(seed):
    fixed, moving = meeting_pair(seed, -2)
    way = np.random.default_rng(seed).normal(size=3)
    way /= np.linalg.norm(way)
    found = spans(moving, [fixed], way)
    travels = np.array([*found.ravel(), *np.linspace(-30, 30, 5)])
    moved = [moving.moved(moving.position_mm + travel * way) for travel in travels]
    gaps = separate(solids_of([fixed] * len(moved)), solids_of(moved)).widest
    assert gaps[: found.size] == pytest.approx(0, abs=1e-5)
    for travel, gap in zip(travels, gaps, strict=True):
        assert abs(gap) < 0.02 or (gap < 0) == any(enter < travel < leave for enter, leave in found)


def test_a_ball_passes_a_ball_or_a_pillar_along_a_chord():
    marble, half = ball("marble", 5, 1, (-50, 9, 20)), math.sqrt(15**2 - 9**2)
    for obstacle in (ball("ball", 10, 1, (0, 0, 20)), cylinder("pillar", 10, 40, 1, (0, 0, 20))):
        assert spans(marble, [obstacle], (1, 0, 0)) == pytest.approx(np.array([(50 - half, 50 + half)]))
        assert not spans(marble.moved((-50, 15, 20)), [obstacle], (1, 0, 0)).size


def test_a_hollow_piece_blocks_once_for_each_wall():
    marble, gate = ball("marble", 5, 1, (0, 0, 5)), gateway("gate")
    assert spans(marble, [gate], (1, 0, 0)) == pytest.approx(np.array([(-35, -15), (15, 35)]))
    assert spans(marble, [gate], (0, 0, 1)) == pytest.approx(np.array([(10, 30)]))
    assert not spans(marble, [gate], (0, 1, 0)).size


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("sunk_mm", "is_blocked"), [(0, False), (0.01, False), (0.1, True)])
def test_sliding_along_a_surface_is_not_being_inside(kind, sunk_mm, is_blocked):
    slab = block("slab", (100, 100, 10), 1, (0, 0, sunk_mm - 5))
    assert bool(spans(specimen(kind), [slab], (0.6, 0.8, 0)).size) is is_blocked
