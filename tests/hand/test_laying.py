"""New pieces: their poses, what they snap to, their measures, and whether a ghost that looks safe is."""

import math
from itertools import permutations

import numpy as np
import pytest
from msgspec.structs import replace
from slow_worker import SlowWorker
from test_carrying import EYE, WALL, at
from test_gestures import above, in_a_game

from turmbau import Scene, block
from turmbau.base.processes import AtOnce
from turmbau.geometry.measures import measure
from turmbau.geometry.posing import solids_of
from turmbau.hand.gestures import Lean, Pointer, PutDown, Turn
from turmbau.hand.sandbox import SandboxGrip
from turmbau.play.building import Undo
from turmbau.play.sandbox import Sandbox
from turmbau.play.warning import outlook
from turmbau.presentation.measures import measure_lines
from turmbau.scene.rotations import Z, degrees_between, turn
from turmbau.scene.toys import toy

DOMINO, PLANK, JENGA = (toy(name, name) for name in ("domino", "plank", "tower_block"))


def holding(sample, pieces=()):
    grip = SandboxGrip(Sandbox(Scene(pieces), AtOnce()))
    grip.sandbox.finish()
    grip.take_new(sample)
    grip.follow()
    return grip


def ghost(grip, *gestures):
    for gesture in gestures:
        grip.handle(gesture)
    grip.find_pose()
    return grip.pose


def place(grip, *gestures, steady=False):
    pose = ghost(grip, *gestures)
    grip.handle(PutDown(steady))
    grip.sandbox.finish()
    grip.follow()
    return pose


def has_stayed(grip, *poses):
    pairs = [(pose, grip.scene.piece(pose.id)) for pose in poses]
    return all(
        math.dist(a.position_mm, b.position_mm) < 1 and degrees_between(a.rotation, b.rotation) < 2 for a, b in pairs
    )


@pytest.mark.parametrize("size_mm", list(permutations((48, 24, 8))))
def test_upright_is_highest_and_lying_lowest_in_any_order_of_sides(size_mm):
    grip = holding(block("b", size_mm, 9, (0, 0, 0)))
    heights = [2 * ghost(grip, Turn(how), above(0, 0)).position_mm[2] for how in ("upright", "lying", "tip", "upright")]
    assert [heights[0], heights[1], heights[3]] == pytest.approx([48, 8, 48])


@pytest.mark.parametrize("view", ["slanted", "top"])
def test_a_jenga_tower_takes_one_careless_click_a_block(view):
    grip, rng = holding(JENGA), np.random.default_rng(3)
    for layer in range(4):
        for across in rng.permutation([-25, 0, 25]) if layer else (0, 25, -25):
            along, aside = rng.uniform(-1, 1, 2) * (20, 7) * bool(grip.scene.pieces)
            x, y = (across + aside, along) if layer % 2 else (along, across + aside)
            eye_mm = (x, y, 9000) if view == "top" else (100, -150, 600)
            pose = place(grip, at((x, y, 15 * layer), eye_mm))
            wanted = (across, 0) if layer % 2 else (0, across)
            assert pose.position_mm == pytest.approx((*wanted, 15 * layer + 7.5), abs=0.1)
        grip.handle(Turn("quarter"))


def test_the_hidden_place_behind_a_block_is_reached_by_pointing_just_over_it():
    grip = holding(JENGA, [JENGA])
    assert ghost(grip, at((5, 24, 15), (0, -500, 230))).position_mm == pytest.approx((0, 25, 7.5), abs=0.05)


def test_seen_from_the_side_a_layer_is_filled_in_depth_too():
    grip = holding(JENGA)

    def side(x, z):
        return Pointer((x, -9000, z), (0, 1, 0), sideways=True)

    grip.handle(Turn("quarter"))
    feet = [place(grip, side(x, 10)).position_mm for x in (0, 29, -21)]
    grip.handle(Turn("quarter"))
    tops = [place(grip, side(8, 24)).position_mm for _ in range(3)]
    assert np.array(feet) == pytest.approx(np.array([(x, 0, 7.5) for x in (0, 25, -25)]), abs=0.1)
    assert np.array(tops) == pytest.approx(np.array([(0, y, 22.5) for y in (0, -25, 25)]), abs=0.1)


def test_the_grid_takes_what_no_neighbour_holds():
    grip = holding(block("b", (20, 20, 20), 5, (0, 0, 0)), [block("post", (20, 20, 20), 5, (3, 3, 10))])
    grip.grid_mm = 10
    assert ghost(grip, above(203, -96)).position_mm == pytest.approx((200, -100, 10))
    assert ghost(grip, above(48, 5)).position_mm == pytest.approx((50, 3, 10))
    assert measure(grip.pose, grip.others, 10).lines == {"grid", "edge", "centre"}
    assert ghost(grip, above(48, 5, snap=False)).position_mm == pytest.approx((48, 5, 10))


