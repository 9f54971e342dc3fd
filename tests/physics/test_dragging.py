"""A hand of limited force, against closed form."""

import math
import random

import numpy as np
import pytest

import turmbau
from turmbau import Drag, InputError, Remove, Scene, Shake, Simulation, block, jenga_tower, simulate
from turmbau.physics.engines import installed_engines
from turmbau.scene.rotations import axes, degrees_between, heading

G, FRICTION = 9810.0, 0.5
every_engine = pytest.mark.parametrize("name", installed_engines())
BLOCK = block("b", (75, 25, 15), 18, (0, 0, 7.5))


def newtons(grams):
    return grams * G * 1e-6


def drag(piece, by_mm, off_mm=(0, 0, 0), by="Ben", **keys):
    at_mm = np.add(piece.position_mm, off_mm)
    return Drag(by=by, target=piece.id, at_mm=at_mm, to_mm=at_mm + by_mm, **keys)


def moved_mm(outcome, piece):
    return np.subtract(outcome.scene.piece(piece.id).position_mm, piece.position_mm)


def pulled_out(piece, way_mm=90, **keys):
    way = np.array(axes(piece.rotation)[0])
    return drag(piece, way_mm * way, 37.5 * way, seconds=0.4, **keys)


@every_engine
@pytest.mark.parametrize(("size_mm", "grams"), [((10, 10, 6), 0.5), ((200, 150, 100), 3000)])
def test_a_piece_gains_speed_by_what_the_force_exceeds_friction_or_its_weight(name, size_mm, grams):
    piece, seconds = block("b", size_mm, grams, (0, 0, size_mm[2] / 2)), 0.15
    level = np.array(heading(random.Random(grams).uniform(0, 360)))
    for way, holding_back in ((level, FRICTION), (np.array((0, 0, 1)), 1.0)):
        for weights in (0.97 * holding_back, 1.3 * holding_back):
            hand = drag(piece, 500 * way, seconds=0.5, max_force_n=weights * newtons(grams))
            way_mm = moved_mm(simulate(Scene([piece], [hand]), seconds, engine=name), piece) @ way
            assert way_mm == pytest.approx(max(weights - holding_back, 0) * G * seconds**2 / 2, rel=0.04, abs=0.05)


@every_engine
def test_from_under_a_load_it_takes_the_friction_of_both_faces(name):
    load = block("load", (30, 25, 10), 100, (0, 0, 20))
    steadying = drag(load, (0, 0, 0), (0, 0, -4), by="Ana", seconds=0.3, max_force_n=10)
    needed_n = FRICTION * newtons(18 + 2 * 100)
    for share, expected_mm in ((0.9, 0), (1.2, 10)):
        hand = drag(BLOCK, (10, 0, 0), (37.5, 0, 0), seconds=0.3, max_force_n=share * needed_n)
        outcome = simulate(Scene([BLOCK, load], [steadying, hand]), 0.3, engine=name)
        assert moved_mm(outcome, BLOCK)[0] == pytest.approx(expected_mm, abs=1.5)


@every_engine
def test_gripped_by_a_corner_a_piece_dangles_unless_the_fingers_hold_it(name):
    for torque_n_mm in (0, 20):
        hand = drag(BLOCK, (0, 0, 100), (37.5, 12.5, 7.5), seconds=0.25, hold_s=1, max_torque_n_mm=torque_n_mm)
        simulation = Simulation(Scene([BLOCK], [hand]), engine=name)
        simulation.step(0.35)
        piece = simulation.scene.piece("b")
        corner_mm = piece.position_mm + np.array((37.5, 12.5, 7.5)) @ axes(piece.rotation)
        assert math.dist(corner_mm, hand.to_mm) < 1.5
        assert (degrees_between(piece.rotation, BLOCK.rotation) < 1) == bool(torque_n_mm)


