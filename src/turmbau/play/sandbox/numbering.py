"""Ids for new pieces."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from msgspec.structs import replace

from turmbau.base.names import look_of
from turmbau.play.sandbox.naming import stem_of
from turmbau.scene.pieces import Piece


class Numbering:
    """Gives each the lowest number that is free among its kind. A `retired` id is not."""

    def __init__(self, present: Iterable[Piece], retired: Iterable[str] = ()) -> None:
        self._used = {look_of(piece.id) for piece in present} | set(map(look_of, retired))
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def next_id(self, stem: str) -> str:
        return next(id for number in self._numbers[stem] if look_of(id := f"{stem}{number}") not in self._used)

    def named(self, sample: Piece) -> Piece:
        return replace(sample, id=self.next_id(stem_of(sample)))
