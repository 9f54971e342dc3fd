import math

import numpy as np
import pytest

from turmbau import InputError, Scene, load_scene, toy, turn
from turmbau.base.language import speaking
from turmbau.scene import toys
from turmbau.scene.file import scene_from_json, scene_to_json
from turmbau.scene.rotations import Y, axes
from turmbau.scene.shapes.volumes import hull_volume, joined
from turmbau.scene.toys import toy_box

DENSITIES_G_CM3 = {"coin": (7, 9), "marble": (2.4, 2.6), "domino": (0.9, 1.5)}
WOOD_G_CM3 = (0.6, 0.75)


def on_the_table(piece):
    return [part.corners @ np.array(axes(piece.rotation)) + piece.position_mm for part in piece.solid.parts]


@pytest.mark.parametrize("name", toy_box())
def test_a_toy_has_a_real_density_and_rests_on_the_table(name):
    piece, (least, most) = toy("t", name), DENSITIES_G_CM3.get(name, WOOD_G_CM3)
    assert least < 1000 * piece.mass_g / piece.solid.volume_mm3 < most
    assert piece.position_mm[2] + piece.solid.bounds(piece.rotation)[2] == 0
    assert scene_from_json(scene_to_json(Scene([piece]))).pieces == (piece,)
    english = toy_box()[name].title
    with speaking("de"):
        assert toy_box()[name].title not in (english, name)


def test_sawn_toys_have_the_volume_of_their_outline_in_few_parts():
    half_disc = 12 * math.sin(math.pi / 12) / 2 * 35**2
    for name, area, parts in (
        ("l_block", 4 * 35**2, 2),
        ("t_block", 4 * 35**2, 2),
        ("bridge", 6 * 35**2, 3),
        ("arch", 140 * 70 - half_disc, 12),
        ("gable", 70**2, 1),
    ):
        solid = toy("t", name).solid
        assert (solid.volume_mm3, len(solid.parts)) == (pytest.approx(35 * area), parts)
        assert sum(hull_volume(part.corners).volume() for part in solid.parts) == pytest.approx(35 * area)


def test_the_half_round_fits_the_arch():
    arch, half_round = (joined([*map(hull_volume, on_the_table(toy("t", name)))]) for name in ("arch", "half_round"))
    assert 0.1 < arch.min_gap(half_round, 1) < 0.5


def test_seven_arch_stones_lie_on_the_centring_and_close_a_semicircle():
    (foot,), (centring,) = on_the_table(toy("t", "arch_stone")), on_the_table(toy("t", "centring"))
    foot = foot - (foot[:, 0].min() + 105, 0, 0)
    stones = [foot @ np.array(axes(turn(Y, number * 180 / 7))) for number in range(7)]
    whole = joined([*map(hull_volume, [*stones, centring])])
    assert whole.volume() == pytest.approx(7 * math.sin(math.pi / 7) / 2 * 105**2 * 44)
    assert whole.volume() == pytest.approx(whole.hull().volume())


def test_a_toy_takes_a_pose_a_colour_and_a_material_in_a_call_and_in_a_file():
    piece = toy("t", "Wooden Ball", (1, 2, 30), turn(Y, 90), "teal", bounce=0.9)
    keys = {"position_mm": (1, 2, 30), "rotation": turn(Y, 90), "color": "teal", "bounce": 0.9}
    assert (piece.color, piece.bounce, piece.mass_g) == ("#008080", 0.9, 46)
    assert load_scene({"pieces": [{"id": "t", "toy": "wooden_ball"} | keys]}).pieces == (piece,)
    assert toy("t", "plank", rotation=turn(Y, 90)).position_mm == pytest.approx((0, 0, 58.7))
    with pytest.raises(InputError, match="did you mean 'domino'"):
        toy("t", "dominoe")


@pytest.fixture
def own_box(tmp_path, monkeypatch):
    monkeypatch.setattr(toys, "_FILE", tmp_path / "toys.toml")
    toy_box.cache_clear()
    yield tmp_path / "toys.toml"
    toy_box.cache_clear()


def test_a_user_adds_a_toy(own_box):
    own_box.write_text('[Step]\ntitle = "Stufe"\nmass_g = 9\ndepth_mm = 9\noutline_mm = [[0, 0], [0, 9], [20, 0]]')
    assert (toy("t", "step").size_mm, toy_box()["step"].title) == (pytest.approx((20, 9, 9)), "Stufe")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[step", "not valid TOML"),
        ("step = 3", "step: expected an object"),
        ("[step]\nsize_mm = [9, 9, 9]", "step: mass_g is missing"),
        ("[step]\nmass_g = 1\noutline_mm = [[0, 0], [9, 0], [0, 9]]", "depth_mm is missing"),
        ("[step]\nmass_g = 1\ndepth_mm = 9\noutline_mm = [[0, 0], [9, 0]]", "encloses nothing"),
        ("[step]\nmass_g = 1\ndepth_mm = 9\noutline_mm = [{radius = 9}]", "did you mean 'radius_mm'"),
    ],
)
def test_a_mistake_in_the_toy_box_names_the_file(own_box, text, told):
    own_box.write_text(text)
    with pytest.raises(InputError, match=f"toys.toml: .*{told}"):
        toy("t", "step")
