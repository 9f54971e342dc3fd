"""Tells beforehand whether pieces would stay where they are let go."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Literal

import numpy as np

from turmbau.base.latest import Latest
from turmbau.base.tolerances import STANDS_MM
from turmbau.geometry.picking import solids_in_sight
from turmbau.geometry.posing import solids_of
from turmbau.physics.statics import static_verdict, structures
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, upwards

Outlook = Literal["stays", "falls", "doubtful", "awaited"]

_LEAST_MARGIN_DEG = 0.05  # more than a knife edge has, and less than a ball on the table
_MOST_QUICK_BOXES, _MOST_QUICK_SHAPES = 12, 2  # with more, statics would make the pointer stutter


def _concerned(scene: Scene, added: Sequence[Piece], most: float = np.inf) -> list[Piece]:
    """They, and all that is joined to them by near neighbours. The search ends once it has more than `most`."""
    solids, fresh = solids_in_sight(scene.tower), solids_of(added)
    all_lows, all_highs = solids.lows, solids.highs
    lows, highs, found = fresh.lows, fresh.highs, np.zeros(len(solids), bool)
    while len(lows) and found.sum() <= most:
        meets = (lows[:, None] - STANDS_MM <= all_highs) & (all_lows <= highs[:, None] + STANDS_MM)
        reached = meets.all(axis=2).any(axis=0) & ~found
        lows, highs, found = all_lows[reached], all_highs[reached], found | reached
    return [*(scene.tower[index] for index in np.flatnonzero(found).tolist()), *added]


def is_quickly_judged(scene: Scene, added: Sequence[Piece]) -> bool:
    pieces = _concerned(scene, added, _MOST_QUICK_BOXES)
    return len(pieces) <= (_MOST_QUICK_BOXES if all(piece.is_sharp_box for piece in pieces) else _MOST_QUICK_SHAPES)


def would_fall(scene: Scene, added: Sequence[Piece]) -> bool:
    """Whether statics is sure that something falls if these are let go."""
    return static_verdict(scene.with_pieces(_concerned(scene, added))) is False


def outlook(scene: Scene, added: Sequence[Piece]) -> Outlook:
    """What only just balances is doubtful: the touch of setting it down may be enough."""
    group = scene.with_pieces(upwards(_concerned(scene, added)))
    if (stands := static_verdict(group)) is False:
        return "falls"
    has_margin = stands and all(part.surely_bears(_LEAST_MARGIN_DEG) for part in structures(group.pieces, group))
    return "stays" if has_margin else "doubtful"


class Forecast:
    """The outlook for a ghost, which changes with every move of the pointer."""

    def __init__(self) -> None:
        self.worker: Executor | None = None
        """With one, nobody waits for more than a few pieces."""
        self._latest: Latest[Outlook] = Latest()
        self._known: tuple[object, Outlook] = (None, "awaited")

    def of(self, scene: Scene, added: tuple[Piece, ...]) -> Outlook:
        """While it is "awaited", it must be asked for again."""
        if self._known[0] != (scene, added):
            if not self.worker or is_quickly_judged(scene, added):
                self._known = ((scene, added), outlook(scene, added))
            elif answer := self._latest.answer(self.worker, outlook, scene, added):
                self._known = ((scene, added), answer)
            else:
                return "awaited"
        return self._known[1]
