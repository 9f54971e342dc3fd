"""TowerBrix with bricks whose edges are rounded."""

import numpy as np
import pytest

import turmbau
from turmbau import check, hint, new_game, using_set
from turmbau.base.own_set import own_set
from turmbau.base.sizes import ASSUMED
from turmbau.geometry.facts import find_facts
from turmbau.geometry.posing import solids_of
from turmbau.presentation.plans.plan import Plan
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import Y, turn
from turmbau.solver.bricks import brick_boxes
from turmbau.solver.library import shelves
from turmbau.solver.setting import Setting
from turmbau.solver.spots import FIRST_LEANING, find_spots

PATIENT = 120
LEANING_HAND = ["A4", "A15", "A21", "A30", "A33"]
ROUNDED = Setting(own_set("brick_edge_radius_mm=2", ASSUMED), BARE_TABLE)


def test_the_searchs_bricks_reach_as_far_as_the_true_ones():
    bricks = [ROUNDED.brick("red-1", "red", (0, 0, 40), turn(Y, 35)), turmbau.brick("red-2", "red", (0, 0, 99))]
    ways = np.random.default_rng(0).normal(size=(9, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    assert brick_boxes(bricks).reach_along(ways) == pytest.approx(solids_of(bricks).reach_along(ways))
    assert brick_boxes(bricks)[[0]].bottoms == pytest.approx(solids_of(bricks).bottoms[:1])


def test_a_leaning_spot_meets_the_floor_and_the_wall_with_its_rounded_edges():
    wall = ROUNDED.brick("red-1", "red", (0, 0, 25))
    spots = find_spots(brick_boxes([wall]), ROUNDED, np.random.default_rng(0), 100)
    leaning = spots[(spots.poses >= FIRST_LEANING) & spots.supported]
    towers = [[wall, leaning.brick(index, "red-2", "red")] for index in range(len(leaning))]
    assert all(abs(solids_of(tower).bottoms[1]) < 1e-5 and find_facts(tower).connected for tower in towers)
    assert any(ROUNDED.bears(tower, 1) for tower in towers)


@pytest.mark.slow
def test_most_of_the_librarys_shapes_stand_with_rounded_bricks():
    part = next(shelves(8, ROUNDED))
    leaning = np.flatnonzero((part.poses >= FIRST_LEANING).any(axis=0))[:20]
    assert sum(ROUNDED.bears(part.tower(shape, ["grey"] * 8, ROUNDED), 1) for shape in leaning) >= 12


@pytest.mark.slow
def test_a_tower_with_leaning_bricks_is_solved_planned_and_hinted_at():
    with using_set(brick_edge_radius_mm=2):
        solution = turmbau.solve(LEANING_HAND, seconds=PATIENT)
    scene = solution.scene
    assert {piece.edge_radius_mm for piece in scene.pieces} == {2} and check(scene, LEANING_HAND, deck="green").ok
    plan = Plan(scene.pieces, solution.order)
    assert any("lean it" in step.line for step in plan.instructions) and len(plan.drawings) == len(solution.order)
    nearly = scene.with_pieces(piece for piece in scene.pieces if piece.id not in solution.order[-1])
    (last,) = hint(nearly, LEANING_HAND).changes
    assert {piece.edge_radius_mm for piece in last.after} == {2}
    assert check(scene.with_pieces(last.after), LEANING_HAND, deck="green").ok


@pytest.mark.long
def test_bots_win_with_them():
    game = new_game("bricks", bots=2, seed=1, mode="intro", set={"brick_edge_radius_mm": 1.5})
    game.advance()
    view = game.view(None)
    assert view["won"] and {piece["edge_radius_mm"] for piece in view["table"]["scene"]["pieces"]} == {1.5}
