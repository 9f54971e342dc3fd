"""Cone programs in Clarabel: forces, each within its cone, that must add up to a load."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from turmbau.base import progress
from turmbau.base.arrays import Floats, Ints
from turmbau.base.language import marked
from turmbau.base.tolerances import MOST_IMBALANCE, TINY

_STAGE = marked("balancing forces")
_MOST_ITERATIONS = 60  # a program that goes well takes 5 to 25
_FINE = 1e-9


class Entries(NamedTuple):
    """Of a sparse matrix."""

    rows: Ints
    columns: Ints
    values: Floats

    @staticmethod
    def joined(*parts: "Entries") -> "Entries":
        return Entries._make(np.concatenate(each) for each in zip(*parts, strict=True))

    @staticmethod
    def diagonal(values: Floats, first_row: int = 0, first_column: int = 0) -> "Entries":
        places = np.arange(len(values))
        return Entries(first_row + places, first_column + places, values)


class Solution(NamedTuple):
    forces: Floats
    motions: Floats
    """One for each row: the dual, which is how the pieces would give."""


class _Matrix(NamedTuple):
    """All that Clarabel reads of scipy's `csc_matrix`, whose import would double the time of a small check."""

    shape: tuple[int, int]
    indptr: memoryview
    indices: memoryview
    data: memoryview
    has_canonical_format: bool = True

    @staticmethod
    def transposing(entries: Entries, rows: int, columns: int) -> "_Matrix":
        order = np.argsort(entries.rows * columns + entries.columns)
        starts = np.append(0, np.bincount(entries.rows, minlength=rows).cumsum())
        return _Matrix((columns, rows), starts.data, entries.columns[order].data, entries.values[order].data)


class Program:
    """Minimises costs · f + ½ |softness · f|², where effects @ f = load.

    `cones` has (size, count) for each run of forces: in a cone, the first force is at least the length of the others.
    With an `inertia` (its lower triangle), the load need not be met: what is left of it accelerates the pieces.
    Clarabel is given the dual, whose unknowns are the motions, since that is half as large.
    """

    def __init__(
        self,
        effects: Entries,
        rows: int,
        cones: Sequence[tuple[int, int]],
        softness: Floats | None = None,
        inertia: Entries | None = None,
    ) -> None:
        used = np.abs(effects.values) > TINY
        self._effects = Entries._make(each[used] for each in effects)
        self._rows, self._cones, self._softness, self._inertia = rows, cones, softness, inertia
        self.columns = sum(size * count for size, count in cones)
        self.refuted = False
        """Whether the last `solve` proved that there is no solution."""

    @cached_property
    def _matrices(self) -> tuple[_Matrix, _Matrix]:
        rows, entries = self._rows, self._effects
        square = self._inertia or Entries.diagonal(np.zeros(0))
        if self._softness is not None:
            entries = Entries.joined(entries, Entries.diagonal(self._softness, rows))
            square = Entries.diagonal(np.ones(self.columns), rows, rows)
            rows += self.columns
        negated = entries._replace(values=-entries.values)
        return _Matrix.transposing(square, rows, rows), _Matrix.transposing(negated, rows, self.columns)

    def solve(self, load: Floats, costs: Floats | None = None, precision: float = _FINE) -> Solution | None:
        """The forces are checked here, whatever the solver thinks of them. `precision` is that of the minimum."""
        import clarabel  # late: most verdicts need no program

        square, constraints = self._matrices
        linear = load.tolist() + [0.0] * (square.shape[0] - len(load))
        bounds = [0.0] * self.columns if costs is None else costs.tolist()
        cones = []
        for size, count in self._cones:
            cones += [clarabel.SecondOrderConeT(size)] * count if size > 1 else [clarabel.NonnegativeConeT(count)]
        for refining in (False, True):  # it doubles the time, and is seldom needed
            settings = _settings(clarabel.DefaultSettings(), precision, refining)
            found = _run(clarabel.DefaultSolver(square, linear, constraints, bounds, cones, settings))
            self.refuted = found.status == clarabel.SolverStatus.DualInfeasible
            if self.refuted:
                break
            if found.status in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
                solution = Solution(np.array(found.z), np.array(found.x[: self._rows]))
                if self._inertia or self._imbalance(solution.forces, load) <= max(MOST_IMBALANCE, 10 * precision):
                    return solution
        return None

    def _imbalance(self, forces: Floats, load: Floats) -> float:
        rows, columns, values = self._effects
        return float(np.abs(np.bincount(rows, values * forces[columns], self._rows) - load).max())

    def openings(self, motions: Floats) -> Floats:
        """How far these motions give way to each force."""
        rows, columns, values = self._effects
        return np.asarray(np.bincount(columns, values * motions[rows], self.columns), dtype=float)


def _settings(settings: Any, precision: float, refining: bool) -> Any:
    settings.verbose = settings.presolve_enable = settings.chordal_decomposition_enable = False
    settings.max_threads, settings.max_iter = 1, _MOST_ITERATIONS
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = precision
    settings.iterative_refinement_enable = settings.equilibrate_enable = refining
    return settings


def _run(solver: Any) -> Any:
    progress.report(_STAGE, 0)
    return solver.solve()
