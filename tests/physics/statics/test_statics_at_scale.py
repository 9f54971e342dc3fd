"""Margins in any heading and at any size, and what is solved again."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import linprog, minimize_scalar

from turmbau import Scene, Table, block, turn
from turmbau.base.errors import Cancelled
from turmbau.base.progress import watching_progress
from turmbau.geometry.contacts import FLOOR, find_contacts
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics import margins, programs, rulings, stability, stands_on, static_verdict, structures
from turmbau.physics.statics.assemblies import as_one
from turmbau.physics.statics.symmetry import turns_onto_itself
from turmbau.scene import buildings, samples
from turmbau.scene.pieces import carried, upwards
from turmbau.scene.rotations import ZERO, Y
from turmbau.studies.random_towers import random_blocks
from turmbau.studies.witnesses import stands_in_simulation


def degrees(slope):
    return math.degrees(math.atan(slope))


def turned(scene, by_deg):
    return scene.with_pieces(carried(scene.pieces, (31, -17, 0), by_deg))


@pytest.fixture
def solves(monkeypatch):
    rulings.forget()
    runs, run = [], programs._run
    monkeypatch.setattr(programs, "_run", lambda solver: runs.append(1) or run(solver))
    return runs


@pytest.mark.parametrize("heading_deg", [0, 23])
@pytest.mark.parametrize(
    ("scene", "slope", "failure"),
    [
        (samples.jenga([(-1, 0, 1)] * 6), 0.5, "slides"),
        (samples.wall(12, 12), 1 / 12, "tips"),
        (replace(samples.wall(4, 2, 3), friction=0.2), 0.2, "slides"),
        (buildings.pyramid(7), 0.5, "slides"),
        (replace(buildings.pyramid(4), table=Table(friction=0.9)), 0.5, "slides"),
        (replace(buildings.pyramid(4), table=Table(friction=0.15)), 0.15, "slides"),
        pytest.param(buildings.corbelled_dome(30), 0.5, "slides", marks=pytest.mark.slow),
        (buildings.domino_run(150), 8 / 48, "tips"),
    ],
    ids=["jenga", "flush wall", "thick wall", "pyramid", "rough table", "smooth table", "dome", "dominoes"],
)
def test_a_building_has_its_closed_form_margin(scene, slope, failure, heading_deg):
    found = stability(turned(scene, heading_deg))
    assert (found.stands, found.weakest_joint.failure) == (True, failure)
    assert found.tilt_margin_deg == pytest.approx(degrees(slope), abs=0.01)


@pytest.mark.parametrize("downhill_deg", [10, 135, 260])
def test_a_tilted_table_takes_its_tilt_from_the_margin(downhill_deg):
    pyramid = replace(buildings.pyramid(4), table=Table(tilt_deg=11, downhill_deg=downhill_deg))
    assert stability(pyramid).tilt_margin_deg == pytest.approx(degrees(0.5) - 11, abs=0.01)
    wall = replace(samples.wall(9, 8), table=Table(tilt_deg=3, downhill_deg=downhill_deg))
    _, y, z = wall.table.down
    assert stability(wall).tilt_margin_deg == pytest.approx(
        math.degrees(math.asin((-z - 8 * abs(y)) / math.hypot(1, 8))), abs=0.02
    )


@pytest.mark.parametrize("heading_deg", [7, 52, 200])
def test_one_light_piece_that_tips_just_before_a_heavy_building_slides_is_found(heading_deg):
    """It bridges the joint between two stones, so it is solved with them."""
    stones = [block(f"s{n}", (100, 200, 20), 5e4, (100 * n - 50, 0, 10)) for n in (0, 1)]
    post = carried([block("post", (9.8, 30, 20), 0.05, (0, 0, 30))], ZERO, heading_deg)
    found = stability(Scene([*stones, *post]))
    assert found.tilt_margin_deg == pytest.approx(degrees(0.49), abs=0.1)
    assert (found.weakest_joint.piece, found.weakest_joint.failure) == ("post", "tips")


def test_a_weak_piece_high_on_a_tower_is_found_though_the_foot_is_tried_first():
    tower = buildings.square_tower(40, 4)
    post = block("post", (40, 4, 80), 0.5, (0, 0, 40 * buildings.PLANK_MM[2] + 40))
    found = stability(turned(tower.with_pieces([*tower.pieces, post]), 33))
    assert (found.tilt_margin_deg, found.weakest_joint.piece) == (pytest.approx(degrees(4 / 80), abs=0.05), "post")


def farthest_slope(scene, heading):
    """By a linear program that shares only the contacts with statics. Its cones have 48 sides, and are 0.2% narrow."""
    pieces, columns = scene.pieces, []
    angles = np.linspace(0, math.tau, 48, endpoint=False)
    forces = np.column_stack([scene.friction * np.cos(angles), scene.friction * np.sin(angles), np.ones(48)])
    for contact in find_contacts(solids_of(pieces)):
        for point in contact.points if contact.normal[2] > 0.5 else ():
            column = np.zeros((48, len(pieces), 6))
            for index, sign in ((contact.upper, 1), (contact.lower, -1)):
                if index != FLOOR:
                    column[:, index] = sign * np.hstack([forces, np.cross(point - pieces[index].position_mm, forces)])
            columns.append(column.reshape(48, -1))
    along_x, along_y, weights = (np.outer([each.mass_g for each in pieces], np.eye(6)[k]).ravel() for k in range(3))
    effects = np.vstack([along_x, along_y, *columns]).T
    costs = np.append([-math.cos(heading), -math.sin(heading)], np.zeros(effects.shape[1] - 2))
    return -linprog(costs, A_eq=effects, b_eq=weights, bounds=[(None, None)] * 2 + [(0, None)] * (len(costs) - 2)).fun


@pytest.mark.long
@pytest.mark.parametrize("seed", [5, 7])
def test_the_cones_agree_with_an_independent_linear_program_and_bound_the_margin(seed, monkeypatch):
    scene = Scene(random_blocks(random.Random(seed), 5, 3))
    step = math.tau / 16
    worst = min(step * np.arange(16), key=lambda heading: farthest_slope(scene, heading))
    bounds, options = (worst - step, worst + step), {"xatol": 1e-3}
    least = minimize_scalar(lambda heading: farthest_slope(scene, heading), bounds=bounds, options=options).fun
    assert degrees(least) - 0.5 < stability(scene).tilt_margin_deg < degrees(least) + 0.1
    monkeypatch.setattr(rulings, "least_failing", lambda *_: None)  # the program knows nothing of squeezes
    monkeypatch.setattr(rulings, "_memory", lambda *_: [])
    assert stability(scene).tilt_margin_deg == pytest.approx(degrees(least), abs=0.1)


def test_a_margin_does_not_count_on_a_piece_that_jams_itself():
    """The cones alone would give 11.5°. MuJoCo lets it fall at 8.4°."""
    assert stability(Scene(random_blocks(random.Random(97), 8, 4))).tilt_margin_deg == pytest.approx(8.4, abs=0.2)


@pytest.mark.slow
def test_a_round_tower_falls_just_beyond_its_margin_and_not_before():
    tower = replace(buildings.round_tower(36, 4), friction=2)
    margin_deg = stability(tower).tilt_margin_deg

    def verdicts(tilt_deg):
        return {static_verdict(replace(tower, table=Table(tilt_deg=tilt_deg, downhill_deg=at))) for at in (0, 20, 45)}

    assert verdicts(margin_deg - 0.1) == {True} and False in verdicts(margin_deg + 0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "order"), [({}, 6), ({"mass_g": 15.1}, 1), ({"friction": 0.4}, 1), ({"size_mm": (117, 23.5, 7.8)}, 1)]
)
def test_one_unlike_plank_leaves_a_round_tower_no_symmetry(change, order):
    *planks, odd = sorted(turned(buildings.round_tower(9, 6), 11).pieces, key=lambda piece: piece.id == "plank-5-2")
    scene = Scene([*planks, replace(odd, **change)])
    [part] = structures(upwards(scene.tower), scene)
    assert len(turns_onto_itself(as_one(part.joining))) == order


@pytest.mark.slow
def test_symmetry_saves_programs_and_changes_no_margin(solves, monkeypatch):
    tower = buildings.round_tower(60, 5)
    quickly, few = stability(tower).tilt_margin_deg, len(solves)
    rulings.forget()
    monkeypatch.setattr(margins, "turns_onto_itself", lambda assembly: [1])
    assert stability(tower).tilt_margin_deg == pytest.approx(quickly, abs=0.08) and len(solves) > 3 * few


def test_a_slippery_piece_is_not_credited_with_a_load_that_it_does_not_bear():
    """The cones alone would give 11.1°."""
    rng = random.Random(19)
    pieces = [replace(each, friction=rng.choice([0.03, 0.1, 0.3, 0.6, 0.9])) for each in random_blocks(rng, 6, 3)]
    margin_deg = stability(Scene(pieces)).tilt_margin_deg
    tables = (Table(tilt_deg=0.95 * margin_deg, downhill_deg=at) for at in range(0, 360, 90))
    assert 9 < margin_deg < 10.5 and all(stands_in_simulation(Scene(pieces, table=at), 0.4, "mujoco") for at in tables)


def gate_on(name, x_mm, z_mm, lintel_g=20):
    posts = [block(f"{name}{side}", (10, 20, 30), 10, (x_mm + 20 * side, 0, z_mm + 15)) for side in (-1, 1)]
    return [*posts, block(name, (60, 20, 10), lintel_g, (x_mm, 0, z_mm + 35))]


def test_like_structures_are_solved_once(solves):
    stability(Scene(gate_on("one", 0, 0)))
    for_one = len(solves)
    stability(Scene([piece for n in range(50) for piece in gate_on(f"gate{n}_", 70.1 * n, 0)]))
    assert len(solves) == for_one > 0


def test_a_new_piece_has_only_its_load_path_solved_again(solves, monkeypatch):
    slab = block("slab", (300, 100, 10), 500, (0, 0, 5))
    pieces = [slab, *gate_on("left", -80, 10), *gate_on("right", 80, 10, 30), *gate_on("top", 80, 50, 40)]
    stability(Scene(pieces))
    solved, nearest_border = [], rulings.nearest_border
    monkeypatch.setattr(rulings, "nearest_border", lambda *given: solved.append(given[0]) or nearest_border(*given))
    changed = Scene([*pieces, block("more", (10, 10, 10), 3, (-80, 0, 55))])
    remembering = stability(changed)
    assert [sorted(assembly.masses) for assembly in solved] == [[10, 10, 23]]
    solves.clear()
    stability(Scene(pieces))
    assert not solves
    rulings.forget()
    assert stability(changed) == remembering


def test_threads_get_the_same_answers():
    scenes = [samples.lean(), samples.gate(), samples.wall(3, 3)] * 3
    rulings.forget()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(stability, scenes))
    rulings.forget()
    assert together == list(map(stability, scenes))


def test_a_tower_needs_no_program_to_be_held(solves):
    assert static_verdict(buildings.round_tower(40)) and not solves


def test_a_verdict_can_be_cancelled_and_asked_again():
    def cancel(*_):
        raise Cancelled

    rulings.forget()
    with watching_progress(cancel), pytest.raises(Cancelled):
        stability(samples.lean())
    assert stability(samples.lean()).tilt_margin_deg > 0


@pytest.mark.parametrize("overlap_mm", [0, 0.05])
def test_the_fallen_tail_of_a_run_stands_on_its_front(overlap_mm):
    lean = math.acos((8 - overlap_mm) / 28)
    height_mm = 4 * math.sin(lean) + 24 * math.cos(lean)
    run = [block(f"d{n}", (8, 24, 48), 7, (28 * n, 0, height_mm), turn(Y, math.degrees(lean))) for n in range(31)]
    assert stands_on(run[:30], run[30:], Scene([])) and stands_on([], run, Scene([]))
    assert not stands_on(run[:30], [], Scene([]))
    assert not stands_on(run[:30], run[30:], Scene([], table=Table(friction=0, tilt_deg=30, downhill_deg=90)))
