"""How large a force is drawn, and which forces are."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from turmbau.base.arrays import Floats, Ints

_LONGEST, _SHORTEST_LONGEST, _SHORTEST = 50.0, 24.0, 5.0  # in points
_LONGEST_ON_A_PHONE = 34.0
_SLENDERNESS = 8.0
_SPACING_SHARE, _CROWDED_SPACING_SHARE = 1.1, 0.5  # of the distance between joints, for the longest arrow
_CELL = 20.0  # in points; in a crowd, each such square has one arrow
_FEW = 60
MOST_NUMBERED = 12  # of more forces, only those of the piece that is pointed at have their numbers


class Arrows(NamedTuple):
    """An arrow's area is its force, so that one of a hundredth is still seen."""

    greatest_n: float
    longest: float

    def lengths(self, forces_n: ArrayLike) -> Floats:
        return np.asarray(np.maximum(self.longest * np.sqrt(np.divide(forces_n, self.greatest_n)), _SHORTEST))

    def widths(self, forces_n: ArrayLike) -> Floats:
        return np.asarray(np.maximum(self.lengths(forces_n) / _SLENDERNESS, 1.2))

    @property
    def samples_n(self) -> tuple[float, float]:
        """Round forces, for the legend."""
        power = 10.0 ** math.floor(math.log10(self.greatest_n))
        large = power * max(step for step in (1, 2, 5) if step == 1 or step * power <= self.greatest_n)
        return large / 10, large


def arrows_for(forces_n: Floats, places: Floats) -> Arrows:
    """`places` are in points."""
    seen = places[np.isfinite(places).all(axis=1)]
    spacing = math.hypot(*np.ptp(seen, axis=0)) / math.sqrt(len(seen)) if len(seen) > 1 else _LONGEST
    share = _SPACING_SHARE if len(seen) <= _FEW else _CROWDED_SPACING_SHARE
    return Arrows(float(forces_n.max()), min(max(share * spacing, _SHORTEST_LONGEST), _LONGEST))


def arrows_in_space(forces_n: Floats) -> Arrows:
    """For any camera of a small screen."""
    return Arrows(float(forces_n.max()), _LONGEST_ON_A_PHONE if len(forces_n) <= _FEW else _SHORTEST_LONGEST)


def thinned(forces_n: Floats, places: Floats, size: Floats) -> tuple[Ints, bool]:
    """Those in sight, or in a crowd the greatest in each square; and whether that leaves any out."""
    seen = np.flatnonzero(((places >= 0) & (places <= size)).all(axis=1))
    if len(seen) <= _FEW:
        return seen, False
    seen = seen[np.argsort(-forces_n[seen], kind="stable")]
    _, firsts = np.unique((places[seen] // _CELL) @ (1, 1j), return_index=True)
    return seen[firsts], len(firsts) < len(seen)
