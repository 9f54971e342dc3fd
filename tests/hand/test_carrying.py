"""A piece that is picked up keeps its grip point."""

import math

import numpy as np
import pytest
from builders import named
from test_gestures import POST, above, in_a_game

from turmbau import Scene, block
from turmbau.base.errors import IllegalMove
from turmbau.base.processes import AtOnce
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import leaning_poses
from turmbau.hand.bricks import BrickGrip
from turmbau.hand.gestures import Nudge, Pointer, Turn
from turmbau.hand.sandbox import SandboxGrip
from turmbau.host.grip import GuestGrip
from turmbau.play.building import Stow, Take
from turmbau.play.sandbox import Sandbox
from turmbau.scene.toys import toy

EYE = (150, -450, 330)
WALL = block("wall", (40, 80, 100), 400, (0, 0, 50))
LEANING = next(leaning_poses(toy("held", "plank"), Hit(WALL, (20, 0, 50), (1, 0, 0)), [WALL]))
ROW = [toy(id, "tower_block", (x, 0, 7.5), (0, 0, 1, 1)) for id, x in (("a", -25), ("held", 0), ("b", 25))]
CASES = {
    "overhanging": ([WALL, block("held", (100, 24, 8), 9, (17, 3, 104))], (60, -9, 106)),
    "leaning": ([WALL, LEANING], LEANING.position_mm),
    "buried": ([*ROW, toy("top", "tower_block", (0, 0, 22.5))], (3, -37.5, 9)),
    "loaded": ([toy("held", "unit"), toy("top", "half_unit", (0, 0, 52.5))], (40, -35, 20)),
    "round": ([toy("held", "pillar")], (0, 0, 100)),
}


def at(point_mm, eye_mm=EYE, **more):
    return Pointer(eye_mm, tuple(np.subtract(point_mm, eye_mm)), **more)


def lifted(case, eye_mm=EYE, **more):
    """Its grip, the table before, and the point that is gripped."""
    pieces, point_mm = CASES[case]
    grip = SandboxGrip(Sandbox(Scene(pieces), AtOnce()))
    before = grip.sandbox.finish()
    grip.follow()
    grip.handle(at(point_mm, eye_mm, **more))
    gripped = np.array(grip.hit.point_mm)
    grip.click()
    assert grip.piece.id == "held"
    grip.sandbox.finish()
    grip.follow()
    return grip, before, gripped


def shift(grip, before, pointer):
    grip.handle(pointer)
    grip.find_pose()
    return np.subtract(grip.pose.position_mm, before.piece("held").position_mm)


@pytest.mark.parametrize("case", CASES)
def test_two_clicks_leave_the_table_as_it_was(case):
    grip, before, _ = lifted(case)
    grip.click()
    assert grip.sandbox.finish() == before and not grip.piece


@pytest.mark.parametrize("snap", [True, False])
@pytest.mark.parametrize("case", CASES)
def test_a_little_move_of_the_pointer_moves_it_a_little(case, snap):
    grip, before, gripped = lifted(case)
    for way in np.random.default_rng(1).normal(size=(12, 3)) * (2, 2, 0):
        moved = shift(grip, before, at(gripped + way, snap=snap))
        assert math.hypot(*moved) <= 2 * math.hypot(*way)


@pytest.mark.parametrize(
    ("case", "way", "expected"),
    [
        ("overhanging", (-3, 2, 0), (-3, 2, 0)),
        ("overhanging", (-30, 0, 0), (-30, 0, 0)),
        ("round", (200, -80, 0), (200, -80, 0)),
        ("buried", (2, -6, 0), (0, -6, 0)),  # its neighbours guide it
    ],
)
def test_the_grip_point_stays_under_the_pointer(case, way, expected):
    grip, before, gripped = lifted(case)
    assert shift(grip, before, at(gripped + way, snap=False)) == pytest.approx(expected, abs=0.05)


def test_it_keeps_its_grip_point_on_another_level_and_in_a_side_view():
    grip, before, _ = lifted("overhanging")
    assert shift(grip, before, at((260, -9, 0), snap=False)) == pytest.approx((200, 0, -100), abs=0.05)
    eye_mm = (0, -9000, 106)
    grip, before, gripped = lifted("overhanging", eye_mm, sideways=True)
    moved = shift(grip, before, at(np.add(gripped, (-5, 0, 2)), eye_mm, snap=False, sideways=True))
    assert moved == pytest.approx((-5, 0, 0), abs=0.05)


@pytest.mark.parametrize("kind", [BrickGrip, GuestGrip])
def test_a_brick_of_a_game_stays_too_even_if_it_is_named_before_it_is_aimed_at(kind):
    grip = in_a_game(kind)
    grip.submit(Stow())
    before = grip.scene
    grip.submit(Take(POST.id))
    grip.handle(at((10, -12.5, 45)))
    grip.click()
    assert grip.scene == before and not grip.piece


def test_nudges_are_exact_and_a_turn_between_them_is_on_the_spot():
    grip, before, _ = lifted("overhanging")
    for gesture in (Nudge(1, 0, 90), Nudge(1, 0, 90), Turn("left"), Nudge(0, -0.1, 180)):
        grip.handle(gesture)
    grip.find_pose()
    assert np.subtract(grip.pose.position_mm, before.piece("held").position_mm) == pytest.approx((2.1, 0, 0), abs=0.02)


def test_a_locked_piece_is_neither_taken_nor_removed():
    grip = SandboxGrip(box := Sandbox(Scene([named("red-1", (0, 0, 25))]), AtOnce()))
    box.locked = frozenset({"red-1"})
    grip.follow()
    grip.handle(above(0, 0))
    for attempt in (grip.click, grip.remove):
        with pytest.raises(IllegalMove):
            attempt()
    assert len(box.scene.pieces) == 1 and not grip.piece
