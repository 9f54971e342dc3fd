"""What PyBullet needs to move other shapes than boxes. `test_shapes.py` has the closed forms."""

import gc
import math
import random

import numpy as np
import pytest
from msgspec.structs import replace

from turmbau.physics.engines import installed_engines
from turmbau.physics.engines.bullet import clients
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ
from turmbau.physics.world import World
from turmbau.scene import samples, specimens
from turmbau.scene.actions import PullPaper
from turmbau.scene.builders import block, compound, convex, cylinder, die
from turmbau.scene.model import Scene, Sheet, Table
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import ZERO, Z, turn

pytestmark = pytest.mark.skipif("pybullet" not in installed_engines(), reason="pybullet is not installed")


def motions_after(scene, seconds, *actions):
    world = World(scene, holding=False, engine="pybullet")
    for number, action in enumerate(actions):
        world.apply(action, number)
    for _ in range(round(seconds * TICK_HZ)):
        world.step()
    return {id: body.motion for id, body in world.bodies.items()}


def drift_mm(scene, seconds):
    ends = motions_after(scene, seconds)
    return max(math.dist(ends[piece.id].position_mm, piece.position_mm) for piece in scene.pieces)


def dumped(seed):
    rng = random.Random(seed)
    shapes = rng.sample(list(specimens.SHAPES), 5)
    pieces = [replace(specimens.specimen(shape, 20), friction=rng.random()) for shape in shapes]
    falling = {"velocity_mm_s": (0, 0, -900), "spin_rad_s": (3, 2, 1)}
    return Scene([piece.moved((rng.random(), 0, 20 + 35 * n), **falling) for n, piece in enumerate(pieces)])


def sliding_over_seams(slider):
    row = [block(f"b{n}", (30, 40, 10), 10, (30 * n, 0, 5)) for n in range(5)]
    return Scene([*row, slider.moved((0, 0, 10 + slider.position_mm[2]), velocity_mm_s=(900, 0, 0))], friction=0.4)


@pytest.fixture
def idle(monkeypatch):
    """The iterative clients that wait to be used again. There are none at first."""
    gc.collect()
    monkeypatch.setitem(clients._IDLE, False, waiting := [])
    yield waiting
    gc.collect()
    for client in waiting:
        client.disconnect()


@pytest.mark.slow
def test_a_used_client_repeats_a_run_bit_for_bit(idle):
    first = motions_after(dumped(0), 0.25)
    for other in (dumped(1), sliding_over_seams(specimens.specimen("coin", 16))):
        motions_after(other, 0.1)
        gc.collect()
        assert idle and motions_after(dumped(0), 0.25) == first


@pytest.mark.slow
def test_a_client_makes_each_shape_once_and_drops_them_when_they_pile_up(idle, monkeypatch):
    def shapes_after(mm):
        motions_after(Scene([specimens.specimen("cut_corners", mm)]), 1 / TICK_HZ)
        (client,) = idle
        return client.createCollisionShape(clients.bullet().GEOM_SPHERE)  # they are numbered in order

    assert shapes_after(16) + 1 == shapes_after(16)
    monkeypatch.setitem(clients._MOST_LEFT_KB, False, 200)
    assert max(shapes_after(17 + n) for n in range(20)) < 20


@pytest.mark.parametrize("seed", range(5))
def test_bullets_grid_leaves_a_hull_its_height(seed):
    rng = np.random.default_rng(seed)
    length_mm, height_mm = rng.uniform(200, 400, 2)
    slab = convex("x", specimens.prism([(0, 0), (length_mm, 0), (0, height_mm), (length_mm, height_mm)], 300), 500)
    assert drift_mm(Scene([slab]), 0.2) < 0.003


