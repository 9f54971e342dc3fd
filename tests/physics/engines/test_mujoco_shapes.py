"""What MuJoCo's engine does for shapes beyond the closed forms that both engines share."""

import math
import random

import mujoco
import numpy as np
import pytest
import shapely
from msgspec.structs import replace

from turmbau.physics.engines.mujoco.faces import Face, circle
from turmbau.physics.engines.mujoco.patches import patches
from turmbau.physics.statics import stability
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ
from turmbau.physics.world import World
from turmbau.scene import samples, specimens
from turmbau.scene.builders import ball, block, compound, convex, cylinder, die
from turmbau.scene.model import Scene, Table
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING_ACROSS, ZERO, X, Y, Z, rotate, turn
from turmbau.scene.specimens import on_table
from turmbau.scene.toys import toy

slow = pytest.mark.slow


def run(scene, seconds):
    """The world at the end or at rest, and the most energy that it has gained, as a height of all pieces."""
    world, heads_mm = World(scene, holding=False, engine="mujoco"), []
    weight = GRAVITY_MM_S2 * sum(piece.mass_g for piece in scene.pieces)
    while world.ticks < seconds * TICK_HZ and not world.at_rest:
        world.step()
        heads_mm.append(sum(body.energy(body.motion, scene.table.down) for body in world.bodies.values()) / weight)
    return world, (heads_mm - np.minimum.accumulate(heads_mm)).max()


@pytest.mark.parametrize("seed", range(12))
def test_a_patch_lies_within_both_faces_and_reaches_the_lowest_point_of_their_overlap(seed):
    rng = np.random.default_rng(seed)
    near, far = (circle(rng.integers(3, 33)) * rng.uniform(3, 10, 2) + rng.uniform(-2, 2, 2) for _ in range(2))
    slope = rng.normal(0, 0.02, 2)
    faces = [
        Face(np.column_stack([np.zeros(len(near)), near]), (1, 0, 0)),
        Face(np.column_stack([1 + far @ slope, far])[::-1], (-1, *slope)),
    ]
    _, points, gaps_mm = patches(faces, np.array([np.eye(3)] * 2), np.zeros((2, 3)))
    overlap = shapely.Polygon(near) & shapely.Polygon(far)
    assert shapely.distance(overlap.exterior, shapely.points(points[:, 1:])).max() < 1e-3
    assert shapely.MultiPoint(points[:, 1:]).convex_hull.area > 0.9 * overlap.area
    assert gaps_mm == pytest.approx(1 + points[:, 1:] @ slope)
    assert gaps_mm.min() == pytest.approx(1 + (np.array(overlap.exterior.coords) @ slope).min(), abs=1e-3)


def test_a_model_is_used_again_only_for_its_own_shapes_and_passes_on_no_material():
    alike = {"inertia_g_mm2": (200.0, 200.0, 200.0), "velocity_mm_s": (300, 0, 0)}
    cube = replace(block("x", (20, 20, 20), 5, (0, 0, 10)), **alike)
    others = [replace(cube, friction=0.1), replace(cube, shape="ball"), replace(cube, center_of_mass_mm=(5, 0, 8))]
    ends = [run(Scene([piece]), 0.2)[0].position_of("x") for piece in (cube, *others, cube)]
    assert ends[0] == ends[-1] and len(set(ends)) == 4


@pytest.mark.parametrize("speed_mm_s", [60, 800])
@pytest.mark.parametrize("floor", ["blocks", "one solid", "disc"])
def test_a_ball_rolls_over_seams_and_flats_as_over_the_table(floor, speed_mm_s):
    bars = [specimens.prism([(x, 0), (x + 40, 0), (x, 10), (x + 40, 10)], 40) for x in range(-35, 200, 40)]
    below = {
        "blocks": [block(f"{x}", (40, 40, 10), 50, (x, 0, 5)) for x in range(-15, 200, 40)],
        "one solid": [compound("floor", bars, 300)],
        "disc": [cylinder("floor", 300, 10, 2000, (0, 0, 5))],
    }[floor]
    rolling = ball("x", 6, 5, ZERO).moved(
        (0, 0, 6), velocity_mm_s=(speed_mm_s, 0, 0), spin_rad_s=(0, speed_mm_s / 6, 0)
    )
    scenes = Scene([rolling]), Scene([*below, replace(rolling, position_mm=(0, 0, 16))])
    on_the_table, above = (run(scene, 0.2)[0].bodies["x"].motion.velocity_mm_s for scene in scenes)
    assert above == pytest.approx(on_the_table, abs=0.5)


