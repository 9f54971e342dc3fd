import math
import random

import numpy as np
import pytest
from msgspec.structs import replace

from turmbau.base.errors import InputError
from turmbau.geometry import repeating
from turmbau.geometry.arranging import foot_of, layer_of, moved_as_one, set_down, snapped_shift, with_all_that_rests_on
from turmbau.geometry.domino_lines import dominoes_along
from turmbau.geometry.loading import are_clear
from turmbau.geometry.placing import lowered
from turmbau.geometry.posing import solids_of
from turmbau.physics.simulation import simulate
from turmbau.physics.statics import static_verdict
from turmbau.scene.builders import block
from turmbau.scene.buildings import round_tower, square_tower, toppled, wall
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.rotations import ZERO, Z, axes, turn
from turmbau.scene.toys import toy, toy_box

PLANK = block("plank", (117.4, 23.5, 7.8), 15, (0, 0, 3.9))


def scene_with(pieces):
    return BARE_TABLE.with_pieces(replace(piece, id=f"p{number}") for number, piece in enumerate(pieces))


@pytest.mark.parametrize("seed", range(12))
def test_a_lone_piece_is_set_down_as_the_hand_does_it(seed):
    rng, heap = random.Random(seed), []
    for number in range(8):
        name = rng.choice(["plank", "unit", "domino", "pillar", "ramp", "l_block"])
        at = (rng.uniform(-50, 50), rng.uniform(-50, 50), rng.uniform(0, 150))
        piece = toy(f"p{number}", name).moved(at, turn(Z, rng.uniform(0, 360)))
        (landed,) = set_down([piece], heap)
        assert landed.position_mm == pytest.approx(lowered(piece, heap, at[2]).position_mm, abs=0.3)
        heap.append(landed)


def test_a_tower_that_is_stuck_in_another_comes_to_rest_on_it():
    tower = round_tower(40).pieces
    landed = set_down(moved_as_one(tower, (3, 0, 0)), tower)
    assert foot_of(landed) == pytest.approx((3, 0, 40 * 7.8), abs=1e-6)


def test_in_a_draft_a_group_is_lifted_clear_but_not_let_down():
    assert set_down([PLANK.moved((0, 0, 50))], [PLANK], lowers=False)[0].position_mm == (0, 0, 50)
    assert set_down([PLANK], [PLANK], lowers=False)[0].position_mm == pytest.approx((0, 0, 11.7))


def test_a_layer_ends_at_its_own_building():
    tower = round_tower(3).pieces
    other = [replace(piece, id=f"far-{piece.id}") for piece in moved_as_one(tower, (600, 0, 0))]
    assert layer_of({"plank-2-3"}, [*tower, *other]) == {f"plank-2-{place}" for place in range(1, 9)}
    assert layer_of({"plank-2-1"}, square_tower(3).pieces) == {"plank-2-1", "plank-2-2"}


def test_what_rests_on_a_plank_of_a_wall_is_a_wedge():
    above = with_all_that_rests_on({"plank-1-4"}, wall(8, 3).pieces)
    assert sorted(id.split("-")[1] for id in above) == ["1", "2", "2", "3", "3", "3"]


def test_a_shift_snaps_to_a_side_or_the_grid():
    neighbour = PLANK.moved((0, 60, 3.9))
    assert snapped_shift([PLANK], [neighbour], (0, 34.2, 0)) == pytest.approx((0, 36.5, 0))
    assert snapped_shift([PLANK], [neighbour], (200.4, 0, 0)) == (200, 0, 0)
    assert snapped_shift([PLANK.moved((3, 3, 3.9))], [], (24, 0, 0), grid_mm=10) == (27, 0, 0)


