"""A piece that rolls alone: in closed form, as the engines have it, and without anyone waiting for it."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from turmbau import Blow, Push, Scene, Simulation, Table, Throw, ball, block, cylinder, simulate, turn
from turmbau.physics.engines import ENGINES_FOR_FEW, installed_engines
from turmbau.physics.episode import replay
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ
from turmbau.play.table import LiveTable

BRAKING_MM_S2 = 5 / 7 * 0.002 * GRAVITY_MM_S2
POST = block("post", (8, 24, 60), 2, (300, 0, 30))


def rolled(speed, y=0, by="Ada", id="ball", twist=0):
    piece = ball(id, 20, 30, (0, y, 20))
    return Throw(by=by, piece=piece, velocity_mm_s=(speed, 0, 0), spin_rad_s=(0, speed / 20, twist))


@pytest.mark.slow
def test_a_ball_that_rolls_for_over_half_a_minute_comes_to_rest_where_it_should():
    outcome = simulate(Scene([], [rolled(500)]), record_hz=None)
    assert outcome.at_rest
    assert outcome.seconds == pytest.approx(500 / BRAKING_MM_S2, abs=0.3)
    assert outcome.max_drift_mm == pytest.approx(500**2 / (2 * BRAKING_MM_S2), rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("engine", [name for name in ENGINES_FOR_FEW if name in installed_engines()])
@pytest.mark.parametrize("twist", [0, 1, None])
def test_the_closed_form_ends_where_an_engine_does(engine, twist):
    log = cylinder("log", 20, 50, 30, (0, 0, 20), turn((1, 0, 0), 90))
    throw = rolled(30, twist=twist or 0)
    if twist is None:
        throw = Throw(by="Ada", piece=log, velocity_mm_s=throw.velocity_mm_s, spin_rad_s=throw.spin_rad_s)
    ours, theirs = (simulate(Scene([], [throw]), holding=holding, engine=engine) for holding in (True, False))
    assert theirs.at_rest
    assert theirs.max_drift_mm == pytest.approx(ours.max_drift_mm, rel=0.1)


@pytest.mark.slow
def test_skipping_to_the_end_changes_nothing():
    scene = Scene([POST], [rolled(150, y=100, twist=3), rolled(90, y=-100, id="other")])
    skipped = replay(scene.with_actions(), scene.actions, engine="mujoco")
    assert skipped.world.at_rest
    assert skipped.world.scene == simulate(scene).scene


@pytest.mark.slow
def test_nothing_is_skipped_on_the_way_to_a_piece():
    far = block("post", (8, 24, 60), 2, (2000, 0, 30))
    assert replay(Scene([far]), [rolled(600)], engine="mujoco").fallen == {"post"}


@pytest.mark.slow
def test_the_ball_that_hits_is_blamed_and_not_the_one_that_passes():
    scene = Scene([POST], [rolled(400, y=100, by="Ben", id="other"), rolled(400)])
    assert simulate(scene, record_hz=None).fallen == {"post": "Ada"}


@pytest.mark.slow
def test_a_live_table_does_not_wait_for_a_ball_that_is_out_of_sight():
    with ThreadPoolExecutor(1) as worker:
        table, ticks = LiveTable(Scene([POST]), worker), 0
        table.act(rolled(900))
        while table.moving:
            table.step()
            ticks += 1
    assert ticks < 4 * TICK_HZ
    assert table.scene == simulate(Scene([POST], [rolled(900)]), record_hz=None).scene
    assert [collapse.causes["post"].by for collapse in table.take_collapses()] == ["Ada"]


@pytest.mark.parametrize(
    "action",
    [Push(by="Ben", target="ball", velocity_mm_s=(0, 70, 0)), Blow(by="Ben", at_mm=(10, 0, 20), heading_deg=90)],
)
def test_a_rolling_ball_still_feels_what_is_done_to_it(action):
    simulation = Simulation(Scene([], [rolled(20)]))
    simulation.step(0.2)
    simulation.apply(action)
    simulation.step(0.3)
    assert simulation.scene.piece("ball").velocity_mm_s[1] > 40


def test_a_slope_speeds_it_up():
    after = simulate(Scene([], [rolled(50)], table=Table(tilt_deg=2)), 0.5).scene.piece("ball")
    gain = 5 / 7 * GRAVITY_MM_S2 * math.sin(math.radians(2)) - BRAKING_MM_S2
    assert after.velocity_mm_s[0] == pytest.approx(50 + gain / 2, rel=0.02)


def test_a_ball_s_impacts_are_on_its_surface():
    dropped = ball("ball", 20, 30, (0, 0, 120), turn((1, 2, 3), 50))
    first = simulate(Scene([dropped]), 0.2).trajectory.impacts[0]
    assert first.speed_mm_s == pytest.approx(math.sqrt(2 * GRAVITY_MM_S2 * 100), rel=0.01)
    assert first.at_mm == pytest.approx((0, 0, 0), abs=0.5)
    hit = next(each for each in simulate(Scene([POST], [rolled(900)]), 0.4).trajectory.impacts if each.other)
    assert (hit.piece, hit.other, hit.at_mm[0]) == ("ball", "post", pytest.approx(296, abs=0.5))


@pytest.mark.slow
def test_a_heap_that_statics_cannot_vouch_for_does_not_keep_the_table_waiting(monkeypatch):
    for verdict in ("surely_stands", "might_stand"):
        monkeypatch.setattr(f"turmbau.physics.statics.structure.Structure.{verdict}", False)
    episode = replay(Scene([POST]), [rolled(600, y=100)], engine="mujoco")
    assert episode.world.at_rest
    assert episode.world.work < 2 * TICK_HZ
