import math

import msgspec
import pytest
from builders import named

from turmbau import (
    Blow,
    InputError,
    Place,
    PullPaper,
    Push,
    Remove,
    Scene,
    Shake,
    Slap,
    Table,
    Throw,
    block,
    die,
    simulate,
)
from turmbau.base.sizes import ASSUMED
from turmbau.physics.episode import Episode
from turmbau.scene import samples
from turmbau.scene.model import standard_paper
from turmbau.scene.rotations import heading

pytestmark = pytest.mark.usefixtures("engine")
G = 9810
ONE_DIE = samples.column(1)


def position(outcome, id="d1"):
    return outcome.scene.piece(id).position_mm


def test_free_fall():
    assert 1000 - position(simulate(Scene([die("d1", (0, 0, 1000))]), 0.3))[2] == pytest.approx(
        G * 0.3**2 / 2, rel=0.02
    )


@pytest.mark.parametrize("degrees", [0, 30, 45, 200])
def test_a_pushed_die_slides_as_far_as_friction_allows(degrees):
    x, y, _ = heading(degrees)
    end = position(simulate(ONE_DIE.with_actions(Push(by="Ada", target="d1", velocity_mm_s=(700 * x, 700 * y, 0)))))
    distance = 700**2 / (2 * 0.5 * G)
    assert math.dist(end[:2], (distance * x, distance * y)) < 0.04 * distance


@pytest.mark.slow
@pytest.mark.parametrize(("count", "degrees"), [(1, 0), (1, 45), (1, 110), (6, 0), (6, 25)])
def test_the_simulation_alone_slides_and_tips_within_three_percent(count, degrees):
    exact = math.degrees(math.atan(min(0.5, 1 / count / max(map(abs, heading(degrees))))))
    for share, falls in ((0.97, False), (1.03, True)):
        scene = Scene(samples.column(count).pieces, table=Table(tilt_deg=share * exact, downhill_deg=degrees))
        assert (simulate(scene, 1, holding=False).max_drift_mm > 3) is falls


def test_a_column_stands_for_an_hour_without_creep():
    outcome = simulate(samples.random_column(4, stands=True), 3600)
    assert (outcome.max_drift_mm, outcome.fallen, outcome.seconds) == (0, {}, 3600)


@pytest.mark.slow
def test_a_column_and_a_shallow_lean_stand_together_even_without_holding():
    assert simulate(samples.column_and_lean()).max_drift_mm == 0
    assert 0 < simulate(samples.column_and_lean(), 2, holding=False).max_drift_mm < 0.1


@pytest.mark.long
@pytest.mark.parametrize("seed", range(6))
def test_the_simulation_alone_judges_columns(seed):
    stands = seed % 2 == 0
    assert (simulate(samples.random_column(seed, stands), 1.5, holding=False).fallen == {}) is stands


@pytest.mark.slow
def test_a_thrown_die_wakes_a_held_column_and_is_not_itself_fallen():
    throw = Throw(by="Ada", piece=die("x", (-120, 0, 130)), velocity_mm_s=(2500, 0, 0))
    fallen = simulate(samples.column(10).with_actions(throw)).fallen
    assert fallen["d10"] == "Ada" and "x" not in fallen


def test_what_is_out_of_reach_does_not_move_at_all():
    scene = samples.column_and_lean()
    after = simulate(scene.with_actions(Push(by="Ada", target="d21", velocity_mm_s=(900, 0, 0))))
    assert after.fallen == {"d21": "Ada"}
    assert after.scene.piece("red-1") == scene.piece("red-1")


@pytest.mark.slow
def test_a_collapse_never_gains_energy():
    def energy(scene_world):
        total = 0
        for body in scene_world.bodies.values():
            motion = body.motion
            total += G * motion.position_mm[2] + math.hypot(*motion.velocity_mm_s) ** 2 / 2
            total += 16**2 / 12 * math.hypot(*motion.spin_rad_s) ** 2
        return total

    with Episode(samples.dice_at([(2.0 * level, 0.3 * level) for level in range(12)])) as episode:
        start, highest = energy(episode.world), 0
        while not episode.over:
            episode.step()
            highest = max(highest, energy(episode.world))
    assert len(episode.fallen) > 5 and highest < 1.001 * start


