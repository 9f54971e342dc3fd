"""Rapier on large structures: they wake without a jump, fall without passing through each other, and come to rest."""

import numpy as np
import pytest

from turmbau import Push, Scene, block, cylinder, die, simulate
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import separate
from turmbau.physics.bodies import POSITION, REST_TICKS, VELOCITY, Body, Motion
from turmbau.physics.engine_choice import engine_for
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ
from turmbau.scene import buildings, samples
from turmbau.studies.laws.bench import Bench


def touched(scene):
    return scene.with_actions(Push(by="Ben", target=scene.tower[-1].id, velocity_mm_s=(13, 7, 0)))


def pillars(count):
    return Scene([cylinder(f"p{n}", 8, 30, 5, (20 * (n % 30), 20 * (n // 30), 15)) for n in range(count)])


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        (touched(samples.wall(8, 6)), "mujoco"),
        (touched(samples.wall(7, 7)), "rapier"),
        (pillars(500), "mujoco"),
        (pillars(501), "rapier"),
    ],
)
def test_it_is_the_default_for_many_pieces(scene, expected):
    assert engine_for(scene, None) == expected


@pytest.mark.slow
@pytest.mark.parametrize("tower", [samples.jenga(), buildings.round_tower(30), buildings.square_tower(60)])
def test_a_tower_that_wakes_neither_sags_nor_jumps_and_is_held_again(tower):
    heights_mm = []
    for world in Bench(holding=True).watch(touched(tower), 2):
        heights_mm.append(world.rows[1][:, POSITION][:, 2])
    rises_mm = np.array(heights_mm) - heights_mm[0]
    assert world.engine == "rapier" and world.ticks > 0
    assert rises_mm.min() > -0.02 and rises_mm.max() < 0.0005 * heights_mm[0].max()
    assert all(body.hold for body in world.bodies.values())


@pytest.mark.slow
def test_a_wall_does_not_ring_in_step_with_the_looks_at_it():
    assert Bench(holding=False).run(touched(samples.wall(10, 8)), 1.5).at_rest


@pytest.mark.long
def test_a_tall_tower_that_survives_a_blow_stops_ringing():
    blow = [Push(by="Ben", target=f"plank-{n}-1", velocity_mm_s=(5000, 0, 0)) for n in (3, 5, 7, 9, 11, 13, 15, 2)]
    outcome = simulate(buildings.round_tower(200, 6).with_actions(*blow), 3)
    assert outcome.at_rest and not outcome.fallen


@pytest.mark.slow
def test_dominoes_on_a_curve_do_not_pass_through_each_other():
    run = buildings.toppled(buildings.domino_run(60), "Ben")
    motion = simulate(run, record_hz=TICK_HZ).trajectory
    pieces = [run.piece(id) for id in motion.ids]
    for positions_mm, rotations in zip(motion.positions_mm, motion.rotations, strict=True):
        boxes = Boxes.posed(pieces, positions_mm, rotations)
        first, second = boxes.near_pairs(0)
        assert separate(boxes[first], boxes[second]).widest.min(initial=0) > -buildings.DOMINO_MM[0] / 3


@pytest.mark.slow
def test_a_wave_of_dominoes_is_as_fast_as_in_mujoco():
    run, arrivals_s = buildings.toppled(buildings.domino_run([(0, 0), (28 * 29, 0)]), "Ben"), []
    for engine in ("rapier", "mujoco"):
        motion = simulate(run, 1.6, engine=engine, record_hz=TICK_HZ).trajectory
        is_down = motion.positions_mm[:, motion.ids.index("domino-30"), 2] < 20
        arrivals_s.append(motion.times_s[is_down][0])
    assert arrivals_s[0] == pytest.approx(arrivals_s[1], rel=0.05)


@pytest.mark.long
def test_a_tall_stack_that_lands_on_its_stump_does_not_spring_back():
    energies = []
    for world in Bench(holding=True).watch(buildings.knocked_down(buildings.square_tower(200), "Ben"), 0.5):
        rows = world.rows[1]
        energies.append((rows[:, VELOCITY] ** 2).sum() / 2 + GRAVITY_MM_S2 * rows[:, POSITION][:, 2].sum())
    assert (energies - np.minimum.accumulate(energies)).max() < 0.02 * energies[0]
    assert energies[-1] < 0.9 * energies[0]


@pytest.mark.parametrize(("way_mm", "rests"), [(0.0, True), (3.0, False)])
def test_a_piece_that_is_quick_at_every_look_rests_only_if_it_gets_nowhere(way_mm, rests):
    piece = die("d", (0, 0, 8))
    body = Body(piece, Motion.of(piece))
    for leg in range(1, 2 * REST_TICKS // 12):
        body.set_motion(Motion((leg * way_mm, 0, 8), piece.rotation, (30, 0, 0)))
        body.has_moved(12)
    assert body.rests is rests


@pytest.mark.parametrize("edge_radius_mm", [0, 2])
def test_a_block_does_not_hang_between_two_that_are_flush_with_it(edge_radius_mm):
    walls = [block(f"wall{x}", (40, 40, 60), 100, (x, 0, 30), edge_radius_mm=edge_radius_mm) for x in (-30, 30)]
    scene = Scene([*walls, block("loose", (20, 20, 20), 10, (0, 0, 45), edge_radius_mm=edge_radius_mm)])
    assert simulate(scene, 0.1, engine="rapier", holding=False).scene.piece("loose").position_mm[2] < 20
