"""Every shape, material and mass against closed form, in each engine."""

import math
import random
from collections import Counter

import mesh_samples
import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import chisquare

from turmbau import mesh
from turmbau.base.sizes import ASSUMED
from turmbau.base.tolerances import ROLLING_RESISTANCE
from turmbau.physics.bodies import Motion
from turmbau.physics.episode import replay
from turmbau.physics.ticks import GRAVITY_MM_S2, TICK_HZ
from turmbau.physics.world import World
from turmbau.play.dice import column
from turmbau.play.throwing import toss
from turmbau.scene import specimens
from turmbau.scene.actions import Blow, PullPaper
from turmbau.scene.builders import ball, block, cylinder, die
from turmbau.scene.model import Scene, Sheet, Table
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING_ACROSS, ZERO, X, Y, Z, heading, then, turn, vector
from turmbau.scene.specimens import on_table

pytestmark = pytest.mark.usefixtures("engine")
slow = pytest.mark.slow
CUT_FLAT_MM = 16 * math.sqrt(0.68**2 - 0.25)
INERTIA_SHARES = {"ball": 2 / 5, "log": 1 / 2, "tube": 0.9}  # of m·r²


def ticks(scene, seconds, *actions, holding=False):
    """The world after each one."""
    world = World(scene, holding=holding)
    for number, action in enumerate(actions):
        world.apply(action, number)
    for _ in range(round(seconds * TICK_HZ)):
        world.step()
        yield world


def after(scene, seconds, *actions, holding=False):
    return list(ticks(scene, seconds, *actions, holding=holding))[-1]


def strayed_mm(world):
    return max(body.motion.mm_from(Motion.of(body.piece), body.radius_mm) for body in world.bodies.values())


def stands(scene, seconds=0.6, holding=False):
    return all(strayed_mm(world) < 1.5 for world in ticks(scene, seconds, holding=holding))


def head_mm(world, scene):
    """All energy, as the height to which it would lift all pieces."""
    energy = sum(body.energy(body.motion, scene.table.down) for body in world.bodies.values())
    return energy / sum(piece.mass_g for piece in scene.pieces) / GRAVITY_MM_S2


def most_gained(heads_mm):
    return (heads_mm - np.minimum.accumulate(heads_mm)).max()


def rested(scene, most_s, most_gain_mm=0.5):
    heads_mm = []
    for world in ticks(scene, most_s):
        heads_mm.append(head_mm(world, scene))
        if world.at_rest:
            break
    assert world.at_rest and most_gained(heads_mm) < most_gain_mm
    return world.scene


def roller(kind, radius_mm, heading_deg, speed_mm_s=0.0):
    """It lies ready to roll that way, or rolls already."""
    if kind == "ball":
        piece = ball("x", radius_mm, 10, ZERO)
    else:
        inertia = 10 * radius_mm**2 * np.array([1.2, 1.2, INERTIA_SHARES[kind]])
        own = {"inertia_g_mm2": tuple(inertia)} if kind == "tube" else {}
        piece = cylinder("x", radius_mm, 3 * radius_mm, 10, ZERO, then(LYING_ACROSS, turn(Z, heading_deg)), **own)
    velocity, spin = speed_mm_s * np.array([heading(heading_deg), heading(heading_deg + 90)]) / [[1], [radius_mm]]
    return piece.moved((0, 0, radius_mm), velocity_mm_s=vector(velocity), spin_rad_s=vector(spin))


def stacked(*pieces):
    top_mm, placed = 0.0, []
    for number, piece in enumerate(pieces):
        placed.append(replace(piece, id=str(number), position_mm=(0, 0, top_mm + piece.size_mm[2] / 2)))
        top_mm += piece.size_mm[2]
    return placed


