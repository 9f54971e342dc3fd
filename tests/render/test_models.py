"""MJCF as plain MuJoCo runs it, and glTF as its specification reads it."""

import json
import math
import random

import mujoco
import numpy as np
import pytest
from msgspec.structs import replace
from scipy.spatial.transform import Rotation

import turmbau
from turmbau import Scene, Table, block, brick, die
from turmbau.base.tolerances import ROLLING_RESISTANCE, STANDS_MM
from turmbau.geometry.posing import solids_of
from turmbau.render.looks import PIP
from turmbau.scene import samples, specimens
from turmbau.scene.builders import ball, cylinder
from turmbau.scene.materials import bounce_between, friction_between
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, LYING_ACROSS, Z, turn
from turmbau.studies.random_towers import random_blocks, random_tower


@pytest.fixture
def exported(tmp_path):
    def load(scene):
        turmbau.save_model(scene, tmp_path / "tower.xml")
        model = mujoco.MjModel.from_xml_path(str(tmp_path / "tower.xml"))
        data = mujoco.MjData(model)
        mujoco.mj_resetDataKeyframe(model, data, model.key("start").id)
        mujoco.mj_forward(model, data)
        return model, data

    return load


def moved_mm(model, data, seconds=1.5):
    start = data.xpos.copy()
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    return 1000 * np.linalg.norm(data.xpos - start, axis=1).max()


def tilted_column(count, share_of_limit, friction=None):
    tilt_deg = share_of_limit * math.degrees(math.atan(1 / count))
    return replace(samples.column(count), table=Table(tilt_deg=tilt_deg, friction=friction))


def on_a_slope(share_of_limit, friction):
    table = Table(tilt_deg=math.degrees(math.atan(share_of_limit * friction)), downhill_deg=30, friction=friction)
    return Scene([block("plate", (60, 60, 10), 20, (0, 0, 5))], table=table)


def on_a_post(inside_mm):
    return Scene([brick("post", "red", (0, 0, 25)), brick("beam", "blue", (12.5 - inside_mm, 0, 62.5), LYING)])


def on_two_ledges(width_mm):
    posts = [brick(f"post{side}", "red", (side * (37.5 - width_mm), 0, 25)) for side in (-1, 1)]
    return Scene(carried([*posts, brick("beam", "blue", (0, 0, 62.5), LYING)], (0, 0, 0), 33))


def test_each_body_has_its_piece_s_pose_mass_and_motion(exported):
    flying = replace(
        block("world", (10, 20, 30), 7, (0, 90, 200), (1, 2, 3, 4)), velocity_mm_s=(100, -20, 3), spin_rad_s=(1, -5, 9)
    )
    scene = Scene([die("world_", (0, 0, 8)), flying, die('<a "b"> & ü', (0, 0, 24))])
    model, data = exported(scene)
    for piece, name in zip(scene.pieces, ["world_", "world__", '<a "b"> & ü'], strict=True):
        body, speeds = data.body(name), np.zeros(6)
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body.id, speeds, 0)
        assert 1000 * body.xpos == pytest.approx(piece.position_mm, abs=1e-6)
        assert body.xmat.reshape(3, 3) == pytest.approx(Rotation.from_quat(piece.rotation).as_matrix(), abs=1e-9)
        assert 1000 * model.body_mass[body.id] == pytest.approx(piece.mass_g)
        assert [*speeds[:3], *1000 * speeds[3:]] == pytest.approx([*piece.spin_rad_s, *piece.velocity_mm_s])


def test_pieces_in_the_supply_are_left_out(exported):
    model, _ = exported(Scene([replace(die("spare", (0, 0, 8)), supply=True)]))
    assert model.nbody == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene",
    [
        samples.buttressed_tower(),
        samples.staircase(5, 0.99),
        samples.random_column(30, True),
        samples.ridge(20),
        samples.lean(65),
        replace(samples.lean(65), bounce=0),
        replace(samples.lean(65), bounce=0.7),
        tilted_column(21, 0.98),
        tilted_column(10, 0.98, friction=0.2),
        on_a_slope(0.98, 0.2),
        on_a_slope(0.98, 0.8),
        on_a_post(0.1),
        on_two_ledges(0.1),
    ],
)
def test_what_stands_here_stands_in_plain_mujoco(exported, scene):
    assert turmbau.check(scene).stands and moved_mm(*exported(scene)) < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("seed", [11, 21, 43, 65, 119, 18, 42, 108])
