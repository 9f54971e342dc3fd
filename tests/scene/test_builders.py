import math

import numpy as np
import pytest
import trimesh
from builders import seeds
from hypothesis import given, settings

from turmbau import InputError, ball, block, brick, compound, convex, cylinder, die, turn
from turmbau.scene.rotations import axes
from turmbau.scene.shapes.parts import CORNER_SIGNS

AT = (0, 0, 50)
TETRAHEDRON = np.array([(0, 0, 0), (40, 0, 0), (0, 40, 0), (0, 0, 40)])


def bar(low, high):
    return np.where(CORNER_SIGNS < 0, low, high)


def inertia_of(piece):
    frame = piece.mass_frame
    rows = np.array(axes(frame.rotation))
    return piece.mass_g * rows.T @ np.diag(frame.gyration_mm2) @ rows


def area_of(piece):
    return trimesh.Trimesh(*piece.solid.skin, process=False).area


def test_round_pieces_have_the_inertia_of_the_textbook():
    assert inertia_of(ball("b", 10, 5, AT)) == pytest.approx(np.eye(3) * 2 / 5 * 5 * 10**2)
    across = 6 * (3 * 10**2 + 40**2) / 12
    assert inertia_of(cylinder("c", 10, 40, 6, AT)) == pytest.approx(np.diag([across, across, 6 * 10**2 / 2]))
    as_round_as_can_be = block("b", (20, 20, 20), 5, AT, edge_radius_mm=10)
    assert inertia_of(as_round_as_can_be) == pytest.approx(inertia_of(ball("b", 10, 5, AT)), rel=1e-3)


def test_a_rounded_block_has_the_mass_properties_of_a_fine_mesh():
    sphere = trimesh.creation.icosphere(3, 4).vertices
    fine = trimesh.convex.convex_hull((CORNER_SIGNS[:, None] * (6, 11, 16) + sphere).reshape(-1, 3))
    piece = block("b", (20, 30, 40), fine.mass, AT, edge_radius_mm=4)
    assert piece.solid.volume_mm3 == pytest.approx(fine.volume, rel=2e-3)
    assert inertia_of(piece).diagonal() == pytest.approx(fine.moment_inertia.diagonal(), rel=2e-3)


@settings(max_examples=15)
@given(seeds)
def test_a_convex_piece_has_the_mass_properties_that_trimesh_finds(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(25, 3)) * rng.uniform(3, 15, 3) + rng.uniform(-300, 300, 3)
    hull = trimesh.convex.convex_hull(points)
    piece = convex("c", points, 12)
    assert piece.position_mm == pytest.approx(hull.center_mass)
    assert inertia_of(piece) == pytest.approx(hull.moment_inertia * 12 / hull.mass, abs=1e-4)


@pytest.mark.parametrize("upright_from_mm", [20, 7, 0], ids=["touching", "overlapping", "overlapping flush"])
@pytest.mark.parametrize("degrees", [0, 37])
def test_an_l_counts_its_mass_once_and_has_no_inner_faces(upright_from_mm, degrees):
    turned = np.array(axes(turn((1, 2, 3), degrees)))
    parts = [bar((0, 0, 0), (60, 20, 20)) @ turned, bar((0, 0, upright_from_mm), (20, 20, 60)) @ turned]
    piece = compound("l", parts, 10)
    assert piece.position_mm == pytest.approx(np.array([22, 10, 22]) @ turned)
    assert piece.solid.volume_mm3 == pytest.approx(40_000)
    assert area_of(piece) == pytest.approx(2 * 2000 + 240 * 20)
    about_y = 6 * ((60**2 + 20**2) / 12 + 8**2 + 12**2) + 4 * ((20**2 + 40**2) / 12 + 12**2 + 18**2)
    assert turned[1] @ inertia_of(piece) @ turned[1] == pytest.approx(about_y)


def test_a_ring_of_wedges_keeps_its_hole_and_may_have_its_centre_there():
    def wedge(number):
        angles = (number * math.pi / 6, (number + 1) * math.pi / 6)
        return [(r * math.cos(angle), r * math.sin(angle), z) for angle in angles for r in (20, 30) for z in (0, 9)]

    ring = compound("ring", map(wedge, range(12)), 9, center_of_mass_mm=(1, 0, 0))
    assert ring.solid.volume_mm3 == pytest.approx(3 * (30**2 - 20**2) * 9)
    assert area_of(ring) == pytest.approx(6 * (30**2 - 20**2) + 24 * math.sin(math.pi / 12) * 50 * 9)


def test_a_polyhedron_that_is_a_box_becomes_one():
    box = block("b", (60, 20, 10), 5, (30, 10, 5))
    assert convex("b", bar((0, 0, 0), (60, 20, 10)), 5) == box
    assert compound("b", [bar((0, 0, 0), (30, 20, 10)), bar((30, 0, 0), (60, 20, 10))], 5).is_sharp_box
    assert not convex("b", bar((0, 0, 0), (60, 20, 10))[1:], 5).is_sharp_box


