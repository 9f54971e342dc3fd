"""MuJoCo's models of a table with pieces on it, in millimetres and grams."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import mujoco
import numpy as np

from turmbau.base.errors import SimulationError
from turmbau.base.language import tr
from turmbau.physics.bodies import Body
from turmbau.physics.engines.mujoco.geoms import TABLE, TRIM_MM, Geom, geoms_of, is_box, rolling_radius_mm
from turmbau.scene.masses import MassFrame
from turmbau.scene.rotations import ZERO, Vector, rotate, vector
from turmbau.scene.shapes.parts import Cylinder, Part
from turmbau.scene.shapes.solid import Solid

_SOLVERS = {True: (mujoco.mjtSolver.mjSOL_NEWTON, 100), False: (mujoco.mjtSolver.mjSOL_CG, 50)}  # and their iterations
_TOLERANCE = 10.0  # of the solver's cost, for each gram of the lightest piece
_ROLLING_TOLERANCE = 0.1  # rolling resistance is so faint that the solver would else overlook it
_MOST_KEPT = 32  # pieces in a model that is kept for the next arena of its kind; so few are always solved exactly
_MOST_IDLE = 16  # such models
_LEAST_MB = 33  # mostly unused; glibc would put a smaller block on its heap, which then grows
_PARTS_A_MB = 20
_HARDEST = (0.9999, 0.9999, 0.001, 0.5, 2)
_UNUSED_STAGES = (
    mujoco.mjtDisableBit.mjDSBL_ACTUATION,
    mujoco.mjtDisableBit.mjDSBL_SPRING,
    mujoco.mjtDisableBit.mjDSBL_DAMPER,
)


class Build(NamedTuple):
    """All that a model knows of a body."""

    solid: Solid
    mass_frame: MassFrame
    mass_g: float
    inertias: Vector


def build_of(body: Body) -> Build:
    return Build(body.solid, body.mass_frame, body.moving_mass_g, body.moving_inertias)


def build_order(body: Body) -> tuple[Vector, float, Vector]:
    """In this order, like bodies find the same model again."""
    return body.solid.size_mm, body.moving_mass_g, body.moving_inertias


class Model:
    """Body, site and geom 0 are the table. A body's frame is its mass frame, and its site is its piece's own frame."""

    def __init__(self, builds: Sequence[Build], exact: bool) -> None:
        solids = [build.solid for build in builds]
        # The rough solver would not cope with all the corners that boxes find.
        geoms = [[geom for geom in geoms_of(solid) if exact or not _is_twin(geom)] for solid in solids]
        self.rolls = any(rolling_radius_mm(solid.parts[0]) and not is_box(solid) for solid in solids)
        self.model = model = _compiled(builds, geoms, exact, self.rolls)
        self.data = mujoco.MjData(model)

        def each_geom(values: Sequence[Any], of_table: Any) -> Any:
            return np.array([of_table, *values])

        flat = [geom for own in geoms for geom in own]
        self.parts: dict[int, Part] = {number: geom.part for number, geom in enumerate(flat, 1)}
        self.bodies = model.geom_bodyid.astype(np.intp)
        self.paddings_mm = each_geom([geom.padding_mm for geom in flat], 0.0)
        self.swellings = each_geom([geom.swelling for geom in flat], 0.0)
        self.rolling_radii_mm = each_geom([rolling_radius_mm(geom.part) for geom in flat], 0.0)
        self.twins = each_geom([_is_twin(geom) for geom in flat], False)
        self.cylinders = each_geom([isinstance(geom.part, Cylinder) for geom in flat], False)
        self.balls = each_geom([geom.part.is_ball for geom in flat], False)
        self.boxes = each_geom([is_box(solid) for solid in solids], True)[self.bodies]
        self.lopsided = each_geom([not build.mass_frame.is_own for build in builds], False)[self.bodies]
        self.part_counts = each_geom([len(solid.parts) for solid in solids], 1)[self.bodies]
        self.only_boxes, self.padded = bool(self.boxes.all()), bool(self.paddings_mm.any())
        outwards_mm = np.maximum(self.paddings_mm, 0)
        self.margin_paddings_mm = outwards_mm[1:]
        # MuJoCo's boxes are too near each other across a corner, which shows only once they are padded.
        self.trusted_paddings_mm = np.where(self.twins & (outwards_mm > 0), -np.inf, outwards_mm)
        # For each body that is a box.
        cores = [ZERO if own[0].corners is None else own[0].corners[-1] for own in geoms]
        self.core_halves_mm = each_geom(cores, ZERO)
        self.body_paddings_mm = each_geom([max(own[0].padding_mm, 0.0) for own in geoms], 0.0)


_IDLE: dict[tuple[Build, ...], Model] = {}


def _is_twin(geom: Geom) -> bool:
    return bool(geom.kind == mujoco.mjtGeom.mjGEOM_BOX)


def _compiled(builds: Sequence[Build], geoms: Sequence[Sequence[Geom]], exact: bool, rolls: bool) -> Any:
    spec, further_parts = mujoco.MjSpec(), sum(len(build.solid.parts) - 1 for build in builds)
    spec.memory = (len(builds) // 2 + further_parts // _PARTS_A_MB + _LEAST_MB) * 2**20
    spec.compiler.usethread = False
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    unused = _UNUSED_STAGES if further_parts else (*_UNUSED_STAGES, mujoco.mjtDisableBit.mjDSBL_MIDPHASE)
    spec.option.disableflags = sum(map(int, unused))
    spec.option.solver, spec.option.iterations = _SOLVERS[exact]
    spec.default.geom.solimp = _HARDEST
    spec.default.geom.condim = 6 if rolls else 3  # the further three resist spinning and rolling
    table = {"size": (0, 0, 1), "pos": (0, 0, -TRIM_MM), "priority": 1, "contype": TABLE, "conaffinity": 0}
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, **table)
    spec.worldbody.add_site()
    meshes: dict[Geom, str] = {}
    for build, own in zip(builds, geoms, strict=True):
        body = spec.worldbody.add_body(explicitinertial=True, mass=build.mass_g, inertia=build.inertias, ipos=ZERO)
        body.add_freejoint()
        body.add_site(**_pose_in(build.mass_frame, ZERO))
        for geom in own:
            if geom.corners is not None and geom not in meshes:
                meshes[geom] = spec.add_mesh(name=str(len(meshes)), uservert=geom.corners.ravel()).name
            shape = {"meshname": meshes[geom]} if geom in meshes else {"size": geom.size_mm}
            contype, conaffinity = geom.meets
            pose = _pose_in(build.mass_frame, geom.at_mm)
            body.add_geom(type=geom.kind, contype=contype, conaffinity=conaffinity, **shape, **pose)
    try:
        return spec.compile()
    except ValueError as error:
        raise SimulationError(tr("MuJoCo could not take a step: {cause}", cause=error)) from None


def _pose_in(frame: MassFrame, at_mm: Vector) -> dict[str, Any]:
    """Of the piece's own axes at that point of it."""
    if frame.is_own:
        return {"pos": at_mm}
    i, j, k, w = frame.rotation
    return {"pos": rotate((-i, -j, -k, w), vector(np.subtract(at_mm, frame.centre_mm))), "quat": (w, -i, -j, -k)}


def give_back(builds: tuple[Build, ...], built: Model) -> None:
    if len(builds) <= _MOST_KEPT:
        _IDLE[builds] = built
        for oldest in list(_IDLE)[:-_MOST_IDLE]:
            _IDLE.pop(oldest, None)


def take_model(builds: tuple[Build, ...], exact: bool) -> Model:
    """With a body of each build, yet to be put in its place."""
    if built := _IDLE.pop(builds, None):
        mujoco.mj_resetData(built.model, built.data)
    else:
        built = Model(builds, exact)
    model, tolerance = built.model, _ROLLING_TOLERANCE if built.rolls else _TOLERANCE
    # MuJoCo measures it against all inertia together, and would overlook a light piece on a heavy one.
    model.opt.tolerance = tolerance * model.body_mass[1:].min() / model.dof_M0.sum()
    return built
