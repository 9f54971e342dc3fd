"""A scene file determines its simulation, even one that was saved in mid-motion."""

import math
from pathlib import Path

import msgspec
import pytest

import turmbau
from turmbau import Blow, PullPaper, Push, Scene, Shake, Simulation, Slap, Throw, check, die, load_scene, simulate
from turmbau.scene import samples

STORED = Path(__file__).parents[1] / "stored"
LONE = Scene([die("d", (0, 0, 8))])
TOSS = Throw(by="Ada", piece=die("d", (0, 0, 300)), velocity_mm_s=(300, 0, 500), spin_rad_s=(3, 5, 7))


def through_a_file(scene, folder):
    turmbau.save_scene(scene, folder / "scene.json")
    return load_scene(folder / "scene.json")


@pytest.mark.parametrize(("saved_with", "opened_with"), [(0.7, 0.3), (0.3, 0.7)])
def test_a_saved_scene_keeps_its_bounce_under_any_set(saved_with, opened_with, tmp_path, engine):
    with turmbau.using_set(bounce=saved_with):
        turmbau.save_scene(turmbau.Scene([die("d", (0, 0, 208))]), tmp_path / "drop.json")
    with turmbau.using_set(bounce=opened_with):
        trajectory = simulate(load_scene(tmp_path / "drop.json"), 0.5, record_hz=120).trajectory
    rebound_mm = trajectory.positions_mm[trajectory.times_s > 0.21, 0, 2].max() - 8
    assert math.sqrt(rebound_mm / 200) == pytest.approx(saved_with, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scene", "cut_s", "end_s"),
    [
        (Scene().with_actions(TOSS), 0.1, 0.25),
        (LONE.with_actions(Push(by="Ada", target="d", velocity_mm_s=(800, 300, 0))), 0.05, 1),
        (LONE.with_actions(Push(by="Ada", at_s=0.3, target="d", velocity_mm_s=(400, 0, 0))), 0.1, 1),
        (LONE.with_actions(Shake(by="Ada", amplitude_mm=12, hz=4, seconds=0.6)), 0.275, 1),
        (LONE.with_actions(Slap(by="Ada", amplitude_mm=1)), 0.025, 0.075),
        (LONE.with_actions(Blow(by="Ada", at_mm=(-50, 0, 8), speed_mm_s=14000, seconds=0.3)), 0.15, 1),
        (Scene(LONE.pieces, [PullPaper(by="Ada", speed_mm_s=1200)], paper=samples.gate_on_paper().paper), 0.05, 1),
    ],
    ids=["flight", "slide", "later push", "shake", "slap", "blow", "paper"],
)
def test_stopping_saving_loading_and_going_on_gives_what_one_run_gives(scene, cut_s, end_s, tmp_path, engine):
    whole, first_part = simulate(scene, end_s).scene.piece("d"), simulate(scene, cut_s).scene
    loaded = through_a_file(first_part, tmp_path)
    assert loaded == first_part
    went_on = simulate(loaded, end_s - cut_s).scene.piece("d")
    assert math.dist(whole.position_mm, loaded.piece("d").position_mm) > 0.3
    assert went_on.position_mm == pytest.approx(whole.position_mm, abs=0.1)
    assert went_on.velocity_mm_s == pytest.approx(whole.velocity_mm_s, abs=1)
    assert abs(sum(a * b for a, b in zip(went_on.rotation, whole.rotation, strict=True))) > 0.9999


def test_a_scene_at_rest_has_no_motion_and_no_actions_left(tmp_path, engine):
    for holding in (True, False):
        turmbau.save_scene(simulate(Scene().with_actions(TOSS), holding=holding).scene, tmp_path / "end.json")
        assert not any(key in (tmp_path / "end.json").read_text() for key in ("velocity", "spin", "actions"))


def test_an_action_that_will_be_refused_is_not_among_those_to_come():
    simulation = Simulation(LONE)
    for target in ("nobody", "d"):
        simulation.apply(Push(by="Ada", at_s=1, target=target, velocity_mm_s=(1, 0, 0)))
    simulation.step(0.25)
    assert [(action.target, action.at_s) for action in simulation.scene.actions] == [("d", 0.75)]


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize("motion", [{"velocity_mm_s": (50, 0, 0)}, {"spin_rad_s": (0, 0, 4)}])
def test_a_moving_scene_does_not_stand(static, motion):
    report = check(Scene([die("d", (0, 0, 8)).moved((0, 0, 8), **motion)]), static=static)
    assert (report.stands, report.ok, report.moving) == (False, False, ("d",))
    assert static or check(report.scene).stands


def test_check_lets_a_moving_scene_end_where_it_would_at_any_heading(engine):
    sliding = die("d", (9, 5, 8), turmbau.turn((0, 0, 1), 40))
    report = check(Scene([msgspec.structs.replace(sliding, velocity_mm_s=(0, 500, 0))]))
    assert report.scene.piece("d").position_mm == pytest.approx((9, 5 + 500**2 / 9810, 8), abs=0.8)


@pytest.mark.parametrize("speed", [math.nan, 1e9])
def test_an_absurd_motion_is_refused(speed):
    with pytest.raises(turmbau.InputError, match="velocity_mm_s must be between"):
        die("d", (0, 0, 8)).moved((0, 0, 8), velocity_mm_s=(speed, 0, 0))


def test_a_stored_version_4_scene_opens_whole():
    scene = load_scene(STORED / "scene-4.json")
    assert scene.bounce == 0.6 and scene.piece("d").spin_rad_s == pytest.approx((3, 5, 7), abs=0.01)
    assert [(type(action), action.elapsed_s) for action in scene.actions] == [(Shake, pytest.approx(0.1))]
