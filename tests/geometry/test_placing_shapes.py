"""Pieces of other shapes than sharp boxes are placed by their true surfaces."""

import math
import random

import numpy as np
import pytest

from turmbau.geometry.bridging import bridging
from turmbau.geometry.copying import jittered
from turmbau.geometry.loading import require_clear
from turmbau.geometry.picking import Hit, pick
from turmbau.geometry.placing import free_ways, is_clear, landing, leaning_poses, let_down
from turmbau.geometry.poses import lying, on_end, tipped_over, upright
from turmbau.geometry.posing import solids_of
from turmbau.scene import specimens
from turmbau.scene.builders import ball, block, compound, cylinder
from turmbau.scene.model import Scene
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, UPRIGHT, ZERO, Y, Z, degrees_between, rotate, turn
from turmbau.scene.specimens import SHAPES, gateway, on_table, prism, ramp, specimen

PILLAR = cylinder("pillar", 15, 80, 40, (0, 0, 40))
CUBE = block("cube", (10, 10, 10), 1, ZERO)


def ray_to(point, offset=(0, 0, 600)):
    return np.add(point, offset, dtype=float), -np.array(offset) / np.linalg.norm(offset)


def set_down(piece, point, others, offset=(0, 0, 600), snap=True):
    return landing(piece, pick(others, *ray_to(point, offset)), others, snap)


def extent(piece):
    solids = solids_of([piece])
    return solids.lows[0], solids.highs[0]


def touches(piece, other):
    return is_clear(piece, [other], 0.05) and not is_clear(piece, [other], -0.05)


def cup():
    """Inside, it is 40 mm wide, with its floor at 5 mm."""
    bars = [(-25, 25, 0, 5), (-25, -20, 5, 30), (20, 25, 5, 30)]
    return compound("cup", [prism([(x, z) for x in bar[:2] for z in bar[2:]], 40) for bar in bars], 20)


@pytest.mark.parametrize("shape", SHAPES)
def test_any_shape_lands_clear_of_any_others_and_on_something(shape):
    rng, pile = np.random.default_rng(len(shape)), []
    for other in rng.permutation(list(SHAPES))[:4]:
        pile.append(let_down(specimen(other).moved((*rng.uniform(-25, 25, 2), 0)), pile))
    for rotation in (UPRIGHT, tuple(rng.normal(size=4))):
        point, offset = (*rng.uniform(-25, 25, 2), 10), (*rng.uniform(-500, 500, 2), 300)
        landed = set_down(specimen(shape, 20, "held", rotation), point, pile, offset)
        require_clear([*pile, landed])
        assert abs(extent(landed)[0][2]) < 1e-6 or any(touches(landed, other) for other in pile)


def test_things_go_under_an_arch_and_into_a_cup_and_come_out_only_by_the_openings():
    arch = on_table(gateway("arch"))
    under = set_down(CUBE, ZERO, [arch], (0, -600, 100))
    assert under.position_mm == pytest.approx((0, 0, 5))
    assert {tuple(np.round(way)) for way in free_ways(under, [arch])} == {(0, 1, 0), (0, -1, 0)}
    assert extent(set_down(arch, (0, 0, 10), [on_table(CUBE)]))[0][2] == pytest.approx(0, abs=1e-6)
    marble = ball("marble", 6, 1, ZERO)
    assert set_down(marble, (7, 7, 5), [cup()], snap=False).position_mm == pytest.approx((7, 7, 11), abs=1e-3)
    assert set_down(marble, (20, 0, 20), [cup()], (-300, 0, 600)).position_mm == pytest.approx((14, 0, 11), abs=0.02)


def test_a_piece_snaps_to_a_pillars_axis_and_to_its_round_side():
    assert set_down(CUBE, (2.7, -2.7, 80), [PILLAR]).position_mm == pytest.approx((0, 0, 85), abs=1e-3)
    other = cylinder("other", 10, 30, 5, ZERO)
    for point, offset in [((15 * math.cos(0.7), 15 * math.sin(0.7), 20), (300, 300, 50)), ((20, 14, 0), (0, 0, 600))]:
        x, y, z = set_down(other, point, [PILLAR], offset).position_mm
        assert (math.hypot(x, y), z) == pytest.approx((25, 15), abs=0.03)


def test_a_lopsided_piece_lines_up_by_its_sides():
    base = on_table(block("base", (60, 30, 10), 1, ZERO))
    low, high = extent(set_down(ramp("ramp"), (-8, 2, 10), [base]))
    assert (*low, *high) == pytest.approx((-30, -15, 10, 30, 15, 35), abs=1e-3)