def test_measures_of_a_turned_stack_at_an_edge():
    board, way = block("board", (200, 200, 50), 9000, (-100, 0, 25)), np.array([0.8, 0.6, 0])
    rotation = turn(Z, math.degrees(math.atan2(3, 4)))
    lower = block("lower", (100, 20, 10), 9, (-30, 0, 55), rotation)
    upper = lower.moved(tuple(lower.position_mm + 30 * way + (0, 0, 10)))
    assert measure_lines(measure(upper, [board, lower], board=board)) == [
        "Height 20 mm · Angle 36.9°",
        "Offset 30 mm along, 0 across",
        "Overhang 30 mm",
        "40 mm past the table’s edge",  # −6 + 50 × 0.8 + 10 × 0.6
        "Snapped: edge, centre",
    ]


def test_the_next_piece_is_like_the_last_and_undo_passes_it_by():
    grip = holding(PLANK)
    first = place(grip, Turn("left"), above(0, 0))
    assert grip.piece.solid is first.solid and grip.piece.rotation == first.rotation and grip.piece.id != first.id
    grip.submit(Undo())
    assert not grip.scene.pieces and grip.piece.rotation == first.rotation
    grip.repeats = False
    place(grip, above(0, 0))
    assert not grip.piece
    grip.repeats = True
    grip.click()
    place(grip, above(90, 0))
    assert not grip.piece


@pytest.mark.parametrize("drafting", [False, True])
@pytest.mark.parametrize(
    ("second", "height_share"), [(DOMINO, -0.4), (DOMINO, 0.4), (replace(DOMINO, size_mm=(56, 24, 8)), 0)]
)
def test_two_pieces_lean_into_an_a_that_stands(second, height_share, drafting):
    grip = holding(DOMINO)
    if drafting:
        grip.sandbox.begin_draft()
    first = place(grip, Turn("left"), Lean(), at((0, 0, 0)), steady=not drafting)
    up = solids_of([first]).long_axis(0)
    grip.take_new(second)
    other = ghost(grip, Lean(), at(first.position_mm + 48 * height_share * up))
    other_up = solids_of([other]).long_axis(0)
    apart = np.subtract(other.position_mm, first.position_mm) * (1, 1, 0)
    assert up @ apart * up[2] > 0 > other_up @ apart * other_up[2] and grip.outlook != "falls"
    place(grip)
    grip.sandbox.end_draft()
    grip.sandbox.finish()
    grip.follow()
    assert has_stayed(grip, first, other)


@pytest.mark.parametrize("point_mm", [(20, 0, 60), (0, -40, 20), (45, 5, 0)])
@pytest.mark.parametrize("sample", [DOMINO, PLANK])
def test_a_piece_leans_on_a_wall_with_its_top(sample, point_mm):
    grip = holding(sample, [WALL])
    pose = place(grip, Lean(), at(point_mm))
    axis = solids_of([pose]).long_axis(0)
    assert axis[:2] @ pose.position_mm[:2] * axis[2] < -5 and has_stayed(grip, pose)


def test_a_knife_edge_is_doubtful():
    scene = Scene([PLANK])
    outlooks = [outlook(scene, [toy("top", "plank", (x, 0, 11.7))]) for x in (58.6, 58.7, 58.8)]
    assert outlooks == ["stays", "doubtful", "falls"]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_a_ghost_that_looks_safe_stays(seed):
    rng, grip, safe = np.random.default_rng(seed), holding(PLANK), 0
    for _ in range(30):
        grip.take_new(toy("new", rng.choice(["plank", "domino", "tower_block", "half_unit", "coin"])))
        turns = [Turn(how) for how in rng.choice(["lying", "upright", "quarter", "left", "tip"], rng.integers(3))]
        near = grip.scene.pieces[rng.integers(len(grip.scene.pieces))].position_mm if grip.scene.pieces else (0, 0, 0)
        pointer = at(near + rng.uniform(-35, 35, 3) * (1, 1, 0), EYE, snap=rng.random() < 0.7)
        if ghost(grip, *turns, Lean(rng.random() < 0.2), pointer) and grip.outlook == "stays":
            before, safe = grip.scene.pieces, safe + 1
            assert has_stayed(grip, place(grip), *before)
    assert safe >= 10


def test_on_many_pieces_the_ghost_is_not_known_until_the_worker_has_answered_the_latest_question():
    grip = holding(PLANK, [toy(f"p{n}", "plank", (0, 0, 3.9 + 7.8 * n)) for n in range(45)])
    grip.forecast.worker = worker = SlowWorker()
    for x in (0, 20, 40):
        assert ghost(grip, above(x, 0, snap=False)) and grip.outlook == "awaited"
    worker.finish()
    assert ghost(grip, above(70, 0, snap=False)) and grip.outlook == "awaited"
    worker.finish()
    assert ghost(grip) and grip.outlook == "falls" and len(worker.jobs) == 2
    assert ghost(grip, above(400, 0)) and grip.outlook == "stays" and len(worker.jobs) == 2


def test_a_challenge_without_aids_gives_no_outlook():
    grip = in_a_game()
    view = grip.game.view(0)
    grip.follow(replace(view, limits=replace(view.limits, silent=True)))
    grip.handle(above(16, 0, snap=False))
    grip.find_pose()
    assert grip.pose and grip.outlook is None
