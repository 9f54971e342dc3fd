import numpy as np
import pytest
from builders import headings, named, random_pile, seeds, shifts
from hypothesis import given
from hypothesis import strategies as st

from turmbau import Scene, block, turn
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.bridging import bridging
from turmbau.geometry.facts import find_facts
from turmbau.geometry.loading import require_clear
from turmbau.physics.statics import static_verdict
from turmbau.render.orbit import Orbit
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT, Z, heading, rotate, then
from turmbau.scene.samples import wall

FRONT, ABOVE = (0, -500, 250), (0, -50, 600)


def posts(gap_mm, rotation=UPRIGHT, z=25):
    x = gap_mm / 2 + 12.5
    return [named("red-1", (-x, 0, z), rotation), named("blue-1", (x, 0, z), rotation)]


def pointed(point, others, rotation=LYING, eye=FRONT):
    eye, towards = np.array(eye, dtype=float), np.subtract(point, eye)
    return bridging(named("grey-9", (0, 0, 0), rotation), eye, towards / np.linalg.norm(towards), others)


def lengthwise(piece):
    return Boxes.of([piece]).axes[0, 2]


@pytest.mark.parametrize("rotation", [LYING, LYING_ACROSS, then(LYING, turn(Z, 30))])
@pytest.mark.parametrize("point", [(3, 2, 0), (0, 0, 30), (-4, 0, 50), (0, 0, 62)])
def test_the_table_and_the_air_between_two_posts_give_the_same_bridge(point, rotation):
    bridge = pointed(point, posts(30), rotation)
    assert bridge.position_mm == pytest.approx((0, 0, 62.5))
    assert np.abs(lengthwise(bridge)) == pytest.approx((1, 0, 0), abs=1e-9)


def test_a_lower_brick_between_the_posts_is_bridged_too():
    others = [*posts(27), named("yellow-1", (0, 0, 12.5), LYING_ACROSS)]
    assert pointed((0, 0, 25), others).position_mm == pytest.approx((0, 0, 62.5))


@pytest.mark.parametrize("point", [(-27, 0, 50), (-27, -12.5, 30), (0, -30, 0), (70, 0, 0)])
def test_a_posts_top_or_front_and_the_open_table_are_not_the_gap(point):
    assert pointed(point, posts(30)) is None


@pytest.mark.parametrize(("gap_mm", "spanned"), [(0.5, False), (3, True), (45.9, True), (46.1, False), (60, False)])
def test_each_end_needs_two_millimetres_to_rest_on(gap_mm, spanned):
    assert (pointed((0, 0, 30), posts(gap_mm)) is not None) == spanned


@pytest.mark.parametrize(("height_mm", "spanned"), [(50.3, True), (51, False), (25, False)])
def test_posts_of_unequal_heights_are_not_bridged(height_mm, spanned):
    other = block("post", (25, 25, height_mm), 10, (27.5, 0, height_mm / 2))
    assert (pointed((0, 0, 0), [posts(30)[0], other]) is not None) == spanned


def test_a_gap_that_the_brick_would_fill_is_left_to_be_filled():
    assert pointed((0, 0, 0), posts(26), UPRIGHT) is None
    row = posts(26, LYING_ACROSS, z=12.5)
    assert pointed((0, 0, 0), row, LYING_ACROSS, ABOVE) is None
    assert pointed((0, 0, 0), row, LYING, ABOVE).position_mm == pytest.approx((0, 0, 37.5))


def test_along_broad_posts_the_bridge_follows_the_pointer_up_to_their_ends():
    row = posts(20, LYING_ACROSS, z=12.5)
    assert pointed((0, 22, 0), row, eye=(0, 22, 600)).position_mm == pytest.approx((0, 12.5, 37.5))


def test_a_second_bridge_makes_room_for_the_first_and_a_covered_gap_is_left_alone():
    three = [named(f"red-{n}", (45 * n, 0, 25)) for n in range(3)]
    first = named("blue-1", (22.5, 0, 62.5), LYING)
    assert pointed((67.5, 0, 0), [*three, first], eye=(67.5, -500, 250)).position_mm == pytest.approx((72.5, 0, 62.5))
    assert pointed((22.5, 0, 0), [*three, first], eye=(22.5, -500, 250)) is None


@given(st.floats(37, 68), headings, headings, headings, headings, shifts)
def test_turned_posts_carry_their_bridge_wherever_they_stand(apart_mm, first, second, held, whole, shift):
    pair = [
        named("red-1", (-apart_mm / 2, 0, 25), turn(Z, first)),
        named("blue-1", (apart_mm / 2, 0, 25), turn(Z, second)),
    ]
    pair = carried(pair, shift, whole)
    eye = np.add(rotate(turn(Z, whole), (0, -20, 600)), shift)
    bridge = pointed(shift, pair, then(LYING, turn(Z, held)), eye)
    require_clear([*pair, bridge])
    assert find_facts([*pair, bridge]).pieces["grey-9"].touches == ("blue-1", "red-1")
    assert static_verdict(Scene([*pair, bridge])) is True
    assert abs(lengthwise(bridge) @ heading(whole)) > 0.9


@given(seeds)
def test_in_any_pile_a_bridge_is_clear_and_touches_two_pieces(seed):
    rng = np.random.default_rng(seed)
    pile = [*random_pile(seed, 4).pieces]
    pile += carried([named(f"grey-{n}", (0, 40 * n, 25)) for n in (0, 1)], (rng.uniform(80, 110), 0, 0))
    eye = Orbit(heading_deg=rng.uniform(0, 360), pitch_deg=rng.uniform(5, 85)).eye
    if bridge := pointed((rng.uniform(-40, 110), rng.uniform(-10, 40), 30), pile, eye=eye):
        require_clear([*pile, bridge])
        assert len(find_facts([*pile, bridge]).pieces["grey-9"].touches) >= 2


def test_an_empty_table_and_a_closed_wall_have_no_gap():
    assert pointed((0, 0, 0), []) is None
    assert pointed((100, 0, 110), wall(6, 4).pieces) is None