@pytest.mark.slow
def test_a_shake_moves_the_table_under_a_frictionless_die():
    scene = Scene(ONE_DIE.pieces, [Shake(by="Ada", amplitude_mm=20, hz=1.25, seconds=1)], friction=0)
    table_x = 20 * math.sin(2 * math.pi * 1.25 * 0.6) * math.sin(math.pi * 0.6)
    assert position(simulate(scene, 0.6))[0] == pytest.approx(-table_x, abs=0.3)
    assert position(simulate(scene, 2))[0] == pytest.approx(0, abs=0.5)  # the table's sudden stop is felt too


@pytest.mark.slow
def test_a_blow_moves_a_die_once_drag_beats_friction_but_not_behind_a_wall():
    threshold = 1000 * math.sqrt(0.5 * 0.0049 * 9.81 / (0.5 * 1.2 * 1.05 * 0.016**2))

    def drift(share, *others):
        blow = Blow(by="Ada", at_mm=(0, 0, 8), speed_mm_s=share * threshold, radius_mm=5000, seconds=0.4)
        return position(simulate(Scene([*ONE_DIE.pieces, *others], [blow])))[0]

    assert abs(drift(0.97)) < 0.01 and drift(1.03) > 10
    assert abs(drift(1.5, block("wall", (30, 60, 40), 2000, (-40, 0, 20)))) < 0.01


@pytest.mark.slow
def test_a_slap_fells_a_frail_tower_and_spares_a_sturdy_one():
    assert simulate(samples.staircase(5, 0.97).with_actions(Slap(by="Ada"))).fallen
    assert not simulate(samples.gate().with_actions(Slap(by="Ada"))).fallen


@pytest.mark.parametrize("speed", [2000, 3000])
def test_paper_drags_a_die_as_far_as_theory_says(speed):
    # The die gains ½at² while 105 mm of paper pass under it, and as much again while it brakes.
    a, lag = 0.5 * G, 105 + speed * 0.025
    seconds = (speed - math.sqrt(speed**2 - 2 * a * lag)) / a
    outcome = simulate(Scene(ONE_DIE.pieces, [PullPaper(by="Ada", speed_mm_s=speed)], paper=standard_paper(ASSUMED)))
    assert position(outcome)[0] == pytest.approx(a * seconds**2, rel=0.05)
    assert outcome.scene.paper is None


@pytest.mark.long
def test_a_tower_rides_along_on_slow_paper():
    outcome = simulate(samples.gate_on_paper().with_actions(PullPaper(by="Ada", speed_mm_s=140, heading_deg=90)))
    assert not outcome.fallen
    assert position(outcome, "yellow-1")[1] == pytest.approx(outcome.scene.paper.center_mm[1], abs=1)
    assert outcome.scene.paper.center_mm[1] == pytest.approx(600)


@pytest.mark.slow
def test_the_same_scene_and_actions_give_the_same_hash_in_any_order():
    scene = samples.column(8).with_actions(Shake(by="Ada", amplitude_mm=25, hz=3, seconds=0.5))
    first = simulate(scene)
    assert first.fallen
    assert simulate(msgspec.structs.replace(scene, pieces=scene.pieces[::-1])).state_hash == first.state_hash
    assert (
        simulate(scene.with_actions(Shake(by="Ada", amplitude_mm=25.01, hz=3, seconds=0.5))).state_hash
        != first.state_hash
    )


@pytest.mark.long
def test_a_table_that_never_rests_ends_and_says_so():
    outcome = simulate(Scene(ONE_DIE.pieces, table=Table(tilt_deg=1), friction=0))
    assert not outcome.at_rest and outcome.seconds == 30


def test_overlaps_that_load_do_not_throw_pieces():
    squashed = Scene([die(f"d{level}", (0, 0, 7.6 + 15.6 * level)) for level in range(6)])
    outcome = simulate(squashed, 0.5, holding=False)
    assert not outcome.fallen and position(outcome, "d5") == pytest.approx((0, 0, 88), abs=0.02)


def test_a_piece_cannot_be_placed_inside_a_resting_one():
    actions = [Remove(by="Ada", target="d1"), Place(by="Ada", at_s=3, piece=named("red-1", (0, 0, 25)))]
    with pytest.raises(InputError, match=r"action 2: piece 'red-1'.*overlap 'd2'"):
        simulate(samples.column(2).with_actions(*actions))
