import math
import random

import numpy as np
import pytest
from builders import headings, named, random_pile, seeds, shifts
from hypothesis import given
from scipy.optimize import lsq_linear

from turmbau import block, die, turn
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.facts import find_facts
from turmbau.geometry.separation import distances, separate
from turmbau.scene import samples
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, LYING_ACROSS, X, Y, Z, then

POST = named("red-1", (0, 0, 25))


@pytest.mark.parametrize(
    ("position", "rotation", "touches", "by_house_rule"),
    [
        ((25, 0, 25), turn(Z, 0), True, True),
        ((25.5, 0, 25), turn(Z, 0), True, True),
        ((25.51, 0, 25), turn(Z, 0), False, False),
        ((25, 23, 25), turn(Z, 0), True, True),  # a 2 mm strip
        ((25, 24.7, 25), turn(Z, 0), False, True),  # a sliver is still an edge
        ((25, 25, 25), turn(Z, 0), False, True),
        ((25, 0, 75), turn(Z, 0), False, True),
        ((25, 25, 75), turn(Z, 0), False, True),  # corner to corner
        ((25.4, 25.4, 25), turn(Z, 0), False, False),  # 0.4 mm along each axis is 0.57 mm
        ((12.5 + 12.5 * math.sqrt(2), 0, 25), turn(Z, 45), True, True),  # an edge on a face
    ],
)
def test_touching(position, rotation, touches, by_house_rule):
    pair = [POST, named("blue-1", position, rotation)]
    assert bool(find_facts(pair).pieces["red-1"].touches) is touches
    assert bool(find_facts(pair, grazing_touches=True).pieces["red-1"].touches) is by_house_rule


def test_a_tilted_brick_touches_even_edge_along_edge():
    leaning = samples.leaning_brick("blue-1", "blue", 40, -12.5)
    head_z = 50 * math.cos(math.radians(40))
    low_post = block("post", (25, 25, head_z), 20, (0, 0, head_z / 2))
    assert find_facts([low_post, leaning]).pieces["post"].touches == ("blue-1",)


def test_crossed_edges_touch():
    below = named("red-1", (0, 0, 100), then(turn(Z, 45), LYING))
    above = named("blue-1", (0, 0, 100 + 25 * math.sqrt(2) + 0.3), then(turn(Z, 45), LYING_ACROSS))
    assert find_facts([below, above]).connected


@given(seeds)
def test_distances_agree_with_bounded_least_squares(seed):
    rng = np.random.default_rng(seed)
    a, b = (Boxes.of([named("red-1", rng.uniform(-35, 35, 3), tuple(rng.normal(size=4)))]) for _ in range(2))
    arms = np.vstack([a.axes[0] * a.halves[0][:, None], b.axes[0] * b.halves[0][:, None]]).T
    exact = np.linalg.norm(lsq_linear(arms, b.centres[0] - a.centres[0], (-1, 1), "bvls").fun)
    if separate(a, b).widest[0] > 0:
        assert distances(a, b)[0] == pytest.approx(exact, abs=1e-6)
    else:
        assert exact < 1e-6


@pytest.mark.parametrize(
    ("degrees", "expected"),
    [(0, "vertical"), (4.9, "vertical"), (5.1, "tilted"), (84.9, "tilted"), (85.1, "horizontal"), (180, "vertical")],
)
@pytest.mark.parametrize("axis", [X, Y])
def test_orientation(degrees, expected, axis):
    piece = named("red-1", (0, 0, 60), then(turn(axis, degrees), turn(Z, 33)))
    assert find_facts([piece]).pieces["red-1"].orientation == expected


def test_a_lying_brick_rolled_onto_its_edge_is_tilted():
    assert find_facts([named("red-1", (0, 0, 60), then(LYING, turn(X, 30)))]).pieces["red-1"].orientation == "tilted"


@pytest.mark.parametrize(("lift", "on_floor", "tie"), [(0.5, True, True), (0.6, False, True), (1.1, False, False)])
def test_floor_and_topmost(lift, on_floor, tie):
    facts = find_facts([POST, named("blue-1", (60, 0, 25 + lift))])
    assert facts.pieces["blue-1"].on_floor is on_floor
    assert facts.pieces["red-1"].topmost is tie
    assert facts.height_mm == pytest.approx(50 + lift)
    assert not facts.connected


BASE = named("yellow-1", (0, 0, 12.5), LYING)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (samples.gate().pieces, True),
        (samples.buttressed_tower().pieces, True),
        ([BASE, named("red-1", (0, 0, 50))], True),  # a plumb column
        ([BASE, named("red-1", (0, 0, 50), turn(Z, 20))], False),  # twisted
        ([BASE, named("red-1", (12.5, 0, 50))], False),  # a flat wall
        (samples.lean().pieces, False),
        ([BASE, named("red-1", (-12.5, 0, 50)), named("blue-1", (15.5, 0, 50))], True),  # 1.5 mm off, at best
        ([BASE, named("red-1", (-12.5, 0, 50)), named("blue-1", (17.5, 0, 50))], False),  # 2.5 mm
        ([POST, named("red-2", (25, 0, 25)), named("blue-1", (0, 25, 25))], True),  # along the diagonal
        ([named("red-1", (-10, 12.5, 12.5), LYING), named("red-2", (10, -12.5, 12.5), LYING)], False),  # a half turn
    ],
)
@given(shifts, headings)
def test_symmetry_at_any_place_and_heading(pieces, expected, shift, heading):
    assert find_facts(carried(pieces, shift, heading)).symmetric is expected


@given(seeds, shifts, headings)
def test_a_pile_beside_its_mirror_image_is_symmetric(seed, shift, heading):
    left = carried(random_pile(seed, 4).pieces, (-90, 0, 0))
    right = []
    for piece in left:
        (x, y, z), (i, j, k, w) = piece.position_mm, piece.rotation
        right.append(named(f"grey-{piece.id}", (-x, y, z), (i, -j, -k, w)))
    assert find_facts(carried(left + right, shift, heading)).symmetric


@given(seeds, shifts, headings)
def test_facts_do_not_change_when_a_scene_is_moved_turned_or_reordered(seed, shift, heading):
    pieces = random_pile(seed).pieces
    changed = carried(pieces, shift, heading)
    random.Random(seed).shuffle(changed)

    def said(facts):
        each = {id: (p.orientation, p.on_floor, p.topmost, p.touches) for id, p in facts.pieces.items()}
        return each, facts.connected, facts.symmetric

    assert said(find_facts(changed)) == said(find_facts(pieces))
    assert find_facts(changed).height_mm == pytest.approx(find_facts(pieces).height_mm)


def test_an_unrotated_die_has_the_promised_faces():
    poses = [turn(Z, 0), turn(Y, -90), turn(X, 90), turn(X, -90), turn(Y, 90), turn(X, 180)]
    assert [die("d", (0, 0, 8), pose).face_up for pose in poses] == [1, 2, 3, 4, 5, 6]
