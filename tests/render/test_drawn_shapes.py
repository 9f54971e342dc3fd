"""What is drawn is what collides: every shape in pictures and glTF, against closed form and cast rays."""

import random

import numpy as np
import pytest
import trimesh
from msgspec.structs import replace
from picturing import rays
from scipy.ndimage import label
from scipy.spatial.transform import Rotation

import turmbau
from turmbau import Camera, Scene, block, die, draw
from turmbau.base.sizes import DIE_STYLES
from turmbau.geometry.posing import solids_of
from turmbau.render.looks import PIPS
from turmbau.render.orbit import Orbit
from turmbau.render.picture import colours
from turmbau.render.renderer import Overlay
from turmbau.render.strays import without_strays
from turmbau.scene.builders import ball, cylinder
from turmbau.scene.pieces import FACE_NORMALS, FACE_UP
from turmbau.scene.rotations import LYING_ACROSS, ZERO, Y, then, turn
from turmbau.scene.specimens import SHAPES, gateway, on_table, specimen, temple

pytestmark = pytest.mark.slow  # the first picture of a kind waits for its shaders
FROM_ABOVE = Camera((0, 0, 1000), ZERO, 2)


def brightness_at(picture, point_mm):
    column, row, depth = picture.intrinsics @ (picture.extrinsics @ (*point_mm, 1))[:3]
    return picture.rgb[int(row / depth), int(column / depth)].astype(float).mean()


def test_a_ball_and_a_log_have_their_closed_form_outline_and_depth():
    for piece, round_axes in (
        (ball("b", 15, 1, (0, 0, 15)), 3),
        (cylinder("c", 15, 90, 1, (0, 0, 15), LYING_ACROSS), 2),
    ):
        picture, seen = draw(Scene([piece]), FROM_ABOVE, (400, 400)), [0, 2, 1][:round_axes]
        ways, start = rays(picture)[..., seen], np.subtract(FROM_ABOVE.eye_mm, piece.position_mm)[seen]
        misses_mm = np.sqrt(start @ start - (ways @ start) ** 2 / (ways**2).sum(axis=2))
        assert picture.mask[misses_mm < 14.9].all() and not picture.mask[misses_mm > 15.01].any()
        points = (start + picture.depth_mm[..., None] * ways)[picture.mask == 1]
        assert np.abs(np.linalg.norm(points, axis=1) - 15).max() < 0.1


@pytest.mark.parametrize("shape", SHAPES)
def test_mask_and_depth_agree_with_cast_rays(shape):
    rng = random.Random(shape)
    piece = specimen(shape, rng.uniform(20, 60), rotation=tuple(rng.gauss(0, 1) for _ in range(4)))
    picture = draw(Scene([piece]), Orbit().showing([piece], 1, 1, 0).camera_on(turmbau.Table()), (200, 200))
    solids, eye = solids_of([piece]), np.array([picture.camera.eye_mm])
    ways, masks, depths = (each[6::13, 6::13] for each in (rays(picture), picture.mask, picture.depth_mm))
    lengths = np.linalg.norm(ways, axis=2)
    cast = np.array([solids.ray_entries(eye, way) for way in (ways / lengths[..., None]).reshape(-1, 3)])
    cast = cast.reshape(lengths.shape) / lengths
    both = np.isfinite(cast) & (masks == 1)
    assert both.sum() > 15 and (np.isfinite(cast) != (masks == 1)).sum() <= 1
    assert np.quantile(np.abs(cast - depths)[both], 0.9) < 0.1  # a ray that grazes a curve meets it much later


def test_colours_end_where_the_mask_does_so_a_sharp_corner_is_sharp():
    picture = draw(Scene([block("b", (20, 20, 20), 1, (0, 0, 10), color=(0, 0, 255))]), FROM_ABOVE, (300, 300))
    assert ((picture.rgb[..., 2] > picture.rgb[..., 0]) == (picture.mask == 1)).all()


@pytest.mark.parametrize("shape", ["box", "rounded", "pillar", "gateway"])
@pytest.mark.parametrize("side", [-1, 1])
def test_flush_neighbours_are_told_apart_in_the_light_and_in_the_shade(shape, side):
    lower = specimen(shape, rotation=turn(Y, 90 * (shape == "gateway")))
    x, y, z = lower.position_mm
    seam_mm, front_mm = solids_of([lower]).tops[0], side * lower.size_mm[1] / 2
    scene = Scene([lower, replace(lower, id="upper").moved((x, y, z + seam_mm))])
    picture = draw(scene, Camera((0, 400 * side, seam_mm), (0, 0, seam_mm), 8), (160, 160))
    on_seam, beside = (brightness_at(picture, (0, front_mm, seam_mm + up)) for up in (0.1, 4))
    assert on_seam < (0.9 if shape == "rounded" else 0.8) * beside


@pytest.mark.parametrize("style", DIE_STYLES)
def test_each_face_shows_its_pips(style):
    for face, rotation in FACE_UP.items():
        picture = draw(Scene([die("d", (0, 0, 8), rotation, style)]), FROM_ABOVE, (120, 120))
        assert label((picture.rgb.max(axis=2) < 70) & (picture.mask == 1))[1] == face


def test_the_table_under_an_arch_is_not_darkened_as_under_a_block():
    """Seen from its shaded side, with a block far above that keeps the sun off."""
    roof, camera = block("roof", (300, 300, 2), 1, (-60, -45, 100)), Camera((0, 300, 60), ZERO, 12)
    arch, bare = (draw(Scene([roof, *each]), camera, (200, 100)) for each in ([on_table(gateway("g", 60))], []))
    under, at_its_foot = (brightness_at(arch, at) / brightness_at(bare, at) for at in ((0, 16, 0), (25, 16, 0)))
    assert under > 0.97 and at_its_foot < 0.8