@every_engine
def test_a_disc_that_is_snatched_by_its_rim_follows_and_stops_whirling(name):
    disc = turmbau.cylinder("disc", 20, 4, 10, (0, 0, 2))
    hand = drag(disc, (0, 100, 150), (18, 0, 0), seconds=0.05, hold_s=1, max_force_n=1)
    piece = simulate(Scene([disc], [hand]), 0.7, engine=name).scene.piece("disc")
    assert math.dist(piece.position_mm + np.array((18, 0, 0)) @ axes(piece.rotation), hand.to_mm) < 2
    assert math.hypot(*piece.spin_rad_s) < 35


def test_drawn_at_its_top_a_post_tips_from_the_force_that_its_lever_gives():
    post = block("post", (20, 20, 100), 30, (0, 0, 50))
    for share, fallen in ((0.95, {}), (1.1, {"post": "Ben"})):
        hand = drag(post, (2000, 0, 0), (0, 0, 50), seconds=0.6, max_force_n=share * newtons(30) * 10 / 100)
        assert simulate(Scene([post], [hand])).fallen == fallen


@every_engine
def test_a_sudden_hand_does_not_draw_a_piece_into_one_that_sleeps(name):
    wall = block("wall", (20, 60, 30), 500, (50.5, 0, 15))
    simulation = Simulation(Scene([BLOCK, wall], [drag(BLOCK, (90, 0, 0), seconds=0.1, max_force_n=20)]), engine=name)
    simulation.step(1 / 120)
    first, second = simulation._episode.world.scene.pieces
    assert second.position_mm[0] - first.position_mm[0] > 47.5 - 1.5


@pytest.mark.slow
def test_a_loose_jenga_block_slides_out_and_a_tight_one_stays_or_takes_the_tower_along():
    tower = jenga_tower()
    loose, tight = tower.piece("block-2-1"), tower.piece("block-3-1")
    assert loose.size_mm[2] < tower.piece("block-2-2").size_mm[2]
    assert tower.piece("block-3-2").size_mm[2] < tight.size_mm[2]  # so it bears half of the 45 blocks above

    def ways_mm(hand, seconds=None):
        outcome = simulate(tower.with_actions(hand), seconds)
        ways = {piece.id: np.linalg.norm(moved_mm(outcome, piece)) for piece in tower.pieces}
        assert outcome.engine == "rapier"
        return ways.pop(hand.target), max(ways.values())

    own_mm, others_mm = ways_mm(pulled_out(loose, max_force_n=0.5, hold_s=2), 1.6)  # long enough for it to ring
    assert own_mm > 85 and others_mm < 0.3
    assert max(ways_mm(pulled_out(tight, max_force_n=2))) < 0.3
    assert min(ways_mm(pulled_out(tight, max_force_n=20), 0.4)) > 5


@pytest.mark.parametrize("seed", range(4))
def test_every_jenga_tower_stands_and_has_loose_blocks(seed):
    tower = jenga_tower(seed=seed)
    heights_mm = np.reshape([piece.size_mm[2] for piece in tower.pieces], (18, 3))
    assert np.abs(heights_mm - 15).max() <= 0.5 and tower != jenga_tower(seed=seed + 1)
    bearing = (heights_mm == heights_mm.max(axis=1, keepdims=True)).ravel()
    assert 8 <= (~bearing).sum() <= 18
    bare = tower.with_pieces(piece for piece, bears in zip(tower.pieces, bearing, strict=True) if bears)
    assert turmbau.check(tower, static=True).stands and turmbau.check(bare, static=True).stands


def test_a_piece_that_is_set_down_has_not_fallen_but_one_that_is_dropped_has():
    base, top = block("base", (80, 30, 60), 200, (0, 0, 30)), BLOCK.moved((0, 0, 67.5))
    keys = {"seconds": 0.25, "max_torque_n_mm": 20, "grip_mm": (0, 0, 0)}
    aside = drag(top, (0, 50, 0), hold_s=1, **keys)
    down = drag(top.moved(aside.to_mm), (0, 0, -60), at_s=0.3, **keys)
    assert simulate(Scene([base, top], [aside, down])).fallen == {}
    assert simulate(Scene([base, top], [aside, down]), 0.5).fallen == {}
    assert simulate(Scene([base, top], [drag(top, (0, 50, 0), **keys)])).fallen == {"b": "Ben"}
    too_weak = drag(top, (0, 60, 0), seconds=0.2, hold_s=0.6, max_force_n=0.7 * newtons(18))
    assert simulate(Scene([base, top], [too_weak])).fallen == {"b": "Ben"}