@pytest.mark.parametrize("held", [CUBE, cylinder("coin", 6, 2, 1, ZERO)])
def test_a_piece_lies_flush_on_a_slope_unless_snapping_is_off(held):
    slope, normal = ramp("ramp"), np.array([25, 0, 60]) / 65
    laid = set_down(held, (30, 0, 12.5), [slope])
    assert rotate(laid.rotation, Z) == pytest.approx(normal)
    assert (laid.position_mm - np.array([60, 0, 0])) @ normal == pytest.approx(held.size_mm[2] / 2, abs=0.01)
    assert set_down(held, (30, 0, 12.5), [slope], snap=False).rotation == UPRIGHT


@pytest.mark.parametrize(("count", "heading_deg"), [(5, 0), (9, 140)])
def test_each_stone_of_an_arch_goes_face_on_face_with_the_last(count, heading_deg):
    wanted = carried(specimens.arch(count, 0.4).pieces, ZERO, heading_deg)
    stones, way = [wanted[0]], turn(Z, heading_deg)
    for number in range(1, count):
        cos, sin = math.cos(math.pi * number / count), math.sin(math.pi * number / count)
        joint = Hit(stones[-1], rotate(way, (100 * cos, 0, 100 * sin)), rotate(way, (-sin, 0, cos)))
        stones.append(landing(wanted[0].moved(ZERO, UPRIGHT), joint, stones))
        assert stones[-1].position_mm == pytest.approx(wanted[number].position_mm, abs=0.02)


@pytest.mark.parametrize("heading_deg", [0, 33])
def test_a_lintel_and_an_arch_bridge_two_pillars_but_only_with_both_feet(heading_deg):
    def laid(piece, apart_mm):
        pillars = carried([PILLAR.moved((side * apart_mm / 2, 0, 40)) for side in (-1, 1)], ZERO, heading_deg)
        return bridging(piece, *ray_to(ZERO), pillars)

    for piece in (block("lintel", (120, 30, 15), 1, ZERO), gateway("arch", 120), PILLAR.moved(ZERO, LYING)):
        bridge = laid(piece, 80)
        low, high = extent(bridge)
        assert (*(low + high)[:2], low[2]) == pytest.approx((0, 0, 80), abs=1e-6)
        assert abs(solids_of([bridge]).long_axis(0) @ rotate(turn(Z, heading_deg), (1, 0, 0))) == pytest.approx(1)
    assert laid(gateway("arch", 120), 40) is None


@pytest.mark.parametrize(
    ("piece", "upright_mm", "lying_mm"),
    [
        *(
            (block("b", size, 1, ZERO), 48, 8)
            for size in [(48, 24, 8), (48, 8, 24), (24, 48, 8), (8, 48, 24), (24, 8, 48)]
        ),
        (PILLAR, 80, 30),
        (cylinder("coin", 12, 2, 1, ZERO), 24, 2),
        (specimens.ell("ell"), 60, 20),
    ],
)
def test_upright_and_lying_follow_from_the_shape(piece, upright_mm, lying_mm):
    heights = [np.ptp(extent(piece.moved(ZERO, pose(piece.solid))), axis=0)[2] for pose in (upright, lying)]
    assert heights == pytest.approx([upright_mm, lying_mm])
    assert np.ptp(extent(piece.moved(ZERO, on_end(piece.solid))), axis=0) == pytest.approx(sorted(piece.size_mm))


def test_a_wedge_tips_from_face_to_face():
    once = tipped_over(wedge := ramp("ramp"), Y)
    assert degrees_between(wedge.rotation, once.rotation) == pytest.approx(180 - math.degrees(math.atan2(25, 60)))
    assert degrees_between(wedge.rotation, tipped_over(tipped_over(once, Y), Y).rotation) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("held", [block("plank", (100, 20, 8), 1, ZERO), cylinder("rod", 5, 100, 1, ZERO)])
def test_a_long_piece_leans_on_a_pillar_with_its_foot_on_the_table(held):
    leant = next(leaning_poses(held, Hit(PILLAR, (-15, 0, 50), (-1, 0, 0)), [PILLAR]))
    assert touches(leant, PILLAR) and extent(leant)[0][2] == pytest.approx(0, abs=1e-6)
    assert abs(solids_of([leant]).long_axis(0)[2]) == pytest.approx(math.cos(math.radians(40)))


def straddling():
    """The arch's feet hang lower than the block on which it rests begins."""
    post = cylinder("post", 5, 40, 5, (0, 0, 20))
    cap = CUBE.moved((0, 0, 45))
    return Scene([let_down(gateway("arch").moved(ZERO), [post, cap]), cap, post])


@pytest.mark.parametrize(
    "make", [specimens.temple, straddling, lambda: specimens.arch(5, 0.3), lambda: specimens.logs(0.5)]
)
def test_a_copy_is_as_near_as_its_hand_is_exact(make):
    scene = make()
    for error_mm, most_mm in ((0, 0.05), (0.3, 3.5)):
        copy = jittered(scene, error_mm, random.Random(1))
        require_clear(copy.tower)
        assert np.abs(solids_of(copy.tower).centres - solids_of(scene.tower).centres).max() < most_mm
