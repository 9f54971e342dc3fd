"""The forces at the joints of what stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import TINY
from turmbau.geometry.contacts import FLOOR
from turmbau.physics.statics import rulings
from turmbau.physics.statics.collapse import collapse_of
from turmbau.physics.statics.structure import Structure, structures
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards
from turmbau.scene.rotations import Vector, vector

_NEWTONS_PER_GRAM = GRAVITY_MM_S2 * 1e-6
_IDLE = 1e-7  # of what a point is likely to bear: a lesser force is the solver's rounding


@dataclass(frozen=True)
class ContactForce:
    """At one corner of a joint."""

    a: str
    b: str | None
    """None for the table."""
    point_mm: Vector
    force_n: Vector
    """On `a`, from `b`."""


def contact_forces(scene: Scene) -> tuple[ContactForce, ...]:
    """Those of what still stands, once all that statics cannot vouch for has been taken away.

    Where several sets of forces would do, it is the one of least squares, as if every corner were the same spring.
    """
    return tuple(force for part in _standing(upwards(scene.tower), scene) for force in _forces_in(part))


def _standing(pieces: Sequence[Piece], scene: Scene) -> Iterator[Structure]:
    waiting = structures(pieces, scene)
    for part in waiting:
        if part.surely_stands:
            yield part
        elif gone := {piece.id for piece in collapse_of(part).first_to_move}:
            waiting += structures([piece for piece in part.pieces if piece.id not in gone], scene)


def _forces_in(structure: Structure) -> Iterator[ContactForce]:
    pieces = structure.pieces
    for assembly, _, chosen in reversed(structure.path or []):
        if (found := rulings.forces(assembly)) is None:
            continue
        contacts = [structure.joining.contacts[at] for at in chosen]
        forces, normals = found[:, 0], assembly.normals[assembly.owners]
        points = np.concatenate([contact.points for contact in contacts]) + _shifts_mm(forces, found[:, 1], normals)
        for at in np.flatnonzero(np.abs(forces).max(axis=1) > _IDLE * assembly.units).tolist():
            contact, force_n = contacts[assembly.owners[at]], _NEWTONS_PER_GRAM * forces[at]
            lower = None if contact.lower == FLOOR else pieces[contact.lower].id
            yield ContactForce(pieces[contact.upper].id, lower, vector(points[at].tolist()), vector(force_n.tolist()))


def _shifts_mm(forces: Floats, couples: Floats, normals: Floats) -> Floats:
    """A round surface resists rolling by a force that acts a little off its point."""
    pushes = np.maximum((forces * normals).sum(axis=1, keepdims=True), TINY)
    return np.asarray(cross(normals, couples) / pushes)