def test_an_inertia_may_be_a_whole_tensor():
    tensor = np.array([(200, 10, -5), (10, 220, 0), (-5, 0, 240)])
    assert inertia_of(die("d", AT, inertia_g_mm2=tensor)) == pytest.approx(tensor)
    assert die("d", AT, inertia_g_mm2=np.diag([200, 220, 240])) == die("d", AT, inertia_g_mm2=np.array([200, 220, 240]))
    assert die("d", AT, inertia_g_mm2=None, center_of_mass_mm=None, friction=None) == die("d", AT)


def on_a_ball(count):
    points = np.random.default_rng(0).normal(size=(count, 3))
    return 50 * points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.slow
def test_many_corners_are_thinned_out():
    points = on_a_ball(1500)
    (part,) = (piece := convex("c", points, 1)).solid.parts
    assert len(part.corners) <= 1024 and part.reach(points / 50) == pytest.approx(50, abs=0.3)
    assert piece.solid.volume_mm3 == pytest.approx(trimesh.convex.convex_hull(points).volume, rel=3e-3)


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: convex("c", [], 1), "at least 4 points, not 0"),
        (lambda: convex("c", TETRAHEDRON[:3], 1), "at least 4 points, not 3"),
        (lambda: convex("c", TETRAHEDRON * (1, 1, 0), 1), "flat"),
        (lambda: convex("c", np.outer(range(5), (9, 9, 9)), 1), "flat"),
        (lambda: convex("c", TETRAHEDRON * (1, 1, 0.001) @ np.array(axes(turn((1, 1, 0), 40))), 1), "flat"),
        (lambda: convex("c", TETRAHEDRON / 1000, 1), "not metres"),
        (lambda: convex("c", TETRAHEDRON * 1000, 1), "size_mm must be between"),
        (lambda: convex("c", [*TETRAHEDRON, (0, math.nan, 0)], 1), "must be a number"),
        (lambda: convex("c", [*TETRAHEDRON, (0, math.inf, 0)], 1), "must be a number"),
        (lambda: convex("c", [*TETRAHEDRON, (0, 0)], 1), "each of three numbers"),
        (lambda: convex("c", TETRAHEDRON.T, 1), "each of three numbers"),
        (lambda: convex("c", None, 1), "each of three numbers"),
        (lambda: convex("c", on_a_ball(20_001), 1), "20001 corners"),
        (lambda: convex("c", TETRAHEDRON, 0), "mass_g must be between"),
        (lambda: compound("c", [], 1), "parts_mm is missing"),
        (lambda: compound("c", 5, 1), "list of lists"),
        (lambda: compound("c", TETRAHEDRON, 1), r"parts_mm\[0\] must be a list of points"),
        (lambda: compound("c", [TETRAHEDRON, TETRAHEDRON * (1, 1, 0)], 1), "part 2: it is flat"),
        (lambda: compound("c", [TETRAHEDRON, TETRAHEDRON + 41], 1), "2 pieces that do not touch"),
        (lambda: compound("c", [TETRAHEDRON] * 2001, 1), "limit of 2000"),
        (lambda: ball("b", 0.008, 1, AT), "radius_mm must be between"),
        (lambda: ball("b", None, 1, AT), "radius_mm must be a number"),
        (lambda: ball("b", 8, "heavy", AT), "mass_g must be a number"),
        (lambda: ball(7, 8, 1, AT), "id must be text"),
        (lambda: ball("b", 8, 1, None), "position_mm must be three numbers"),
        (lambda: ball("b", 8, 1, AT, bounce=0.96), "bounce must be between 0 and 0.95"),
        (lambda: ball("b", 8, 1, AT, friction="rough"), "friction must be a number"),
        (lambda: ball("b", 8, 1, AT, fricton=1), "did you mean 'friction'"),
        (lambda: ball("b", 8, 1, AT, center_of_mass_mm=(5, 5, 5)), "outside the piece"),
        (lambda: ball("b", 8, 1, AT, center_of_mass_mm=(math.nan, 0, 0)), "outside the piece"),
        (lambda: ball("b", 8, 1, AT, center_of_mass_mm=(1, 1)), "three numbers"),
        (lambda: cylinder("c", 8, math.nan, 1, AT), "height_mm must be between"),
        (lambda: cylinder("c", 8, 9, 1, AT, (0, 0, 90)), "rotation must be four numbers"),
        (lambda: block("b", 5, 1, AT), "size_mm must be three numbers"),
        (lambda: block("b", (9, 9, 9), 1, AT, edge_radius_mm=5), "edge_radius_mm must be between 0 and 4.5"),
        (lambda: block("b", (9, 9, 9), 1, AT, edge_radius_mm=None), "edge_radius_mm must be a number"),
        (lambda: brick("b", "red", (0, 0)), "position_mm must be three numbers"),
        (lambda: die("d", AT, style="round"), "did you mean 'rounded'"),
        (lambda: die("d", AT, inertia_g_mm2=200), "three numbers"),
        (lambda: die("d", AT, inertia_g_mm2=np.triu(np.full((3, 3), 99))), "symmetric"),
        (lambda: die("d", AT, inertia_g_mm2=(50, 50, 200)), "sum of the other two"),
        (lambda: die("d", AT, inertia_g_mm2=(2e-7, 2e-7, 2e-7)), "its unit is"),
    ],
)
def test_a_bad_argument_is_refused_with_the_cause(make, told):
    with pytest.raises(InputError, match=told):
        make()