@pytest.mark.long
@every_engine
def test_what_rides_down_on_a_gripped_piece_has_not_fallen_unless_they_are_dropped(name):
    base, tray = block("base", (80, 30, 30), 200, (0, 0, 15)), BLOCK.moved((0, 0, 37.5))
    riders = [block(f"rider-{level}", (20, 20, 6), 2, (0, 0, 48 + 6 * level)) for level in range(2)]
    keys = {"max_torque_n_mm": 50, "grip_mm": (0, 0, 0), "hold_s": 0.8}
    aside = drag(tray, (0, 32, 0), seconds=0.5, **keys)
    for down_mm, fallen in ((30, []), (12, ["b", "rider-0", "rider-1"])):
        down = drag(tray.moved(aside.to_mm), (0, 0, -down_mm), at_s=0.55, seconds=0.25, **keys)
        simulation = Simulation(Scene([base, tray, *riders], [aside, down]), engine=name)
        simulation.step(1.55)  # they have been still for long enough to count as resting
        assert simulation.outcome.fallen == {}
        simulation.step()
        assert simulation.outcome.fallen == dict.fromkeys(fallen, "Ben")


def test_what_topples_with_a_gripped_piece_has_fallen():
    post, cap = block("post", (20, 20, 60), 30, (0, 0, 30)), block("cap", (20, 20, 4), 2, (0, 0, 62), friction=5)
    hand = drag(post, (40, 0, -20), seconds=0.4, max_torque_n_mm=100, rotation=turmbau.turn((0, 1, 0), 90))
    assert simulate(Scene([post, cap], [hand])).fallen == {"cap": "Ben"}


@pytest.mark.parametrize("name", [name for name in installed_engines() if name != "pybullet"])
def test_drawn_across_its_end_a_block_swivels_with_far_less_force_than_slides_it(name):
    """It turns about the point of its axis that takes the least force, with a quarter of its weight on each corner."""
    pivots_mm = np.linspace(-100, 0, 1001)
    rubbing_mm = (np.hypot(37.5 - pivots_mm, 12.5) + np.hypot(37.5 + pivots_mm, 12.5)) / 2
    needed_n = FRICTION * newtons(18) * (rubbing_mm / (37.5 - pivots_mm)).min()

    def turned_deg(force_n):
        hand = drag(BLOCK, (0, 60, 0), (37.5, 0, -7.5), seconds=0.4, max_force_n=force_n)
        piece = simulate(Scene([BLOCK], [hand]), engine=name).scene.piece("b")
        return degrees_between(piece.rotation, BLOCK.rotation)

    assert turned_deg(0.95 * needed_n) < 0.5 and turned_deg(1.05 * needed_n) > 2
    assert turned_deg(10 * needed_n) == pytest.approx(41, abs=3)  # the tractrix: atan sinh(60 / 75) is 41.6°


@pytest.mark.parametrize(
    "make",
    [
        lambda n, by: Drag(by=by, target=by, at_mm=np.array([0, 0, 7]), to_mm=[n(9.1), 0, 7], seconds=n(0.1)),
        lambda n, by: turmbau.Push(by=by, target=by, velocity_mm_s=np.array([n(99.9), n(0), n(0)]), at_s=n(0.01)),
        lambda n, by: Shake(by=by, amplitude_mm=n(9.1), hz=np.int64(9), seconds=n(0.1)),
    ],
)
def test_an_action_made_of_numpys_values_replays_from_its_file(make, tmp_path):
    scene = Scene([block(np.str_("b"), (75, 25, 15), 18, (0, 0, 7.5))], [make(np.float32, np.str_("b"))])
    turmbau.save_scene(scene, tmp_path / "scene.json")
    loaded = turmbau.load_scene(tmp_path / "scene.json")
    assert loaded == scene and simulate(loaded).state_hash == simulate(scene).state_hash


