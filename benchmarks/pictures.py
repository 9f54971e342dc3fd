"""A frame with colour, depth and mask, against PyBullet's `getCameraImage` without a display; and MJCF in MuJoCo.

Usage: python benchmarks/pictures.py [SEED]
"""

import importlib.util
import math
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable

import mujoco
import numpy as np
from msgspec.structs import replace
from report import Report

import turmbau
from turmbau.base.tolerances import STANDS_MM
from turmbau.geometry.placing import let_down
from turmbau.physics.engines.bullet.clients import bullet
from turmbau.render.mjcf import mjcf_of
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.scene.pieces import carried
from turmbau.scene.rotations import LYING, UPRIGHT, Z, then, turn
from turmbau.scene.specimens import SHAPES, specimen
from turmbau.studies.random_towers import random_blocks, random_tower

SIZE = (224, 224)
ROUNDS, FRAMES = 7, 24
TABLE_HALF_M = 2.0
MODELS, WATCH_S = 100, 3.0
Draw = Callable[[turmbau.Camera], np.ndarray]


def cameras(scene: turmbau.Scene) -> list[turmbau.Camera]:
    """All around it, so that no frame is like the last."""
    orbits = (Orbit(heading_deg=360 * step / FRAMES).framing(scene, 1) for step in range(FRAMES))
    return [orbit.camera_on(scene.table) for orbit in orbits]


def by_pybullet(scene: turmbau.Scene, with_egl: bool) -> tuple[Draw, Callable[[], None]]:
    """Plain boxes on a plain table, with no shadows and no textures: its quickest."""
    api = bullet()
    client = api.connect(api.DIRECT)
    if with_egl:
        plugin = importlib.util.find_spec("eglRenderer").origin
        if api.loadPlugin(plugin, "_eglRendererPlugin", physicsClientId=client) < 0:
            raise RuntimeError("the EGL plugin did not load")
    table = ((TABLE_HALF_M, TABLE_HALF_M, 0.01), (0, 0, -0.01), (0, 0, 0, 1))
    pieces = [(np.divide(p.size_mm, 2000), np.divide(p.position_mm, 1000), p.rotation) for p in scene.pieces]
    for halves, position, rotation in (table, *pieces):
        shape = api.createVisualShape(api.GEOM_BOX, halfExtents=halves, physicsClientId=client)
        api.createMultiBody(0, -1, shape, position, rotation, physicsClientId=client)
    renderer = api.ER_BULLET_HARDWARE_OPENGL if with_egl else api.ER_TINY_RENDERER

    def draw(camera: turmbau.Camera) -> np.ndarray:
        view = api.computeViewMatrix(np.divide(camera.eye_mm, 1000), np.divide(camera.target_mm, 1000), (0, 0, 1))
        lens = api.computeProjectionMatrixFOV(camera.fov_deg, 1, 0.01, 10)
        *_, mask = api.getCameraImage(*SIZE, view, lens, shadow=0, renderer=renderer, physicsClientId=client)
        return np.maximum(np.reshape(mask, SIZE), 0)

    return draw, lambda: api.disconnect(client)


def ms_a_frame(draw: Draw, views: list[turmbau.Camera]) -> float:
    began = time.perf_counter()
    for camera in views:
        draw(camera)
    return 1000 * (time.perf_counter() - began) / len(views)


def compare(report: Report, name: str, scene: turmbau.Scene, with_egl: bool) -> None:
    views, (theirs, close) = cameras(scene), by_pybullet(scene, with_egl)

    def ours(camera: turmbau.Camera) -> np.ndarray:
        return turmbau.draw(scene, camera, SIZE).mask

    alike = statistics.mean(float(np.mean(ours(camera) == theirs(camera))) for camera in views)
    rounds = [(ms_a_frame(ours, views), ms_a_frame(theirs, views)) for _ in range(ROUNDS)]
    close()
    own_ms, peer_ms = map(statistics.median, zip(*rounds, strict=True))
    report.figure(
        f"{name}, against {'its EGL plugin' if with_egl else 'TinyRenderer'}",
        f"{own_ms:.1f} ms against {peer_ms:.1f} ms, {peer_ms / own_ms:.1f}×; the masks agree on {alike:.1%} of pixels",
        "2×",
        peer_ms >= 2 * own_ms and math.isclose(alike, 1, abs_tol=0.03),
    )


