"""Linear programs in HiGHS: columns of forces, none negative, that must add up to a load."""

import inspect
import math
from collections.abc import Sequence

import highspy
import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.tolerances import NEGLIGIBLE

_ANSWERS = {highspy.HighsModelStatus.kOptimal: True, highspy.HighsModelStatus.kInfeasible: False}
_SIMPLEX_S_PER_ROW = 0.002
_OPTIONS = {"output_flag": False, "presolve": "off", "run_crossover": "off"}
_CALLBACK_ARGUMENTS = 5


class Program(highspy.Highs):  # type: ignore[misc]
    def __init__(self, load: Floats, rows: Ints, values: Floats, leading: Sequence[Floats], solver: str) -> None:
        """Some dense `leading` columns come first, then those with `values` in `rows`. The floor has no rows."""
        super().__init__()
        for option, value in {**_OPTIONS, "solver": solver}.items():
            self.setOptionValue(option, value)
        used, columns = (rows >= 0) & (np.abs(values) > NEGLIGIBLE), len(leading) + len(rows)
        filled = [np.flatnonzero(column) for column in leading]
        lengths = np.concatenate([[0, *map(len, filled)], used.sum(axis=1)])
        indices = np.concatenate([*filled, rows[used]]).astype(np.int32)
        self.passModel(
            *(columns, len(load), len(indices), int(highspy.MatrixFormat.kColwise), 1, 0.0),
            *(np.zeros(columns), np.zeros(columns), np.full(columns, np.inf), load, load),
            np.cumsum(lengths)[:-1].astype(np.int32),
            indices,
            np.concatenate([*(column[at] for column, at in zip(leading, filled, strict=True)), values[used]]),
            np.zeros(columns, dtype=np.int32),
        )

    def solved(self) -> bool | None:
        """Whether there is a solution. None if HiGHS finds neither one nor a proof that there is none."""
        status = _run(self)
        # On the almost level, almost coinciding contacts of a settled scene, either method can stall or give up.
        if status not in _ANSWERS:
            method = self.getOptionValue("solver")[1]
            self.clearSolver()
            self.setOptionValue("solver", "ipm" if method == "simplex" else "simplex")
            status = _run(self)
            if method != "simplex" or status not in _ANSWERS:  # a simplex that has stalled would stall again
                self.setOptionValue("solver", method)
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
