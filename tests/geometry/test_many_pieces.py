"""The ways that large scenes take give what holding each piece against each would."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from turmbau import Blow, InputError, Scene, ball, corbelled_dome, die, domino_run, round_tower, square_tower, wall
from turmbau.geometry import bounds, copying, separation
from turmbau.geometry.frames import Frame
from turmbau.geometry.loading import are_clear, require_clear
from turmbau.geometry.overlaps import eased_scene, overlaps
from turmbau.geometry.posing import solids_of
from turmbau.geometry.symmetry import is_symmetric
from turmbau.physics import wind
from turmbau.scene.pieces import carried


def jumble(count, seed=0):
    rng = np.random.default_rng(seed)
    return [plank.moved(rng.uniform(60, 600, 3), rng.normal(size=4)) for plank in wall(count, 1).pieces]


@pytest.mark.parametrize(("count", "axes"), [(161, 3), (512, 2), (777, 3)])
def test_the_tree_finds_just_the_bounds_that_meet(count, axes):
    rng = np.random.default_rng(count)
    lows = rng.integers(0, 200, (count, axes)).astype(float)  # whole numbers, so that many only touch
    highs = lows + np.floor(3 * rng.pareto(1, (count, axes)))
    meet = ((lows[:, None] <= highs) & (lows <= highs[:, None])).all(axis=2)
    assert np.array_equal(bounds.meeting_pairs(lows, highs), np.nonzero(np.triu(meet, 1)))
    for points in (rng.integers(0, 200, (900, axes)).astype(float), lows[:40]):
        found = np.hstack([np.array(batch) for batch in bounds.points_within(points, lows, highs)])
        within = ((lows <= points[:, None]) & (points[:, None] <= highs)).all(axis=2)
        assert sorted(found.T.tolist()) == np.argwhere(within).tolist()


def test_bounds_that_are_all_apart_give_no_pair():
    lows = np.arange(900.0).reshape(300, 3)
    assert np.shape(bounds.meeting_pairs(lows, lows + 1)) == (2, 0)


def test_every_overlap_in_a_jumble_is_found():
    solids, (first, second) = solids_of(jumble(170)), np.triu_indices(170, 1)
    deep = separation.separate(solids[first], solids[second]).widest < -0.5
    found = [pair for a, b, _, _ in overlaps(solids, 0.5) for pair in zip(a, b, strict=True)]
    assert deep.sum() > 20 and sorted(found) == list(zip(first[deep], second[deep], strict=True))


def test_many_distances_are_those_of_each_pair():
    first, second = solids_of(jumble(130)), solids_of(jumble(130, seed=1))
    each = [separation.distances(first[[pair]], second[[pair]])[0] for pair in range(130)]
    assert separation.distances(first, second) == pytest.approx(each)


def test_thousands_of_pieces_in_one_place_are_refused_at_the_first_few(monkeypatch):
    asked, separate = [], separation.separate
    monkeypatch.setattr(separation, "separate", lambda *both: asked.append(both) or separate(*both))
    with pytest.raises(InputError, match="overlap"):
        require_clear([die(f"d{number}", (0, 0, 8)) for number in range(2000)])
    assert len(asked) == 1


def test_a_pile_that_is_squeezed_all_the_way_up_is_eased():
    pressed = [plank.moved(np.multiply(plank.position_mm, (1, 1, 0.9))) for plank in square_tower(100).pieces]
    eased = eased_scene(Scene(pressed)).pieces
    assert are_clear(eased) and eased[-1].position_mm[2] < 780 - 0.39 * 100


@pytest.mark.parametrize("others", [[], pytest.param([ball("ball", 10, 5, (0, 0, 10))], marks=pytest.mark.slow)])
def test_a_large_tower_is_symmetric_until_a_plank_strays(others):
    *planks, last = round_tower(14).pieces
    assert is_symmetric(solids_of([*others, *carried([*planks, last], (0, 0, 0), 10)]))
    for stray_mm in (7, 30):
        strayed = last.moved(np.add(last.position_mm, (0, stray_mm, 0)))
        assert not is_symmetric(solids_of([*others, *planks, strayed]))


def test_a_round_towers_frame_follows_its_one_odd_plank():
    *planks, last = round_tower(3).pieces
    tower = [*planks, replace(last, mass_g=20)]
    turned = Scene(carried(tower[::-1], (40, 7, 0), 100))
    assert set(Frame.of(turned).inside(turned).pieces) == set(Frame.of(Scene(tower)).inside(Scene(tower)).pieces)


@pytest.mark.parametrize(
    "pieces", [domino_run(70).pieces, corbelled_dome(6).pieces, [*jumble(30), ball("ball", 90, 5, (0, 300, 300))]]
)
def test_many_pieces_shelter_each_other_as_few_do(pieces, monkeypatch):
    blow, solids = Blow(by="Ben", at_mm=(0, 0, 20), heading_deg=25, radius_mm=2000), solids_of(pieces)
    loads = wind.drag(blow, solids)
    monkeypatch.setattr(wind, "_FEW_RAY_TESTS", np.inf)
    assert loads.any() and np.array_equal(loads, wind.drag(blow, solids))


def test_a_large_tower_is_rebuilt_as_a_small_one(monkeypatch):
    scene = wall(9, 4)
    whole = copying.jittered(scene, 1, random.Random(0))
    monkeypatch.setattr(copying, "_FEW", 0)
    assert copying.jittered(scene, 1, random.Random(0)) == whole