def stands_in_plain_mujoco(scene: turmbau.Scene) -> bool:
    model = mujoco.MjModel.from_xml_string(mjcf_of(scene).decode())
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    start = data.xpos.copy()
    while data.time < WATCH_S:
        mujoco.mj_step(model, data, 100)
        if 1000 * np.linalg.norm(data.xpos - start, axis=1).max() > STANDS_MM:
            return False
    return True


def tower_in_doubt(rng: random.Random) -> turmbau.Scene:
    table = turmbau.Table(tilt_deg=rng.uniform(0, 5), downhill_deg=rng.uniform(0, 360))
    pieces = random_tower(rng.getrandbits(32), "pink")
    return turmbau.Scene(pieces, friction=rng.uniform(0.3, 0.7), bounce=rng.uniform(0, 0.7), table=table)


def ridge(rng: random.Random) -> turmbau.Scene:
    planks = samples.ridge(rng.uniform(5, 50), rng.choice([0, rng.uniform(0, 0.3)])).pieces
    return turmbau.Scene(carried(planks, (0, 0, 0), rng.uniform(0, 360)))


def stack_of_shapes(rng: random.Random) -> turmbau.Scene:
    """Some lie on their side, and some have a material of their own."""
    pieces: list[turmbau.Piece] = []
    for level in range(rng.randint(2, 4)):
        rotation = then(rng.choice([UPRIGHT, UPRIGHT, LYING]), turn(Z, rng.uniform(0, 360)))
        piece = specimen(rng.choice(list(SHAPES)), rng.uniform(40, 60) - 9 * level, f"p{level}", rotation)
        piece = replace(piece, friction=rng.choice([None, 0.3, 0.9]), bounce=rng.choice([None, 0.8]))
        pieces.append(let_down(piece.moved((rng.gauss(0, 2), rng.gauss(0, 2), 0)), pieces))
    return turmbau.Scene(pieces, table=turmbau.Table(tilt_deg=rng.choice([0, 3]), downhill_deg=rng.uniform(0, 360)))


KINDS: dict[str, Callable[[random.Random], turmbau.Scene]] = {
    "columns of dice": lambda rng: samples.random_column(rng.getrandbits(32), rng.random() < 0.5),
    "stacks of ten blocks": lambda rng: turmbau.Scene(random_blocks(rng, 10, 7.5)),
    "towers of bricks, most with a lean": lambda rng: turmbau.Scene(random_tower(rng.getrandbits(32), "pink")),
    "such towers with any friction and bounce, on a tilted table": tower_in_doubt,
    "two planks that lean edge against edge": ridge,
    "stacks of any shapes": stack_of_shapes,
}


def exported_models(report: Report, seed: int) -> None:
    for name, make in KINDS.items():
        rng = random.Random(seed)
        scenes = [make(rng) for _ in range(MODELS)]
        verdicts = Counter((turmbau.check(scene).stands is True, stands_in_plain_mujoco(scene)) for scene in scenes)
        standing, falling = (verdicts[here, True] + verdicts[here, False] for here in (True, False))
        report.figure(
            f"{name}, exported to plain MuJoCo (seed {seed})",
            f"{verdicts[True, True]} of {standing} stand and {verdicts[False, False]} of {falling} fall, as here",
            "all that stand",
            not verdicts[True, False],
        )


def main(seed: int = 20_000) -> int:
    report = Report(f"A frame of {SIZE[0]} × {SIZE[1]} with colour, depth and mask")
    scenes = {
        "ten blocks": turmbau.Scene(random_blocks(random.Random(1), 10, 5)),
        "21 dice": samples.column(),
        "a Jenga tower": samples.jenga(),
    }
    for with_egl in (False, True):
        for name, scene in scenes.items():
            compare(report, name, scene, with_egl)
    exported_models(report, seed)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
