"""MuJoCo's models of a table with boxes on it, in millimetres and grams."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from turmbau.geometry.boxes import CORNER_SIGNS
from turmbau.physics.bodies import Body

TRIM_MM = 0.02
"""Each face lies this far inside its piece, and others are kept that far off it. So a flush seam shows no wall."""

BOXES_COLLIDE = 2
"""The bit by which boxes collide with each other, and with nothing else."""

_TOLERANCE = 100.0  # of the solver's cost, for each gram of the lightest piece
_MOST_KEPT = 32  # pieces in a model that is kept for the next arena of its size
_UNKEPT_MB = 33  # mostly unused; glibc would put a smaller block on its heap, which then grows
_CORNERS = " ".join(map(str, CORNER_SIGNS.ravel()))
_IDLE: dict[int, tuple[Any, Any]] = {}


@lru_cache(maxsize=64)
def _compiled(count: int) -> Any:
    """A compiled model cannot gain or lose a body, but each body can become another box."""
    meshes = "".join(f'<mesh name="{number}" vertex="{_CORNERS}"/>' for number in range(count))
    box = f'<geom type="box" size="1 1 1" contype="{BOXES_COLLIDE}" conaffinity="{BOXES_COLLIDE}"/>'
    bodies = "".join(f'<body><freejoint/><geom type="mesh" mesh="{number}"/>{box}</body>' for number in range(count))
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <size memory="{count // 2 + (4 if count <= _MOST_KEPT else _UNKEPT_MB)}M"/>
          <option cone="elliptic">
            <flag midphase="disable" actuation="disable" spring="disable" damper="disable"/>
          </option>
          <default><geom solimp="0.9999 0.9999 0.001"/></default>
          <asset>{meshes}</asset>
          <worldbody><geom type="plane" size="0 0 1" pos="0 0 -{TRIM_MM}" priority="1"/>{bodies}</worldbody>
        </mujoco>""")


def _blank(count: int) -> tuple[Any, Any]:
    if idle := _IDLE.pop(count, None):
        mujoco.mj_resetData(*idle)
        return idle
    model = copy.copy(_compiled(count))
    return model, mujoco.MjData(model)


def give_back(model: Any, data: Any) -> None:
    if (count := model.nbody - 1) <= _MOST_KEPT:
        _IDLE[count] = (model, data)


def model_and_data(bodies: Sequence[Body], friction: float, floor_friction: float) -> tuple[Any, Any]:
    """Body and geom 0 are the table. Each of `bodies` follows with a mesh and a box, yet to be put in its place."""
    model, data = _blank(len(bodies))
    sizes = np.array([body.piece.size_mm for body in bodies])
    masses = np.array([body.moving_mass_g for body in bodies])
    squares, halves = np.square(sizes), sizes / 2 - TRIM_MM
    inertias = masses[:, None] * (squares.sum(axis=1, keepdims=True) - squares) / 12
    model.mesh_vert = np.sign(model.mesh_vert) * halves.repeat(8, axis=0)
    model.body_mass[1:], model.body_inertia[1:] = masses, inertias
    model.geom_friction[0, 0], model.geom_friction[1:, 0] = floor_friction, friction
    # What follows from those. `mj_setConst` takes longer, and keeps a mesh's bounds as they were.
    model.geom_size[1:] = model.geom_aabb[1:, 3:] = halves.repeat(2, axis=0)
    model.geom_rbound[1:] = np.linalg.norm(model.geom_size[1:], axis=1)
    model.body_subtreemass[0], model.body_subtreemass[1:] = masses.sum(), masses
    model.dof_M0 = np.column_stack([masses, masses, masses, inertias]).ravel()
    # MuJoCo measures it against all inertia together, and would overlook a light piece on a heavy one.
    model.opt.tolerance = _TOLERANCE * masses.min() / model.dof_M0.sum()
    return model, data
