"""Trajectories against closed form, and stepping against one run."""

import gc
import math
import pickle
import random
import tracemalloc
import weakref

import numpy as np
import pytest

import turmbau
from turmbau import InputError, Place, Push, Remove, Scene, Shake, Simulation, Throw, die, simulate
from turmbau.physics import recording, world
from turmbau.physics.engines import open_engine
from turmbau.render.video import film
from turmbau.scene import samples

G = 9810.0


def test_a_flight_is_a_parabola_and_ends_in_the_impact_that_it_should(engine):
    throw = Throw(by="Ada", piece=die("d", (0, 0, 508)), velocity_mm_s=(300, -100, 200))
    trajectory = simulate(Scene(actions=[throw]), 0.5, record_hz=60).trajectory
    landing_s = (200 + math.sqrt(200**2 + 2 * G * 500)) / G
    assert trajectory.ids == ("d",) and trajectory.times_s.tolist() == [frame / 60 for frame in range(31)]
    t = trajectory.times_s[trajectory.times_s < landing_s]
    places = np.column_stack([300 * t, -100 * t, 508 + 200 * t - G * t**2 / 2])
    assert trajectory.positions_mm[: len(t), 0] == pytest.approx(places, abs=1e-6)
    assert trajectory.velocities_mm_s[: len(t), 0, 2] == pytest.approx(200 - G * t, abs=1e-6)
    assert trajectory.rotations[: len(t), 0] == pytest.approx(np.tile((0, 0, 0, 1), (len(t), 1)))
    first = trajectory.impacts[0]
    assert (first.piece, first.other, first.time_s) == ("d", None, pytest.approx(landing_s, abs=1e-5))
    assert first.speed_mm_s == pytest.approx(G * landing_s - 200, rel=1e-4)
    assert first.at_mm == pytest.approx((300 * landing_s, -100 * landing_s, 0), abs=0.01)


def test_an_impact_names_both_pieces_whatever_the_rate(engine):
    scene = Scene([die("low", (0, 0, 8))], [Place(by="Ada", at_s=0.5, piece=die("high", (2, 0, 124)))])
    slow, fast = (simulate(scene, record_hz=hz).trajectory for hz in (1, 120))
    assert slow.impacts == fast.impacts
    first = fast.impacts[0]
    assert (first.piece, first.other) == ("high", "low")
    assert first.time_s == pytest.approx(0.5 + math.sqrt(200 / G), abs=1e-3)
    assert first.speed_mm_s == pytest.approx(math.sqrt(200 * G), rel=0.01)
    assert np.isnan(fast.positions_mm[:60, 1]).all() and fast.positions_mm[60, 1].tolist() == [2, 0, 124]
    assert (fast.positions_mm[:60, 0] == (0, 0, 8)).all() and not fast.velocities_mm_s[:60, 0].any()


def test_a_shake_moves_the_table_and_a_removed_piece_is_gone():
    actions = (Shake(by="Ada", amplitude_mm=2, hz=2, seconds=1), Remove(by="Ben", at_s=0.5, target="yellow-1"))
    outcome = simulate(samples.gate().with_actions(*actions), 1.2, record_hz=25)
    trajectory, t = outcome.trajectory, np.minimum(outcome.trajectory.times_s, 1)
    assert trajectory.times_s == pytest.approx(np.arange(31) / 25, abs=1 / 240)
    assert trajectory.table_offsets_mm[:, 0] == pytest.approx(2 * np.sin(4 * np.pi * t) * np.sin(np.pi * t), abs=1e-9)
    assert (np.isnan(trajectory.positions_mm[:, trajectory.ids.index("yellow-1"), 0]) == (t >= 0.5)).all()
    assert trajectory.scene(-1) == outcome.scene and not trajectory.impacts
    assert pickle.loads(pickle.dumps(outcome)).trajectory.ids == trajectory.ids


