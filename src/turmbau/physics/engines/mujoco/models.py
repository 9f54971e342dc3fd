"""MuJoCo's models of a table with boxes on it, in millimetres and grams; and the contacts in them.

Between meshes, MuJoCo keeps at most four corners of a joint, and only the nearest one unless the faces are parallel. A
sound tower could tip over the others, and they could dig in. Its boxes keep them all, but now and then only one of a
flush joint. So each piece has both shapes, and for each pair of pieces, the shape that finds more corners counts.
"""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from turmbau.physics.bodies import Body
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO, Vector
from turmbau.scene.shapes.parts import CORNER_SIGNS

TRIM_MM = 0.02
"""Each face lies this far inside its piece, and others are kept that far off it. So a flush seam shows no wall."""

_BOXES_COLLIDE = 2  # the bit by which boxes collide with each other, and with nothing else
_SOLVERS = {True: (mujoco.mjtSolver.mjSOL_NEWTON, 100), False: (mujoco.mjtSolver.mjSOL_CG, 50)}  # and their iterations
_TOLERANCE = 10.0  # of the solver's cost, for each gram of the lightest piece
_MOST_KEPT = 32  # pieces in a model that is kept for the next arena of its kind; so few are always solved exactly
_MOST_IDLE = 16  # such models
_LEAST_MB = 33  # mostly unused; glibc would put a smaller block on its heap, which then grows
_HARDEST = (0.9999, 0.9999, 0.001, 0.5, 2)
_UNUSED_STAGES = (
    mujoco.mjtDisableBit.mjDSBL_MIDPHASE,
    mujoco.mjtDisableBit.mjDSBL_ACTUATION,
    mujoco.mjtDisableBit.mjDSBL_SPRING,
    mujoco.mjtDisableBit.mjDSBL_DAMPER,
)

Build = tuple[Vector, float, Vector]
"""A body's halves, mass and inertias, which is all that a model knows of it."""

_IDLE: dict[tuple[Build, ...], tuple[Any, Any]] = {}


def build_of(body: Body) -> Build:
    return body.piece.solid.box_halves, body.moving_mass_g, body.moving_inertias


def _compiled(builds: Sequence[Build], exact: bool) -> Any:
    spec, shapes = mujoco.MjSpec(), mujoco.mjtGeom
    spec.memory = (len(builds) // 2 + _LEAST_MB) * 2**20
    spec.compiler.usethread = False
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.disableflags = sum(map(int, _UNUSED_STAGES))
    spec.option.solver, spec.option.iterations = _SOLVERS[exact]
    spec.default.geom.solimp = _HARDEST
    spec.worldbody.add_geom(type=shapes.mjGEOM_PLANE, size=(0, 0, 1), pos=(0, 0, -TRIM_MM), priority=1)
    trimmed = {halves: np.array(halves) - TRIM_MM for halves, _, _ in builds}
    for halves, size in trimmed.items():
        spec.add_mesh(name=str(halves), uservert=(CORNER_SIGNS * size).ravel())
    boxes_collide = _BOXES_COLLIDE * exact  # the rough solver would not cope with all their corners
    for halves, mass_g, inertia in builds:
        body = spec.worldbody.add_body(explicitinertial=True, mass=mass_g, inertia=inertia, ipos=ZERO)
        body.add_freejoint()
        body.add_geom(type=shapes.mjGEOM_MESH, meshname=str(halves))
        body.add_geom(type=shapes.mjGEOM_BOX, size=trimmed[halves], contype=boxes_collide, conaffinity=boxes_collide)
    return spec.compile()


def give_back(builds: tuple[Build, ...], model: Any, data: Any) -> None:
    if len(builds) <= _MOST_KEPT:
        _IDLE[builds] = (model, data)
        for oldest in list(_IDLE)[:-_MOST_IDLE]:
            _IDLE.pop(oldest, None)


def model_and_data(builds: tuple[Build, ...], exact: bool, scene: Scene) -> tuple[Any, Any]:
    """Body and geom 0 are the table. A body of each build follows with a mesh and a box, yet to be put in its place."""
    if idle := _IDLE.pop(builds, None):
        model, data = idle
        mujoco.mj_resetData(model, data)
    else:
        model = _compiled(builds, exact)
        data = mujoco.MjData(model)
    model.geom_friction[0, 0], model.geom_friction[1:, 0] = scene.floor_friction, scene.friction
    # MuJoCo measures it against all inertia together, and would overlook a light piece on a heavy one.
    model.opt.tolerance = _TOLERANCE * model.body_mass[1:].min() / model.dof_M0.sum()
    return model, data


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
