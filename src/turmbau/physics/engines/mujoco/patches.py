"""Finds the contacts, with all the corners of each joint.

Between meshes, MuJoCo keeps at most four corners of a joint, and only the nearest one unless the faces are parallel. A
sound tower could tip over the others, and they could dig in. Its boxes keep them all, but now and then only one of a
flush joint. So each piece has both shapes, and for each pair of pieces, the shape that finds more corners counts.
"""

from typing import Any

import mujoco
import numpy as np

from turmbau.physics.engines.mujoco.models import TRIM_MM


def find_contacts(model: Any, data: Any) -> None:
    """In place of `mj_fwdPosition`, whose other stages serve nothing that a table has."""
    if model.nbody == 2:
        mujoco.mj_fwdPosition(model, data)  # one call is quicker, and a lone piece meets no box
        return
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    mujoco.mj_makeM(model, data)
    mujoco.mj_factorM(model, data)
    mujoco.mj_collision(model, data)
    if data.ncon:
        _leave_out_spare_meshes(model, data.contact)
    mujoco.mj_makeConstraint(model, data)
    mujoco.mj_island(model, data)


def deepest_overlap_mm(data: Any) -> float:
    """Among the contacts that were last found."""
    return 2 * TRIM_MM - float(np.minimum.reduce(data.contact.dist)) if data.ncon else 0.0


def _leave_out_spare_meshes(model: Any, contacts: Any) -> None:
    """The contacts of one pair of bodies stand in a row."""
    geoms = contacts.geom
    of_boxes = model.geom_type[geoms[:, 1]] == mujoco.mjtGeom.mjGEOM_BOX.value
    if np.count_nonzero(of_boxes):
        bodies = model.geom_bodyid[geoms]
        pairs = np.zeros(len(geoms), int)
        np.logical_or.reduce(bodies[1:] != bodies[:-1], axis=1).cumsum(out=pairs[1:])
        boxes_suffice = np.bincount(pairs, of_boxes - 0.5) >= 0
        contacts.exclude[boxes_suffice[pairs] & ~of_boxes] = 1
