"""Where the engine takes a quicker way than MuJoCo's own calls, it gets what they would give."""

import copy
import random

import mujoco
import numpy as np

from turmbau import Scene
from turmbau.physics.bodies import Body, Motion
from turmbau.physics.disturbances import Disturbances
from turmbau.physics.engines.mujoco.engine import Arena
from turmbau.physics.engines.mujoco.tuning import tuning_for
from turmbau.physics.grouping import Reach
from turmbau.studies.laws.scenes import heap


def tumbling_heap():
    group = tuple(Body(piece, Motion.of(piece)) for piece in heap(random.Random(1), 8))
    arena = Arena(group, True, Scene(), Disturbances(Scene(), Reach()))
    for _ in range(10):
        arena.advance(dict.fromkeys(group, tuning_for(group, 0)))
    return arena._model, arena._data, arena._collisions


def test_margins_are_set_as_mj_setconst_would_set_them():
    model, _, _ = tumbling_heap()
    derived = copy.copy(model)
    mujoco.mj_setConst(derived, mujoco.MjData(derived))
    assert model.body_margin.max() > 0.2
    for field in ("body_margin", "geom_rbound", "geom_aabb", "bvh_aabb"):
        np.testing.assert_allclose(getattr(model, field), getattr(derived, field))


def test_its_stages_find_the_contacts_of_mj_fwdposition_and_leave_out_only_meshes():
    model, data, collisions = tumbling_heap()
    whole = copy.copy(data)
    mujoco.mj_fwdPosition(model, whole)
    collisions.find(0.001, np.zeros((8, 2)))
    np.testing.assert_array_equal(data.contact.pos, whole.contact.pos)
    left_out = np.setdiff1d(whole.efc_id, data.efc_id)
    assert len(left_out) and (model.geom_type[data.contact.geom[left_out]] == mujoco.mjtGeom.mjGEOM_MESH.value).all()