SLAB, CUT = block("x", (90, 90, 10), 100, ZERO), die("x", ZERO, style="cut_corners")
ROUNDED, PILLAR = block("x", (20, 30, 60), 25, ZERO, edge_radius_mm=3), cylinder("x", 10, 60, 13, ZERO)
ELL = specimens.ell("x")
TIPPING = {  # the pieces, the tangent of the tilt at which they tip, and downhill
    "rounded block": (stacked(ROUNDED), 14 / 60, 0),
    "rounded block on a slab": (stacked(SLAB, ROUNDED), 14 / 60, 180),
    "pillar": (stacked(PILLAR), 20 / 60, 0),
    "pillar askew": (stacked(PILLAR), 20 / 60, 52),
    "pillar on a slab": (stacked(SLAB, PILLAR), 20 / 60, 205),
    "cut die": (stacked(CUT), CUT_FLAT_MM / 8, 20),
    "cut dice": (stacked(*[CUT] * 4), CUT_FLAT_MM / 32, 33),
    "drums": (stacked(*[cylinder("x", 10, 25, 5, ZERO)] * 3), 20 / 75, 290),
    "ell": ([ELL], (20 - ELL.position_mm[0]) / ELL.position_mm[2], 0),
    "loaded block": (stacked(block("x", (20, 20, 60), 20, ZERO, center_of_mass_mm=(3, 2, 10))), 7 / 40, 0),
}


@pytest.mark.long
@slow
@pytest.mark.parametrize("name", TIPPING)
def test_a_piece_tips_once_its_centre_of_mass_is_past_its_flat(name):
    pieces, tangent, downhill_deg = TIPPING[name]
    for share in (0.95, 1.05):
        table = Table(tilt_deg=share * math.degrees(math.atan(tangent)), downhill_deg=downhill_deg)
        scene = Scene(pieces, friction=2, table=table)
        assert stands(scene) == stands(scene, holding=True) == (share < 1)


@pytest.mark.parametrize("kind", INERTIA_SHARES)
@pytest.mark.parametrize(("radius_mm", "tilt_deg", "downhill_deg"), [(4, 30, 37), (12, 5, 0), (50, 15, 250)])
def test_it_rolls_down_a_slope_as_its_inertia_allows(kind, radius_mm, tilt_deg, downhill_deg):
    scene = Scene([roller(kind, radius_mm, downhill_deg)], table=Table(tilt_deg=tilt_deg, downhill_deg=downhill_deg))
    rows = [(*w.bodies["x"].motion.velocity_mm_s, head_mm(w, scene)) for w in ticks(scene, 0.6, holding=True)]
    speeds, heads_mm = np.array(rows)[:, :3] @ heading(downhill_deg), np.array(rows)[:, 3]
    wanted = GRAVITY_MM_S2 * math.sin(math.radians(tilt_deg)) / (1 + INERTIA_SHARES[kind])
    assert speeds[-1] / 0.6 == pytest.approx(wanted, rel=0.03)
    assert np.diff(speeds[5:]) * TICK_HZ == pytest.approx(wanted, rel=0.1)
    assert most_gained(heads_mm) < 0.05


@pytest.mark.parametrize("kind", ["ball", "log"])
def test_it_stays_put_on_a_level_table_and_rolls_straight_against_its_resistance(kind):
    assert strayed_mm(after(Scene([roller(kind, 10, 20)]), 0.5)) < 0.1
    braking = ROLLING_RESISTANCE * GRAVITY_MM_S2 / (1 + INERTIA_SHARES[kind])
    for heading_deg in (0, 31, 225):
        motion = after(Scene([roller(kind, 10, heading_deg, 300)]), 0.5).bodies["x"].motion
        assert np.dot(motion.position_mm, heading(heading_deg + 90)) == pytest.approx(0, abs=0.3)
        assert 300 - math.hypot(*motion.velocity_mm_s) == pytest.approx(0.5 * braking, rel=0.15)


