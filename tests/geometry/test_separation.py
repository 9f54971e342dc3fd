import math

import numpy as np
import pytest
from msgspec.structs import replace
from pairs_of_shapes import KINDS, error_mm, meeting_pair, outside_mm, true_gap

from turmbau import InputError, Scene, ball, block, cylinder, turn
from turmbau.geometry.loading import are_clear, require_clear
from turmbau.geometry.overlaps import eased_scene
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import distances, nearest_points, separate
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, LYING_ACROSS, Y
from turmbau.scene.specimens import gateway, specimen

GAPS_MM = (0, 1e-9, -1e-6, 0.01, -0.4, 1.5, -8)
SMALL_HULLS = [kind for kind in KINDS if kind != "cut_corners"]  # Qhull takes a second for a pair of those


def apart(first, second):
    return separate(solids_of([first]), solids_of([second]))


@pytest.mark.slow
def test_gaps_and_depths_agree_with_the_hull_of_all_differences():
    pairs = [meeting_pair(seed, GAPS_MM[seed % 7], SMALL_HULLS) for seed in range(70)]
    pairs += [meeting_pair(seed, GAPS_MM[seed % 7], ["cut_corners", "ramp", "ball"]) for seed in range(7)]
    pairs = [pair for pair in pairs if not all(piece.is_sharp_box for piece in pair)]
    found = separate(*(solids_of(side) for side in zip(*pairs, strict=True))).widest
    for pair, gap in zip(pairs, found, strict=True):
        assert gap == pytest.approx(true_gap(*pair), abs=error_mm(*pair))


@pytest.mark.parametrize("seed", range(12))
def test_nearest_points_lie_on_both_and_as_far_apart_as_they_are(seed):
    pair = meeting_pair(seed, 2.0, SMALL_HULLS)
    sides = [solids_of([piece]) for piece in pair]
    assert distances(*sides)[0] == pytest.approx(true_gap(*pair), abs=error_mm(*pair))
    for piece, points in zip(pair, nearest_points(*sides), strict=True):
        assert outside_mm(piece, points[0]) == pytest.approx(0, abs=error_mm(piece))


@pytest.mark.parametrize("seed", range(8))
def test_an_overlap_of_convex_pieces_ends_just_so_far_along_its_normal(seed):
    first, second = meeting_pair(seed, -3, ["rounded", "cut_corners", "pillar", "coin", "ball", "ramp"])
    found = apart(first, second)
    freed = second.moved(second.position_mm - found.widest[0] * found.widest_normals[0])
    assert apart(first, freed).widest[0] == pytest.approx(0, abs=1e-5)


PILLAR = cylinder("pillar", 10, 40, 1, (0, 0, 0))
LOG = PILLAR.moved((0, 0, 0), LYING)
ROUNDED = block("rounded", (20, 20, 20), 1, (0, 0, 0), edge_radius_mm=3)
TIPPED_HEIGHT = 20 * math.cos(math.radians(25)) + 10 * math.sin(math.radians(25))


@pytest.mark.parametrize("gap", [0.3, 0, -0.3])
@pytest.mark.parametrize(
    ("first", "second", "touching_at", "normal"),
    [
        (PILLAR, PILLAR, (0, 0, 40), (0, 0, 1)),
        (PILLAR, PILLAR, (12, 16, 5), (0.6, 0.8, 0)),
        (LOG, PILLAR.moved((0, 0, 0), LYING_ACROSS), (3, 4, 20), (0, 0, 1)),
        (PILLAR, ball("ball", 5, 1, (0, 0, 0)), (13, 0, 24), (0.6, 0, 0.8)),
        (ROUNDED, PILLAR.moved((0, 0, 0), turn(Y, 25)), (0, 0, 10 + TIPPED_HEIGHT), (0, 0, 1)),
        (ROUNDED, ROUNDED, (16, 18, 18), (1 / 3, 2 / 3, 2 / 3)),
    ],
)
def test_round_surfaces_are_exact_anywhere_on_the_table(first, second, touching_at, normal, gap):
    pair = [first, second.moved(np.add(touching_at, gap * np.array(normal)))]
    found = apart(*carried(pair, (1e6, -1e6, 100)))
    assert found.widest[0] == pytest.approx(gap, abs=1e-6)
    assert found.widest_normals[0] == pytest.approx(normal, abs=1e-3)


def test_pieces_in_the_very_same_place_overlap_by_their_thickness():
    for kind in ("rounded", "cut_corners", "pillar", "coin", "ball"):
        piece = specimen(kind)
        assert apart(piece, piece).widest[0] == pytest.approx(-min(piece.size_mm), abs=1e-6)


def test_a_hollow_stays_hollow():
    gate, marble = gateway("gate"), ball("marble", 8, 1, (0, 0, 8))
    assert apart(gate, marble).widest[0] == pytest.approx(4)
    assert are_clear([gate, marble])
    with pytest.raises(InputError, match="by 2 mm"):
        require_clear([gate, marble.moved((14, 0, 8))])


def test_sharp_boxes_lie_as_far_apart_beside_other_shapes():
    boxes = [meeting_pair(seed, 0.3, ["box"]) for seed in range(8)]
    alone, mixed = (
        separate(*(solids_of(side) for side in zip(*pairs, strict=True))) for pairs in (boxes, [*boxes, (LOG, PILLAR)])
    )
    assert mixed.widest[:-1].tolist() == alone.widest.tolist()
    assert mixed.grazes(0.5)[:-1].tolist() == alone.grazes(0.5).tolist()


def test_no_pairs_give_no_answers():
    nothing = solids_of([PILLAR])[[]]
    assert len(separate(nothing, nothing).widest) == len(distances(nothing, nothing)) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_any_shape_is_eased_out_of_another_and_out_of_the_table(kind):
    lower = specimen(kind)
    x, y, z = lower.position_mm
    sunk = [lower.moved((x, y, z - 2)), replace(lower, id="upper").moved((x + 1, y, z + lower.size_mm[2] - 4))]
    assert not are_clear(sunk)
    assert are_clear(eased_scene(Scene(sunk)).pieces)
