"""A frame with colour, depth and mask, against PyBullet's `getCameraImage` without a display; and MJCF in MuJoCo."""

import importlib.util
import math
import random
import statistics
import sys
import time
from collections.abc import Callable

import mujoco
import numpy as np
from report import Report

import turmbau
from turmbau.base.tolerances import STANDS_MM
from turmbau.physics.engines.bullet.clients import bullet
from turmbau.render.mjcf import mjcf_of
from turmbau.render.orbit import Orbit
from turmbau.scene import samples
from turmbau.studies.random_towers import random_blocks, random_tower

SIZE = (224, 224)
ROUNDS, FRAMES = 7, 24
TABLE_HALF_M = 2.0
WATCH_S = 3.0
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
    mujoco.mj_step(model, data, round(WATCH_S / model.opt.timestep))
    return 1000 * np.linalg.norm(data.xpos - start, axis=1).max() <= STANDS_MM


def exported_models(report: Report) -> None:
    blocks = (turmbau.Scene(random_blocks(random.Random(seed), 10, 7.5)) for seed in range(100))
    for name, scenes in (
        ("columns of dice, half of which fall", [samples.random_column(seed, seed % 2 == 0) for seed in range(100)]),
        ("stacks of ten blocks", list(blocks)),
        (
            "standing towers of bricks, most with a lean",
            [turmbau.Scene(random_tower(seed, "pink")) for seed in range(100)],
        ),
    ):
        alike = sum(stands_in_plain_mujoco(scene) == turmbau.check(scene).stands for scene in scenes)
        report.figure(f"{name}, exported to plain MuJoCo", f"{alike} of {len(scenes)} stand or fall as they do here")


def main() -> int:
    report = Report(f"A frame of {SIZE[0]} × {SIZE[1]} with colour, depth and mask")
    scenes = {
        "ten blocks": turmbau.Scene(random_blocks(random.Random(1), 10, 5)),
        "21 dice": samples.column(),
        "a Jenga tower": samples.jenga(),
    }
    for with_egl in (False, True):
        for name, scene in scenes.items():
            compare(report, name, scene, with_egl)
    exported_models(report)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