def test_towers_with_leans_and_narrow_seats_stand_in_plain_mujoco(exported, seed):
    assert moved_mm(*exported(Scene(random_tower(seed, "pink" if seed % 2 else "green")))) < 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene",
    [
        samples.staircase(5, 1.02),
        samples.random_column(1, False),
        replace(samples.ridge(), friction=0.15),
        replace(samples.lean(65), friction=0.4),
        tilted_column(10, 1.02),
        on_a_slope(1.02, 0.2),
        on_a_slope(1.02, 0.8),
        on_a_post(-0.1),
    ],
)
def test_what_falls_here_falls_in_plain_mujoco(exported, scene):
    assert not turmbau.check(scene).stands and moved_mm(*exported(scene)) > STANDS_MM


def test_askew_blocks_near_their_limit_stand_in_plain_mujoco(exported):
    rng = random.Random(10_000)
    *_, scene = (Scene(random_blocks(rng, 10, 7.5)) for _ in range(100))
    assert 0 < turmbau.check(scene).tilt_margin_deg < 0.05 and moved_mm(*exported(scene), seconds=0.6) < 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("degrees", "gap_mm", "stands"), [(30, 0, True), (40, 0.2, True), (50, 0, False)])
def test_a_ridge_has_the_same_verdict_in_plain_mujoco(exported, degrees, gap_mm, stands):
    scene = Scene(carried(samples.ridge(degrees, gap_mm).pieces, (0, 0, 0), 33))
    assert (moved_mm(*exported(scene)) < STANDS_MM) == turmbau.check(scene).stands == stands


@pytest.mark.parametrize("bounce", [0, 0.3, 0.7])
@pytest.mark.parametrize("drop_mm", [50, 140])
def test_a_dropped_die_bounces_as_the_scene_says(exported, bounce, drop_mm):
    model, data = exported(Scene([die("d", (0, 0, 8 + drop_mm))], bounce=bounce))
    rising_m_s = []
    while data.time < 0.2:
        mujoco.mj_step(model, data)
        rising_m_s.append(data.qvel[2])
    assert max(rising_m_s[10:]) / -min(rising_m_s) == pytest.approx(bounce, abs=0.01)


@pytest.mark.parametrize("shape", specimens.SHAPES)
def test_each_shape_has_its_surface_centre_inertia_and_motion(exported, shape):
    piece = specimens.specimen(shape).moved((5, 6, 90), (1, 2, 3, 4), velocity_mm_s=(9, 0, 3), spin_rad_s=(1, -5, 9))
    model, data = exported(Scene([piece]))
    speeds, axes = np.zeros(6), data.xmat[1].reshape(3, 3).T @ data.ximat[1].reshape(3, 3)
    mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, 1, speeds, 0)
    assert [*speeds[:3], *1000 * speeds[3:]] == pytest.approx([*piece.spin_rad_s, *piece.velocity_mm_s], abs=1e-6)
    assert 1000 * data.xipos[1] == pytest.approx(piece.mass_centre_mm)
    spread = piece.mass_g * piece.solid.spread_mm2
    inertia = 1e9 * axes * model.body_inertia[1] @ axes.T
    assert inertia == pytest.approx(np.eye(3) * spread.trace() - spread, abs=1e-4 * spread.trace())
    down, starts = np.array([0, 0, -1.0]), np.array([(x, y, 200.0) for x in range(-9, 21, 4) for y in range(-9, 21, 4)])
    cast = np.minimum(solids_of([piece]).ray_entries(starts, down)[:, 0], 200)
    theirs = [1000 * mujoco.mj_ray(model, data, start / 1000, down, None, 1, -1, None) for start in starts]
    assert np.quantile(np.abs(cast - theirs), 0.95) < 0.1


def tipping(pieces, slope):
    return Scene(pieces, friction=1.5, table=Table(tilt_deg=math.degrees(math.atan(slope))))


def logs_at(share, length_mm):
    scene = specimens.logs(specimens.LEAST_LOG_FRICTION / share)
    return scene.with_pieces(
        carried([replace(log, size_mm=(30, 30, length_mm)) for log in scene.pieces], (3, 4, 0), 33)
    )


