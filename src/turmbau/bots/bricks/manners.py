"""What a partner leaves alone: towers that the team has already seen, and the people's last move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from turmbau.bots.bricks.transfers import Outline, outline
from turmbau.geometry.boxes import Floats
from turmbau.play.bricks import BrickView
from turmbau.scene.pieces import Piece
from turmbau.solver.masks import Masks, color_masks, pack

_MEDDLING_COST = 1.5  # in the logarithm of the chance that all are content


@dataclass(frozen=True)
class Manners:
    seen: frozenset[Outline]
    vacated: Outline
    """Where the bricks of the people's last move came from."""
    touched: frozenset[str]
    """The bricks of that move."""

    @classmethod
    def of(cls, view: BrickView) -> "Manners":
        signals, people = view.signals, {number for number, seat in enumerate(view.seats) if not seat.bot}
        outlines = [outline(signal.tower) for signal in signals]
        changes = [number for number in range(1, len(signals)) if outlines[number] != outlines[number - 1]]
        last = max((number for number in changes if people & set(signals[number].movers)), default=0)
        # A brick that was lifted and set down again has left a tower without it in between.
        lifted = last > 1 and len(signals[last - 2].tower) == len(signals[last].tower) > len(signals[last - 1].tower)
        before, after = outlines[max(last - 1 - lifted, 0)], signals[last].tower
        touched = frozenset(piece.id for piece in after if not outline([piece]) <= before)
        return cls(frozenset(outlines), before - outlines[last], touched)

    def allow(self, tower: Sequence[Piece]) -> bool:
        shown = outline(tower)
        return shown not in self.seen and not (self.vacated and self.vacated <= shown)

    def price_of_moving(self, pieces: Sequence[Piece]) -> float:
        return _MEDDLING_COST * any(piece.id in self.touched for piece in pieces)

    def price_of_recolouring(self, pieces: Sequence[Piece], table: Masks) -> Floats:
        """For each colouring of the pieces' places."""
        touched = pack(np.array([[piece.id in self.touched] for piece in pieces]))
        return np.asarray(_MEDDLING_COST * ((table ^ color_masks(pieces)) & touched).any(axis=0))