@pytest.mark.parametrize("piece", [ball("b", 15, 1, (0, 0, 15)), cylinder("c", 15, 30, 1, (0, 0, 15), LYING_ACROSS)])
def test_what_rolls_is_seen_to_turn(piece):
    turned = piece.moved(piece.position_mm, then(piece.rotation, turn(Y, 45)))
    before, after = (draw(Scene([each]), FROM_ABOVE, (64, 64)) for each in (piece, turned))
    assert (np.abs(before.rgb - after.rgb.astype(float)).max(axis=2)[before.mask == 1] > 15).mean() > 0.25


@pytest.mark.parametrize("shape", SHAPES)
def test_a_glow_outlines_a_piece_and_leaves_its_colour_to_be_seen(shape):
    scene = Scene([replace(specimen(shape), color="#ff0000")])
    camera = Orbit().framing(scene, 1, nearest_mm=0).camera_on(scene.table)
    pixels = colours(scene, (96, 96), camera, Overlay(glows={shape: (0, 255, 0)}))[
        draw(scene, camera, (96, 96)).mask > 0
    ]
    assert 0.1 < (pixels[:, 1] > pixels[:, 0]).mean() < 0.8


def test_more_meshes_than_are_kept_come_back_the_same(monkeypatch):
    monkeypatch.setattr("turmbau.render.passes._KEPT_PICTURES", 3)
    scenes = [Scene([specimen(shape)]) for shape in ("pillar", "ramp", "ell")]
    first, again = ([draw(scene, size=(32, 32)).rgb for scene in scenes] for _ in range(2))
    assert np.array_equal(first, again)


def test_a_ball_far_away_is_drawn_by_default_but_neither_moves_the_view_nor_blurs_the_shadows():
    building = temple()
    for distance_mm in (1200, 12_000):
        scene = building.with_pieces((*building.pieces, ball("ball", 25, 1, (-distance_mm, 0, 25))))
        assert Orbit().framing(scene, 1) == Orbit().framing(building, 1)
        camera = Orbit().framing(scene, 1).camera_on(scene.table)
        assert np.array_equal(draw(scene, camera, (128, 128)).rgb, draw(building, camera, (128, 128)).rgb)
        assert (draw(scene, size=(480, 270)).mask == len(scene.pieces)).any()


def test_only_what_has_rolled_far_and_lies_loose_is_a_stray():
    def pillar(id, x, level=0):
        return cylinder(id, 10, 40, 1, (x, 0, 20 + 40 * level))

    marble, plank = ball("marble", 8, 1, (-5000, 0, 8)), block("plank", (90, 20, 8), 1, (0, 0, 4))
    for kept in (
        [plank, ball("near", 8, 1, (300, 0, 8))],
        [plank, replace(plank, id="far").moved((3000, 0, 4))],
        [plank, pillar("foot", 3000), pillar("top", 3000, 1)],
        [pillar(str(x), x) for x in (0, 50, 100)],
        [pillar("lone", 0)],
    ):
        assert without_strays([marble, *kept]) == kept
    assert without_strays([marble]) == [marble]


def test_gltf_has_each_true_surface_in_its_place(tmp_path):
    pieces = [on_table(specimen(shape), 50 * n, 9, (1, 2, 3, n)) for n, shape in enumerate(SHAPES)]
    turmbau.save_model(Scene(pieces), tmp_path / "all.glb")
    model, ways = trimesh.load(tmp_path / "all.glb"), Rotation.random(30, 2).as_matrix()[:, 0]
    for piece in pieces:
        pose, name = model.graph[piece.id]
        mesh = model.geometry[name].copy().apply_transform(pose).apply_scale(1000)
        points = mesh.vertices[:, [0, 2, 1]] * (1, -1, 1) - piece.position_mm
        assert (ways @ points.T).max(axis=1) == pytest.approx(solids_of([piece]).reach_along(ways)[0], abs=0.1)
        assert mesh.volume == pytest.approx(piece.solid.volume_mm3, rel=0.01)


@pytest.mark.parametrize(
    "piece", [*(die("d", ZERO, style=style) for style in DIE_STYLES), replace(die("d", ZERO), edge_radius_mm=4)]
)
def test_gltf_has_the_pips_on_the_flats_where_the_picture_has_them(tmp_path, piece):
    turmbau.save_model(Scene([piece.moved((0, 0, 8))]), tmp_path / "die.glb")
    pips = trimesh.load(tmp_path / "die.glb").geometry["d pips"].apply_scale(1000)
    assert np.abs(pips.vertices).max(axis=1) == pytest.approx(8.015, abs=0.01)
    for face, normal in FACE_NORMALS.items():
        discs = pips.vertices[pips.vertices @ normal > 8].reshape(len(PIPS[face]), -1, 3)
        assert (pips.face_normals[pips.triangles_center @ normal > 8] @ normal > 0.99).all()
        eye = np.multiply(normal, 500) + np.array((0, 0, 600))
        picture = draw(Scene([piece.moved((0, 0, 600))]), Camera(eye, (0, 0, 600), 3), (64, 64))
        assert all(brightness_at(picture, disc.mean(axis=0) + np.array((0, 0, 600))) < 50 for disc in discs)