AT_A_SHARE_OF_THE_LIMIT = {
    "rounded": lambda share: tipping([block("b", (20, 20, 60), 9, (0, 0, 30), edge_radius_mm=3)], share * 14 / 60),
    "pillar": lambda share: tipping([cylinder("c", 10, 60, 9, (0, 0, 30))], share * 20 / 60),
    "cut_corners": lambda share: tipping([die("d", (0, 0, 8), style="cut_corners")], share * 2 * 0.2124**0.5),
    "loaded": lambda share: tipping([block("b", (20, 20, 60), 9, (0, 0, 30), center_of_mass_mm=(0, 0, 20))], share / 5),
    "arch": lambda share: specimens.arch(9, specimens.least_arch_thickness(9) / share**2),
    "logs": lambda share: logs_at(share, 75),
    "discs": lambda share: logs_at(share, 20),
}


@pytest.mark.parametrize("name", AT_A_SHARE_OF_THE_LIMIT)
def test_other_shapes_stand_and_fall_by_closed_form_in_plain_mujoco(exported, name):
    within, beyond = (moved_mm(*exported(AT_A_SHARE_OF_THE_LIMIT[name](share)), 0.5) for share in (0.95, 1.05))
    assert within < 0.5 and beyond > STANDS_MM


@pytest.mark.parametrize(
    ("piece", "share"),
    [(ball("b", 10, 5, (0, 0, 10)), 5 / 7), (cylinder("c", 9, 40, 5, (0, 0, 9), LYING_ACROSS), 2 / 3)],
)
@pytest.mark.parametrize("degrees", [0.1, 0.5, 10])
def test_a_ball_and_a_log_roll_against_their_resistance_in_plain_mujoco(exported, piece, share, degrees):
    model, data = exported(Scene([piece], table=Table(tilt_deg=degrees, downhill_deg=0, friction=0.2)))
    mujoco.mj_step(model, data, 600)
    slope = math.radians(degrees)
    wanted = share * 9.81 * max(math.sin(slope) - ROLLING_RESISTANCE * math.cos(slope), 0)
    assert data.qvel[0] / data.time == pytest.approx(wanted, rel=0.01, abs=5e-4)


@pytest.mark.parametrize("table", [Table(), Table(friction=0.2), Table(friction=1.0)])
def test_each_contact_has_the_friction_and_bounce_of_its_pair(exported, table):
    materials = [{"friction": 0.9}, {"friction": 0.1, "bounce": 0.9}, {}, {"bounce": 0.0}, {"bounce": 0.0}]
    stack = [
        block(f"b{n}", (30, 30, 10), 9, (0, 0, 5 + 10 * n), turn(Z, 9 * n), **own) for n, own in enumerate(materials)
    ]
    scene = Scene([*stack, ball("marble", 5, 1, (0, 0, 55), bounce=0.95), die("d", (50, 0, 8))], table=table)
    model, data = exported(scene)
    pairs = [sorted(model.geom_bodyid[contact.geom], reverse=True) for contact in data.contact]
    assert len(set(map(tuple, pairs))) == len(scene.pieces)
    for contact, (upper, lower) in zip(data.contact, pairs, strict=True):
        between = scene, scene.pieces[upper - 1], scene.pieces[lower - 1] if lower else None
        assert contact.friction[0] == pytest.approx(friction_between(*between))
        assert -contact.solref[1] * model.opt.timestep - 1 == pytest.approx(bounce_between(*between), abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".gltf", ".glb"])
def test_every_level_of_a_colour_comes_back_from_gltf(tmp_path, suffix):
    paints = {f"b{n}": (3 * n, 3 * n + 1, 3 * n + 2) for n in range(85)} | {"d pips": (255, 0, 255)}
    paints[" table"] = (0, 0, 0)
    blocks = [block(id, (9, 9, 9), 1, (10 * n, 50, 5), color=paint) for n, (id, paint) in enumerate(paints.items())]
    turmbau.save_model(Scene([die("d", (0, 0, 8)), *blocks]), tmp_path / f"paints{suffix}")
    data = (tmp_path / f"paints{suffix}").read_bytes()
    tree = json.loads(data if suffix == ".gltf" else data[20 : 20 + int.from_bytes(data[12:16], "little")])
    meshes = {node["name"]: tree["meshes"][node["mesh"]] for node in tree["nodes"] if "mesh" in node}
    for name, paint in (paints | {"d pips_": PIP}).items():
        material = tree["materials"][meshes[name]["primitives"][0]["material"]]
        light = np.array(material["pbrMetallicRoughness"]["baseColorFactor"][:3])
        srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        assert 255 * srgb == pytest.approx(paint, abs=0.01)