@pytest.mark.parametrize("radius_mm", [4, 30])
def test_a_sliding_ball_ends_rolling_at_five_sevenths_of_its_speed(radius_mm):
    sliding = replace(roller("ball", radius_mm, 0), velocity_mm_s=(600, 800, 0))
    motion = after(Scene([sliding]), 0.2).bodies["x"].motion
    assert motion.velocity_mm_s[:2] == pytest.approx((600 * 5 / 7, 800 * 5 / 7), rel=0.02)
    assert math.hypot(*motion.spin_rad_s) * radius_mm == pytest.approx(1000 * 5 / 7, rel=0.02)


@pytest.mark.long
@slow
@pytest.mark.parametrize(
    ("height_mm", "lean_deg", "spin_rad_s"), [(2, 20, ZERO), (2, 30, (0, 0, 30)), (60, 10, ZERO), (60, 5, (0, 1, 4))]
)
def test_a_wobbling_coin_or_pillar_comes_to_rest(height_mm, lean_deg, spin_rad_s):
    leaning = on_table(cylinder("x", 12, height_mm, 6, ZERO), rotation=turn(X, lean_deg))
    end = rested(Scene([replace(leaning, spin_rad_s=spin_rad_s)]), 20)
    assert end.piece("x").position_mm[2] == pytest.approx(height_mm / 2, abs=0.1)


@pytest.mark.long
@slow
@pytest.mark.parametrize("edge_radius_mm", [0, 2])
def test_a_block_that_rocks_on_the_rim_of_a_disc_comes_to_rest(edge_radius_mm):
    rocking = block("x", (50, 30, 18), 20, (43, 0, 18), turn(Z, 12), edge_radius_mm=edge_radius_mm)
    end = rested(Scene([cylinder("disc", 33, 8, 29, (0, 0, 4)), rocking]), 5)
    assert 10 < end.piece("x").position_mm[2] < 17  # it leans


@pytest.mark.parametrize(("bounce", "drop_mm", "floor"), [(0.5, 150, None), (0.95, 60, None), (0.9, 100, 0.4)])
def test_a_ball_rises_to_the_square_of_its_bounce(bounce, drop_mm, floor):
    below = [block("floor", (90, 90, 10), 500, (0, 0, 5), bounce=floor)] if floor else []
    level_mm = 8 + 10 * len(below)
    scene = Scene([ball("x", 8, 5, (0, 0, level_mm + drop_mm), bounce=bounce), *below])
    heights = np.array([world.position_of("x")[2] - level_mm for world in ticks(scene, 0.35)])
    risen_mm = heights[np.argmax(np.diff(heights) > 0) :].max()
    assert risen_mm == pytest.approx(bounce * (floor or bounce) * drop_mm, rel=0.04)


def test_a_pair_slides_by_the_mean_of_its_frictions():
    slab = block("slab", (300, 90, 10), 500, (0, 0, 5), friction=0.8)
    sliding = replace(die("x", (-100, 0, 18), friction=0.05), velocity_mm_s=(600, 0, 0))
    end = after(Scene([slab, sliding]), 0.4).position_of("x")
    assert end[0] + 100 == pytest.approx(600**2 / (2 * 0.2 * GRAVITY_MM_S2), rel=0.04)


@pytest.mark.long
@slow
@pytest.mark.parametrize("holding", [False, True])
@pytest.mark.parametrize("share", [0.9, 1.1])
def test_an_arch_needs_its_thickness_and_three_logs_their_friction(share, holding):
    assert stands(specimens.arch(9, share * specimens.least_arch_thickness(9)), holding=holding) == (share > 1)
    assert stands(specimens.logs(share * specimens.LEAST_LOG_FRICTION), holding=holding) == (share > 1)


@pytest.mark.parametrize("edge_radius_mm", [0, 1])
def test_an_a_frame_of_two_bricks_stands(edge_radius_mm):
    left = block("left", (25, 25, 50), 22, ZERO, turn(Y, 35), edge_radius_mm=edge_radius_mm)
    left = on_table(left, -left.solid.bounds(left.rotation)[3])
    right = replace(carried([left], ZERO, 180)[0], id="right")
    assert stands(Scene(carried([left, right], (5, 7, 0), 33)))