def test_the_hand_that_pulls_the_support_away_is_blamed_and_not_one_that_acts_later():
    post, roof = block("post", (20, 20, 40), 10, (0, 0, 20)), block("roof", (30, 30, 10), 10, (0, 0, 45))
    spare = block("spare", (20, 20, 20), 10, (-32, 0, 10))
    keys = {"seconds": 0.1, "grip_mm": (0, 0, 0), "max_torque_n_mm": 50}
    first, second = drag(post, (1, 0, 0), hold_s=1, **keys), drag(post, (150, 0, 0), at_s=0.15, **keys)
    later = drag(spare, (-5, 0, 0), by="Ana", at_s=0.2, seconds=0.1)
    outcome = simulate(Scene([post, roof, spare], [first, second, later]))
    assert outcome.fallen == {"roof": "Ben"} and outcome.causes["roof"].action.to_mm == second.to_mm


@every_engine
def test_it_replays_from_its_file_and_goes_on_from_the_middle(name, tmp_path):
    hand = drag(BLOCK, (40, 20, 30), (30, 0, 7.5), seconds=0.3, hold_s=0.2, max_torque_n_mm=30)
    scene, file = Scene([BLOCK], [hand]), tmp_path / "drag.json"
    whole = simulate(scene, 0.4, engine=name)
    turmbau.save_scene(scene, file)
    assert simulate(turmbau.load_scene(file), 0.4, engine=name).state_hash == whole.state_hash
    turmbau.save_scene(simulate(scene, 0.15, engine=name).scene, file)
    resumed = simulate(turmbau.load_scene(file), 0.25, engine=name)
    assert moved_mm(resumed, whole.scene.piece("b")) == pytest.approx((0, 0, 0), abs=0.6)
    assert resumed.scene.actions[0].elapsed_s == pytest.approx(0.4)


@every_engine
def test_the_hand_is_empty_once_its_piece_is_removed(name):
    actions = [drag(BLOCK, (50, 0, 0), seconds=20), Shake(by="Ana", amplitude_mm=1, hz=3, seconds=0.1)]
    outcome = simulate(Scene([BLOCK], [*actions, Remove(by="Ana", target="b", at_s=0.05)]), engine=name)
    assert outcome.at_rest and outcome.seconds < 0.2 and not outcome.scene.actions


def test_a_grip_beside_the_piece_is_refused_and_changes_nothing():
    with pytest.raises(InputError, match=r"action 1: at_mm is 1\d\.\d mm off piece 'b'.*\(0, 0, 7.5\)"):
        simulate(Scene([BLOCK], [drag(BLOCK, (10, 0, 0), (0, 25, 0))]))
    simulation = Simulation(Scene([BLOCK]))
    with pytest.raises(InputError, match="off piece"):
        simulation.apply(drag(BLOCK, (10, 0, 0), (0, 0, 30)))
    assert simulation.at_rest


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"max_force_n": -1}, "max_force_n"),
        ({"max_force_n": math.nan}, "max_force_n"),
        ({"seconds": 0}, "seconds"),
        ({"to_mm": (1, 2)}, "to_mm must be three numbers"),
        ({"at_mm": None}, "at_mm must be three numbers"),
        ({"to_mm": (1e6, 0, 0)}, "more seconds"),
        ({"rotation": (0, 0, 0, 0)}, "rotation"),
        ({"grip_mm": (math.inf, 0, 0)}, "grip_mm"),
        ({"target": "c"}, "target"),
        ({"target": ["b"]}, "target must be text"),
        ({"by": 3}, "by must be text"),
        ({"max_force_n": None}, "max_force_n must be a number"),
        ({"at_mm": "007"}, "at_mm must be three numbers"),
    ],
)
def test_bad_values_are_named(keys, told):
    with pytest.raises(InputError, match=told):
        Scene([BLOCK], [Drag(**{"by": "Ben", "target": "b", "at_mm": (0, 0, 7), "to_mm": (9, 0, 7)} | keys)])
