"""Which friction can be counted on: that which is backed by a pressure that weight itself produces.

A program that is free to press any contact would hang a brick between two walls, by a squeeze that nothing exerts. But
an arch needs friction on its steep joints too. The two differ in what is left of the pressure once the pieces begin to
slip. So there are three programs:

1. Find the balance with the least pressure, within the friction cones.
2. Turn the friction at each point into a glue of that strength, and find the balance that asks least of the glue. The
   brick's squeeze is now needless, and vanishes. The arch's thrust remains, since without it the arch would fold. A
   load that several points could share moves to those that a slip would press.
3. Balance the pieces with no more friction at any point than its remaining pressure gives.

Resistance to rolling goes the way of friction.
"""

import math

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import SLOPE_ROUNDING
from turmbau.physics.statics.equilibrium import UNTILTED, Equilibrium, Slopes, slopes_around
from turmbau.physics.statics.failures import Joint, Limit
from turmbau.physics.statics.forces import Columns, Forces, Grips

_SLACK = 1 + 1e-5  # on a pressure that one program hands to the next, for their rounding
_PUSH_COST = 1e-3  # against 1 for the glue: it only takes away the pressure that serves no end
_MOST_FOR_SIMPLEX = 120  # pieces, in a program that has friction at only a few points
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

    def _rationed(self, grips: Columns, pressures: Floats) -> Equilibrium:
        """Any point may push without limit, but has its `grips` only up to its pressure."""
        given = pressures[grips.points] > SLOPE_ROUNDING
        program = Equilibrium(self._forces, self._down, self._pushes.followed_by(grips, given), _MOST_FOR_SIMPLEX)
        program.ration(len(pressures), _SLACK * pressures)
        return program

    def _backed(self, slopes: Slopes) -> Equilibrium | None:
        """The third program. None if there is no balance even within the cones."""
        if (forces := self._least_pressed.forces(slopes)) is None:
            return None
        needed = np.bincount(self._edges.points, forces).astype(float)
        glued = self._rationed(self._glue, needed)
        glued.set_costs(np.where(np.arange(len(glued)) < len(needed), _PUSH_COST, 1.0))
        forces = glued.forces(slopes)
        return None if forces is None else self._rationed(self._edges, forces[: len(needed)])

    def balances(self, slopes: Slopes = UNTILTED) -> bool:
        return (backed := self._backed(slopes)) is not None and backed.balances(slopes) is True

    def bears(self, tilt_deg: float) -> bool:
        return all(map(self.balances, slopes_around(tilt_deg)))

    def collapse(self, slopes: Slopes = UNTILTED) -> Joint | None:
        return (self._backed(slopes) or self._within_cones()).collapse(slopes)

    def limit(self) -> Limit | None:
        """That within the cones, unless a lesser tilt in some heading already calls for an invented squeeze."""
        if not (outer := self._within_cones().limit()):
            return None
        slope, worst, step = math.tan(math.radians(outer.tilt_deg)), None, 2 * math.pi / _HEADINGS
        headings = [step * number for number in range(_HEADINGS)]
        for _ in range(1 + _REFINEMENTS):
            for heading in headings:
                if (lesser := self._lesser_limit(heading, slope)) is not None:
                    slope, worst = lesser, heading
            if worst is None:
                return outer
            step /= 2
            headings = [worst - step, worst + step]
        joint = self.collapse(_towards(worst or 0.0, (1 + 2 * _PRECISION) * slope + _LEAST_SLOPE))
        return Limit(math.degrees(math.atan(slope)), joint or outer.joint)

    def _lesser_limit(self, heading: float, slope: float) -> float | None:
        """The steepest slope that it bears in that heading, if that is clearly less than this one."""
        borne, too_steep = 0.0, (1 - _PRECISION) * slope
        if too_steep < _LEAST_SLOPE or self.balances(_towards(heading, too_steep)):
            return None
        while too_steep - borne > _PRECISION * too_steep + _LEAST_SLOPE:
            middle = (borne + too_steep) / 2
            borne, too_steep = (middle, too_steep) if self.balances(_towards(heading, middle)) else (borne, middle)
        return borne


def _towards(heading: float, slope: float) -> Slopes:
    return slope * math.cos(heading), slope * math.sin(heading)
