"""Depth, masks and matrices against plain geometry."""

import multiprocessing
import random

import numpy as np
import pytest
from msgspec.structs import replace
from picturing import rays

import turmbau
from turmbau import Camera, InputError, Scene, Table, block, draw
from turmbau.geometry.boxes import Boxes
from turmbau.scene import samples
from turmbau.studies.random_towers import random_blocks

TOWER = samples.buttressed_tower()


def random_camera(rng):
    eye = (rng.uniform(-500, 500), rng.uniform(200, 500), rng.uniform(5, 500))
    return Camera(eye, (rng.gauss(0, 20), rng.gauss(0, 20), 80), rng.uniform(25, 70), (rng.gauss(0, 0.3), 0, 1))


@pytest.mark.slow
@pytest.mark.parametrize(
    "camera",
    [
        *(random_camera(random.Random(seed)) for seed in range(3)),
        Camera((0, 0, 600), (0, 0, 0)),
        Camera((0, -400, 90), (0, -399, 90), 60),
        None,
    ],
)
def test_depth_mask_and_matrices_agree_with_cast_rays(camera):
    scene = replace(TOWER, table=Table(tilt_deg=7, downhill_deg=40))
    picture = draw(scene, camera, (96, 72))
    eye, directions = np.linalg.inv(picture.extrinsics)[:3, 3], rays(picture)
    assert eye == pytest.approx(picture.camera.eye_mm)
    boxes = Boxes.of(scene.pieces)
    hits = np.array([boxes.ray_entries(eye[None], way)[0] for way in directions.reshape(-1, 3)]).reshape(72, 96, -1)
    wanted = np.where(np.isfinite(hits).any(axis=2), hits.argmin(axis=2) + 1, 0)
    same = wanted == picture.mask
    assert wanted.astype(bool).sum() > 50 and (~same).sum() <= 3  # only where an edge runs through a pixel's middle
    on_piece, on_table = same & (wanted > 0), same & (wanted == 0) & np.isfinite(picture.depth_mm)
    pixel_mm = picture.depth_mm[on_piece] / picture.intrinsics[0, 0]
    assert (np.abs(picture.depth_mm[on_piece] - hits.min(axis=2)[on_piece]) < pixel_mm).all()
    heights = eye[2] + picture.depth_mm[on_table] * directions[on_table, 2]
    assert np.abs(heights).max() < 0.1 and (directions[np.isinf(picture.depth_mm), 2] >= -1e-6).all()


@pytest.mark.slow
def test_a_face_on_block_has_its_closed_form_size_depth_and_colour():
    wall = block("wall", (10, 100, 60), 1, (0, 0, 30), color=(0, 200, 0))
    picture = draw(
        Scene([wall]), camera=Camera(eye_mm=(-205, 0, 30), target_mm=(0, 0, 30), fov_deg=90), size=(200, 120)
    )
    rows, columns = np.nonzero(picture.mask)
    assert (np.ptp(columns) + 1, np.ptp(rows) + 1) == (30, 18)
    assert picture.depth_mm[picture.mask == 1] == pytest.approx(200)
    assert (picture.rgb.shape, picture.rgb.dtype) == ((120, 200, 3), np.uint8)
    red, green, blue = picture.rgb[60, 100].astype(int)
    assert green > 100 > red + blue


def test_a_camera_on_or_under_the_table_sees_the_pieces_alone():
    for z in (0, -200):
        picture = draw(TOWER, Camera((0, -500, z), (0, 0, 80)), (64, 64))
        assert picture.mask.any() and np.isinf(picture.depth_mm[picture.mask == 0]).all()


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: Camera((1, 2, 3), (1, 2, 3)), "same point"),
        (lambda: Camera((1, 2)), "three numbers"),
        (lambda: Camera((1, 2, 3), fov_deg=180), "fov_deg"),
        (lambda: draw(TOWER, size=224), "a width and a height"),
        (lambda: draw(TOWER, camera=(0, 0, 500)), "must be a Camera"),
    ],
)
def test_a_bad_camera_or_size_is_named(work, cause):
    with pytest.raises(InputError, match=cause):
        work()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_usual_camera_sees_pieces_at_the_ends_of_the_table():
    assert draw(Scene([turmbau.die("d", (1e7, -1e7, 8))]), size=(64, 64)).mask[32, 32] == 1
    ends = Scene([turmbau.die(f"d{x}", (x, x, 8)) for x in (-1e7, 1e7)])
    assert np.isfinite(draw(ends, size=(16, 4096)).depth_mm).any()


@pytest.mark.slow
def test_a_forked_worker_can_draw_after_its_parent():
    wanted = draw(TOWER, size=(32, 32)).mask
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(draw, (TOWER, None, (32, 32))).get(100).mask == wanted).all()


@pytest.mark.slow
def test_scenes_and_results_show_themselves_in_a_notebook():
    scene = Scene([replace(piece, id=f"<i>{piece.id}") for piece in random_blocks(random.Random(1), 2, 1)])
    assert scene._repr_png_()[:4] == draw(scene, size=(16, 16))._repr_png_()[:4] == b"\x89PNG"
    study = turmbau.study("dice-height", error_mm=2, release_mm_s=0, friction=0.5, trials=2, sample=0)
    for result, words in (
        (turmbau.check(scene, ["A4"]), "It stands up to a tilt"),
        (turmbau.simulate(scene), "Nothing fell"),
        (turmbau.whatif(scene, trials=1), "&lt;i&gt;b2"),
        (turmbau.solve(["A4"], seconds=100), "Solved"),
        (study, "Columns get highest"),
    ):
        page = result._repr_html_()
        assert words in page and "data:image/png" in page and "<i>" not in page
