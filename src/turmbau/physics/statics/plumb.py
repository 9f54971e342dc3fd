"""Forces along gravity, at the level joints. They invent nothing, and are far cheaper to find than forces in cones.

Seen along gravity, a plumb force is a point. A piece is balanced if the forces under it have the same sum and centre
as its weight and the forces on it.
"""

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.base.tolerances import KNIFE_EDGE_MM, NEGLIGIBLE
from turmbau.geometry.polygons import convex_hull, distance_outside
from turmbau.physics.statics.assemblies import GROUND, Assembly
from turmbau.physics.statics.equilibrium import LEVER_MM
from turmbau.physics.statics.programs import Entries, Program

_KEPT_SHARE = 0.9
_LEAST_RETRACED = 50  # pieces
_LEAST_BREADTH = 1e-6  # of its length: a narrower base is a line


def _gripping_seats(assembly: Assembly, gravity: Floats) -> Bools:
    """The level joints whose friction is enough for a plumb force."""
    along = -assembly.normals @ gravity
    sideways = np.linalg.norm(gravity + along[:, None] * assembly.normals, axis=1)
    return np.asarray(assembly.seats & (sideways <= assembly.frictions * along + NEGLIGIBLE))


class Plumb:
    def __init__(self, assembly: Assembly, gravity: Floats, sticking: bool = False) -> None:
        """With `sticking`, nothing slides, however little friction there is."""
        seats = assembly.seats if sticking else _gripping_seats(assembly, gravity)
        seats = seats & (gravity[2] < 0)
        self._assembly, self._gravity = assembly, gravity
        self._chosen = np.flatnonzero(seats[assembly.owners])
        self._pairs = assembly.pairs[assembly.owners[self._chosen]]
        onto_table = np.array([1, 1j, -complex(*gravity[:2]) / min(gravity[2], -NEGLIGIBLE)])
        self._points, self._centres = assembly.points[self._chosen] @ onto_table, assembly.centres @ onto_table

    def carries(self, thorough: bool = True) -> bool:
        """Unless it is `thorough`, it gives up where only a program for all the pieces could find the forces."""
        count = len(self._centres)
        if not np.bincount(self._pairs[:, 0] + 1, minlength=count + 1)[1:].all() or self._tips_as_one():
            return False
        passed, forces = self._passed_down()
        if len(passed) == count:
            return True
        # A program need only take over a little above the piece that failed.
        if kept := passed[: max(int(_KEPT_SHARE * len(passed)) - _LEAST_RETRACED, 0)]:
            is_open = np.ones(count + 1, dtype=bool)
            is_open[kept] = False
            if self._solved(is_open[:-1], forces * ~is_open[self._pairs[:, 0]]) is not None:
                return True
            if not thorough:
                return False
        return self._solved(np.ones(count, dtype=bool), 0 * forces) is not None

    def _tips_as_one(self) -> bool:
        if len(self._centres) <= _LEAST_RETRACED or (self._pairs[:, 0] == GROUND).any():
            return False
        centre = complex(self._assembly.masses @ self._centres / self._assembly.masses.sum())
        feet = convex_hull(self._points[self._pairs[:, 1] == GROUND].tolist())
        return distance_outside(feet, centre) > KNIFE_EDGE_MM

    def least_squares(self) -> Floats | None:
        """As `Equilibrium.forces`."""
        everything = np.ones(len(self._centres), dtype=bool)
        if not len(self._chosen) or (found := self._solved(everything, np.zeros(len(self._chosen)), True)) is None:
            return None
        forces = np.zeros((len(self._assembly.points), 2, 3))
        forces[self._chosen, 0] = -found[:, None] * self._gravity
        return forces

    def _passed_down(self) -> tuple[list[int], Floats]:
        """Each piece in turn spreads its load evenly. It gives those before the first that cannot, and the forces."""
        own: list[list[int]] = [[] for _ in range(len(self._centres) + 1)]  # the ground is last
        for at, upper in enumerate(self._pairs[:, 0].tolist()):
            own[upper].append(at)
        points, lowers, forces = self._points.tolist(), self._pairs[:, 1].tolist(), [0.0] * len(self._points)
        masses = [*self._assembly.masses.tolist(), 0.0]
        moments = [*(self._assembly.masses * self._centres).tolist(), 0j]
        passed = []
        for piece in self._assembly.downwards:
            mass = masses[piece]
            if not (shares := _shares([points[at] for at in own[piece]], moments[piece] / mass)):
                break
            for at, share in zip(own[piece], shares, strict=True):
                forces[at] = force = share * mass
                masses[lowers[at]] += force
                moments[lowers[at]] += force * points[at]
            passed.append(piece)
        return passed, np.array(forces)

    def _solved(self, is_open: Bools, known: Floats, least: bool = False) -> Floats | None:
        """The forces under the open pieces, given those under the others. Each has a row of lift and two of moment."""
        assembly, pairs, units = self._assembly, self._pairs, self._assembly.units[self._chosen]
        levers = (self._points[:, None] - self._centres[pairs]) / LEVER_MM
        sizes = (1, -1) / assembly.loads[pairs] * np.append(is_open, False)[pairs]
        values = sizes[..., None] * np.stack([np.ones(pairs.shape), levers.real, levers.imag], axis=2)
        points, sides, axes = np.nonzero(values)
        rows, values = 3 * (is_open.cumsum() - 1)[pairs[points, sides]] + axes, values[points, sides, axes]
        load = np.outer((assembly.masses / assembly.loads)[is_open], (1, 0, 0)).ravel()
        load -= np.bincount(rows, values * known[points], len(load))
        unknown = np.append(is_open, True)[pairs[:, 0]]
        effects = Entries(rows, (unknown.cumsum() - 1)[points], values * (units * unknown)[points])
        softness = units[unknown] / units.mean() if least else None
        found = Program(effects, len(load), [(1, int(unknown.sum()))], softness).solve(load)
        return found and found.forces * units[unknown]


def _shares(corners: list[complex], centre: complex) -> list[float] | None:
    """Those of equal springs, for a load with that centre. A spring that would pull lets go."""
    bearing = corners
    while len(bearing) > 2:
        middle, spread, skew = sum(bearing) / len(bearing), 0.0, 0j
        for corner in bearing:
            arm = corner - middle
            spread += arm.real * arm.real + arm.imag * arm.imag
            skew += arm * arm
        determinant, offset = spread * spread - abs(skew) ** 2, centre - middle
        if determinant <= _LEAST_BREADTH * spread * spread or spread < KNIFE_EDGE_MM:
            return None
        gradient, even = 2 * (spread * offset - skew * offset.conjugate()).conjugate() / determinant, 1 / len(bearing)
        shares = [even + (gradient * (corner - middle)).real for corner in bearing]
        if min(shares) >= 0:
            if bearing is corners:
                return shares
            kept = set(bearing)
            remaining = iter(shares)
            return [next(remaining) if corner in kept else 0.0 for corner in corners]
        bearing = [corner for corner, share in zip(bearing, shares, strict=True) if share >= 0]
    return None
