"""A rolled ball, a piece's material, and saving the last move."""

import math

import pytest
from msgspec.structs import replace

from turmbau import load_scene, simulate
from turmbau.base.processes import AtOnce
from turmbau.base.sizes import ASSUMED
from turmbau.geometry.loading import require_clear
from turmbau.play.building import PlaceHeld, Take, Undo
from turmbau.play.narration import plain_blame
from turmbau.play.rolling import roll
from turmbau.play.sandbox import Sandbox, weighing
from turmbau.scene import samples, specimens
from turmbau.scene.builders import ball
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import ZERO

BALL = ball("sample", 20, 30, ZERO)


@pytest.mark.parametrize(
    ("radius_mm", "strength", "heading_deg"), [(20, 0.3, 0), (0.5, 1, 90), (7, 1, 217), (300, 0, 45)]
)
def test_a_ball_starts_on_the_table_without_slipping_and_clear_of_what_is_in_its_way(radius_mm, strength, heading_deg):
    temple = specimens.temple().pieces
    throw = roll("Ada", ball("b", radius_mm, 5, ZERO), (30, 0, 50), heading_deg, strength, temple)
    (x, y, z), (vx, vy, _), (sx, sy, _) = throw.piece.position_mm, throw.velocity_mm_s, throw.spin_rad_s
    require_clear([*temple, throw.piece])
    assert (z, vx, vy) == pytest.approx((radius_mm, sy * radius_mm, -sx * radius_mm))
    assert math.degrees(math.atan2(-y, 30 - x)) % 360 == pytest.approx(heading_deg)


def test_a_ball_that_has_rolled_away_is_put_away_and_one_that_is_near_stays():
    box = Sandbox(BARE_TABLE, AtOnce())
    box.roll_ball(BALL, ZERO, 0, 0, run_up_mm=0)
    [near] = box.finish().pieces
    box.roll_ball(BALL, (0, 200, 0), 90, 0.2, run_up_mm=0)
    assert box.finish().pieces == (near,)


@pytest.mark.slow
def test_a_save_while_the_ball_rolls_and_the_last_move_both_keep_the_blame(tmp_path):
    box, rolling, last = Sandbox(samples.column(4), AtOnce()), tmp_path / "rolling.json", tmp_path / "last.json"
    box.player = "Ben"
    box.roll_ball(BALL, ZERO, 30, 0.3, run_up_mm=60)
    for _ in range(30):
        box.step()
    box.save(rolling)
    box.finish()
    box.save_last_move(last)
    [collapse] = box.table.take_collapses()
    assert str(plain_blame(collapse)[0][0]).startswith("Ben rolled a ball: ")
    assert load_scene(rolling) == load_scene(last) and load_scene(last).pieces == samples.column(4).pieces
    assert simulate(load_scene(last)).causes == collapse.causes

    assert not box.unsaved
    box.save(rolling)
    box.save(ruins := tmp_path / "ruins.json")
    assert load_scene(rolling) == load_scene(last) and load_scene(ruins) == box.scene
    box.submit(Undo())
    assert box.table.last_move is None


def test_a_piece_that_is_lifted_while_the_ball_rolls_is_saved_too(tmp_path):
    box = Sandbox(samples.gate(), AtOnce())
    box.roll_ball(BALL, (200, 0, 0), 0, 0.1, run_up_mm=0)
    box.step()
    box.submit(Take("yellow-1"))
    box.save(file := tmp_path / "lifted.json")
    assert simulate(load_scene(file), 0.1).scene.piece("yellow-1").position_mm == pytest.approx((0, 0, 62.5), abs=0.1)


@pytest.mark.parametrize("put_back", [True, False])
def test_a_piece_keeps_a_new_material_until_that_is_undone(put_back):
    pillar = specimens.specimen("pillar")
    box = Sandbox(BARE_TABLE.with_pieces([pillar]), AtOnce())
    box.submit(Take("pillar"))
    box.finish()
    box.set_material(0.9, 0.1)
    changed = replace(pillar, friction=0.9, bounce=0.1)
    assert box.snapshot().pieces == (changed,)
    box.put_back() if put_back else box.submit(PlaceHeld((0, 0)))
    assert box.finish().pieces[0].moved(pillar.position_mm, pillar.rotation) == changed
    while box.scene.pieces != (pillar,):
        box.submit(Undo())


def test_a_shape_without_a_mass_is_of_the_bricks_wood():
    brick = samples.gate().pieces[0]
    assert weighing(replace(brick, mass_g=1), None, ASSUMED) == brick
    assert weighing(ball("b", 1000, 1, ZERO), None, ASSUMED).mass_g == 1e5
