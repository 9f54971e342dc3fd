"""The X-ray as it is drawn: its marks, its labels, its colours and its films."""

from itertools import combinations

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import turmbau
from turmbau.base.language import speaking
from turmbau.cli.commands.render import render
from turmbau.cli.commands.simulate import simulate
from turmbau.geometry.posing import solids_of
from turmbau.render.orbit import Orbit
from turmbau.render.video import rests
from turmbau.render.xray import palette
from turmbau.render.xray.explaining import diagram_of, newtons
from turmbau.render.xray.sketch import Sketch
from turmbau.scene import samples, specimens

OVERHANG = turmbau.Scene(
    [turmbau.block(f"b{layer}", (120, 40, 20), 50, (x, 0, 10 + 20 * layer)) for layer, x in enumerate((0, 45, 95))]
)
# On linear RGB, at full severity: Machado, Oliveira and Fernandes, 2009.
VISIONS = {
    "usual": np.eye(3),
    "protan": [(0.152286, 1.052583, -0.204868), (0.114503, 0.786281, 0.099216), (-0.003882, -0.048116, 1.051998)],
    "deutan": [(0.367322, 0.860646, -0.227968), (0.280085, 0.672501, 0.047413), (-0.01182, 0.04294, 0.968881)],
    "tritan": [(1.255528, -0.076749, -0.178779), (-0.078411, 0.930809, 0.147602), (0.004733, 0.691367, 0.3039)],
}


def lab(paint, vision):
    shares = np.divide(paint, 255)
    linear = np.clip(
        VISIONS[vision] @ np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92), 0, 1
    )
    xyz = np.array([(0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728)]) @ linear
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_the_colours_differ_for_any_colour_vision(vision):
    marks = [lab(paint, vision) for paint in (palette.WHITE, palette.FORCE, palette.SUPPORT, palette.WEAK)]
    glasses = [lab(paint, vision) for paint in palette.PAINTS[len(marks) :]]
    assert min(np.linalg.norm(one - other) for one, other in combinations([*marks, *glasses], 2)) > 18
    assert min(mark[0] for mark in marks) > lab(palette.NIGHT, vision)[0] + 45  # for their words and their dark rims


def sketched(scene, size=(840, 600), heading_deg=112, pointed=None, diagram=None):
    camera = Orbit(heading_deg=heading_deg).showing(scene.pieces, size[0] / size[1], 1.5).camera_on(scene.table)
    return Sketch(diagram or diagram_of(scene), camera, size, 1.0).drawn(solids_of(scene.pieces).corners, pointed)


def words_of(ink):
    return [writing.words.text for writing in ink.writings]


@pytest.mark.parametrize("code", ["en", "de"])
@pytest.mark.parametrize("scene", [OVERHANG, specimens.arch(), samples.staircase(), samples.jenga()])
def test_labels_are_all_there_and_neither_overlap_nor_leave_the_picture(scene, code):
    with speaking(code):
        diagram = diagram_of(scene)
    for size, heading_deg in [((840, 600), 112), ((840, 600), 0), ((640, 480), 200), ((430, 400), 70)]:
        ink = sketched(scene, size, heading_deg, scene.pieces[1], diagram)
        boxes = [writing.box for writing in ink.writings]
        assert all(a.left >= 0 and a.right <= size[0] and a.top >= 0 and a.bottom <= size[1] for a in boxes)
        for a, b in combinations(boxes, 2):
            assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top
        assert size[0] < 640 or {label.text for label in diagram.labels} <= set(words_of(ink))


def test_few_forces_have_numbers_and_of_many_those_of_the_piece_pointed_at():
    column = samples.dice_at([(0, 0)] * 20)
    weight_n = column.pieces[0].mass_g * 9.81e-3
    assert {newtons(count * weight_n) for count in (1, 2, 3)} <= set(words_of(sketched(samples.dice_at([(0, 0)] * 3))))
    more = set(words_of(sketched(column, pointed=column.pieces[3]))) - set(words_of(sketched(column)))
    assert more == {newtons(16 * weight_n), newtons(17 * weight_n), "Bears a load, and is needed"}
    assert [newtons(force_n) for force_n in (0.00012345, 1.0, 12345.0)] == ["0.000123 N", "1 N", "12300 N"]


