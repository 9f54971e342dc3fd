import numpy as np
import pytest

from turmbau.geometry.picking import pick, solids_in_sight
from turmbau.render.flat_views import seen_from
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.scene.model import Table

START = Orbit((20, -10, 60), 400, heading_deg=300, pitch_deg=40)
AXES = {"front": [(1, 0, 0), (0, 0, 1)], "side": [(0, 1, 0), (0, 0, 1)], "top": [(1, 0, 0), (0, 1, 0)]}
flat_views = pytest.mark.parametrize("view", AXES)


@flat_views
def test_a_flat_view_is_square_to_the_table_and_keeps_the_size_of_its_target(view):
    camera, target = seen_from(view, START), np.array(START.target_mm)
    right, up, forward = camera.basis
    assert np.array([right, up]) == pytest.approx(np.array(AXES[view]))
    size = START.project(target + 50 * START.basis[0], 1)[0]
    assert camera.project(target + 50 * right, 1) == pytest.approx((size, 0))
    assert camera.project(target + 50 * right - 50 * forward, 1)[0] == pytest.approx(size, rel=0.01)


@flat_views
def test_the_renderer_draws_a_point_where_the_pointer_finds_it(view):
    camera, point = seen_from(view, START), (45, 12, 30)
    drawn = camera.camera_on(Table())
    u, v, depth = drawn.intrinsics((300, 200)) @ (drawn.extrinsics @ (*point, 1))[:3]
    x, y = camera.project(point, 1.5)
    assert (u / depth, v / depth) == pytest.approx((150 * (x + 1), 100 * (1 - y)))
    assert np.cross(camera.ray(x, y, 1.5), point - camera.eye) == pytest.approx(np.zeros(3), abs=1e-6)


@flat_views
def test_a_build_fills_a_flat_view_and_its_top_piece_can_be_picked(view):
    pieces = samples.staircase().pieces
    camera = seen_from(view, START).showing(pieces, 1, room=1, nearest_mm=0)
    corners = solids_in_sight(pieces).corners.reshape(-1, 3)
    assert np.abs([camera.project(corner, 1) for corner in corners]).max() == pytest.approx(1)
    assert pick(pieces, camera.eye, camera.ray(*camera.project(pieces[-1].position_mm, 1), 1)).piece == pieces[-1]


@pytest.mark.parametrize("distance_mm", [60, 520, 60_000])
def test_the_top_view_points_at_the_table_from_any_height(distance_mm):
    camera = seen_from("top", Orbit(distance_mm=distance_mm))
    hit = pick([], camera.eye, camera.ray(*camera.project((15, -8, 0), 1), 1))
    assert hit.point_mm == pytest.approx((15, -8, 0), abs=1e-6)


def test_a_glide_goes_the_shorter_way_round_and_steering_brings_perspective_back():
    front = seen_from("front", START)
    half = START.towards(front, 0.5)
    assert (half.heading_deg, half.pitch_deg, half.fov_deg) == pytest.approx((15, 20, 17))
    assert front.orbited(5, 10) == Orbit(START.target_mm, START.distance_mm, 95, 10)
    assert seen_from("front", Orbit((0, 0, 0))).eye[2] > 0
