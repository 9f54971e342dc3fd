"""Statics on every shape, material and mass, against closed form."""

import math

import mixed_shapes
import pytest
from msgspec.structs import replace

from turmbau import Scene, Table, ball, block, check, cylinder, die, turn
from turmbau.physics.statics import rulings, stability, static_verdict
from turmbau.scene import samples, specimens
from turmbau.scene.builders import compound
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING_ACROSS, ZERO, Y, Z
from turmbau.studies.witnesses import stands_in_simulation

ROLLING_DEG = math.degrees(0.002)
SQUARE_SIDES = [((1, 1), (-1, 1)), ((-1, 1), (-1, -1)), ((-1, -1), (1, -1)), ((1, -1), (1, 1))]
THIRDS = (0, math.tau / 3, -math.tau / 3)
CUT_FLAT = math.sqrt(0.68**2 - 0.25)  # its radius, in edges


def degrees(slope):
    return math.degrees(math.atan(slope))


def tilted(scene, tilt_deg, downhill_deg=0):
    return replace(scene, table=replace(scene.table, tilt_deg=tilt_deg, downhill_deg=downhill_deg))


@pytest.mark.parametrize(
    ("piece", "slope", "downhill_deg"),
    [
        (block("it", (20, 30, 60), 9, (0, 0, 30), edge_radius_mm=3), 14 / 60, 180),
        (cylinder("it", 10, 60, 9, (0, 0, 30)), 20 / 60, 3.75),
        (cylinder("it", 10, 60, 9, (0, 0, 30)), 20 / 60, 200),
        (die("it", (0, 0, 8), style="cut_corners"), 2 * CUT_FLAT, 25),
        (block("it", (20, 30, 60), 9, (0, 0, 30), center_of_mass_mm=(4, 0, -10)), 6 / 20, 0),
        # The post has 3 parts of the mass at (10, 30), and the arm 1 at (30, 50).
        (specimens.ell("it", 20, 20), 5 / 35, 0),
    ],
    ids=["rounded", "pillar", "pillar, another way", "cut corners", "loaded", "L"],
)
def test_a_piece_tips_when_its_true_centre_passes_the_rim_of_its_flat(piece, slope, downhill_deg):
    scene = Scene([piece], friction=2)
    report = check(scene, static=True)
    assert report.tilt_margin_deg == pytest.approx(degrees(slope), rel=0.003)
    assert str(report.weakest_joint) == "it tips on the table"
    verdicts = [static_verdict(tilted(scene, share * degrees(slope), downhill_deg)) for share in (0.99, 1.01)]
    assert verdicts == [True, False]


def test_a_joint_has_the_friction_of_its_pair():
    pair = [die("a", (0, 0, 8), friction=0.4), die("b", (0, 0, 24), friction=0.1)]
    found = stability(Scene(pair))
    assert str(found.weakest_joint) == "b slides on a"
    assert found.tilt_margin_deg == pytest.approx(degrees(0.2), abs=0.001)
    assert [static_verdict(tilted(Scene(pair), degrees(slope))) for slope in (0.17, 0.23)] == [True, False]


@pytest.mark.parametrize("piece", [ball("it", 10, 9, (0, 0, 10)), cylinder("it", 30, 4, 9, (0, 0, 30), LYING_ACROSS)])
def test_what_is_round_stays_on_a_level_table_and_rolls_on_a_slope(piece):
    level, sloped = (stability(tilted(Scene([piece]), tilt_deg)) for tilt_deg in (0, 0.13))
    assert (level.stands, sloped.stands) == (True, False)
    assert level.tilt_margin_deg == pytest.approx(ROLLING_DEG, rel=0.01)
    assert str(level.weakest_joint) == str(sloped.weakest_joint) == "it rolls on the table"


def test_a_log_goes_over_its_end_by_tipping():
    log = cylinder("log", 10, 60, 9, (0, 25, 30), LYING_ACROSS)
    assert str(stability(Scene([block("post", (40, 40, 20), 90, (0, 0, 10)), log])).weakest_joint) == "log tips on post"


