"""Why a structure gives way where it does, or would on a tilted table.

The plainest reason is a body whose centre of mass passes over an edge. So likely bodies are tried first, and one is
taken only if it accounts for the verdict. Else the pieces turn against each other, as in an arch, and the reason is
the hinges of that motion.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from turmbau.base.arrays import Floats, cross
from turmbau.base.tolerances import BEARING_GAP_MM, MARGIN_DEG, NEGLIGIBLE
from turmbau.geometry.contacts import FLOOR, Contact, with_all_above
from turmbau.geometry.graphs import components
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics.assemblies import Assembly, Placed
from turmbau.physics.statics.collapse import Collapse
from turmbau.physics.statics.equilibrium import LEVER_MM, Equilibrium, Reach
from turmbau.physics.statics.failures import Joint, Weakness, joint_of, twists_at_contacts
from turmbau.physics.statics.leverage import Balance, Body, Edge, Tipping
from turmbau.physics.statics.structure import Structure
from turmbau.scene.rotations import Vector, vector

_MOVING_SHARE = 0.05  # of the fastest piece's speed
_HINGE_SHARE = 0.05  # of the hinge that turns most under its load
_SHUT_SHARE = 0.1  # of a hinge's widest opening: a corner that opens less is on its edge
_SHUT_MM = 0.5  # as is one this near to its axis
_MOST_HINGES = 6


@dataclass(frozen=True)
class WeakSpot:
    joint: Joint
    tilt_deg: float
    """That which it takes; 0 if it falls."""
    moving: tuple[str, ...]
    way: Vector | None = None
    """In which they go. None if they slide whichever way the table is tilted."""
    balance: Balance | None = None
    """Of those that move, if they do so as one body."""
    pivot_mm: Edge | None = None
    hinges_mm: tuple[Edge, ...] = ()
    """If they do not move as one: the edges about which they turn, besides the joint's own pivot."""
    friction: float = 0.0
    """At the joint."""


def where_it_falls(structure: Structure, collapse: Collapse) -> WeakSpot | None:
    if not collapse.joint:
        return None
    spot = WeakSpot(collapse.joint, 0.0, tuple(piece.id for piece in collapse.first_to_move))
    if not collapse.motion:
        return replace(spot, way=vector(structure.joining.down))
    assembly, reach, weakness = collapse.motion
    whole = Placed(assembly, list(range(len(structure))), list(range(len(assembly.pairs))))
    contact, falling = structure.joining.contacts[weakness.contact], set(spot.moving)
    mover = contact.upper if weakness.upper_moves else contact.lower
    movers = _joined(structure, mover, {at for at, piece in enumerate(structure.pieces) if piece.id in falling})
    spot = replace(spot, friction=structure.joining.frictions[weakness.contact])
    for members in (*_likely_bodies(structure, contact, mover), movers):
        tipping = Body(structure, members).tipping()
        if (
            tipping
            and tipping.tilt_deg < 0
            and (weakness.axis is not None or _tips_as_it_skids(tipping, spot.friction))
        ):
            return _over_an_edge(spot, tipping)
    if weakness.axis is not None:
        return _on_hinges(replace(spot, way=_unit(reach.twists[mover, 0])), structure, whole, reach, weakness)
    upper, lower = _velocities(assembly, reach, weakness.contact).mean(axis=1)
    slip = (upper - lower) * (1 if weakness.upper_moves else -1)
    is_one_body = np.ptp(reach.twists[sorted(movers)], axis=0).max() < _MOVING_SHARE * np.abs(reach.twists).max()
    balance = Body(structure, movers).balance if is_one_body else None
    return replace(spot, way=_unit(slip - (slip @ contact.normal) * contact.normal), balance=balance)


def where_it_would_fall(structure: Structure, placed: Placed, weakness: Weakness) -> WeakSpot:
    """Of one that stands, given its weakest assembly."""
    assembly, contact = placed.assembly, structure.joining.contacts[placed.contacts[weakness.contact]]
    mover, joint = (
        contact.upper if weakness.upper_moves else contact.lower,
        joint_of(structure.pieces, contact, weakness),
    )
    spot = WeakSpot(joint, weakness.tilt_deg, (), friction=float(assembly.frictions[weakness.contact]))
    downhill = assembly.gravity(weakness.heading) - assembly.down
    if weakness.axis is not None:
        for members in _likely_bodies(structure, contact, mover):
            tipping = Body(structure, members).tipping(downhill.tolist())
            if tipping and abs(tipping.tilt_deg - weakness.tilt_deg) <= MARGIN_DEG:
                return _over_an_edge(spot, tipping)
    elif assembly.is_stacked or len(assembly.pairs) == 1:
        alone, *_, all_above = _likely_bodies(structure, contact, mover)
        members = alone if len(assembly.pairs) == 1 else all_above
        way = _unit(cross(contact.normal, cross(assembly.down, contact.normal)))
        return replace(spot, moving=_ids(structure, members), way=way, balance=Body(structure, members).balance)
    if not (reach := Equilibrium(assembly).reach(weakness.heading or 1)):
        return replace(spot, moving=(joint.piece,))
    speeds = np.linalg.norm(reach.twists, axis=2).sum(axis=1)
    movers = {placed.pieces[at] for at in np.flatnonzero(speeds >= _MOVING_SHARE * speeds.max()).tolist()}
    movers = _with_their_load(structure, movers | {mover})
    drift = assembly.masses @ reach.twists[:, 0] * (1, 1, 0)  # the tilt that works most on this motion is along it
    spot = replace(spot, moving=_ids(structure, movers), way=_unit(drift))
    if weakness.axis is None:
        return spot
    tipping = Body(structure, movers).tipping(drift.tolist())
    if tipping and abs(tipping.tilt_deg - weakness.tilt_deg) <= MARGIN_DEG:
        return _over_an_edge(spot, tipping)
    return _on_hinges(spot, structure, placed, reach, weakness)


