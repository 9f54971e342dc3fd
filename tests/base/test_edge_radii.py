"""The kind of dice and the edge radii in a set."""

import pytest

from turmbau import InputError, brick, die, using_set
from turmbau.base.own_set import own_set
from turmbau.base.resources import asset
from turmbau.base.settings import load_settings
from turmbau.base.sizes import ASSUMED

AT = (0, 0, 30)


@pytest.mark.parametrize(
    ("given", "shape", "radius_mm"),
    [
        ({}, "box", 0),
        ({"die_edge_mm": 12}, "box", 0),
        ({"die_edge_radius_mm": 1.5}, "box", 1.5),
        ("die_edge_radius_mm=1.5", "box", 1.5),
        ({"die_edge_radius_mm": 1.5, "die_style": "casino"}, "box", 0),
        ({"die_edge_radius_mm": 1.5, "die_style": "Cut corners"}, "cut_corners", 0),
        ({"die_edge_radius_mm": 0}, "box", 0),
        ({"die_edge_radius_mm": 0, "die_style": "rounded"}, "box", 0),
        ({"die_style": "rounded"}, "box", 1.5),
        ({"die_style": "rounded", "die_edge_mm": 40}, "box", 3.75),
    ],
)
def test_a_set_says_what_its_dice_are(given, shape, radius_mm):
    with using_set(given):
        made = die("d", AT)
    assert (made.shape, made.edge_radius_mm) == (shape, radius_mm)


def test_a_set_file_rounds_dice_and_bricks_and_a_radius_follows_its_piece(tmp_path):
    (file := tmp_path / "set.toml").write_text("die_edge_radius_mm = 2\nbrick_edge_radius_mm = 1.5\n")
    with using_set(file):
        assert (die("d", AT).edge_radius_mm, brick("b", "red", AT).edge_radius_mm) == (2, 1.5)
        with using_set(die_edge_mm=4, brick_width_mm=50):
            assert (die("d", AT).edge_radius_mm, brick("b", "red", AT).edge_radius_mm) == (0.5, 3)
    assert own_set(asset("sizes.toml"), ASSUMED) == ASSUMED


def test_rounded_dice_are_rounded_even_for_an_owner_of_sharp_ones():
    with using_set(die_edge_radius_mm=0):
        assert die("d", AT).is_sharp_box and not die("d", AT, style="rounded").is_sharp_box


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"die_edge_radius_mm": 6}, r"die_edge_radius_mm: 6 is too large.*die_edge_mm \(16\)"),
        ({"brick_edge_radius_mm": 4, "brick_width_mm": 10}, r"brick_edge_radius_mm: 4 is too large.*\(10\)"),
        ({"brick_edge_radius_mm": -1}, "brick_edge_radius_mm"),
        ({"die_edge_radius_mm": -1}, "die_edge_radius_mm"),
        ({"die_edge_radius_mm": "nan"}, "die_edge_radius_mm"),
        ({"die_style": "round"}, "rounded"),
        ({"die_style": "casino,rounded"}, "one style"),
    ],
)
def test_a_bad_radius_or_style_is_refused(given, told):
    with pytest.raises(InputError, match=told):
        own_set(given, ASSUMED)


def test_older_settings_have_sharp_dice_and_a_radius_that_fits_them(tmp_path):
    file = tmp_path / "settings.json"
    file.write_text('{"format": "turmbau-settings", "version": 1, "sizes": {"die_edge_mm": 2}}')
    sizes = load_settings(file).sizes
    assert (sizes.die_style, sizes.die_edge_radius_mm, sizes.brick_edge_radius_mm) == ("casino", 0.1875, 0)