@pytest.mark.parametrize(
    "pieces",
    [
        [ball("ball", 10, 9, (0, 0, 10), center_of_mass_mm=(0.1, 0, -4))],
        [cylinder("log", 20, 40, 500, (0, 0, 20), LYING_ACROSS), block("plank", (100, 20, 4), 1, (0.3, 0, 42))],
        [
            block("base", (60, 60, 40), 200, (0, 0, 20), edge_radius_mm=10),
            block("plank", (60, 20, 4), 5, (20.2, 0, 42)),
        ],
    ],
    ids=["a loaded ball", "a plank on a log", "a plank over a round edge"],
)
def test_what_only_rocks_a_little_is_not_condemned(pieces):
    assert static_verdict(Scene(pieces)) is None


@pytest.mark.parametrize("count", [5, 6, 13, pytest.param(60, marks=pytest.mark.slow)])
@pytest.mark.parametrize("pier_mm", [0, 20])
def test_an_arch_stands_from_its_least_thickness(count, pier_mm):
    piers = [block(f"pier{x}", (70, 60, pier_mm), 500, (x, 0, pier_mm / 2)) for x in (-100, 100) if pier_mm]
    least = specimens.least_arch_thickness(count)
    for share, stands in ((0.99, False), (1.01, True)):
        stones = carried(specimens.arch(count, share * least).pieces, (0, 0, pier_mm))
        assert static_verdict(Scene(carried([*piers, *stones], (30, 7, 0), 37))) is stands


def test_an_arch_of_thin_wedges_is_not_propped_across_them():
    assert static_verdict(specimens.arch(30, 0.085, radius_mm=25)) is False


@pytest.mark.slow
@pytest.mark.parametrize("friction", [0.4, 0.8])
def test_an_arch_gives_way_in_the_engine_at_its_margin(friction):
    """By sliding at its foot, and by folding."""
    arch = replace(specimens.arch(7, 0.2), friction=friction)
    margin_deg = check(arch, static=True).tilt_margin_deg
    seen = [stands_in_simulation(tilted(arch, margin_deg + by), 0.6, "mujoco") for by in (-0.7, 0.7)]
    assert seen == [True, False]


@pytest.mark.parametrize(("share", "stands"), [(0.98, False), (1.01, True), (3, True)])
def test_three_logs_need_friction(share, stands):
    assert static_verdict(specimens.logs(share * specimens.LEAST_LOG_FRICTION)) is stands


def test_three_logs_need_the_table_too_and_roll_away_together():
    logs = specimens.logs(0.8)
    assert [static_verdict(replace(logs, table=Table(friction=each))) for each in (0.08, 0.1)] == [False, True]
    found = stability(logs)
    assert ROLLING_DEG < found.tilt_margin_deg < 2 * ROLLING_DEG and found.weakest_joint.failure == "rolls"


@pytest.mark.parametrize("edge_radius_mm", [0, 2])
@pytest.mark.parametrize("off_upright_deg", [30, 45, 52])
def test_an_a_frame_stands_while_its_feet_hold(off_upright_deg, edge_radius_mm):
    scene = mixed_shapes.a_frame(off_upright_deg, edge_radius_mm)
    sin, cos = math.sin(math.radians(off_upright_deg)), math.cos(math.radians(off_upright_deg))
    length, width = 50 - 2 * edge_radius_mm, 25 - 2 * edge_radius_mm
    needed = (length * sin - width * cos) / 2 / (length * cos + edge_radius_mm)
    verdicts = [static_verdict(replace(scene, table=Table(friction=share * needed))) for share in (0.95, 1.05)]
    assert verdicts == [False, True]


