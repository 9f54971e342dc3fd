import math

import numpy as np
import pytest

import turmbau
from turmbau import InputError, corbelled_dome, domino_run, knocked_down, pyramid, round_tower, square_tower, wall
from turmbau.base.arrays import UP
from turmbau.geometry.facts import find_facts
from turmbau.geometry.overlaps import overlaps
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics import static_verdict


def arc(radius_mm, degrees):
    angles = np.radians(np.linspace(0, degrees, 200))
    return radius_mm * np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(
    ("build", "given", "count", "height_mm", "supports"),
    [
        (square_tower, (5,), 10, 39, {2}),
        (square_tower, (3, 4), 12, 23.4, {4}),
        (round_tower, (4,), 32, 31.2, {2}),
        (round_tower, (3, 3), 9, 23.4, {2}),
        (round_tower, (2, 25), 50, 15.6, {2}),
        (wall, (4, 5), 20, 39, {1, 2}),
        (pyramid, (4,), 30, 80, {4}),
        (corbelled_dome, (2,), 17, 23.4, {2, 8}),
        (corbelled_dome, (12,), 97, 101.4, {2, 8}),
        (domino_run, (60,), 60, 48, set()),
    ],
)
def test_a_building_has_exact_joints_and_stands_without_friction(build, given, count, height_mm, supports):
    with turmbau.using_set(friction=0):
        scene = build(*given)
    facts = find_facts(scene.tower)
    assert (len(scene.pieces), facts.height_mm, scene.friction) == (count, pytest.approx(height_mm), 0)
    assert not list(overlaps(solids_of(scene.tower), 1e-9))
    assert {len(below) for id, below in facts.supports.items() if not facts.pieces[id].on_floor} == supports
    assert all(facts.pieces[id].top_mm != piece.top_mm for piece in facts.pieces.values() for id in piece.touches)
    assert static_verdict(scene) is True


def test_a_square_tower_tips_as_one_block_but_for_its_lowest_uphill_plank():
    lever_mm, height_mm = 45 + 23.5 / 2 - 45 / 79, (80 * 20 * 7.8 - 3.9) / 79
    margin_deg = turmbau.check(square_tower(40)).tilt_margin_deg
    assert margin_deg == pytest.approx(math.degrees(math.atan(lever_mm / height_mm)), abs=0.1)


def test_a_wall_has_flush_ends():
    solids = solids_of(wall(3, 4).tower)
    assert solids.lows[::3, 0] == pytest.approx([-148.25] * 4) and solids.highs[2::3, 0] == pytest.approx([148.25] * 4)


@pytest.mark.slow
def test_the_usual_dome_stands_and_lets_no_rain_in():
    dome = corbelled_dome()
    drops = np.array([(*place, 1000) for radius in range(0, 140, 10) for place in arc(radius, 360)[3::9]])
    assert np.isfinite(solids_of(dome.tower).ray_entries(drops, -UP).min(axis=1)).all()
    assert dome.pieces[0].size_mm == pytest.approx((117.4, 23.5, 7.8)) and static_verdict(dome) is True


def test_dominoes_are_evenly_spaced_and_face_along_their_path():
    solids = solids_of(domino_run(arc(200, 180), spacing_mm=25).tower)
    angles = np.arange(26) * 25 / 200
    assert solids.centres[:, :2] == pytest.approx(200 * np.column_stack([np.cos(angles), np.sin(angles)]), abs=0.01)
    assert solids.axes[:, 0, :2] == pytest.approx(np.column_stack([-np.sin(angles), np.cos(angles)]), abs=0.01)
    assert len(domino_run([(0, 0), (280, 0)]).pieces) == 11 and len(domino_run([(0, 0), (5, 0)]).pieces) == 1
    assert len(domino_run(arc(200, 360)).pieces) == int(2 * math.pi * 200 / 28)


