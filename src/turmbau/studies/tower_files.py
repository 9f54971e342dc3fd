"""The files of one tower in a data set: pictures, depths, masks and its trajectory."""

import random
from typing import Any

import numpy as np

from turmbau.base.files import encoded_arrays
from turmbau.physics.simulation import Outcome
from turmbau.physics.trajectory import encoded_trajectory
from turmbau.scene.model import Scene
from turmbau.studies.design import File, Values

_PITCHES_DEG = (10, 40)


def trajectory_file(outcome: Outcome) -> File:
    return File("trajectories/{trial}.npz", encoded_trajectory(outcome.trajectory))


def view_count(given: Values) -> int:
    return int(given["views"] or any(given[name] for name in ("pictures", "depth", "masks")))


def views(scene: Scene, given: Values, rng: random.Random) -> list[dict[str, Any]]:
    """The first is the usual one. The others go around the tower, each at a random place in its sector."""
    from turmbau.render.orbit import Orbit  # late: most studies need no OpenGL
    from turmbau.render.picture import draw, encoded_image

    count, size, found = view_count(given), (given["pixels"],) * 2, []
    for number in range(count):
        orbit, name = Orbit(), "{trial}"
        if number:
            heading_deg = orbit.heading_deg + 360 * (number + rng.uniform(-0.5, 0.5)) / count
            orbit, name = Orbit(heading_deg=heading_deg, pitch_deg=rng.uniform(*_PITCHES_DEG)), f"{name}-{number + 1}"
        picture = draw(scene, camera := orbit.framing(scene, 1).camera_on(scene.table), size, smooth=True)
        view: dict[str, Any] = {"picture": File(f"pictures/{name}.png", encoded_image(picture.rgb))}
        if given["depth"]:
            view["depth"] = File(f"depth/{name}.npz", encoded_arrays(depth_mm=picture.depth_mm))
        if given["masks"]:
            view["mask"] = File(f"masks/{name}.png", encoded_image(picture.mask.astype(np.uint8)))
        lens = {"eye_mm": camera.eye_mm, "target_mm": camera.target_mm, "fov_deg": camera.fov_deg}
        matrices = {"intrinsics": picture.intrinsics.tolist(), "extrinsics": picture.extrinsics.tolist()}
        found.append(view | lens | matrices)
    return found
