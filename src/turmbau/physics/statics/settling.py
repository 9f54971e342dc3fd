"""Which friction can be counted on: that which is backed by a pressure that weight itself produces.

A cone program is free to press any contact, so it would hang a brick between two walls, by a squeeze that nothing
exerts. But an arch needs friction on its steep joints too. To tell them apart, the pieces are let down onto springs,
which is the balance of least squares. Its dual is how far each piece gives, so it shows whether every push has a
compressed spring behind it. Steep joints first get a little play, so that only a lean or a thrust closes them.

One that has none comes from a flaw of the program: in it, a joint that slips must also open, as if it had teeth. So
such a joint is given room to open into, and the pieces are let down again. An arch or a ladder soon comes to rest.
The brick only slips farther.
"""

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import MOST_SQUEEZE
from turmbau.physics.statics.equilibrium import Equilibrium, Reach
from turmbau.physics.statics.programs import Solution

_MOST_ROUNDS = 8
_PATIENCE = 2  # rounds in which the lack of room may grow
_PLAY = 5.0  # at an upright joint, in how far a spring gives under its usual load
_SPARE_ROOM = 2.0  # a joint will slip farther, so it gets this many times what it lacks; and as much more each round
_PRECISION = 1e-8


def settled_forces(equilibrium: Equilibrium, slope: complex = 0) -> Floats | None:
    """As `Equilibrium.forces`. None if there is no balance without an invented squeeze."""
    found, is_at_rest = _with_play(equilibrium, slope)
    return equilibrium.forces(found) if found and is_at_rest else None


def elastic_forces(equilibrium: Equilibrium) -> Floats | None:
    """The same for pieces that fit without play, on springs that are all alike."""
    softness = equilibrium.softness(alike=True)
    found, is_at_rest = _let_down(equilibrium, 0, softness, np.zeros(len(softness)))
    return equilibrium.forces(found) if found and is_at_rest else None


def unwedged_motion(equilibrium: Equilibrium, slope: complex = 0) -> Reach | None:
    """How pieces keep slipping, if only an invented squeeze balances them."""
    found, is_at_rest = _with_play(equilibrium, slope)
    return equilibrium.mechanism(slope, found) if found and not is_at_rest else None


def _with_play(equilibrium: Equilibrium, slope: complex) -> tuple[Solution | None, bool]:
    steepness = np.hypot(*equilibrium.assembly.normals[equilibrium.contacts, :2].T)
    return _let_down(equilibrium, slope, equilibrium.softness(alike=False), _PLAY * steepness * equilibrium.pushes)


def _let_down(equilibrium: Equilibrium, slope: complex, softness: Floats, play: Floats) -> tuple[Solution | None, bool]:
    """The last balance, and whether it is backed by the springs."""
    springs, load = equilibrium.on_springs(softness), equilibrium.load(equilibrium.assembly.gravity(slope))
    room, shortfalls = play, list[float]()
    for turn in range(_MOST_ROUNDS):
        if not (found := springs.solve(load, room, _PRECISION)):
            break
        pushes = found.forces * equilibrium.pushes
        compressions = -springs.openings(equilibrium.of_pieces(found.motions)) - play
        lacking = np.maximum(pushes * softness**2 - compressions, 0) * (pushes > MOST_SQUEEZE)
        if (lacking <= MOST_SQUEEZE * softness**2).all():
            return found, True
        shortfalls.append(float(lacking @ pushes))
        if turn >= _PATIENCE and shortfalls[-_PATIENCE - 1 :] == sorted(shortfalls[-_PATIENCE - 1 :]):
            break
        # All of a joint gets it, or the load would only hop from corner to corner.
        by_contact = np.zeros(len(equilibrium.assembly.pairs))
        np.maximum.at(by_contact, equilibrium.contacts, lacking)
        room = room + _SPARE_ROOM ** (turn + 1) * by_contact[equilibrium.contacts] * equilibrium.pushes
    return found, False