def test_the_spiral_is_even_and_compact():
    centres = solids_of(domino_run(np.int64(1000)).tower).centres
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1) == pytest.approx([28] * 999, abs=0.05)
    assert np.abs(centres).max() < 750


@pytest.mark.slow
@pytest.mark.parametrize("spacing_mm", [20, 40])
def test_the_wave_gets_round_the_sharpest_bend(spacing_mm):
    run = turmbau.toppled(domino_run(arc(spacing_mm / math.radians(19.5), 160), spacing_mm), by="Ben")
    assert turmbau.simulate(run, engine="rapier").fallen == {piece.id: "Ben" for piece in run.pieces}


@pytest.mark.parametrize("tower", [round_tower(12), square_tower(30), wall(6, 10), pyramid(6), corbelled_dome(8)])
def test_a_knock_drives_twelve_low_pieces_outward(tower):
    pushes = knocked_down(tower, by="Ben", at_s=0.5).actions
    assert len({push.target for push in pushes}) == 12 and {(push.by, push.at_s) for push in pushes} == {("Ben", 0.5)}
    is_wall = not any(piece.position_mm[1] for piece in tower.pieces)
    assert {push.velocity_mm_s for push in pushes} == {(0, 3000, 0) if is_wall else (3000, 0, 0)}
    x, _, z = np.transpose([tower.piece(push.target).position_mm for push in pushes])
    assert x.mean() > 0 and z.min() > 7.8 and z.max() < 101


@pytest.mark.long
@pytest.mark.parametrize(("tower", "seconds"), [(round_tower(60), 1.2), (square_tower(100), 2)])
def test_a_knock_brings_a_heavy_tower_down(tower, seconds):
    (simulation := turmbau.Simulation(knocked_down(tower, by="Ben"), engine="rapier", record_hz=None)).step(seconds)
    before, after = (np.mean([piece.position_mm[2] for piece in each.pieces]) for each in (tower, simulation.scene))
    assert after < before / 2


@pytest.mark.parametrize(
    ("build", "given", "told"),
    [
        (round_tower, (10**12,), "8000000000000 are more than the limit of 5000"),
        (square_tower, (2501,), "limit of 5000"),
        (wall, (10**9, 10**9), "limit of 5000"),
        (pyramid, (25,), "5525 are more"),
        (corbelled_dome, (625,), "5001 are more"),
        (domino_run, (10**12,), "limit of 5000"),
        (domino_run, ([(0, 0), (9e6, 0)],), "limit of 5000"),
        (round_tower, (0,), "layers must be at least 1, not 0"),
        (round_tower, (5, 2), "around must be at least 3"),
        (square_tower, (5, 5), "across must be between 2 and 4"),
        (wall, (2.5, 3), "across must be a whole number"),
        (pyramid, (True,), "layers must be a whole number"),
        (domino_run, (10, 60), "spacing_mm must be between 20 and 40"),
        (domino_run, (10, "wide"), "spacing_mm must be a number"),
        (domino_run, ("spiral",), "at least two points"),
        (domino_run, ([(0, 0, 0), (100, 0, 0)],), r"points \(x, y\)"),
        (domino_run, ([(0, 0), (math.nan, 0)],), "not nan"),
        (domino_run, ([(0, 0), (90, 0), (90, 0)],), "point 3 is the same"),
        (domino_run, ([(0, 0), (300, 0), (0, 50)],), r"bend near \(2[89]\d, -?\d+\) is too sharp; .* radius of 81 mm"),
        (domino_run, ([(0, 0), (300, 0), (0, 0)],), "too sharp"),
        (domino_run, ([(-600, -600), (300, 300), (0, 700), (-300, 300), (600, -600)],), "crosses itself"),
        (knocked_down, (turmbau.Scene(), "Ben"), "no piece to push"),
    ],
)
def test_what_cannot_be_built_is_refused(build, given, told):
    with pytest.raises(InputError, match=told):
        build(*given)
