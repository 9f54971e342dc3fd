"""Contacts across a gap that would stop a piece which only passes by, as at a seam or along a wall."""

from typing import Any

import numpy as np

from turmbau.geometry.boxes import Bools, Floats, Ints
from turmbau.physics.engines.mujoco.models import TRIM_MM

_SAME_FACE_COSINE = 0.99999


def pass_by(model: Any, data: Any, pairs: Ints, normals: Floats, travels_mm: Floats) -> Bools:
    """For pairs of bodies: whether a face keeps them apart while the second travels so far past the first.

    The face at which they have their contact does not count, since other forces may yet close that gap.
    """
    axes = data.xmat[pairs].reshape(-1, 2, 3, 3).transpose(0, 1, 3, 2).reshape(-1, 6, 3)
    centres, halves = data.xpos[pairs], model.geom_size[2 * pairs].reshape(-1, 6, 1)
    reaches = (np.abs(axes @ axes.transpose(0, 2, 1)) @ halves)[..., 0]
    before = (axes @ (centres[:, 1] - centres[:, 0])[:, :, None])[..., 0]
    after = before + (axes @ travels_mm[:, :, None])[..., 0]
    nearest = np.minimum(np.abs(before), np.sign(before) * after)
    other_faces = np.abs(axes @ normals[:, :, None])[..., 0] < _SAME_FACE_COSINE
    return np.asarray(np.logical_or.reduce((nearest - reaches > TRIM_MM / 4) & other_faces, axis=1))