@pytest.mark.parametrize("aside_mm", [5, 17, 20.3])
def test_a_struck_ball_leaves_along_the_line_of_the_centres(aside_mm):
    target = ball("target", 10, 5, (0, 0, 10), bounce=0.95, friction=0)
    cue = replace(target, id="cue", position_mm=(-41, aside_mm, 10), velocity_mm_s=(2000, 0, 0))
    sine = min(aside_mm / 20, 1)
    cosine = math.sqrt(1 - sine**2)
    wanted = 2000 * 1.95 / 2 * cosine * np.array([cosine, -sine, 0])
    assert run(Scene([target, cue]), 0.05)[0].bodies["target"].motion.velocity_mm_s == pytest.approx(wanted, abs=35)


def test_a_shot_marble_does_not_pass_through_a_card():
    shot = replace(ball("x", 2, 0.1, (-50, 0, 100)), velocity_mm_s=(10_000, 0, 0))
    world, _ = run(Scene([block("card", (1, 200, 200), 2000, (0, 0, 100)), shot]), 0.03)
    assert world.bodies["x"].motion.velocity_mm_s[0] == pytest.approx(-3000, rel=0.02)


def test_a_plank_on_two_logs_goes_twice_as_far_as_they_do():
    logs = [cylinder(f"{x}", 8, 60, 9, (x, 0, 8), LYING_ACROSS) for x in (-20, 20)]
    plank = replace(block("plank", (120, 40, 8), 30, (0, 0, 20)), velocity_mm_s=(100, 0, 0))
    world, _ = run(Scene([*logs, plank]), 0.3)
    assert world.position_of("plank")[0] == pytest.approx(2 * (world.position_of("20")[0] - 20), rel=0.02)


@pytest.mark.parametrize(("degrees", "stands"), [(54, True), (59, False)])
def test_an_a_frame_of_sharp_bricks_stands_until_its_feet_slip(degrees, stands):
    """They need a friction of tan/2 − 1/4, which is 0.5 at 56.3°."""
    left = block("left", (25, 25, 50), 22, ZERO, turn(Y, degrees))
    left = on_table(left, -left.solid.bounds(left.rotation)[3])
    world, _ = run(Scene([left, replace(carried([left], ZERO, 180)[0], id="right")], friction=0.5), 0.6)
    assert (math.dist(world.position_of("left"), left.position_mm) < 0.1) == stands


@pytest.mark.parametrize("degrees", [12, 19, 35, 45])
def test_a_sharp_a_frame_stands_on_a_slope_that_statics_allows(degrees):
    level = replace(samples.ridge(degrees), friction=0.8)
    scene = replace(level, table=Table(tilt_deg=0.9 * stability(level).tilt_margin_deg, downhill_deg=10))
    assert scene.table.tilt_deg > 0.5
    assert math.dist(run(scene, 0.5)[0].position_of("left"), scene.piece("left").position_mm) < 0.1


@slow
def test_six_logs_with_gaps_between_them_stay_piled_on_a_slight_slope():
    rise_mm = math.sqrt(20**2 - 11.5**2)
    places = [(23 * (x + row / 2), 0, 10 + row * rise_mm) for row in range(3) for x in range(3 - row)]
    logs = [cylinder(f"{number}", 10, 50, 10, at, LYING_ACROSS) for number, at in enumerate(places)]
    scene = Scene(logs, friction=0.84, table=Table(tilt_deg=0.15))
    assert stability(scene).stands and math.dist(run(scene, 0.6)[0].position_of("5"), places[5]) < 0.1


