"""The linear program behind statics: can some forces at the contacts, none of them pulling, balance every piece?"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from turmbau.base.arrays import Floats, Ints, cross
from turmbau.base.tolerances import MARGIN_PRECISION, NEGLIGIBLE, SLOPE_ROUNDING
from turmbau.physics.statics.failures import Joint, Limit, weakest_joint
from turmbau.physics.statics.forces import Columns, Forces

if TYPE_CHECKING:
    from highspy import HighsSolution

Slopes = Sequence[float]
"""Of gravity, in two directions across that which it has in the scene."""
UNTILTED = (0.0, 0.0)

_SLOPES = np.array([0, 1], dtype=np.int32)
_STEEPEST_SLOPE = 100.0
MOST_FOR_SIMPLEX = 40  # pieces; on a 100-brick wall the interior point method is twice as fast


def slopes_around(tilt_deg: float) -> list[Slopes]:
    """The corners of a square that holds this tilt in every direction."""
    reach = math.sqrt(2) * math.tan(math.radians(tilt_deg))
    return [(reach, 0), (-reach, 0), (0, reach), (0, -reach)]


class Equilibrium:
    """Six balance rows for each piece. The columns are two slopes of gravity, then the forces."""

    def __init__(
        self, forces: Forces, down: Floats, columns: Columns, most_for_simplex: int = MOST_FOR_SIMPLEX
    ) -> None:
        from turmbau.physics.statics.programs import Program  # late: HiGHS takes 9 ms, and most verdicts need none

        self._pieces, self._contacts, self._columns = forces.pieces, forces.contacts, columns
        masses = np.array([piece.mass_g for piece in self._pieces])
        across = np.array([0.0, 1.0, 0.0]) - down * down[1]
        across /= np.linalg.norm(across)
        directions, no_torque = (-down, cross(down, across), across), np.zeros(3)
        load, *slopes = (np.outer(masses / masses.min(), np.append(way, no_torque)).ravel() for way in directions)
        self._by_simplex = len(masses) <= most_for_simplex
        self._lp = Program(load, columns.rows, columns.values, slopes, "simplex" if self._by_simplex else "ipm")

    def __len__(self) -> int:
        """The count of its forces."""
        return len(self._columns.points)

    def balances(self, slopes: Slopes = UNTILTED) -> bool | None:
        self._lp.changeColsBounds(2, _SLOPES, np.array(slopes), np.array(slopes))
        return self._lp.solved()

    def set_costs(self, costs: Floats) -> None:
        """One for each force. From now on, a balance is the cheapest one."""
        self._lp.changeColsCost(len(costs), 2 + np.arange(len(costs), dtype=np.int32), costs)

    def ration(self, owners: Ints, most: Floats) -> None:
        """The last forces have these owners, in order. Those of each may add up to only so much."""
        each, starts = np.unique(owners, return_index=True)
        rationed = 2 + np.arange(len(self) - len(owners), len(self), dtype=np.int32)
        self._lp.addRows(
            *(len(each), np.full(len(each), -np.inf), most[each]),
            *(len(owners), starts.astype(np.int32), rationed, np.ones(len(owners))),
        )

    def forces(self, slopes: Slopes) -> Floats | None:
        """None without a balance."""
        return np.array(self._lp.getSolution().col_value[2:]) if self.balances(slopes) else None

    def bears(self, tilt_deg: float) -> bool:
        """Whether it surely bears this tilt in every direction. Quicker than `limit`, and up to 30% too strict."""
        return all(map(self.balances, slopes_around(tilt_deg)))

    def limit(self) -> Limit | None:
        """The least tilt that upsets a structure that balances.

        The slopes that it bears form a convex polygon. Each LP gives the polygon's farthest corner in one
        direction; the next direction is the normal of the nearest side of the corners found so far.
        """
        if self._by_simplex and self.balances() is None:  # the primal needs a feasible start
            return None
        self._lp.changeColsBounds(2, _SLOPES, np.full(2, -_STEEPEST_SLOPE), np.full(2, _STEEPEST_SLOPE))
        self._lp.setOptionValue("simplex_strategy", 4)  # primal: only the objective changes
        corners: dict[float, Floats] = {}
        least, least_solution = math.inf, None
        waiting = [0.0, 2 * math.pi / 3, -2 * math.pi / 3]
        while waiting:
            angle = waiting.pop()
            direction = np.array([math.cos(angle), math.sin(angle)])
            self._lp.changeColsCost(2, _SLOPES, -direction)
            if not self._lp.solved():
                return None  # it does balance, so this is rounding
            solution = self._lp.getSolution()
            corners[angle] = np.array(solution.col_value[:2])
            if (reach := float(corners[angle] @ direction)) < least:
                least, least_solution = reach, solution
            if not waiting:
                distance, angle = _nearest_side([corners[key] for key in sorted(corners)])
                may_be_less = distance < least * (1 - MARGIN_PRECISION) - SLOPE_ROUNDING
                if may_be_less and least > SLOPE_ROUNDING and angle not in corners:
                    waiting.append(angle)
        return Limit(math.degrees(math.atan(max(least, 0.0))), self._failure(least_solution))

    def collapse(self, slopes: Slopes = UNTILTED) -> Joint | None:
        """Where a structure that does not balance gives way: find the least outside help that would hold it."""
        self._lp.changeColsBounds(2, _SLOPES, np.array(slopes), np.array(slopes))
        rows = 6 * len(self._pieces)
        count = 2 * rows
        self._lp.addCols(
            *(count, np.ones(count), np.zeros(count), np.full(count, np.inf), count),
            np.arange(count, dtype=np.int32),
            np.tile(np.arange(rows, dtype=np.int32), 2),
            np.repeat([1.0, -1.0], rows),
        )
        return None if self._lp.solved() is None else self._failure(self._lp.getSolution())

    def _failure(self, solution: "HighsSolution") -> Joint:
        # The rows' duals are the velocities with which the pieces start to move.
        twists = np.reshape(solution.row_dual[: 6 * len(self._pieces)], (-1, 2, 3))
        of_contacts = self._columns.contacts
        loads = np.bincount(of_contacts, solution.col_value[2 : 2 + len(of_contacts)], len(self._contacts))
        return weakest_joint(self._pieces, self._contacts, loads.astype(float), twists)


def _nearest_side(corners: list[Floats]) -> tuple[float, float]:
    """The signed distance from the origin to a counter-clockwise polygon's nearest side, and its normal."""
    sides = []
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        dx, dy = end - start
        if (length := math.hypot(dx, dy)) > NEGLIGIBLE:
            sides.append((float(start[0] * dy - start[1] * dx) / length, math.atan2(-dx, dy)))
    return min(sides, default=(math.inf, 0.0))
