"""Which friction can be counted on: that which is backed by a pressure that weight itself produces.

A program that is free to press any contact would hang a brick between two walls, by a squeeze that nothing exerts. But
an arch needs friction on its steep joints too. The two differ in what is left of the pressure once friction no longer
depends on it. So a trial has three programs:

1. Find the balance with the least pressure, within the friction cones.
2. Turn each friction into a glue of that strength, and let the pressures relax.
3. Balance the pieces with no more friction than the remaining pressures give.

The second may have several answers, so where the third fails, both are repeated with a glue that follows the pressure.
Resistance to rolling goes the way of friction. A structure must pass two trials, which relax differently:

- To the least pressure. The brick's squeeze is now needless, and vanishes. The arch's thrust remains, since without it
  the arch would fold.
- To the least use of the glue, point by point. A load that several points could share then moves to those that a slip
  would press, which need not be those where its friction is wanted.
"""

import math
from collections.abc import Iterator

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.tolerances import SLOPE_ROUNDING
from turmbau.physics.statics.equilibrium import UNTILTED, Equilibrium, Slopes, slopes_around
from turmbau.physics.statics.failures import Joint, Limit
from turmbau.physics.statics.forces import Columns, Forces, Grips

_SLACK = 1 + 1e-5  # on a pressure that one program hands to the next, for their rounding
_LEAST_PRESSURE, _LEAST_GLUE = (1.0, 1e-3), (1e-3, 1.0)  # the costs of a push and of glue; the lesser breaks ties
_MOST_FOR_SIMPLEX = 120  # pieces, in a program that has friction at only a few points
_ROUNDS = 4
_PRECISION = 0.01  # of a margin that an invented squeeze would have made larger
_LEAST_SLOPE = 1e-5
_HEADINGS = 8
_REFINEMENTS = 3  # of the worst heading, each by half as much as the last


class Thrust:
    def __init__(self, forces: Forces, grips: Grips, down: Floats, sides: int) -> None:
        self._forces, self._down = forces, down
        self._edges, self._pushes = forces.edges(grips, down, sides), forces.pushes()
        self._glue = self._edges._replace(values=self._edges.values - self._pushes.values[self._edges.points])
        self._least_pressed = self._within_cones()
        self._least_pressed.set_costs(np.ones(len(self._edges.points)))

    def _within_cones(self) -> Equilibrium:
        return Equilibrium(self._forces, self._down, self._edges)

    def _rationed(self, grips: Columns, owners: Ints, pressures: Floats) -> Equilibrium:
        """Any point may push without limit. The `grips` of each owner may add up only to its pressure."""
        given = pressures[owners] > SLOPE_ROUNDING
        program = Equilibrium(self._forces, self._down, self._pushes.followed_by(grips, given), _MOST_FOR_SIMPLEX)
        program.ration(owners[given], _SLACK * pressures)
        return program

    def _trial(self, slopes: Slopes, owner_of_point: Ints, costs: tuple[float, float]) -> Iterator[Equilibrium]:
        """The third program, round by round. A pressure belongs to a point, or to a whole contact."""
        if (forces := self._least_pressed.forces(slopes)) is None:
            return
        owners, points = owner_of_point[self._edges.points], len(owner_of_point)
        strengths = np.bincount(owners, forces).astype(float)
        most_left = np.zeros_like(strengths)
        for _ in range(_ROUNDS):
            glued = self._rationed(self._glue, owners, strengths)
            glued.set_costs(np.repeat(costs, [points, len(glued) - points]))
            if (forces := glued.forces(slopes)) is None:
                return
            left = np.bincount(owner_of_point, forces[:points])
            strengths, most_left = (strengths + left) / 2, np.maximum(most_left, left)
            yield self._rationed(self._edges, owners, most_left)

    def _squeeze_trial(self, slopes: Slopes) -> Iterator[Equilibrium]:
        return self._trial(slopes, self._pushes.contacts, _LEAST_PRESSURE)

    def _slip_trial(self, slopes: Slopes) -> Iterator[Equilibrium]:
        return self._trial(slopes, self._pushes.points, _LEAST_GLUE)

    def _needs_no_squeeze(self, slopes: Slopes) -> bool:
        return any(program.balances(slopes) for program in self._squeeze_trial(slopes))

    def balances(self, slopes: Slopes = UNTILTED) -> bool:
        return self._needs_no_squeeze(slopes) and any(program.balances(slopes) for program in self._slip_trial(slopes))

    def bears(self, tilt_deg: float) -> bool:
        return all(map(self.balances, slopes_around(tilt_deg)))

    def collapse(self, slopes: Slopes = UNTILTED) -> Joint | None:
        trial = self._slip_trial if self._needs_no_squeeze(slopes) else self._squeeze_trial
        programs = list(trial(slopes)) or [self._within_cones()]
        return programs[-1].collapse(slopes)

    def limit(self) -> Limit | None:
        """That within the cones, unless a lesser tilt in some heading already calls for an invented squeeze.

        The trial by slip has no say. Near the limit, it gives up about a tenth too early.
        """
        if not (outer := self._within_cones().limit()):
            return None
        slope, worst, step = math.tan(math.radians(outer.tilt_deg)), None, 2 * math.pi / _HEADINGS
        headings = [step * number for number in range(_HEADINGS)]
        for _ in range(1 + _REFINEMENTS):
            for heading in headings:
                if (lesser := self._least_failing(heading, slope)) is not None:
                    slope, worst = lesser, heading
            if worst is None:
                return outer
            step /= 2
            headings = [worst - step, worst + step]
        joint = self.collapse(_towards(worst or 0.0, slope))
        return Limit(math.degrees(math.atan(slope)), joint if joint and joint.failure != "drops" else outer.joint)

    def _least_failing(self, heading: float, slope: float) -> float | None:
        """The least slope in that heading that calls for a squeeze, if it is clearly less than this one."""
        borne, failing = 0.0, (1 - _PRECISION) * slope
        if failing < _LEAST_SLOPE or self._needs_no_squeeze(_towards(heading, failing)):
            return None
        while failing - borne > _PRECISION * failing + _LEAST_SLOPE:
            middle = (borne + failing) / 2
            borne, failing = (middle, failing) if self._needs_no_squeeze(_towards(heading, middle)) else (borne, middle)
        return failing


def _towards(heading: float, slope: float) -> Slopes:
    return slope * math.cos(heading), slope * math.sin(heading)