@pytest.mark.parametrize("x_mm", [0, 4900, 50_000])
def test_a_piece_of_many_parts_slides_anywhere_on_the_table(x_mm):
    edges = [(10 * n, 10 * n + 10) for n in range(-9, 9)]  # one ends at the centre
    parts = [specimens.prism([(left, 0), (right, 0), (left, 5), (right, 5)], 30) for left, right in edges]
    sliding = compound("x", parts, 30, (x_mm, 0, 2.5), friction=0.5)
    end = motions_after(Scene([replace(sliding, velocity_mm_s=(500, 0, 0))]), 0.12)["x"]
    assert end.position_mm == pytest.approx((x_mm + 500**2 / GRAVITY_MM_S2, 0, 2.5), abs=0.3)


@pytest.mark.parametrize("shape", specimens.SHAPES)
def test_a_piece_that_falls_flat_rises_to_the_square_of_its_bounce(shape):
    lying = replace(specimens.specimen(shape), bounce=0.8)
    rest_mm = lying.position_mm[2]
    end = motions_after(Scene([lying.moved((0, 0, rest_mm + 50))]), 0.15)[shape]
    top_mm = end.position_mm[2] - rest_mm + end.velocity_mm_s[2] ** 2 / (2 * GRAVITY_MM_S2)
    assert top_mm == pytest.approx(0.8**2 * 50, rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize(("count", "table_friction"), [(5, None), (5, 0.3), (250, None)])
def test_each_of_many_materials_has_its_own_friction_on_the_table(count, table_friction):
    frictions = random.Random(0).sample(np.linspace(0.3, 0.8, count).tolist(), count)
    tiles = [block(str(n), (20, 20, 4), 2, (0, 50 * n, 2), friction=own) for n, own in enumerate(frictions)]
    scene = Scene([replace(tile, velocity_mm_s=(500, 0, 0)) for tile in tiles], table=Table(friction=table_friction))
    lost_mm_s = [500 - motion.velocity_mm_s[0] for motion in motions_after(scene, 0.025).values()]
    wanted = [math.sqrt(own * (table_friction or own)) * GRAVITY_MM_S2 * 0.025 for own in frictions]
    assert lost_mm_s == pytest.approx(wanted, rel=0.03)


def test_paper_drags_each_shape_by_its_own_friction():
    coin = cylinder("coin", 10, 2, 5, (0, -30, 1), friction=0.2)
    tile = block("tile", (20, 20, 4), 2, (0, 30, 2), friction=0.6)
    beside = cylinder("beside", 10, 2, 5, (0, 300, 1), friction=0.2)
    scene = Scene([coin, tile, beside], paper=Sheet(size_mm=(400, 200)))
    ends = motions_after(scene, 0.05, PullPaper(by="Ada", speed_mm_s=2000, heading_deg=0))
    speeds = [ends[piece.id].velocity_mm_s[0] for piece in scene.pieces]
    assert speeds == pytest.approx(np.array([0.2, 0.6, 0]) * GRAVITY_MM_S2 * 0.05, rel=0.05, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["coin", "rounded"])
def test_a_piece_slides_over_flush_seams(shape):
    end = motions_after(sliding_over_seams(specimens.specimen(shape, 16)), 0.25)[shape]
    assert end.position_mm[0] == pytest.approx(900**2 / (2 * 0.4 * GRAVITY_MM_S2), rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", [cylinder("x", 12, 2.3, 7.5, ZERO), die("x", ZERO, style="cut_corners"), die("x", ZERO, style="rounded")]
)
def test_an_untidy_column_stands_quietly(piece):
    rng, height_mm = random.Random(1), piece.size_mm[2]
    places = [(rng.gauss(0, 0.5), rng.gauss(0, 0.5), height_mm * (level + 0.5)) for level in range(10)]
    column = [replace(piece, id=str(n)).moved(at, turn(Z, rng.uniform(0, 90))) for n, at in enumerate(places)]
    assert drift_mm(Scene(column), 0.4) < 0.05


@pytest.mark.parametrize(("degrees", "gap_mm"), [(15, 0), (30, 0.2), (45, 0)])
def test_sharp_planks_that_meet_edge_to_edge_push_level(degrees, gap_mm):
    planks = carried(samples.ridge(degrees, gap_mm).pieces, (5, 7, 0), 37)
    assert drift_mm(Scene(planks, friction=0.8), 0.3) < 0.15