@pytest.mark.long
@pytest.mark.parametrize("holding", [True, False])
def test_stepping_and_acting_give_exactly_what_one_run_gives(engine, holding):
    rng, column = random.Random(1), samples.column(3)
    pushes = [Push(by="Ada", at_s=0.1, target="d3", velocity_mm_s=(400, 50, 0))]
    later = [Place(by="Ben", at_s=1.5, piece=die("d5", (5, 0, 50))), Remove(by="Cy", at_s=1.7, target="d1")]
    whole = simulate(column.with_actions(*pushes, *later), 2, holding=holding)
    stepped = Simulation(column.with_actions(*pushes), holding=holding)
    stepped.apply(later[1])
    for _ in range(150):
        stepped.step(0.01)
        if rng.random() < 0.02:
            assert stepped.outcome.scene == stepped.scene  # looking changes nothing
    stepped.apply(Place(by="Ben", piece=later[0].piece))
    for seconds in (0.003, 0.297, 0, 0.2):
        stepped.step(seconds)
    assert stepped.outcome == whole and whole.fallen["d3"] == "Ada" and whole.fallen["d2"] == "Cy"
    for name in ("times_s", "positions_mm", "rotations", "velocities_mm_s", "spins_rad_s"):
        assert np.array_equal(*(getattr(each.trajectory, name) for each in (stepped.outcome, whole)), equal_nan=True)
    assert stepped.outcome.trajectory.impacts == whole.trajectory.impacts


def test_a_refused_action_changes_nothing():
    scene = samples.column(2).with_actions(Push(by="Ada", target="d2", velocity_mm_s=(300, 0, 0)))
    simulation = Simulation(scene)
    simulation.step(0.05)
    for action, cause in (
        (Remove(by="Ben", target="d9"), "unknown target"),
        (Place(by="Ben", piece=die("d3", (0, 0, 9))), "overlap"),
        ({"do": "push"}, "takes an action"),
    ):
        with pytest.raises(InputError, match=cause):
            simulation.apply(action)
    simulation.step()
    assert simulation.outcome == simulate(scene)


def test_a_long_rest_costs_nothing_until_its_frames_are_asked_for():
    outcome = simulate(samples.gate(), 1e7)
    with pytest.raises(InputError, match="at most 10,000,000 poses"):
        outcome.trajectory  # noqa: B018
    with pytest.raises(InputError, match="record_hz was None"):
        simulate(samples.gate(), record_hz=None).trajectory  # noqa: B018
    with pytest.raises(InputError, match="record_hz must be between"):
        simulate(samples.gate(), record_hz=500)


