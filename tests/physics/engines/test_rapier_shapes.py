"""Rapier on other shapes than sharp boxes: flats bear on all of their area, and rims gain no energy."""

import math
import random
from itertools import pairwise, product

import numpy as np
import pytest
from msgspec.structs import replace
from rapier3d import Isometry3

from turmbau.physics.engines.rapier.cores import hulls_core
from turmbau.physics.engines.rapier.frame import UNIT_MM
from turmbau.scene import specimens
from turmbau.scene.builders import block, compound, convex, cylinder
from turmbau.scene.model import Table
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Y, Z, turn
from turmbau.studies.laws import LAWS
from turmbau.studies.laws.bench import Bench
from turmbau.studies.laws.scenes import push
from turmbau.studies.laws.shapes import recut

BENCH = Bench(holding=False, engine="rapier")


def _cube(level: int, cut: str, twist_deg: float = 0.0) -> Piece:
    return recut(block(f"cube{level}", (16, 16, 16), 5, (0, 0, 8 + 16 * level), turn(Z, twist_deg)), cut, ())


def _frustum(sides: int, top_mm: float) -> Piece:
    angles = [math.tau * at / sides for at in range(sides)]
    corners = [(far * math.cos(a), far * math.sin(a), z) for far, z in ((15, 0), (top_mm, 10)) for a in angles]
    return convex("frustum", corners, 5)


@pytest.mark.long
@pytest.mark.parametrize(
    ("law", "cut", "seed"),
    [
        ("rest", "cut_corners", 900004),
        ("heavy-on-light", "cut_corners", 900005),
        ("settling", "cut_corners", 900004),
        ("brink", "convex", 900008),
        ("brink", "hollow", 900022),
        ("glide", "rounded", 900002),
        ("seams", "cut_corners", 900016),
        ("flick", "convex", 900008),
        ("flick", "hollow", 900022),
        ("skid", "cylinder", 900031),
    ],
)
def test_law(law: str, cut: str, seed: int) -> None:
    found = LAWS[law](random.Random(seed), Bench(holding=seed % 2 == 0, engine="rapier", cut=cut))
    assert not found.violated, (found.quantity, found.value)


@pytest.mark.parametrize(("cut", "seed"), [("box", 900024), ("box", 900085), ("convex", 900008)])
def test_a_hit_at_the_end_of_a_step_bounces_in_full(cut: str, seed: int) -> None:
    assert not LAWS["bounce"](random.Random(seed), Bench(holding=False, engine="rapier", cut=cut)).violated


@pytest.mark.parametrize("cut", ["rounded", "cut_corners", "cylinder", "convex", "hollow"])
def test_a_piece_rests_askew_on_its_like(cut: str) -> None:
    low, top = _cube(0, cut), _cube(1, cut, 30)
    world = BENCH.run(BENCH.scene((low, top), push(top, (10, 5, 0))), 1)
    assert world.at_rest
    assert math.dist(world.position_of(top.id), top.position_mm) < 0.05


@pytest.mark.long
@pytest.mark.parametrize(("sides", "top_mm"), [(5, 15), (6, 15), (7, 9), (24, 9)])
def test_a_flat_of_many_corners_bears_all_round(sides: int, top_mm: float) -> None:
    low = _frustum(sides, top_mm)
    top = replace(low, id="top").moved((0, 0, low.position_mm[2] + 10), turn(Z, 11))
    world = BENCH.run(BENCH.scene((low, top), push(top, (10, 5, 0))), 1)
    assert world.at_rest
    assert math.dist(world.position_of(top.id), top.position_mm) < 0.05


@pytest.mark.long
@pytest.mark.parametrize("downhill_deg", [0, 22, 45])
@pytest.mark.parametrize(("share", "stands"), [(0.88, True), (1.05, False)])
def test_a_column_of_cut_dice_tips_over_the_rim_of_its_flat(downhill_deg: float, share: float, stands: bool) -> None:
    column, flat_mm = [_cube(level, "cut_corners") for level in range(4)], 16 * math.sqrt(0.68**2 - 0.25)
    table = Table(tilt_deg=math.degrees(math.atan(share * flat_mm / 32)), downhill_deg=downhill_deg)
    world = BENCH.run(BENCH.scene(column, table=table), 0.4)
    assert (math.dist(world.position_of("cube3"), column[3].position_mm) < 0.5) == stands


def test_a_pillar_that_races_round_its_rim_gains_no_energy() -> None:
    leaning = specimens.on_table(cylinder("pillar", 8.6, 26, 4, ZERO, turn(Y, 64)))
    scene = BENCH.scene([leaning.moved(leaning.position_mm, spin_rad_s=(-60, 0, -120))])
    bodies = (world.bodies["pillar"] for world in BENCH.watch(scene, 1))
    energies = [body.energy(body.motion, (0, 0, -1)) for body in bodies][::30]
    assert all(later < earlier for earlier, later in pairwise(energies))


@pytest.mark.parametrize("cut", ["cut_corners", "convex", "hollow"])
def test_a_core_lies_as_deep_as_it_is_trimmed(cut: str) -> None:
    bounds = hulls_core(_cube(0, cut).solid, 0.02).compute_aabb(Isometry3())
    assert np.abs([*bounds.mins, *bounds.maxs]) * UNIT_MM == pytest.approx(8 - 0.02, abs=1e-4)


@pytest.mark.slow
def test_rings_of_many_parts_rest_on_each_other() -> None:
    ways = [(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, math.tau, 17)]
    parts = [[(r * x, r * y, z) for (x, y), r, z in product(ends, (17, 20), (0, 10))] for ends in pairwise(ways)]
    rings = [compound(f"ring{n}", parts, 5).moved((0.3 * n, 0, 5 + 10 * n), turn(Z, 7 * n)) for n in range(4)]
    world = BENCH.run(BENCH.scene(rings, push(rings[-1], (10, 0, 0))), 1)
    assert world.at_rest
    assert math.dist(world.position_of("ring3"), rings[-1].position_mm) < 0.05


@pytest.mark.parametrize(("radius_mm", "height_mm"), list(product((0.1, 5), (0.003, 0.05))))
def test_a_sliver_among_the_parts_does_no_harm(radius_mm: float, height_mm: float) -> None:
    levels = (radius_mm, 20), (radius_mm / 100, 20 + height_mm)
    sliver = [(10 + far * math.cos(angle), far * math.sin(angle), z) for (far, z), angle in product(levels, range(6))]
    piece = compound("piece", [specimens.prism(list(product((0, 20), (0, 20))), 20), sliver], 5)
    assert BENCH.run(BENCH.scene([piece], push(piece, (10, 0, 0))), 1).at_rest
