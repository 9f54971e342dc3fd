import math
import random
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from builders import headings, named, random_pile, seeds, shifts
from hypothesis import given, settings

from turmbau import Scene, Table, block, check, simulate, turn
from turmbau.judge import stayed
from turmbau.physics.statics import programs, rulings, stability, static_verdict
from turmbau.scene import samples
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING
from turmbau.studies.random_towers import random_blocks


@pytest.mark.parametrize("count", [3, 8, 21])
def test_a_column_tips_at_its_foot_at_the_closed_form_angle(count):
    found = stability(samples.column(count))
    assert found.tilt_margin_deg == pytest.approx(math.degrees(math.atan(1 / count)), rel=0.003)
    assert str(found.weakest_joint) == "d1 tips on the table"


@pytest.mark.parametrize("friction", [0.1, 0.5, 0.9])
def test_a_die_slides_at_the_friction_angle(friction):
    found = stability(Scene(samples.column(1).pieces, friction=friction))
    assert found.tilt_margin_deg == pytest.approx(math.degrees(math.atan(friction)), abs=0.001)
    assert found.weakest_joint.failure == "slides"


def test_the_table_can_have_a_friction_and_a_tilt_of_its_own():
    dice = samples.column(2).pieces
    assert str(stability(Scene(dice, table=Table(friction=0.1))).weakest_joint) == "d1 slides on the table"
    assert str(stability(Scene(dice, friction=0.1, table=Table(friction=0.9))).weakest_joint) == "d2 slides on d1"
    tilted = Scene(samples.column(4).pieces, table=Table(tilt_deg=10, downhill_deg=90))
    assert stability(tilted).tilt_margin_deg == pytest.approx(math.degrees(math.atan(1 / 4)) - 10, rel=0.01)


@given(seeds)
def test_verdicts_on_random_columns_are_exact(seed):
    stands = seed % 2 == 0
    assert static_verdict(samples.random_column(seed, stands)) is stands


@given(seeds, headings)
@settings(max_examples=20)
def test_the_margin_and_weakest_joint_of_a_crooked_column(seed, heading):
    dice = samples.random_column(seed, stands=True).pieces
    centres, slopes = np.array([piece.position_mm for piece in dice]), {}
    for level, piece in enumerate(dice):
        pair, mass = centres[[max(level - 1, 0), level], :2], centres[level:].mean(axis=0)
        room = min((pair.min(axis=0) + 8 - mass[:2]).min(), (mass[:2] - pair.max(axis=0) + 8).min())
        slopes[piece.id] = room / (mass[2] - 16 * level)
    found = stability(Scene(carried(dice, (40, -70, 0), heading)))
    assert math.tan(math.radians(found.tilt_margin_deg)) == pytest.approx(min(slopes.values()), rel=0.005)
    assert slopes[found.weakest_joint.piece] == pytest.approx(min(slopes.values()), rel=0.005)


@pytest.mark.parametrize("count", [3, 5, 8])
def test_the_harmonic_overhang(count):
    assert static_verdict(samples.staircase(count, 0.99)) is True
    assert static_verdict(samples.staircase(count, 1.01)) is False


@pytest.mark.parametrize("degrees", [20, 25, 28, 40, 58, 65, 67, 72])
def test_a_lean_stands_where_the_ladder_equations_allow(degrees):
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    lever = 25 * sin - 12.5 * cos
    wall_push = lever / (50 * cos + 0.5 * 50 * sin)  # with all of the wall's friction in use
    assert check(samples.lean(degrees)).stands is (lever > 0 and wall_push <= 0.5 * (1 - 0.5 * wall_push))


WALLS = [block(f"wall{side}", (60, 60, 80), 900, (side * 42.5, 0, 40)) for side in (-1, 1)]


@pytest.mark.parametrize(
    "pieces",
    [
        [*WALLS, named("red-1", (0, 0, 45))],
        [WALLS[0], block("post", (20, 25, 30), 300, (-2.5, 0, 15)), named("red-1", (12.5, 0, 42.5), LYING)],
    ],
    ids=["between two walls", "overhanging, with its tail against a wall"],
)
def test_statics_does_not_invent_a_squeeze(pieces, engine):
    scene = Scene(pieces)
    assert check(scene, static=True).stands is None
    assert check(scene).stands is False