@pytest.mark.slow
def test_the_marks_are_where_the_camera_sees_their_places():
    picture = turmbau.draw(OVERHANG, size=(840, 600), xray=True)
    plain = turmbau.draw(OVERHANG, picture.camera, (840, 600))
    assert np.array_equal(picture.mask, plain.mask) and np.array_equal(picture.depth_mm, plain.depth_mm)
    for point_mm, paint in [
        ((60, -10, 20), palette.WEAK),
        ((70, 0, 20), palette.WHITE),
        ((40, -20, 20), palette.SUPPORT),
    ]:
        x, y, depth = picture.intrinsics @ picture.extrinsics[:3] @ (*point_mm, 1)
        assert picture.rgb[int(y / depth), int(x / depth)] == pytest.approx(paint, abs=12)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(16, 16), (224, 224)])
@pytest.mark.parametrize("scene", [turmbau.Scene([]), OVERHANG, specimens.temple()], ids=["empty", "falls", "round"])
def test_any_size_and_a_camera_inside_or_below_will_do(scene, size):
    for camera in (None, turmbau.Camera((70, 0, 40), (0, 0, 30)), turmbau.Camera((0, 0, -300))):
        assert turmbau.draw(scene, camera, size, xray=True).rgb.shape == (*size, 3)


@pytest.mark.slow
def test_a_film_analyses_only_its_rests_and_follows_the_centre_of_what_tips(monkeypatch):
    trajectory, asked, anatomy_of = turmbau.simulate(OVERHANG, record_hz=30).trajectory, [], rests.anatomy_of
    monkeypatch.setattr(rests, "anatomy_of", lambda *given, **named: asked.append(given) or anatomy_of(*given, **named))
    found = rests.Rests(trajectory)
    first, second, *_, last = (found.diagram_at(at, trajectory.scene(at)) for at in range(len(trajectory.times_s)))
    assert first.headline.startswith("It tips") and first.forces and found.begins_briefly
    assert not second.forces and second.pivots_mm == first.pivots_mm
    assert second.balance.centre_mm == pytest.approx(trajectory.positions_mm[1, 1:].mean(axis=0), abs=0.1)
    assert not last.headline.startswith("In motion") and len(asked) == 2


@pytest.mark.slow
def test_the_command_line_draws_and_films_in_xray(tmp_path):
    file, picture, video, runner = tmp_path / "scene.json", tmp_path / "a.png", tmp_path / "a.gif", CliRunner()
    turmbau.save_scene(OVERHANG, file)
    small = ["--xray", "--width", "160", "--height", "120"]
    assert runner.invoke(render, [str(file), "-o", str(picture), *small]).exit_code == 0
    assert np.array_equal(Image.open(picture), turmbau.draw(OVERHANG, size=(160, 120), smooth=True, xray=True).rgb)
    assert runner.invoke(simulate, [str(file), "--seconds", "0.2", "--video", str(video), *small]).exit_code == 0
    with Image.open(video) as film:
        assert film.info["duration"] >= 2000 and np.median(film.convert("L")) < 40
    assert "--xray needs --video" in str(runner.invoke(simulate, [str(file), "--xray"]).exception)


def test_on_a_tilted_table_the_margin_is_told_as_a_further_tilt():
    post = turmbau.block("post", (20, 30, 80), 100, (0, 0, 40))  # it tips at atan(10 / 40), or 14.04°
    assert "A tilt of 14.0°" in diagram_of(turmbau.Scene([post])).headline
    assert "A further tilt of 4.0°" in diagram_of(turmbau.Scene([post], table=turmbau.Table(tilt_deg=10))).headline
