"""The table as the motion worker has it. It does exactly what the window's own would, and reports the poses."""

import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from turmbau.base.arrays import Floats
from turmbau.base.errors import InputError
from turmbau.physics.bodies import Knock
from turmbau.physics.dragging import Tug
from turmbau.play.table import Collapse, LiveTable
from turmbau.scene.actions import Action, AnyAction, Drag
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector


@dataclass
class Order:
    """Done in the order of its fields, so it never spans two episodes."""

    start: Scene | None = None
    settle: bool = False
    """Whether the start may not be at rest."""
    actions: list[AnyAction] = field(default_factory=list)
    ticks: int = 0


@dataclass(frozen=True)
class Report:
    rows: Floats | None
    """Each piece's position, rotation, velocity and spin, in the scene's order. None at rest."""
    rest: Scene | None
    """Where it has come to rest, unless that is where it began."""
    actions: tuple[AnyAction, ...]
    ticks: int
    going_on: tuple[Action, ...]
    offset_mm: Vector
    paper: Sheet | None
    knocks: tuple[Knock, ...]
    inquiries: list[bytes]
    """For `inquire`. They stay packed, since the window only hands them on."""
    took_s: float
    refusal: tuple[InputError, Scene] | None
    """For a piece whose place had been taken by the time it came; with the table as it is without it."""
    tugs: tuple[Tug, ...]


class _Packer(Executor):
    def __init__(self) -> None:
        self.packed: list[bytes] = []

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        self.packed.append(pickle.dumps(partial(work, *arguments, **keywords)))
        return Future()


class _Backstage(LiveTable):
    def __init__(self, start: Scene, engine: str | None, settle: bool) -> None:
        self._packer = _Packer()
        super().__init__(start if settle else start.with_pieces(()), self._packer, engine=engine)
        if not settle:
            self.restore(start)
        self._cast: Sequence[Piece] = start.pieces
        self._reported_rest = start

    def carry_out(self, order: Order) -> Report:
        refused = None
        for action in order.actions:
            try:
                self.act(action)
            except InputError as error:
                refused = error
        if not all(isinstance(action, Drag) for action in order.actions):
            self._cast = self.scene.pieces
        began_s = time.perf_counter()
        for left in reversed(range(order.ticks)):
            self.step(listening=not left)
        rows, knocks, move, rest = self._rows(), self.knocks, self.last_move, None
        if self.last_rest != self._reported_rest:
            rest = self._reported_rest = self.last_rest
        inquiries, self._packer.packed = self._packer.packed, []
        self._knocks.clear()
        paper = self._episode.world.disturbances.paper if self._episode else self.last_rest.paper
        actions, ticks = (move.actions, move.ticks) if move else ((), 0)
        took_s = time.perf_counter() - began_s
        refusal = (refused, self.scene) if refused else None
        going_on = tuple(self.going_on)
        return Report(
            rows, rest, actions, ticks, going_on, self.offset_mm, paper, knocks, inquiries, took_s, refusal, self.tugs
        )

    def _rows(self) -> Floats | None:
        if not self._episode:
            return None
        pieces, rows = self._episode.world.rows
        places = {piece.id: place for place, piece in enumerate(pieces)}
        # Those of the supply are not in the world.
        aside = [piece for piece in self._cast if piece.id not in places]
        places |= {piece.id: len(pieces) + place for place, piece in enumerate(aside)}
        rows = np.vstack([rows, *((*piece.position_mm, *piece.rotation, *ZERO, *ZERO) for piece in aside)])
        return rows[[places[piece.id] for piece in self._cast]]


_table: _Backstage | None = None


def carry_out(order: Order, engine: str | None) -> Report:
    """In the worker, which keeps the table from one order to the next."""
    global _table
    if order.start is not None:
        if _table:
            _table.close()
        _table = _Backstage(order.start, engine, order.settle)
    assert _table
    return _table.carry_out(order)


def inquire(inquiry: bytes) -> Collapse:
    collapse: Collapse = pickle.loads(inquiry)()
    return collapse
