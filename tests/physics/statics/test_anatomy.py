"""What the X-ray shows, against closed forms and against statics on the changed scene."""

import math
import random

import numpy as np
import pytest
from msgspec.structs import replace

from turmbau.physics.statics import contact_forces, stability, static_verdict
from turmbau.physics.statics.anatomy import anatomy_of, tried_without
from turmbau.scene import buildings, samples, specimens
from turmbau.scene.builders import ball, block
from turmbau.scene.model import Scene, Table
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import ZERO, heading


def beam(id, x, layer, y=0.0, mass_g=50):
    return block(id, (120, 40, 20), mass_g, (x, y, 10 + 20 * layer))


def spare_ones(scene):
    return {id for id, is_spare in anatomy_of(scene).is_spare.items() if is_spare}


def pile(seed):
    rng, pieces = random.Random(seed), []
    for layer in range(rng.randint(2, 4)):
        x = rng.uniform(-130, -60)
        for place in range(rng.randint(1, 2) if layer else 2):
            pieces.append(beam(f"b{layer}{place}", x, layer, rng.uniform(-12, 12), rng.uniform(20, 200)))
            x += rng.uniform(121, 150)
    return Scene(pieces)


@pytest.mark.parametrize("turn_deg", [0, 37, 200])
@pytest.mark.parametrize(("top_x", "stands"), [(95, False), (70, True)])
def test_two_blocks_tip_together_over_the_edge_of_the_third(top_x, stands, turn_deg):
    pieces = [beam("foot", 0, 0, mass_g=500), beam("middle", 45, 1), beam("top", top_x, 2)]
    anatomy = anatomy_of(Scene(carried(pieces, ZERO, turn_deg)))
    spot, way, centre_x = anatomy.weak_spot, np.array(heading(turn_deg)), (45 + top_x) / 2
    assert (anatomy.stands, spot.moving, spot.joint.support) == (stands, ("middle", "top"), "foot")
    assert spot.way == pytest.approx(way, abs=1e-6)
    assert spot.balance.centre_mm == pytest.approx(centre_x * way + (0, 0, 40))
    assert spot.balance.foot_mm == pytest.approx(centre_x * way + (0, 0, 20))
    assert spot.balance.leeway_mm == pytest.approx(60 - centre_x, abs=1e-5)
    assert np.mean(spot.pivot_mm, axis=0) == pytest.approx(60 * way + (0, 0, 20), abs=1e-5)
    assert math.dist(*spot.pivot_mm) == pytest.approx(40)
    assert spot.tilt_deg == pytest.approx(max(math.degrees(math.atan((60 - centre_x) / 20)), 0), abs=1e-5)


def test_a_block_over_a_corner_tips_about_that_corner():
    spot = anatomy_of(Scene([beam("foot", 0, 0), beam("top", 66, 1, y=28)])).weak_spot
    assert np.allclose(spot.pivot_mm, [(60, 20, 20)] * 2)
    assert (spot.balance.leeway_mm, *spot.way) == pytest.approx((-10, 0.6, 0.8, 0))


@pytest.mark.parametrize("share", [0.9, 0.99, 1.01, 1.2])
def test_at_every_joint_a_staircase_has_the_same_leeway(share):
    scene = samples.staircase(6, share)
    spot, half_mm = anatomy_of(scene).weak_spot, scene.pieces[0].solid.size_mm[2] / 2
    assert spot.balance.leeway_mm == pytest.approx((1 - share) * half_mm, abs=1e-5)
    assert spot.way == pytest.approx((1, 0, 0))
    assert spot.pivot_mm[0][0] == pytest.approx(scene.piece(spot.joint.support).position_mm[0] + half_mm)


@pytest.mark.parametrize("tilt_deg", [5, 13, 15, 25])
def test_on_a_tilted_table_the_plumb_line_leans(tilt_deg):
    post = block("post", (30, 30, 120), 50, (0, 0, 60))
    anatomy = anatomy_of(Scene([post], table=Table(tilt_deg=tilt_deg, downhill_deg=270)))
    spot, off_mm = anatomy.weak_spot, 60 * math.tan(math.radians(tilt_deg))
    assert anatomy.stands == (off_mm < 15)
    assert (*spot.balance.foot_mm, spot.balance.leeway_mm) == pytest.approx((0, -off_mm, 0, 15 - off_mm), abs=1e-5)
    assert (*spot.way, *np.mean(spot.pivot_mm, axis=0)) == pytest.approx((0, -1, 0, 0, -15, 0))


@pytest.mark.parametrize("tilt_deg", [0, 10, 35])
def test_what_slides_goes_downhill_and_has_no_pivot(tilt_deg):
    scene = Scene([beam("foot", 0, 0), beam("top", 0, 1)], table=Table(tilt_deg=tilt_deg, downhill_deg=20))
    spot = anatomy_of(scene).weak_spot
    assert (spot.joint.failure, spot.pivot_mm, spot.friction) == ("slides", None, scene.friction)
    assert spot.way == (pytest.approx(heading(20), abs=1e-3) if tilt_deg else None)


