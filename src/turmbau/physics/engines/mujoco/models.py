"""MuJoCo's models of a table with boxes on it, in millimetres and grams."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from turmbau.physics.bodies import Body

TRIM_MM = 0.06
"""Each face lies this far inside its piece, and is kept that far off. So flush tops show a slider no wall."""

_OWN = 1
_TOLERANCE = 1.0
_GIVE = 1.0
_BOX = '<body><freejoint/><geom type="box" size="1 2 3"/></body>'
_MODEL = """
<mujoco>
  <size memory="{megabytes}M"/>
  <option cone="elliptic"><flag sensor="disable" actuation="disable" spring="disable" damper="disable"/></option>
  <default><geom solimp="0.9999 0.9999 0.001"/></default>
  <worldbody><geom type="plane" size="0 0 1" pos="0 0 -{trim}" priority="1"/>{boxes}</worldbody>
</mujoco>
"""


@lru_cache(maxsize=64)
def _compiled(count: int) -> Any:
    """A compiled model cannot gain or lose a body, but each body can become another box."""
    return mujoco.MjModel.from_xml_string(_MODEL.format(megabytes=4 + count, trim=TRIM_MM, boxes=_BOX * count))


def model_and_data(bodies: Sequence[Body], friction: float, floor_friction: float) -> tuple[Any, Any]:
    """Body and geom 0 are the table, and the rest follow `bodies`. They are yet to be put in their places."""
    model = copy.copy(_compiled(len(bodies)))
    sizes = np.array([body.piece.size_mm for body in bodies])
    masses = np.array([body.moving_mass_g for body in bodies])
    squares = np.square(sizes)
    model.geom_size[1:] = sizes / 2 - TRIM_MM
    model.body_mass[1:] = masses
    model.body_inertia[1:] = masses[:, None] * (squares.sum(axis=1, keepdims=True) - squares) / 12
    model.geom_friction[0, 0], model.geom_friction[1:, 0] = floor_friction, friction
    data = mujoco.MjData(model)
    mujoco.mj_setConst(model, data)
    model.opt.tolerance = _TOLERANCE * masses.min() / model.dof_M0.sum()
    model.body_invweight0[1:, 0] = _GIVE / masses**_OWN / masses.max() ** (1 - _OWN)
    return model, data
