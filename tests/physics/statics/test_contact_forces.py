"""What a verdict carries besides the margin: the forces, the first to move, and any doubt."""

import json
import math
import random

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from turmbau import Scene, Table, ball, block, check, save_scene
from turmbau.cli.commands.check import check_files
from turmbau.physics.statics import stability
from turmbau.scene import buildings, samples, specimens
from turmbau.studies.random_towers import random_blocks

NEWTONS_PER_GRAM = 9.81e-3
WALLS = [block(f"wall{side}", (60, 60, 80), 900, (side * 40, 0, 40)) for side in (-1, 1)]
HUNG = Scene([*WALLS, block("hung", (20, 20, 20), 9, (0, 0, 45))])


def unbalanced(scene, forces):
    """The pieces whose forces and torques do not cancel their weight."""
    found = []
    for piece in scene.pieces:
        weight_n = NEWTONS_PER_GRAM * piece.mass_g
        total = np.append(weight_n * np.array(scene.table.down), np.zeros(3))
        for each in forces:
            if sign := (each.a == piece.id) - (each.b == piece.id):
                arm = np.subtract(each.point_mm, piece.mass_centre_mm) / max(piece.size_mm)
                total += sign * np.append(each.force_n, np.cross(arm, each.force_n))
        found += [piece.id] * bool(np.abs(total).max() > 1e-5 * weight_n)
    return found


@pytest.mark.parametrize(
    "scene",
    [
        samples.lean(),
        samples.ridge(),
        samples.buttressed_tower(),
        samples.staircase(6, 0.99),
        specimens.arch(),
        specimens.logs(0.4),
        buildings.round_tower(6),
        replace(samples.jenga([(-1, 0, 1)] * 4), table=Table(tilt_deg=20, downhill_deg=40)),
        Scene([ball("ball", 10, 9, (0, 0, 10))], table=Table(tilt_deg=0.1)),
        *(Scene(random_blocks(random.Random(seed), 5, 3)) for seed in (5, 6, 7)),
    ],
)
def test_the_forces_balance_every_piece_within_the_table_s_friction(scene):
    forces = check(scene, static=True).contact_forces
    assert not unbalanced(scene, forces)
    on_table = np.array([each.force_n for each in forces if each.b is None])
    assert (np.hypot(*on_table[:, :2].T) <= scene.floor_friction * on_table[:, 2] + 1e-9).all()


def test_redundant_corners_share_a_load_as_equal_springs_do():
    loaded = block("loaded", (40, 20, 10), 100, (0, 0, 5), center_of_mass_mm=(5, 2, 0))
    forces = check(Scene([loaded])).contact_forces
    assert len(forces) == 4
    for each in forces:
        x, y, _ = each.point_mm
        share = (1 + 5 * x / 20**2 + 2 * y / 10**2) / 4
        assert each.force_n == pytest.approx((0, 0, share * 100 * NEWTONS_PER_GRAM), abs=1e-6)


def test_a_flush_wall_is_not_squeezed():
    assert all(each.force_n[:2] == (0, 0) for each in check(samples.wall(4, 3), static=True).contact_forces)


def test_a_smooth_wall_pushes_a_ladder_as_the_textbook_says():
    post, ladder = samples.lean(35).pieces
    scene = Scene([replace(post, friction=0, mass_g=500), ladder], table=Table(friction=0.5))
    scene = scene.with_pieces([*scene.pieces, block("stop", (40, 40, 40), 5000, (45, 0, 20))])
    sin, cos = math.sin(math.radians(35)), math.cos(math.radians(35))
    pushes = [each.force_n[0] for each in check(scene).contact_forces if {each.a, each.b} == {post.id, ladder.id}]
    assert abs(sum(pushes)) == pytest.approx(NEWTONS_PER_GRAM * ladder.mass_g * (25 * sin - 12.5 * cos) / (50 * cos))


@pytest.mark.parametrize("static", [True, False])
def test_what_falls_names_the_first_to_move_and_has_the_forces_of_the_rest(static):
    scene = samples.dice_at([(0, 0), (1, 0), (8, 0), (13, 0), (60, 0)])
    scene = scene.with_pieces([*scene.pieces, block("apart", (20, 20, 20), 5, (-90, 0, 10))])
    report = check(scene, static=static)
    assert report.first_to_move == ("d3", "d4", "d5")
    assert unbalanced(scene, report.contact_forces) == ["d3", "d4", "d5"]


def test_only_the_piece_that_tips_moves_first_though_its_weight_would_overturn_all():
    post = block("post", (20, 20, 40), 30, (0, 0, 20))
    found = stability(Scene([post, block("beam", (100, 20, 10), 200, (14, 0, 45))]))
    assert found.first_to_move == ("beam",)


def test_all_of_a_tall_tower_moves_but_the_planks_that_it_turns_on():
    tower = replace(buildings.square_tower(60), table=Table(tilt_deg=14))
    staying = {piece.id for piece in tower.pieces} - set(stability(tower).first_to_move)
    assert staying and all(tower.piece(id).position_mm[2] < 16 for id in staying)


def test_a_wedged_balance_is_said_to_be_one_and_gets_no_margin():
    report = check(HUNG, static=True)
    assert (report.stands, report.doubt, report.tilt_margin_deg) == (None, "wedged", None)
    assert unbalanced(HUNG, report.contact_forces) == ["hung"]
    seen = stability(HUNG, seen=True)
    assert (seen.stands, seen.doubt, seen.tilt_margin_deg, seen.weakest_joint) == (True, "wedged", None, None)
    assert stability(HUNG, seen=False).first_to_move == ("hung",)
    assert check(Scene([block("hovering", (20, 20, 20), 5, (0, 0, 11))]), static=True).doubt == "unseated"


def test_the_command_line_tells_them(tmp_path):
    def told(scene, *options):
        save_scene(scene, tmp_path / "scene.json")
        return CliRunner().invoke(check_files, [str(tmp_path / "scene.json"), "--static", *options]).output

    falling = samples.dice_at([(0, 0), (9, 0)])
    assert "First to move: d2." in told(falling) and "no gentle building" in told(HUNG)
    assert "the table" in told(falling, "--forces") and "contact_forces" not in told(falling, "--json")
    record = json.loads(told(falling, "--json", "--forces"))
    assert (record["first_to_move"], record["doubt"], len(record["contact_forces"])) == (["d2"], None, 4)
    assert record["contact_forces"][0].keys() == {"a", "b", "point_mm", "force_n"}
