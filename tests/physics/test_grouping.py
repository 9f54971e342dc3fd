"""Groups are worked out only on events, yet no two of them may ever touch."""

import random

import numpy as np
import pytest

from turmbau import Push, Scene, Throw, block, die
from turmbau.base.tolerances import REACH_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import separate
from turmbau.physics import grouping
from turmbau.physics.bodies import Body, Motion, posed_solids
from turmbau.physics.grouping import Grouping, Sweep, awake_groups
from turmbau.scene import samples
from turmbau.studies.laws import scenes
from turmbau.studies.laws.bench import Bench


def random_bodies(rng, count):
    def some(low, high):
        return tuple(rng.uniform(low, high) for _ in range(3))

    pieces = [block(f"b{n}", some(5, 40), 5, some(30, 300), scenes.random_rotation(rng)) for n in range(count)]
    return [Body(piece, Motion(piece.position_mm, piece.rotation)) for piece in pieces]


@pytest.mark.parametrize("seed", range(10))
def test_at_rest_the_groups_and_their_clearance_follow_from_the_bounds(seed):
    bodies = random_bodies(random.Random(seed), 40)
    boxes = Boxes.of([body.piece for body in bodies])
    lows, highs = boxes.centres - boxes.extents - REACH_MM / 2, boxes.centres + boxes.extents + REACH_MM / 2
    assert np.array(Sweep.of(bodies).parts) == pytest.approx(np.hstack([lows, highs]))
    gaps = np.maximum(lows[:, None] - highs, lows - highs[:, None]).max(axis=2)
    joined = np.linalg.matrix_power(gaps <= 0, len(bodies))
    groups, clearance_mm = awake_groups(bodies)
    assert {tuple(map(bodies.index, group)) for group in groups} == {tuple(np.flatnonzero(row)) for row in joined}
    assert 0 < clearance_mm <= gaps[~joined].min() + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_pieces_of_different_groups_never_touch(seed, engine, monkeypatch):
    rng, groups, awake = random.Random(seed), [], Grouping.awake
    monkeypatch.setattr(Grouping, "awake", lambda self: groups.append(awake(self)) or groups[-1])
    columns = [
        die(f"d{n}-{level}", (40 * n, rng.uniform(-1, 1), 8 + 16 * level)) for n in range(4) for level in range(5)
    ]
    throws = [
        Throw(
            by="Ada",
            piece=die(f"x{side}", (60 + 200 * side, 0, 70)),
            velocity_mm_s=(-side * rng.uniform(900, 4000), 0, 0),
        )
        for side in (-1, 1)
    ]
    for world in Bench(holding=True).watch(Scene(columns, throws), 1):
        bodies = list(world.bodies.values())
        group_of = {body: number for number, group in enumerate(groups[-1]) for body in group}
        boxes = posed_solids(bodies)
        first, second = boxes.near_pairs(0)
        touching = separate(boxes[first], boxes[second]).widest < 0
        pairs = zip(first[touching], second[touching], strict=True)
        assert all(group_of.get(bodies[a]) == group_of.get(bodies[b]) for a, b in pairs)
    assert max(map(len, groups)) > 1


def test_a_die_that_slides_far_from_all_else_is_seldom_regrouped(monkeypatch):
    calls = []
    monkeypatch.setattr(grouping, "awake_groups", lambda *given: calls.append(1) or awake_groups(*given))
    push = Push(by="Ada", target="far", velocity_mm_s=(0, 1500, 0))
    world = Bench(holding=True).run(Scene([*samples.column(5).pieces, die("far", (400, 0, 8))], [push]), 2)
    assert world.ticks > 35 and len(calls) <= 5
