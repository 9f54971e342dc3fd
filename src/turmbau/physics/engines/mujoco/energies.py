"""Keeps a step from making energy. Speeds, their gains and the inertias are rows of six, one for each body."""

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.tolerances import TINY


def adds_energy(inertias: Floats, speeds: Floats, bouncing: Floats, *others: Floats) -> bool:
    """Whether those gains leave more than all the others. A wedged piece that is made to bounce would shoot out."""

    def energy(gains: Floats) -> float:
        return float(np.vdot(inertias, np.square(speeds + gains)))

    with_bounce = energy(bouncing)
    return all(with_bounce > energy(gains) for gains in others)


def affordable(
    inertias: Floats, speeds: Floats, bouncing: Floats, dead: Floats, works: Floats, islands: Ints
) -> Floats:
    """Gains between the `dead` and the `bouncing` ones, given the work that weight and loads do on each body.

    With friction, a lively bounce may ask for more energy than its island has. It then gets as much as there is.
    """

    def summed(first: Floats, second: Floats) -> Floats:
        return np.asarray(np.bincount(islands, np.add.reduce(inertias * first * second, axis=1)))

    # Twice the energy that is made by a share x of the bounce is a·x² + 2·b·x − spare.
    ends, kick = speeds + dead, bouncing - dead
    a, b = summed(kick, kick), summed(kick, ends)
    spare = 2 * np.bincount(islands, works) - summed(dead, speeds + ends)
    shares = np.minimum((np.sqrt(b * b + a * np.maximum(spare, 0)) - b) / (a + TINY), 1)
    return np.asarray(dead + shares[islands, None] * kick)


def drained(inertias: Floats, speeds: Floats, gains: Floats, losses: Floats) -> Floats:
    """The gains with which each body's spin ends with so much less energy. Only friction may brake its travel."""
    ends = speeds + gains
    turning = np.add.reduce((inertias * np.square(ends))[:, 3:], axis=1) / 2
    ends[:, 3:] *= np.sqrt(np.maximum(1 - losses / (turning + TINY), 0))[:, None]
    return np.asarray(ends - speeds)
