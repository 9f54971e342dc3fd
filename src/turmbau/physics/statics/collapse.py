"""How a structure that does not stand begins to move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Bools, Floats
from turmbau.geometry.solids import axes_of
from turmbau.physics.statics.assemblies import Assembly, as_one
from turmbau.physics.statics.equilibrium import Equilibrium, Reach
from turmbau.physics.statics.failures import Joint, Weakness, joint_of, weakest_contact
from turmbau.physics.statics.settling import unwedged_motion
from turmbau.physics.statics.structure import Structure, structures
from turmbau.scene.pieces import Piece

_LEAST_ACCELERATION = 1e-4  # in g; the solver leaves less in a piece at rest...
_LEAST_SHARE = 0.01  # ...and less than this share of the fastest, where even that hardly moves
_LEAST_SLIP = 0.1  # of the farthest: a piece that goes less far only presses its springs
_FREE_FALL = 1e-3  # in g


class Collapse(NamedTuple):
    joint: Joint | None
    first_to_move: list[Piece]
    motion: tuple[Assembly, Reach, Weakness] | None = None
    """Of the whole structure. None if nothing holds what moves."""


def collapse_of(structure: Structure) -> Collapse:
    """Of one that does not surely stand."""
    pieces, joining = structure.pieces, structure.joining
    if not joining.contacts:
        return Collapse(_dropping(pieces[0]), list(pieces))
    assembly = as_one(joining)
    reach, moving = _first_motion(structure, assembly)
    if not reach:
        return Collapse(None, [])
    movers = [piece for piece, moves in zip(pieces, moving.tolist(), strict=True) if moves]
    if np.abs(reach.twists[moving] - [assembly.down, (0, 0, 0)]).max() < _FREE_FALL:
        return Collapse(_dropping(movers[0]), movers)
    # On a level table, nothing in a stack is drawn sideways. It may only skid as it tips.
    may_slide = not (assembly.is_stacked and assembly.is_on_the_level)
    reach = reach._replace(twists=reach.twists * moving[:, None, None])
    weakness = weakest_contact(assembly, reach, may_slide)
    return Collapse(joint_of(pieces, joining.contacts[weakness.contact], weakness), movers, (assembly, reach, weakness))


def remains(parts: Sequence[Structure]) -> tuple[list[Structure], list[tuple[Structure, Collapse]]]:
    """What surely stands once all that moves has been taken away, and each step of that."""
    waiting, standing, collapses = list(parts), [], []
    for part in waiting:
        if part.surely_stands:
            standing.append(part)
            continue
        collapses.append((part, collapse := collapse_of(part)))
        if gone := {piece.id for piece in collapse.first_to_move}:
            waiting += structures([piece for piece in part.pieces if piece.id not in gone], part.scene)
    return standing, collapses


def _first_motion(structure: Structure, assembly: Assembly) -> tuple[Reach | None, Bools]:
    """And which pieces take part in it."""
    equilibrium, inertias_mm2 = Equilibrium(assembly), _inertias_mm2(structure.pieces)
    reach = equilibrium.giving_way(inertias_mm2)
    if (_speeds(reach) < _LEAST_ACCELERATION).all() and structure.is_wedged:
        # The cones hold it, so what moves is what they hold without right.
        if slipping := unwedged_motion(equilibrium):
            return slipping, _speeds(slipping) >= _LEAST_SLIP * _speeds(slipping).max()
        reach = Equilibrium(assembly, gripping=False).giving_way(inertias_mm2)
    speeds = _speeds(reach)
    return reach, speeds >= min(_LEAST_ACCELERATION, _LEAST_SHARE * speeds.max())


def _dropping(piece: Piece) -> Joint:
    return Joint(piece.id, None, "drops", piece.position_mm)


def _speeds(reach: Reach | None) -> Floats:
    return np.asarray(np.linalg.norm(reach.twists, axis=2).sum(axis=1)) if reach else np.zeros(1)


def _inertias_mm2(pieces: Sequence[Piece]) -> Floats:
    """(pieces, 3, 3): along the table's axes, for each gram."""
    frames = [piece.mass_frame for piece in pieces]
    axes = axes_of([frame.rotation for frame in frames]) @ axes_of([piece.rotation for piece in pieces])
    return np.asarray(axes.transpose(0, 2, 1) @ (np.array([frame.gyration_mm2 for frame in frames])[..., None] * axes))