@pytest.mark.parametrize(("friction", "failure"), [(0.2, "slides"), (0.3, "tips")])
def test_a_skidding_post_tips_only_if_its_friction_exceeds_its_width_over_its_height(friction, failure):
    post = block("post", (30, 30, 120), 50, (0, 0, 60))
    assert anatomy_of(Scene([post], friction=friction, table=Table(tilt_deg=25))).weak_spot.joint.failure == failure


@pytest.mark.parametrize("thickness_share", [0.09, 0.2])
def test_an_arch_folds_on_hinges_that_lie_inside_and_outside_by_turns(thickness_share):
    scene = specimens.arch(9, thickness_share)
    anatomy = anatomy_of(scene)
    spot = anatomy.weak_spot
    assert anatomy.stands == (thickness_share > specimens.least_arch_thickness(9)) and spot.balance is None
    hinges = sorted((math.atan2(z + 1e-6, x), math.hypot(x, z)) for (x, _, z), _ in (spot.pivot_mm, *spot.hinges_mm))
    offsets_mm = np.array([radius_mm - 100 for _, radius_mm in hinges])
    assert np.abs(offsets_mm) == pytest.approx(50 * thickness_share, abs=0.01)
    # Heyman's mechanisms: four hinges under a tilt, and five under its own weight. A keystone has one on each side.
    signs = np.sign(offsets_mm).tolist()
    assert signs in ([[1, -1, 1, -1], [-1, 1, -1, 1]] if anatomy.stands else [[1, -1, 1, 1, -1, 1]])
    assert not any(anatomy.is_spare.values())


def test_what_nothing_holds_drops_and_a_ball_rolls_downhill():
    anatomy = anatomy_of(Scene([beam("foot", 0, 0), beam("top", 0, 4)]))
    assert (anatomy.weak_spot.joint.failure, anatomy.weak_spot.way, anatomy.loose) == ("drops", (0, 0, -1), {"top"})
    spot = anatomy_of(Scene([ball("ball", 20, 30, (0, 0, 20))], table=Table(tilt_deg=10, downhill_deg=90))).weak_spot
    assert spot.joint.failure == "rolls" and spot.way == pytest.approx((0, 1, 0), abs=1e-6)


def test_a_counterweight_is_needed_and_a_laden_jenga_block_need_not_be():
    foot, weight = block("foot", (60, 40, 20), 50, (0, 0, 10)), block("weight", (20, 20, 20), 60, (0, 0, 50))
    assert spare_ones(Scene([foot, beam("beam", 40, 1), weight])) == set()
    assert spare_ones(Scene([foot, beam("beam", 20, 1), weight])) == {"weight"}
    jenga = samples.jenga([(-1, 0, 1), (0,), (-1, 1), (-1, 0, 1)])
    assert spare_ones(jenga) == {f"j{layer}-{place}" for layer in (0, 3) for place in range(3)}


@pytest.mark.parametrize("seed", range(30))
def test_all_that_is_said_of_a_pile_holds(seed):
    scene = pile(seed)
    anatomy, verdict = anatomy_of(scene), stability(scene)
    assert anatomy.stands == verdict.stands
    for joint in anatomy.forces:
        corners = [each for each in contact_forces(scene) if (each.a, each.b) == (joint.a, joint.b)]
        forces, points = (np.array([getattr(each, name) for each in corners]) for name in ("force_n", "point_mm"))
        assert forces.sum(axis=0) == pytest.approx(joint.force_n)
        assert np.cross(points - joint.point_mm, forces).sum(axis=0) == pytest.approx(0, abs=1e-6)
    if not (spot := anatomy.weak_spot):
        return
    if anatomy.stands:
        for id, is_spare in anatomy.is_spare.items():
            assert is_spare == (static_verdict(scene.with_pieces(p for p in scene.pieces if p.id != id)) is True)
        assert spot.tilt_deg == pytest.approx(verdict.tilt_margin_deg)
        downhill_deg = math.degrees(math.atan2(spot.way[1], spot.way[0])) if spot.way else 0
        assert not static_verdict(replace(scene, table=Table(tilt_deg=spot.tilt_deg + 0.3, downhill_deg=downhill_deg)))
    elif spot.balance and spot.joint.failure == "tips":
        assert np.subtract(spot.balance.centre_mm, spot.pivot_mm[0]) @ spot.way > 0
        assert spot.joint.piece in spot.moving and set(spot.moving) <= anatomy.loose


def test_trials_end_with_their_allowance_and_go_on_later():
    scene = buildings.square_tower(10)
    anatomy = anatomy_of(scene, trials=100)
    assert (len(anatomy.is_spare), len(anatomy.untried)) == (5, 15)
    assert anatomy.with_trials(tried_without(scene, anatomy.untried)).is_spare == anatomy_of(scene).is_spare


def test_a_fixture_is_ground():
    slab = block("slab", (400, 200, 20), 5000, (-200, 0, 10))
    anatomy = anatomy_of(Scene([slab, beam("top", -2, 1)]), fixtures={"slab"})
    [force], [balance] = anatomy.forces, anatomy.balances
    assert (force.a, balance.pieces, set(anatomy.is_spare)) == ("top", ("top",), {"top"})
    assert balance.leeway_mm == pytest.approx(2) and balance == anatomy.weak_spot.balance