def test_an_a_frame_stands_with_one_brick_under_the_other():
    under = samples.leaning_brick("red-1", "red", 32)
    over = specimens.on_table(block("over", (25, 25, 56), 22, ZERO, turn(Y, -32)))
    over = carried([over], (-over.solid.bounds(over.rotation)[0] - 6 * math.sin(math.radians(32)), 0, 0))
    assert [static_verdict(Scene([under, *over], friction=each)) for each in (0.1, 0.8)] == [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("off_upright_deg", [15, 45])
def test_a_ball_rests_in_a_groove_but_is_not_clamped_by_it(off_upright_deg):
    sin, cos = math.sin(math.radians(off_upright_deg)), math.cos(math.radians(off_upright_deg))
    found = stability(mixed_shapes.groove(off_upright_deg))
    by_rolling_deg, by_twisting_deg = ROLLING_DEG / sin, ROLLING_DEG * 0.5 * cos / sin**2
    assert found.stands and found.weakest_joint.failure == "rolls"
    assert 0.5 * by_rolling_deg < found.tilt_margin_deg < by_rolling_deg + by_twisting_deg


def test_a_ball_rests_in_a_hollow_until_it_can_roll_up_a_corner():
    sides = [[(0, 0, 5), (0, 0, 0), *((30 * x, 30 * y, z) for x, y in pair for z in (0, 15))] for pair in SQUARE_SIDES]
    marble = ball("ball", 10, 5, (0, 0, 5 + 10 * math.sqrt(10) / 3))
    found = stability(Scene([compound("bowl", sides, 200), marble]))
    assert found.tilt_margin_deg == pytest.approx(degrees(1 / 3 / math.sqrt(2)) + ROLLING_DEG, abs=0.1)
    assert str(found.weakest_joint) == "ball rolls on bowl"


def test_no_squeeze_is_invented_for_any_shape():
    walls = [block(f"wall{side}", (60, 60, 80), 900, (side * 40, 0, 40)) for side in (-1, 1)]
    for hung in (ball("it", 10, 9, (0, 0, 45)), die("it", (0, 0, 45), style="cut_corners")):
        assert static_verdict(Scene([*walls, replace(hung, size_mm=(20, 20, 20))])) is None


def test_a_slot_does_not_clamp_a_plank():
    bars = [[(-40, 0), (40, 10)], [(-40, 10), (-30, 20)], [(-40, 20), (40, 30)]]
    parts = [specimens.prism([(x, z) for x, _ in bar for _, z in bar], 80) for bar in bars]
    plank = block("plank", (30, 30, 10), 5, (10, 0, 15))
    scene = Scene([compound("slot", parts, 900), plank], friction=0.2, table=Table(friction=2))
    assert [static_verdict(tilted(scene, degrees(slope))) for slope in (0.18, 0.25)] == [True, None]
    assert stability(scene).tilt_margin_deg == pytest.approx(degrees(0.2), abs=0.1)


@pytest.mark.slow
def test_a_pyramid_of_balls_does_not_lock_itself():
    places = [(20 / math.sqrt(3) * math.cos(at), 20 / math.sqrt(3) * math.sin(at), 10) for at in THIRDS]
    places.append((0, 0, 10 + 20 * math.sqrt(2 / 3)))
    scene = Scene([ball(f"b{number}", 10, 10, place) for number, place in enumerate(places)])
    assert [static_verdict(tilted(scene, tilt_deg, 30)) for tilt_deg in (0, 0.5)] == [True, None]


@pytest.mark.slow
@pytest.mark.parametrize("pillars", [2, 5])
def test_a_temple_tips_sideways_as_one_body(pillars):
    temple = specimens.temple(pillars)
    height_mm = sum(each.mass_g * each.position_mm[2] for each in temple.pieces) / sum(
        each.mass_g for each in temple.pieces
    )
    report = check(temple, static=True)
    assert report.stands and report.tilt_margin_deg == pytest.approx(degrees(14 / height_mm), abs=0.1)


@pytest.mark.parametrize("style", ["rounded", "cut_corners"])
def test_the_closed_form_for_a_column_agrees_with_the_programs(style, monkeypatch):
    dice = [die(f"d{at}", (at % 2, 0.4 * at, 8 + 16 * at), turn(Z, 20 * at), style) for at in range(3)]
    scene = tilted(Scene(dice), 2, 70)
    quick = stability(scene)
    monkeypatch.setattr(rulings, "_is_determinate", lambda _: False)
    monkeypatch.setattr(rulings, "_memory", lambda *_: [])
    slow = stability(scene)
    assert quick.tilt_margin_deg == pytest.approx(slow.tilt_margin_deg, rel=0.005)
    assert str(quick.weakest_joint) == str(slow.weakest_joint)


@pytest.mark.slow
def test_statics_and_the_engine_agree_on_stacks_of_all_shapes():
    verdicts = {mixed_shapes.verdicts(("stacks", seed), seconds=0.7) for seed in range(100, 107)}
    assert verdicts - {(None, True), (None, False)} == {(True, True), (False, False)}
