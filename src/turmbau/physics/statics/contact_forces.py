"""The forces at the joints of what stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import TINY
from turmbau.geometry.contacts import FLOOR, Contact
from turmbau.physics.statics import rulings
from turmbau.physics.statics.collapse import remains
from turmbau.physics.statics.structure import Structure, structures
from turmbau.physics.ticks import GRAVITY_MM_S2
from turmbau.scene.model import Scene
from turmbau.scene.pieces import upwards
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
    standing, _ = remains(structures(upwards(scene.tower), scene))
    return tuple(
        ContactForce(*_ids(part, contact), vector(point), vector(force))
        for part in standing
        for contact, points, forces_n in _forces_in(part)
        for point, force in zip(points.tolist(), forces_n.tolist(), strict=True)
    )


def joint_forces(structure: Structure) -> Iterator[ContactForce]:
    """Of one that surely stands: the sum for each joint, at its centre of pressure."""
    for contact, points, forces_n in _forces_in(structure):
        pushes = np.maximum(forces_n @ contact.normal, TINY)
        centre, total = pushes @ points / pushes.sum(), forces_n.sum(axis=0)
        yield ContactForce(*_ids(structure, contact), vector(centre.tolist()), vector(total.tolist()))


def _ids(structure: Structure, contact: Contact) -> tuple[str, str | None]:
    return structure.pieces[contact.upper].id, None if contact.lower == FLOOR else structure.pieces[contact.lower].id


def _forces_in(structure: Structure) -> Iterator[tuple[Contact, Floats, Floats]]:
    """Each joint that bears, with its corners that do, and their forces in newtons."""
    for assembly, _, chosen in reversed(structure.path or []):
        if (found := rulings.forces(assembly)) is None:
            continue
        contacts = [structure.joining.contacts[at] for at in chosen]
        forces, normals = found[:, 0], assembly.normals[assembly.owners]
        points = np.concatenate([contact.points for contact in contacts]) + _shifts_mm(forces, found[:, 1], normals)
        bearing = np.flatnonzero(np.abs(forces).max(axis=1) > _IDLE * assembly.units)
        for owner, run in groupby(bearing.tolist(), assembly.owners.tolist().__getitem__):
            corners = list(run)
            yield contacts[owner], points[corners], _NEWTONS_PER_GRAM * forces[corners]


def _shifts_mm(forces: Floats, couples: Floats, normals: Floats) -> Floats:
    """A round surface resists rolling by a force that acts a little off its point."""
    pushes = np.maximum((forces * normals).sum(axis=1, keepdims=True), TINY)
    return np.asarray(cross(normals, couples) / pushes)
