"""Which pieces have fallen: by how far they are below where they last rested."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from turmbau.base.tolerances import FALLEN_MM, FALLEN_SHARE, FOR_GOOD_SHARE
from turmbau.geometry.placing import lowered, near_in_plan
from turmbau.physics.bodies import Body
from turmbau.scene.pieces import Piece, upwards


def is_a_fall(piece: Piece, drop_mm: float, share: float = FALLEN_SHARE) -> bool:
    return drop_mm > max(share * min(piece.size_mm), FALLEN_MM)


def _height_to_measure_from(piece: Piece, others: Iterable[Piece], heights: dict[str, float]) -> float:
    """For a piece that is let go: where it would rest, if that is near, once those under it are at their `heights`."""
    z = piece.position_mm[2]
    under = [other for other in near_in_plan(piece, others) if other.position_mm[2] < z]
    touching_z = lowered(piece, under, z).position_mm[2]
    if z - touching_z > min(piece.size_mm):
        return z
    settled = [
        other.moved((*other.position_mm[:2], min(other.position_mm[2], heights.get(other.id, math.inf))))
        for other in under
    ]
    return min(z, touching_z if settled == under else lowered(piece, settled, touching_z).position_mm[2])


class Falls:
    def __init__(self, start: Sequence[Piece], resting: Collection[str]) -> None:
        self._start, self._resting = start, resting
        self._lying: set[str] = set()  # they fell, and have come to rest since

    @cached_property
    def _heights(self) -> dict[str, float]:
        """A piece of the first scene that is not at rest counts as just let go. A thrown one has no entry."""
        heights: dict[str, float] = {}
        for piece in upwards(self._start):
            resting = piece.id in self._resting
            heights[piece.id] = (
                piece.position_mm[2] if resting else _height_to_measure_from(piece, self._start, heights)
            )
        return heights

    def forget(self, id: str) -> None:
        self._heights.pop(id, None)
        self._lying.discard(id)

    def let_go(self, piece: Piece, others: Iterable[Piece]) -> None:
        self.forget(piece.id)
        self._heights[piece.id] = _height_to_measure_from(piece, others, self._heights)

    def come_to_rest(self, bodies: Collection[Body]) -> None:
        self._lying |= self.among(bodies)
        self._heights.update((body.piece.id, body.motion.position_mm[2]) for body in bodies)

    def among(self, bodies: Iterable[Body], for_good: bool = False) -> set[str]:
        """Those that have fallen, if they end where they are. `for_good` leaves out any that might yet come back."""
        share = FOR_GOOD_SHARE if for_good else FALLEN_SHARE
        return {
            body.piece.id
            for body in bodies
            if body.piece.id in self._lying
            or is_a_fall(body.piece, self._heights.get(body.piece.id, -math.inf) - body.motion.position_mm[2], share)
        }