@pytest.mark.long
@slow
def test_a_ball_comes_to_rest_inside_a_bowl(tmp_path):
    bowl = mesh("bowl", mesh_samples.saved(mesh_samples.bowl(), tmp_path / "bowl.stl"), 80)
    end = rested(Scene([bowl, ball("x", 8, 5, (6, 2, 16))]), 20)
    x, y, z = end.piece("x").position_mm
    assert math.hypot(x, y) < 1 and z == pytest.approx(4 + 8 / math.cos(math.pi / 16), abs=0.2)


@slow
def test_a_ball_rolled_into_pillars_fells_them():
    scene = specimens.temple(2)
    heavy = replace(roller("ball", 25, 90, 1500), mass_g=150.0, position_mm=(-27, -80, 25))
    scene = scene.with_pieces([*scene.pieces, heavy])
    heads_mm = [head_mm(world := each, scene) for each in ticks(scene, 0.8, holding=True)]
    assert most_gained(heads_mm) < 1
    assert world.position_of("gable")[2] < 60 and world.position_of("pillar-1")[2] < 30
    assert world.bodies["x"].motion.velocity_mm_s[1] < 1400


@pytest.mark.long
@slow
@pytest.mark.parametrize("shape", ["rounded", "cut_corners", "coin", "ramp", "gateway", "loaded"])
def test_a_tossed_piece_comes_to_rest_on_its_true_surface(shape):
    tossed = specimens.specimen(shape).moved((0, 0, 50), (1, 2, 3, 4), velocity_mm_s=(100, 0, 0), spin_rad_s=(5, 8, 3))
    (end,) = rested(Scene([tossed]), 10).pieces
    assert end.position_mm[2] + end.solid.bounds(end.rotation)[2] == pytest.approx(0, abs=0.1)


def test_paper_that_is_pulled_from_under_a_ball_leaves_it_all_but_still():
    scene = Scene([roller("ball", 10, 0)], paper=Sheet(size_mm=(100, 100)))
    spins = [math.hypot(*(motion := w.bodies["x"].motion).spin_rad_s) for w in ticks(scene, 0.6, PullPaper(by="Ada"))]
    assert max(spins) > 10 and math.hypot(*motion.velocity_mm_s) < 10


def test_a_breath_rolls_a_light_ball_along():
    breath = Blow(by="Ada", at_mm=(0, 0, 20), heading_deg=0)
    motion = after(Scene([ball("x", 20, 2.7, (0, 0, 20))]), 0.2, breath, holding=True).bodies["x"].motion
    assert motion.position_mm[0] > 1 and motion.spin_rad_s[1] * 20 == pytest.approx(motion.velocity_mm_s[0], rel=0.05)


def thrown(sizes):
    """The dice of some handfuls at rest, and the ticks for which they all moved."""
    throws = (toss(random.Random(seed), "Ada", "abcdef", (0, 0, 0), 90, [], sizes=sizes) for seed in range(7))
    worlds = [replay(Scene(), each).world for each in throws]
    return [piece for world in worlds for piece in world.scene.pieces], sum(world.work for world in worlds)


@pytest.mark.long
@slow
def test_rounded_dice_roll_on_longer_and_end_on_any_face():
    (dice, rounded_ticks), (_, sharp_ticks) = map(
        thrown, (replace(ASSUMED, die_style="rounded", die_edge_radius_mm=3), ASSUMED)
    )
    faces = Counter(piece.face_up for piece in dice if column.is_readable(piece))
    assert rounded_ticks > 1.1 * sharp_ticks
    assert faces.total() > 38 and len(faces) == 6 and chisquare(list(faces.values())).pvalue > 0.001