@pytest.mark.parametrize("count", [3, 8, 25])
def test_the_tightest_ring_is_the_polygon_of_its_planks(count):
    radius_mm = repeating.tightest_radius_mm([PLANK], count, 90)
    half = math.pi / count
    assert radius_mm == pytest.approx(117.4 / 2 / math.tan(half) + 23.5 / 2 + 1 / math.sin(half))
    ring = [PLANK, *repeating.in_a_ring([PLANK], [], count, radius_mm, 90)]
    assert foot_of(ring) == pytest.approx((0, radius_mm, 0), abs=1e-6)
    assert repeating.bonding_twist_deg(ring) == pytest.approx(180 / count)
    tower = scene_with([*ring, *repeating.upward(ring, [], 4, 180 / count)])
    assert are_clear(tower.pieces)
    assert solids_of(tower.pieces).tops.max() == pytest.approx(4 * 7.8)
    assert static_verdict(tower) is True


def test_a_row_of_three_is_crossed_by_the_next_layer():
    row = [PLANK, *repeating.in_a_row([PLANK], [], 3, 0, repeating.across_deg([PLANK]))]
    assert [piece.position_mm[1] for piece in row] == pytest.approx([0, 23.5, 47])
    assert repeating.bonding_twist_deg(row) == 90


def test_a_row_climbs_over_what_is_in_its_way():
    copies = repeating.in_a_row([PLANK], [PLANK.moved((0, 50, 3.9))], 4, 26.5, 90)
    assert [piece.position_mm[2] for piece in copies] == pytest.approx([11.7, 3.9, 3.9])


@pytest.mark.parametrize("name", toy_box())
def test_a_mirrored_toy_reaches_as_far_as_its_image(name):
    (piece,) = set_down([toy(name, name).moved((10, 20, 300), turn((1, 2, 3), 50))], [])
    (image,) = repeating.mirrored([piece], [], 6, 0)
    ways = np.array([axes(turn((3, 1, 2), degrees))[0] for degrees in range(0, 360, 30)])
    own, other = solids_of([piece]), solids_of([image])
    assert other.reach_along(ways * (-1, 1, 1)) == pytest.approx(own.reach_along(ways), abs=1e-3)
    assert other.lows[0] == pytest.approx((own.highs[0, 0] + 6, *own.lows[0, 1:]), abs=1e-3)


def test_too_many_copies_are_refused_before_they_are_made():
    with pytest.raises(InputError, match="limit of 5000"):
        repeating.upward(round_tower(2).pieces, [], 5000, 0)


def drawn_with_a_corner():
    rng = np.random.default_rng(1)
    line = [(x, 0) for x in range(0, 300, 5)] + [(300, y) for y in range(0, 300, 5)]
    return line + rng.normal(0, 2, (len(line), 2))


def test_dominoes_along_a_trembling_line_fall_around_its_corner_and_up_to_the_tallest():
    run = scene_with(dominoes_along(drawn_with_a_corner(), 0, [], last_mm=120))
    assert run.pieces[-1].size_mm == (20, 60, 120)
    assert static_verdict(run) is True
    after = simulate(toppled(run, "Ada"), seconds=3, engine="rapier").scene
    assert all(axes(piece.rotation)[2][2] < 0.8 for piece in after.pieces)


def test_dominoes_are_left_out_where_there_is_no_room_or_no_floor():
    line = np.array([(-300.0, 0), (300, 0)])
    board = block("board", (200, 100, 30), 500, (0, 0, 15))
    beside, on_top = dominoes_along(line, 0, [board]), dominoes_along(line, 30, [board])
    assert len(beside) + len(on_top) == len(dominoes_along(line, 0, [])) == 22
    assert {abs(piece.position_mm[0]) < 104 for piece in beside} == {False}
    assert {piece.position_mm[2] for piece in on_top} == {54}


def test_a_line_that_crosses_itself_or_goes_nowhere_gives_no_overlap():
    angles = np.linspace(0, 2 * math.pi, 200)
    eight = 300 * np.column_stack([np.sin(angles), np.sin(2 * angles) / 2])
    assert are_clear(run := dominoes_along(eight, 0, []))
    assert len(run) > 50
    assert dominoes_along(np.array([ZERO[:2]]), 0, []) == []
