"""Where a pointer wants the piece in the hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from turmbau.base.arrays import UP, Floats
from turmbau.base.tolerances import LEVEL_JOINT_COSINE, SIDE_COSINE, TOUCH_MM
from turmbau.geometry.a_frames import first_half, second_halves
from turmbau.geometry.bounds import gaps_between
from turmbau.geometry.bridging import bridging
from turmbau.geometry.layers import in_a_layer
from turmbau.geometry.measures import on_grid
from turmbau.geometry.picking import Hit, at_the_builds_depth, pick, solids_in_sight
from turmbau.geometry.placing import landing, leaning_poses
from turmbau.geometry.posing import solids_of
from turmbau.hand.gestures import Pointer
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector, vector


def place_meant(pointer: Pointer, pieces: Sequence[Piece]) -> Hit | None:
    """Seen from the side, tops cannot be pointed at. The air then stands for the top that is under it."""
    hit = pointer.hit(pieces)
    if not pointer.sideways or (hit and hit.piece):
        return hit
    x, y, z = at_the_builds_depth(pieces, *pointer.ray, None)
    return pick(pieces, np.array([x, y, max(z, TOUCH_MM)]), -UP)


def set_down(
    piece: Piece, pointer: Pointer, hit: Hit, others: Sequence[Piece], grid_mm: float, arm_mm: Vector = ZERO
) -> Piece:
    """`arm_mm` leads from its centre to the point by which it is held, which comes over the place pointed at."""
    centred = hit
    if hit.normal[2] >= SIDE_COSINE:
        centred = replace(hit, point_mm=vector(np.subtract(hit.point_mm, (*arm_mm[:2], 0))))
    if not pointer.snap:
        return landing(piece, centred, others, snap=False)
    for place in dict.fromkeys((centred, hit, _under_its_top(piece, pointer, hit))):
        if laid := in_a_layer(piece, place, others, _unseen(pointer)):
            return laid
    pose = landing(piece, centred, others)
    return on_grid(pose, others, grid_mm) if grid_mm else pose


def _under_its_top(piece: Piece, pointer: Pointer, hit: Hit) -> Hit:
    """Where a lying piece would have its top under the pointer. Behind another, its place itself is hidden."""
    own, (_, direction) = solids_of([piece]), pointer.ray
    height_mm = float(own.tops[0] - own.bottoms[0])
    if (
        pointer.sideways
        or direction[2] >= 0
        or hit.normal[2] < SIDE_COSINE
        or height_mm > min(piece.size_mm) + TOUCH_MM
    ):
        return hit
    return replace(hit, point_mm=vector(hit.point_mm + direction * (1, 1, 0) * height_mm / direction[2]))


def bridged(piece: Piece, pointer: Pointer, others: Sequence[Piece]) -> Piece | None:
    return bridging(piece, *pointer.ray, others) if pointer.snap else None


def ways_to_lean(piece: Piece, hit: Hit, others: Sequence[Piece]) -> Iterator[Piece]:
    """The best first. On a piece that leans itself, that is an A; far from all, it is the first half of one."""
    solids = solids_in_sight(others)
    gaps_mm = gaps_between(solids.lows, solids.highs, hit.point_mm, hit.point_mm)
    gaps_mm[solids.tops <= hit.point_mm[2] + TOUCH_MM] = np.inf
    is_on_a_floor = hit.normal[2] > LEVEL_JOINT_COSINE
    if is_on_a_floor and gaps_mm.min(initial=np.inf) <= max(piece.size_mm):
        hit = replace(hit, piece=others[int(gaps_mm.argmin())])
    elif not hit.piece or (is_on_a_floor and _is_roomy(hit.piece, piece)):
        yield first_half(piece, hit, others)
        return
    halves = list(second_halves(piece, hit.piece, others)) if hit.piece else []
    yield from halves or leaning_poses(piece, hit, others)


def _is_roomy(floor: Piece, piece: Piece) -> bool:
    """Whether its top is meant as a place to build on, and not as a wall's."""
    return sorted(floor.size_mm)[1] > max(piece.size_mm)


def _unseen(pointer: Pointer) -> Floats | None:
    level = np.array(pointer.direction) * (1, 1, 0)
    return level / np.linalg.norm(level) if pointer.sideways and level.any() else None