def _tips_as_it_skids(tipping: Tipping, friction: float) -> bool:
    """With little friction, a body slides down upright, wherever its plumb line is."""
    to_pivot = np.mean(tipping.pivot_mm, axis=0) - tipping.balance.centre_mm
    return bool(to_pivot @ tipping.way < friction * -to_pivot[2])


def _over_an_edge(spot: WeakSpot, tipping: Tipping) -> WeakSpot:
    joint = replace(spot.joint, failure="tips") if spot.joint.failure == "slides" else spot.joint
    return WeakSpot(joint, spot.tilt_deg, tipping.balance.pieces, tipping.way, tipping.balance, tipping.pivot_mm)


def _likely_bodies(structure: Structure, contact: Contact, mover: int) -> Iterator[set[int]]:
    """The piece with what it alone carries; with all that rests on it; and with all that is above its joint."""
    yield _with_their_load(structure, {mover})
    yield with_all_above([mover], structure.joining.contacts)
    is_higher = solids_of(structure.pieces).bottoms >= contact.points[:, 2].min() - BEARING_GAP_MM
    yield _joined(structure, mover, set(np.flatnonzero(is_higher).tolist()))


def _joined(structure: Structure, one: int, among: set[int]) -> set[int]:
    """Those that a chain of joints links to the one, which may be `FLOOR`."""
    count, among = len(structure) + 1, among | {one}
    links = ((a % count, b % count) for a, b in structure.joining.pairs if a in among and b in among)
    return set(next(group for group in components(count, links) if one % count in group))


def _with_their_load(structure: Structure, members: set[int]) -> set[int]:
    """And all that reach the table only through them."""
    everything = set(range(len(structure)))
    return everything - _joined(structure, FLOOR, everything - members)


def _on_hinges(spot: WeakSpot, structure: Structure, placed: Placed, reach: Reach, weakness: Weakness) -> WeakSpot:
    twists = twists_at_contacts(placed.assembly, reach)
    spins = cross(twists[:, 0, 1] - twists[:, 1, 1], placed.assembly.normals)
    works = np.linalg.norm(spins, axis=1) * reach.pressures

    def edge(at: int) -> Edge:
        contact = structure.joining.contacts[placed.contacts[at]]
        upper, lower = _velocities(placed.assembly, reach, at)
        openings = (upper - lower) @ contact.normal
        least = max(_SHUT_SHARE * np.ptp(openings), _SHUT_MM * np.linalg.norm(spins[at]) / LEVER_MM)
        shut = contact.points[openings - openings.min() <= least]
        along = shut @ cross(contact.normal, spins[at])
        return vector(shut[along.argmin()]), vector(shut[along.argmax()])

    turning = [at for at in np.argsort(-works)[:_MOST_HINGES].tolist() if works[at] > _HINGE_SHARE * works.max()]
    hinges = tuple(edge(at) for at in turning if at != weakness.contact)
    return replace(spot, pivot_mm=edge(weakness.contact), hinges_mm=hinges)


def _velocities(assembly: Assembly, reach: Reach, at: int) -> Floats:
    """(2, corners, 3): of the upper piece and of the lower, at the corners of the assembly's contact."""
    twists = twists_at_contacts(assembly, reach)[at]
    arms = assembly.points[assembly.owners == at] - assembly.centres[assembly.pairs[at], None]
    return np.asarray(twists[:, None, 0] + cross(twists[:, None, 1], arms / LEVER_MM))


def _ids(structure: Structure, members: Collection[int]) -> tuple[str, ...]:
    return tuple(structure.pieces[place].id for place in sorted(members))


def _unit(way: Floats) -> Vector | None:
    length = float(np.linalg.norm(way))
    return vector(way / length) if length > NEGLIGIBLE else None
