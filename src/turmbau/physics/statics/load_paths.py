"""Proves that a level stack stands, by finding plumb forces that pass every weight down to the floor.

Seen along gravity, a plumb force is a point. A piece is balanced if the forces under it have the same sum and centre
as its weight and the forces on it. Any such set of forces solves the cautious program too.
"""

import math

import numpy as np

from turmbau.base.tolerances import MOST_IMBALANCE, TINY
from turmbau.geometry.boxes import Floats, Ints
from turmbau.geometry.polygons import Point
from turmbau.geometry.stacks import Seat, Stack
from turmbau.physics.statics.loads import Load, downhill
from turmbau.scene.model import Scene
from turmbau.scene.rotations import ZERO

_SURE_FRICTION = 0.92  # the share of its cone that even the coarsest friction pyramid holds
_MOST_ROUNDS = 12
_LEAST_KEPT = 0.03  # the share of its force that a corner keeps when a round would have it pull


def carries_its_weight(stack: Stack, scene: Scene) -> bool:
    """False proves nothing."""
    steepest = math.tan(math.radians(scene.table.tilt_deg) + stack.slope)
    if steepest > _SURE_FRICTION * min(scene.friction, scene.floor_friction) + TINY:
        return False
    seats = [[seat for seat in slab.seats if seat.bearing] for slab in stack.slabs]
    if not all(seats):
        return False
    if all(len(own) == 1 for own in seats):
        return _each_seat_is_under_its_load(stack, [seat for [seat] in seats], downhill(scene))
    return _seats_can_share_the_load(stack, seats, downhill(scene))


def _inset_mm(seat: Seat, stack: Stack, downhill: Point) -> float:
    """A plumb line that passes this far inside a seat surely meets the true contact."""
    uneven_mm = seat.highest - seat.lowest + stack.sway_mm
    return 2 * stack.sway_mm + uneven_mm * math.hypot(*downhill)


def _each_seat_is_under_its_load(stack: Stack, seats: list[Seat], downhill: Point) -> bool:
    """With one seat to a piece, there is only one way down."""
    loads = {slab: Load.of(slab, downhill) for slab in stack.slabs}
    for seat in seats:
        load = loads[seat.upper]
        if seat.room_around(*load.centre_at(seat.lowest, downhill)) < _inset_mm(seat, stack, downhill):
            return False
        if seat.lower:
            loads[seat.lower].add(load)
    return True


def _seats_can_share_the_load(stack: Stack, seats: list[list[Seat]], downhill: Point) -> bool:
    """There is a force at each corner of each seat. As a first guess, all the corners under a piece get the same."""
    number = {slab: index for index, slab in enumerate([*stack.slabs, None])}  # the floor is last
    lightest_g = min(slab.piece.mass_g for slab in stack.slabs)
    weights = [slab.piece.mass_g / lightest_g for slab in stack.slabs]
    carried = [*weights, 0.0]
    corners: list[float] = []  # flat, since numpy reads that quickest
    for upper, own in enumerate(seats):
        patches = [seat.patch(_inset_mm(seat, stack, downhill)) for seat in own]
        if not any(patches):
            return False
        guess = carried[upper] / sum(map(len, patches))
        for seat, patch in zip(own, patches, strict=True):
            lower = number[seat.lower]
            carried[lower] += guess * len(patch)
            for x, y in patch:
                corners += (upper, lower, guess, x, y, seat.lowest)
    columns = np.array(corners).reshape(-1, 6)
    pairs, guesses, points = columns[:, :2].astype(np.intp), columns[:, 2], columns[:, 3:]
    needed = np.zeros((len(weights), 3))
    needed[:, 0] = weights
    return _can_push(_effects(stack, pairs, points, downhill), needed.ravel(), guesses)


def _effects(stack: Stack, pairs: Ints, points: Floats, downhill: Point) -> Floats:
    """(points, 3 × pieces): the lift and the two moments that a unit force between (upper, lower) gives each piece."""
    centres = np.array([*(slab.piece.position_mm for slab in stack.slabs), ZERO])
    levers = points[:, None] - centres[pairs]
    on_pair = np.ones((len(points), 2, 3))
    on_pair[..., 1:] = levers[..., :2] + levers[..., 2:] * downhill
    on_pair[:, 1] *= -1
    on_all = np.zeros((len(points), len(centres), 3))
    on_all[np.arange(len(points))[:, None], pairs] = on_pair
    return on_all[:, :-1].reshape(len(points), -1)  # the floor needs no balance


def _can_push(effects: Floats, needed: Floats, forces: Floats) -> bool:
    """Whether it finds forces ≥ 0 with forces @ effects = needed.

    Each round rests the pieces on springs that are as stiff as they were loaded, so one that would pull soon fades.
    """
    for _ in range(_MOST_ROUNDS):
        stiffness = (effects.T * forces) @ effects
        try:
            compressions = effects @ np.linalg.solve(stiffness, needed)
        except np.linalg.LinAlgError:
            return False
        if compressions.min() >= 0:
            imbalance = (forces * compressions) @ effects - needed
            return bool(np.abs(imbalance).max() < MOST_IMBALANCE)
        forces = forces * np.maximum(compressions, _LEAST_KEPT)
    return False