def peak_mb(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_a_long_trajectory_takes_memory_only_for_the_array_that_is_read(tmp_path):
    outcome = simulate(samples.column(10), 1000)  # its arrays hold 31 MB, and its positions 7.2 MB
    assert peak_mb(lambda: (outcome.trajectory.save(tmp_path / "t.npz"), outcome.trajectory.scene(-1))) < 3
    assert 7.2 < peak_mb(lambda: outcome.trajectory.positions_mm) < 8


def test_pieces_that_rest_beside_a_moving_one_take_little_memory():
    resting = [die(f"d{n}", (30 * (n % 10), 30 * (n // 10), 8)) for n in range(100)]
    scene = Scene([*resting, die("falling", (-500, 0, 6000))])
    outcome = simulate(scene, 1, record_hz=120)
    assert len(pickle.dumps(outcome)) < outcome.trajectory.positions_mm.nbytes / 2


def test_a_run_past_the_limit_keeps_no_states(monkeypatch):
    monkeypatch.setattr(recording, "_MOST_POSES", 10)
    simulation = Simulation(Scene([die("d", (0, 0, 6000))]))
    simulation.step(0.3)
    early = simulation.outcome
    simulation.step(0.7)
    assert len(early.trajectory.times_s) == 10 and len(pickle.dumps(simulation.outcome)) < len(pickle.dumps(early))
    with pytest.raises(InputError, match="at most 10 poses"):
        simulation.outcome.trajectory  # noqa: B018


@pytest.mark.slow
@pytest.mark.parametrize("hz", [7, 48])
def test_the_arrays_the_file_and_the_scenes_all_show_what_was_simulated(hz, tmp_path):
    actions = [
        Push(by="Ada", at_s=0.1, target="d3", velocity_mm_s=(500, 50, 0)),
        Remove(by="Ben", at_s=1.5, target="d3"),
        Place(by="Ben", at_s=1.6, piece=die("n", (90, 0, 30))),
        Shake(by="Cy", at_s=1.7, amplitude_mm=2, hz=2, seconds=0.5),
    ]
    scene = Scene([*samples.column(3).pieces, die("far", (500, 0, 8))], actions)
    trajectory, stepped = simulate(scene, 2.5, record_hz=hz).trajectory, Simulation(scene, record_hz=None)
    for frame, time_s in enumerate(trajectory.times_s):
        stepped.step(time_s - stepped.seconds)
        if any(action.at_s == pytest.approx(time_s) for action in actions):
            continue  # the frame has that action done, and the stepped scene has it due
        shown = trajectory.scene(frame)
        assert shown.pieces == stepped.scene.pieces
        places = [trajectory.ids.index(piece.id) for piece in shown.pieces]
        assert np.flatnonzero(np.isfinite(trajectory.rotations[frame, :, 0])).tolist() == places
        expected = np.array([piece.position_mm for piece in shown.pieces])
        assert trajectory.positions_mm[frame, places] == pytest.approx(expected)
    there = np.isfinite(trajectory.positions_mm[..., 0])
    arriving = zip(trajectory.ids, there.argmax(axis=0), strict=True)
    assert film._as_they_arrive(trajectory) == [trajectory.scene(frame).piece(id) for id, frame in arriving]
    assert {*map(tuple, film._places_visited(trajectory))} == {(*at, 8) for at in trajectory.positions_mm[there]}
    trajectory.save(tmp_path / "t.npz")
    with np.load(tmp_path / "t.npz") as saved:
        for name in ("times_s", "positions_mm", "rotations", "velocities_mm_s", "spins_rad_s", "table_offsets_mm"):
            assert np.array_equal(saved[name], getattr(trajectory, name), equal_nan=True)
        assert tuple(saved["ids"]) == trajectory.ids and len(saved["impact_pieces"]) == len(trajectory.impacts) > 0


def test_a_frames_scene_goes_on_as_the_run_did(engine):
    throw = Throw(by="Ada", piece=die("x", (0, 200, 900)), velocity_mm_s=(300, 0, 0), spin_rad_s=(0, 0, 3))
    scene = samples.column(1).with_actions(throw, Shake(by="Ben", amplitude_mm=25, hz=3, seconds=0.4))
    whole = simulate(scene, 0.4)
    rest = simulate(whole.trajectory.scene(6), 0.2)
    assert abs(whole.scene.piece("d1").position_mm[0] - whole.trajectory.positions_mm[6, 0, 0]) > 10
    for piece in whole.scene.pieces:
        assert rest.scene.piece(piece.id).position_mm == pytest.approx(piece.position_mm, abs=0.5)
        assert rest.scene.piece(piece.id).spin_rad_s == pytest.approx(piece.spin_rad_s, abs=0.1)


def test_a_dropped_simulation_frees_its_engine(engine, monkeypatch):
    opened = []

    def watched(*arguments):
        opened.append(weakref.ref(mover := open_engine(*arguments)))
        return mover

    monkeypatch.setattr(world, "open_engine", watched)
    pushes = [Push(by=by, target="d2", velocity_mm_s=(speed, 0, 0)) for by, speed in (("Ada", 1), ("Ben", 600))]
    gc.disable()
    try:
        outcome = turmbau.simulate(samples.column(2).with_actions(*pushes), 0.1)
        assert outcome.fallen and not outcome.at_rest
        assert len(opened) > 1 and not any(mover() for mover in opened)  # those of blame's replays too
    finally:
        gc.enable()