@pytest.mark.slow
@pytest.mark.parametrize("seed", [33, 152, 1373])
def test_statics_does_not_vouch_for_a_level_stack_that_only_friction_could_hold(seed):
    scene = Scene(random_blocks(random.Random(seed), 10, 7.5))
    report = check(scene)
    assert (static_verdict(scene), report.stands, report.weakest_joint.failure != "drops") == (None, False, True)


def test_air_carries_nothing_but_a_small_gap_may_close():
    def hovering(gap):
        return Scene([named("red-1", (0, 0, 25)), named("blue-1", (0, 0, 75 + gap))])

    assert [check(hovering(gap), static=True).stands for gap in (-0.4, 0, 0.3, 5)] == [True, True, None, False]
    assert [check(hovering(gap)).stands for gap in (-0.4, 0, 0.3, 5)] == [True, True, True, False]
    assert check(hovering(0.3)).facts.height_mm == pytest.approx(100, abs=0.01)
    assert str(check(hovering(5)).weakest_joint) == "nothing holds blue-1"


def test_a_counterweight_holds_an_overhang():
    post, beam = named("red-1", (0, 0, 25)), named("blue-1", (16, 0, 62.5), LYING)
    assert str(stability(Scene([post, beam])).weakest_joint) == "blue-1 tips on red-1"
    assert static_verdict(Scene([post, beam, named("grey-1", (3.5, 0, 100))])) is True


@given(seeds, shifts, headings)
@settings(max_examples=30)
def test_stability_does_not_change_when_a_scene_is_moved_turned_or_reordered(seed, shift, heading):
    scene = random_pile(seed, 3)
    changed = carried(scene.pieces, shift, heading)
    random.Random(seed).shuffle(changed)
    first, second = stability(scene), stability(Scene(changed))
    assert first.stands is second.stands
    assert first.tilt_margin_deg == pytest.approx(second.tilt_margin_deg, rel=0.005, abs=1e-3)


@pytest.mark.long
@given(seeds)
@settings(max_examples=40)
def test_the_two_witnesses_agree_on_random_piles(seed):
    scene = random_pile(seed, 3)
    found = stability(scene)
    if found.stands is False or (found.stands and found.tilt_margin_deg > 0.5):
        assert stayed(scene, simulate(scene, 0.8, holding=False).scene) is found.stands


def test_supply_pieces_do_not_count():
    spare = msgspec.structs.replace(named("grey-1", (0, 0, 300)), supply=True)
    report = check(Scene([*samples.gate().pieces, spare]))
    assert report.ok and report.facts.connected and "grey-1" not in report.facts.pieces
    assert report.scene.piece("grey-1") == spare


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [12, 20, 30, 45])
def test_a_ridge_has_one_verdict_whatever_its_ids_place_and_heading(degrees):
    left, right = samples.ridge(degrees).pieces
    swapped = [msgspec.structs.replace(left, id="z"), msgspec.structs.replace(right, id="a")]
    scenes = [Scene(carried(pair, (7 * by, -by, 0), by)) for pair in ([left, right], swapped) for by in (0, 137)]
    assert {static_verdict(scene) for scene in scenes} == {True}
    margins = [stability(scene).tilt_margin_deg for scene in scenes]
    assert margins == pytest.approx([margins[0]] * 4, rel=0.03)


def test_a_plank_that_only_drops_flat_is_not_called_a_sure_fall():
    tilt = math.radians(2.4)
    plank = block("plank", (117, 23, 8), 15, (0, 0, 58.5 * math.sin(tilt) + 4 * math.cos(tilt)), turn((0, 1, 0), 2.4))
    assert (static_verdict(Scene([plank])), check(Scene([plank])).stands) == (None, True)


def test_check_keeps_a_sure_fall_that_is_too_slow_for_the_simulation_to_see():
    assert check(samples.dice_at([(0, 0), (8.00001, 0)])).stands is False


def test_a_program_that_ends_undecided_is_no_fall(monkeypatch):
    rulings.forget()
    monkeypatch.setattr(programs, "_run", lambda solver: SimpleNamespace(status=None))
    assert check(samples.lean(), static=True).stands is None
    for report in (check(samples.lean()), check(samples.gate(), static=True)):
        assert (report.stands, report.tilt_margin_deg) == (True, None)
    assert check(samples.staircase(5, 1.1)).stands is False
