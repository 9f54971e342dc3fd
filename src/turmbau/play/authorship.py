"""Who built what at a shared table, now and in each scene that an undo or a redo can bring back."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct

from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_SAME_PLACE_MM = 1.0  # a piece shifts by less as others settle on it


class Work(Struct, frozen=True, omit_defaults=True):
    placers: dict[str, int] = {}
    """For a piece, the seat that last put it in its place."""
    movers: tuple[int, ...] = ()
    """The seats that made the move that led here."""

    @property
    def seats(self) -> set[int]:
        return {*self.placers.values(), *self.movers}


class Rewound(Struct, frozen=True):
    """A seat gave the command undo, redo or clear."""

    seat: int
    do: str
    whose: tuple[int, ...]
    """The other seats whose work that removed."""
    changes: int
    """The table's count of them before it, which tells two such deeds apart."""


def displaced(scene: Scene, successor: Scene) -> list[Piece]:
    """The pieces that are elsewhere in the successor, or gone."""
    places = {piece.id: piece.position_mm for piece in successor.pieces}
    return [
        piece
        for piece in scene.pieces
        if piece.id not in places or math.dist(piece.position_mm, places[piece.id]) > _SAME_PLACE_MM
    ]


class Authorship:
    """Scenes are known by their identity, since two that look the same may be the work of different seats."""

    def __init__(self) -> None:
        self.now = Work()
        self._kept: dict[int, tuple[Scene, Work]] = {}
        self._move_from: Scene | None = None

    def placers_of(self, pieces: Iterable[Piece]) -> set[int]:
        return {self.now.placers[piece.id] for piece in pieces if piece.id in self.now.placers}

    def of(self, scene: Scene) -> Work:
        return self._kept[id(scene)][1] if id(scene) in self._kept else Work()

    def keep_for(self, scene: Scene, work: Work | None = None) -> None:
        self._kept[id(scene)] = (scene, work or self.now)

    def go_back(self, scene: Scene) -> None:
        self.now, self._move_from = self.of(scene), None

    def credit(self, seat: int, placed: Iterable[str], earlier: Sequence[Scene], undone: Sequence[Scene]) -> None:
        """That seat has a part in the move that an undo would take back, to the last of the `earlier` scenes."""
        movers = self.now.movers
        if earlier[-1] is not self._move_from:
            self._move_from, movers = earlier[-1], ()
            self.keep_for(earlier[-1])
        self.now = Work(self.now.placers | dict.fromkeys(placed, seat), tuple(sorted({*movers, seat})))
        if len(self._kept) > 2 * (len(earlier) + len(undone)):
            self._kept = {id(scene): (scene, self.of(scene)) for scene in (*earlier, *undone)}