@pytest.mark.parametrize(("lean_deg", "speed_mm_s"), [(10, 500), (20, 700)])
def test_a_coin_that_rolls_aslant_goes_round_as_a_rolling_disc_does(lean_deg, speed_mm_s):
    """A thin disc that circles steadily at Ω has 3/2 · v · Ω ≈ g · (tan θ − h / 2R)."""
    lean, radius_mm = math.radians(lean_deg), 12
    circling = GRAVITY_MM_S2 * (math.tan(lean) - 0.5 / radius_mm) / (1.5 * speed_mm_s)
    coin = on_table(cylinder("x", radius_mm, 1, 6, ZERO), rotation=turn(X, 90 - lean_deg))
    axis = np.array(rotate(coin.rotation, Z))
    spin = (0, 0, circling) - (speed_mm_s / radius_mm + circling * math.sin(lean)) * axis
    world, _ = run(Scene([replace(coin, velocity_mm_s=(speed_mm_s, 0, 0), spin_rad_s=tuple(spin.tolist()))]), 1)
    end = world.bodies["x"].motion
    assert math.degrees(math.asin(rotate(end.rotation, Z)[2])) == pytest.approx(lean_deg, rel=0.1)
    assert math.atan2(end.velocity_mm_s[1], end.velocity_mm_s[0]) == pytest.approx(circling, rel=0.1)
    assert math.hypot(*end.velocity_mm_s) == pytest.approx(speed_mm_s - 0.002 * GRAVITY_MM_S2 / 1.5, rel=0.02)


@slow
@pytest.mark.parametrize("faceted", [False, True])
def test_a_pillar_that_rolls_round_its_rim_gains_no_energy(faceted):
    corners = [(x, y, z) for x, y in (18 * circle(64)).tolist() for z in (-20, 20)]
    pillar = on_table(convex("x", corners, 5) if faceted else cylinder("x", 18, 40, 5, ZERO), rotation=turn(X, 12))
    world, gained_mm = run(Scene([replace(pillar, spin_rad_s=(0, 2, -12))]), 5)
    assert world.at_rest and gained_mm < 0.1 and world.position_of("x")[2] == pytest.approx(20, abs=0.05)


def test_a_die_with_cut_corners_rolls_on_the_table_and_not_in_it():
    rolling = on_table(die("x", ZERO, style="cut_corners"), rotation=turn((1, 2, 3), 40))
    scene = Scene([replace(rolling, velocity_mm_s=(300, 0, 0), spin_rad_s=(0, 28, 0))])
    world, lowest_mm = World(scene, holding=False, engine="mujoco"), []
    for _ in range(30):
        world.step()
        piece = world.scene.piece("x")
        lowest_mm.append(piece.position_mm[2] + piece.solid.bounds(piece.rotation)[2])
    assert np.median(lowest_mm) > -0.05 and piece.position_mm[0] > 40


@pytest.mark.parametrize("handler", [None, print])
def test_other_users_of_mujoco_keep_their_warnings(handler):
    mujoco.set_mju_user_warning(handler)
    try:
        run(Scene([die("x", (0, 0, 20))]), 0.02)
        assert mujoco.get_mju_user_warning() is handler
    finally:
        mujoco.set_mju_user_warning(None)


def test_a_hull_that_leans_on_a_short_edge_of_a_wide_face_has_both_its_ends_and_rests():
    pillar = toy("pillar", "pillar").moved((35.3679, -118.2047, 17.5), (-0.70305874, -0.0755541, 0.2293255, 0.668887))
    hull = toy("hull", "centring").moved((29.572, -30.8244, 41.2897), (0.395492, 0.806067, 0.395209, 0.1940411))
    world, gained_mm = run(Scene([pillar, hull]), 2)
    assert world.at_rest and gained_mm < 0.05


def test_a_rubber_die_that_lands_on_a_corner_bounces_on_and_gains_no_energy():
    world, gained_mm = run(Scene([die("x", (0, 0, 100), turn((1, 2, 3), 40), bounce=0.95)]), 0.7)
    assert gained_mm < 0.05 and world.bodies["x"].speed_mm_s > 200


@slow
@pytest.mark.parametrize("seed", range(3))
def test_mixed_shapes_that_fall_on_each_other_gain_no_energy(seed):
    rng, pieces = random.Random(seed), []
    for level, shape in enumerate(rng.sample(list(specimens.SHAPES), 5)):
        piece = replace(specimens.specimen(shape, rng.uniform(15, 25)), bounce=rng.choice([None, 0.95]))
        pieces.append(piece.moved((rng.uniform(-5, 5), 0, 25 + 45 * level), [rng.gauss(0, 1) for _ in range(4)]))
    world, gained_mm = run(Scene(pieces), 0.4)
    assert gained_mm < 0.05
    assert min(piece.position_mm[2] + piece.solid.bounds(piece.rotation)[2] for piece in world.scene.pieces) > -0.4
