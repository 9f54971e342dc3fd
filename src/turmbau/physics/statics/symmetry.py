"""The turns about an upright axis that leave a stack as it is. What it bears in one heading, it bears in all those."""

import cmath
import math

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.tolerances import KNIFE_EDGE_MM
from turmbau.physics.statics.assemblies import GROUND, Assembly

_MM_FOR_ONE = 1000.0  # what a share of mass, a slope or a friction of 1 counts for, beside a length
_WEIGHTS = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47]) % 1  # no sum of these equals another


def turns_onto_itself(assembly: Assembly) -> list[complex]:
    """As far as plumb forces can tell. The first is no turn at all."""
    feet = int((assembly.pairs[assembly.seats, 1] == GROUND).sum()) if assembly.is_on_the_level else 1
    own = _fingerprint(assembly, 1)
    for order in range(feet, 1, -1):
        turn = cmath.rect(1, math.tau / order)
        if feet % order == 0 and np.abs(_fingerprint(assembly, turn) - own).max() < KNIFE_EDGE_MM:
            return [turn**times for times in range(order)]
    return [1]


def _fingerprint(assembly: Assembly, turn: complex) -> Floats:
    """A number for each corner of a level joint, made of all that it and its two pieces are; in rising order."""
    axis = assembly.masses @ assembly.centres / assembly.masses.sum() * (1, 1, 0)
    rotation = np.array([(turn.real, turn.imag, 0), (-turn.imag, turn.real, 0), (0, 0, 1)])
    pieces = np.column_stack([(assembly.centres - axis) @ rotation, _MM_FOR_ONE * np.log(assembly.masses)])
    sides = np.vstack([pieces, np.zeros(4)])[assembly.pairs].reshape(-1, 8)  # the ground is last
    joints = np.column_stack([sides, _MM_FOR_ONE * assembly.normals @ rotation, _MM_FOR_ONE * assembly.frictions])
    numbers = (joints @ _WEIGHTS[3:])[assembly.owners] + (assembly.points - axis) @ rotation @ _WEIGHTS[:3]
    return np.sort(numbers[assembly.seats[assembly.owners]])
