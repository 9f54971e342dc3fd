"""Contacts across a gap that would stop a piece which only passes by, as at a seam or along a wall."""

from typing import Any

import numpy as np

from turmbau.geometry.boxes import Bools, Floats, Ints
from turmbau.physics.engines.mujoco.models import TRIM_MM


def pass_by(model: Any, data: Any, pairs: Ints, travels_mm: Floats) -> Bools:
    """For pairs of geoms: whether a face of either keeps them apart while the second travels so far past the first."""
    axes = data.geom_xmat[pairs].reshape(-1, 2, 3, 3).transpose(0, 1, 3, 2).reshape(-1, 6, 3)
    centres, halves = data.geom_xpos[pairs], model.geom_size[pairs].reshape(-1, 6, 1)
    reaches = (np.abs(axes @ axes.transpose(0, 2, 1)) @ halves)[..., 0]
    before = (axes @ (centres[:, 1] - centres[:, 0])[:, :, None])[..., 0]
    after = before + (axes @ travels_mm[:, :, None])[..., 0]
    nearest = np.minimum(np.abs(before), np.sign(before) * after)
    return np.asarray(np.logical_or.reduce(nearest - reaches > TRIM_MM / 4, axis=1))
