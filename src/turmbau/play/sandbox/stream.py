"""A large build in motion: sends orders to the motion worker, and follows its reports without waiting for them."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from itertools import starmap

from msgspec.structs import replace

from turmbau.base.arrays import Floats
from turmbau.base.stoppable import StoppableWorker
from turmbau.physics.bodies import ROTATION, Motion, motions_in
from turmbau.play.sandbox.backstage import Order, Report, carry_out
from turmbau.scene.actions import AnyAction, Place, Remove, Throw
from turmbau.scene.model import Scene

_MOST_SENT = 2  # one is worked on while the report on the other is on its way
_ORDER_S, _MOST_TICKS = 0.06, 12  # an order is short, so that poses keep coming and a new move is not kept waiting


class Stream:
    def __init__(self, worker: StoppableWorker, start: Scene, engine: str | None, settle: bool) -> None:
        self._worker, self._engine = worker, engine
        self.cast = start
        """The pieces that are on the table. With `poses`, their own are out of date."""
        self.poses: Floats | None = None
        self.latest: Report | None = None
        self._rows: Floats | None = None
        self._scene: Scene | None = start
        self._unsent = deque([Order(start, settle)])
        self._sent: deque[tuple[Order, Future[Report]]] = deque()
        self._ticks_an_order = 1

    @property
    def scene(self) -> Scene:
        """As last reported, with the pieces that have been added or taken since. It takes long, unlike the `cast`."""
        if self._scene is None:
            assert self._rows is not None
            self._scene = self.cast.with_pieces(
                starmap(Motion.given_to, zip(motions_in(self._rows), self.cast.pieces, strict=True))
            )
        return self._scene

    def _recast(self, scene: Scene) -> None:
        self.cast = self._scene = scene
        self.poses = self._rows = None

    @property
    def _actions_to_come(self) -> list[AnyAction]:
        return [action for order in (*(order for order, _ in self._sent), *self._unsent) for action in order.actions]

    @property
    def ticks_to_come(self) -> int:
        """Ordered, and not yet reported on."""
        return sum(order.ticks for order in (*(order for order, _ in self._sent), *self._unsent))

    @property
    def over(self) -> bool:
        return self.latest is not None and self.latest.rows is None and not self._actions_to_come

    @property
    def awaits_worker(self) -> bool:
        return bool(self._sent or self._unsent)

    @property
    def behind(self) -> bool:
        """Whether another tick would have to wait."""
        return len(self._sent) >= _MOST_SENT and self.has_a_full_order

    @property
    def has_a_full_order(self) -> bool:
        return sum(order.ticks for order in self._unsent) >= self._ticks_an_order

    def _recast_for(self, action: AnyAction) -> None:
        if isinstance(action, Place | Throw):
            listed = {piece.id: piece for piece in (*self.scene.pieces, replace(action.piece, supply=False))}
            self._recast(self.cast.with_pieces(listed.values()))
        elif isinstance(action, Remove):
            self._recast(self.cast.with_pieces(piece for piece in self.scene.pieces if piece.id != action.target))

    def act(self, action: AnyAction) -> None:
        self._recast_for(action)
        if not self._unsent or self._unsent[-1].ticks or self._unsent[-1].settle:
            self._unsent.append(Order())
        self._unsent[-1].actions.append(action)

    def step(self) -> None:
        if not self._unsent or self._unsent[-1].ticks >= self._ticks_an_order:
            self._unsent.append(Order())
        self._unsent[-1].ticks += 1

    def wait(self) -> None:
        """For the next report."""
        wait([self._sent[0][1]])

    def reports(self) -> Iterator[tuple[Order, Report]]:
        """Those that have come, each once it has been taken in. An error of the worker's is raised here."""
        while self._sent and self._sent[0][1].done() and not self.over:
            order, answer = self._sent.popleft()
            self._take_in(order, report := answer.result())
            yield order, report
        while self._unsent and len(self._sent) < _MOST_SENT and not self.over:
            order = self._unsent.popleft()
            self._sent.append((order, self._worker.submit(carry_out, order, self._engine)))

    def _take_in(self, order: Order, report: Report) -> None:
        self.latest = report
        if order.ticks and report.took_s:
            self._ticks_an_order = min(max(int(_ORDER_S * order.ticks / report.took_s), 1), _MOST_TICKS)
        if report.refusal:
            self._recast(report.refusal[1])
            for action in self._actions_to_come:
                self._recast_for(action)
        if any(isinstance(action, Place | Throw | Remove) for action in self._actions_to_come):
            return  # it knows of other pieces than the cast
        if report.rows is not None:
            self.cast = self.cast if report.paper == self.cast.paper else replace(self.cast, paper=report.paper)
            self._rows, self.poses, self._scene = report.rows, report.rows[:, : ROTATION.stop], None
        elif report.rest:
            self._recast(report.rest)

    def stop(self) -> None:
        """Once it is over, what the worker still has are ticks of a resting table, so it is kept for the next move."""
        if not self.over and any(not answer.done() for _, answer in self._sent):
            self._worker.stop()
