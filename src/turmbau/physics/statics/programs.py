"""What the linear programs of statics share, and two small ones that settle most verdicts."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import highspy
import numpy as np

from turmbau.base.tolerances import NEGLIGIBLE
from turmbau.geometry.boxes import Boxes, Floats, Ints, cross
from turmbau.geometry.contacts import Contact
from turmbau.physics.statics.thread_pool import run_leaving_pool

LEVER_MM = 25.0  # brings torques to the size of forces
_ANSWERS = (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
_SIMPLEX_S_PER_ROW = 0.002
_MOST_ROWS_FOR_SIMPLEX = 720  # 120 pieces
_OPTIONS = {"output_flag": False, "presolve": "off", "solver": "simplex", "run_crossover": "off"}
_ACTION_AND_REACTION = np.array([[1.0], [-1.0]])
_Answer = TypeVar("_Answer")


class Undecided(Exception):
    """HiGHS found neither a solution nor a proof that there is none."""


def wrenches(boxes: Boxes, pieces: Ints, points: Floats, forces: Floats) -> tuple[Ints, Floats]:
    """For (points, k, 3) forces between each point's (upper, lower) pieces: the 12 rows that each enters, and how."""
    levers = (points[:, None] - boxes.centres[pieces]) / LEVER_MM
    on_both = forces[:, :, None] * _ACTION_AND_REACTION
    values = np.concatenate([on_both, cross(levers[:, None], on_both)], axis=3)
    rows = np.broadcast_to(6 * pieces[:, None, :, None] + np.arange(6), values.shape)
    return rows.reshape(-1, 12), values.reshape(-1, 12)


def weight_rows(weights: Floats, direction: Floats) -> Floats:
    """(pieces, 6): each piece's weight along `direction`, with no torque."""
    return np.outer(weights, np.append(direction, np.zeros(3)))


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


def solved(lp: highspy.Highs) -> bool:
    """True if there is a solution, and False if there is none. Anything else raises `Undecided`."""
    status = _run(lp)
    # On the almost level, almost coinciding contacts of a settled scene, either method can stall or give up.
    if status not in _ANSWERS:
        method = lp.getOptionValue("solver")[1]
        lp.clearSolver()
        lp.setOptionValue("solver", "ipm" if method == "simplex" else "simplex")
        status = _run(lp)
        lp.setOptionValue("solver", method)
    if status not in _ANSWERS:
        raise Undecided
    return bool(status == highspy.HighsModelStatus.kOptimal)


def _run(lp: highspy.Highs) -> highspy.HighsModelStatus:
    # The interior point method ends by itself. A stalled simplex would take minutes, and counts no iterations.
    by_simplex = lp.getOptionValue("solver")[1] == "simplex"
    patience_s = _SIMPLEX_S_PER_ROW * max(lp.getNumRow(), 200) if by_simplex else math.inf
    lp.setOptionValue("time_limit", lp.getRunTime() + patience_s)
    run_leaving_pool(lp)
    return lp.getModelStatus()


def unless_undecided(ask: Callable[[], _Answer], otherwise: _Answer) -> _Answer:
    try:
        return ask()
    except Undecided:
        return otherwise


def balances_at_extreme(
    boxes: Boxes, masses: Floats, contacts: Sequence[Contact], down: Floats, *, rough: bool
) -> bool:
    """With no friction at all, or, if `rough`, with no limit to it. Real friction costs five times as much."""
    if not contacts:
        return False
    counts = [len(contact.points) for contact in contacts]
    pieces = np.array([(contact.upper, contact.lower) for contact in contacts])
    normals = np.array([contact.normal for contact in contacts])
    points = np.concatenate([contact.points for contact in contacts])
    rows, values = wrenches(boxes, pieces.repeat(counts, axis=0), points, normals.repeat(counts, axis=0)[:, None])
    lower = np.zeros(len(rows))
    if rough:
        # Two forces along each joint, and a twist about its normal, all of either sign.
        along = cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
        forces = np.stack([along, cross(normals, along), np.zeros_like(along)], axis=1)
        free_rows, free = wrenches(boxes, pieces, points[np.cumsum(counts) - 1], forces)
        free[2::3, 3:6], free[2::3, 9:] = normals, -normals
        rows, values = np.vstack([rows, free_rows]), np.vstack([values, free])
        lower = np.append(lower, np.full(len(free), -highspy.kHighsInf))
    return solved(program(-weight_rows(masses / masses.min(), down).ravel(), rows, values, lower))
