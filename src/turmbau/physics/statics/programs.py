"""What the linear programs of statics share, and two small ones that settle most verdicts."""

import inspect
import math
from collections.abc import Sequence

import highspy
import numpy as np

from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.geometry.boxes import Boxes, Floats, Ints, cross
from turmbau.geometry.contacts import Contact
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

LEVER_MM = 25.0  # brings torques to the size of forces
_ANSWERS = {highspy.HighsModelStatus.kOptimal: True, highspy.HighsModelStatus.kInfeasible: False}
_SIMPLEX_S_PER_ROW = 0.002
_MOST_ROWS_FOR_SIMPLEX = 720  # 120 pieces
_OPTIONS = {"output_flag": False, "presolve": "off", "solver": "simplex", "run_crossover": "off"}
_ACTION_AND_REACTION = np.array([[1.0], [-1.0]])
_CALLBACK_ARGUMENTS = 5


def wrenches(boxes: Boxes, pieces: Ints, points: Floats, forces: Floats) -> tuple[Ints, Floats]:
    """For (points, k, 3) forces between each point's (upper, lower) pieces: the 12 rows that each enters, and how."""
    levers = (points[:, None] - boxes.centres[pieces]) / LEVER_MM
    on_both = forces[:, :, None] * _ACTION_AND_REACTION
    values = np.concatenate([on_both, cross(levers[:, None], on_both)], axis=3)
    rows = np.broadcast_to(6 * pieces[:, None, :, None] + np.arange(6), values.shape)
    return rows.reshape(-1, 12), values.reshape(-1, 12)


def weight_rows(pieces: Sequence[Piece], direction: Floats | Vector) -> Floats:
    """Six for each piece: its weight along `direction`, in weights of the lightest, with no torque."""
    masses = np.array([piece.mass_g for piece in pieces])
    return np.outer(masses / masses.min(), np.append(direction, np.zeros(3))).ravel()


def program(load: Floats, rows: Ints, values: Floats, lower: Floats, leading: Sequence[Floats] = ()) -> highspy.Highs:
    """Columns that must add up to `load`: some dense `leading` ones, then the wrenches. The floor has no rows."""
    used = (rows >= 0) & (np.abs(values) > NEGLIGIBLE)
    filled = [np.flatnonzero(column) for column in leading]
    lengths = np.concatenate([[0, *map(len, filled)], used.sum(axis=1)])
    indices = np.concatenate([*filled, rows[used]]).astype(np.int32)
    lp, columns = highspy.Highs(), len(lower)
    for option, value in _OPTIONS.items():
        lp.setOptionValue(option, value)
    if len(load) > _MOST_ROWS_FOR_SIMPLEX:
        lp.setOptionValue("solver", "ipm")
    lp.passModel(
        *(columns, len(load), len(indices), int(highspy.MatrixFormat.kColwise), 1, 0.0),
        *(np.zeros(columns), lower, np.full(columns, highspy.kHighsInf), load, load),
        np.cumsum(lengths)[:-1].astype(np.int32),
        indices,
        np.concatenate([*(column[at] for column, at in zip(leading, filled, strict=True)), values[used]]),
        np.zeros(columns, dtype=np.int32),
    )
    return lp


def solved(lp: highspy.Highs) -> bool | None:
    """Whether there is a solution. None if HiGHS finds neither one nor a proof that there is none."""
    status = _run(lp)
    # On the almost level, almost coinciding contacts of a settled scene, either method can stall or give up.
    if status not in _ANSWERS:
        method = lp.getOptionValue("solver")[1]
        lp.clearSolver()
        lp.setOptionValue("solver", "ipm" if method == "simplex" else "simplex")
        status = _run(lp)
        lp.setOptionValue("solver", method)
    return _ANSWERS.get(status)


def _run(lp: highspy.Highs) -> highspy.HighsModelStatus:
    # The interior point method ends by itself. A stalled simplex would take minutes, and counts no iterations.
    by_simplex = lp.getOptionValue("solver")[1] == "simplex"
    patience_s = _SIMPLEX_S_PER_ROW * max(lp.getNumRow(), 200) if by_simplex else math.inf
    lp.setOptionValue("time_limit", lp.getRunTime() + patience_s)
    # The first run on a thread fixes the size of HiGHS's pool of threads, and any run that asks for another size is
    # refused. So the pool is left as it was, for a user's own models.
    lp.setOptionValue("threads", 1)
    if lp.run() == highspy.HighsStatus.kError:  # the user has a larger pool, and 0 takes it at any size
        lp.setOptionValue("threads", 0)
        lp.run()
    elif not _inside_callback():
        highspy.Highs.resetGlobalScheduler(False)
    return lp.getModelStatus()


def _inside_callback() -> bool:
    """Whether HiGHS has called the user's code, and that has called us. Then it would crash without its pool."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        fits = frame.f_code.co_argcount >= _CALLBACK_ARGUMENTS or frame.f_code.co_flags & inspect.CO_VARARGS
        if fits and any(map(_is_callback_data, frame.f_locals.values())):
            return True
    return False


def _is_callback_data(value: object) -> bool:
    values = value[:_CALLBACK_ARGUMENTS] if type(value) is tuple else (value,)
    return any(type(each).__module__ == highspy.cb.__name__ for each in values)


def balances_at_extreme(
    pieces: Sequence[Piece], boxes: Boxes, contacts: Sequence[Contact], down: Vector, *, rough: bool
) -> bool | None:
    """With no friction at all, or, if `rough`, with no limit to it. Real friction costs five times as much."""
    if not contacts:
        return False
    counts = [len(contact.points) for contact in contacts]
    pairs = np.array([(contact.upper, contact.lower) for contact in contacts])
    normals = np.array([contact.normal for contact in contacts])
    points = np.concatenate([contact.points for contact in contacts])
    rows, values = wrenches(boxes, pairs.repeat(counts, axis=0), points, normals.repeat(counts, axis=0)[:, None])
    lower = np.zeros(len(rows))
    if rough:
        # Two forces along each joint, and a twist about its normal, all of either sign.
        along = cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
        forces = np.stack([along, cross(normals, along), np.zeros_like(along)], axis=1)
        free_rows, free = wrenches(boxes, pairs, points[np.cumsum(counts) - 1], forces)
        free[2::3, 3:6], free[2::3, 9:] = normals, -normals
        rows, values = np.vstack([rows, free_rows]), np.vstack([values, free])
        lower = np.append(lower, np.full(len(free), -highspy.kHighsInf))
    return solved(program(-weight_rows(pieces, down), rows, values, lower))
