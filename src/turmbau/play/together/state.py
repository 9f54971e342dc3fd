"""A shared table as it stands: the build with everyone's hands, or the take-out game for which it has made way."""

import random
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple

from turmbau.base.errors import InputError, require_between
from turmbau.base.language import tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.geometry.overlaps import eased_scene
from turmbau.geometry.placing import is_clear
from turmbau.physics.engines import choose_engine
from turmbau.play.building import Builder
from turmbau.play.core import MOST_SEATS, Seat, require_names
from turmbau.play.messages import Event
from turmbau.play.table import Collapse, LiveTable
from turmbau.play.together.commands import Stage
from turmbau.play.together.stock import engine_for, most_pieces, on_a_free_spot
from turmbau.play.together.views import TakeOut
from turmbau.scene.actions import AnyAction
from turmbau.scene.model import Scene, Table, scene_of
from turmbau.scene.pieces import Piece


@dataclass(frozen=True)
class TableSetup:
    seats: Sequence[Seat]
    scene: Scene | None = None
    """To begin with. Its actions are left out."""
    layers: int | None = None
    """To begin with a take-out game."""
    seed: int | None = None
    table: Table = field(default_factory=Table)
    engine: str | None = None
    sizes: Sizes = ASSUMED


class Build(NamedTuple):
    name: str
    """For its file. Clearing the table begins another."""
    scene: Scene


def new_build_name() -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(2)}"


def require_small_enough(scene: Scene, engine: str | None) -> None:
    if len(scene.pieces) > (most := most_pieces(engine)):
        told = tr("it has {count} pieces, and a shared table takes {most}", count=len(scene.pieces), most=most)
        raise InputError(told)


class SharedTable(LiveTable):
    """It suits the engine to its pieces, and keeps the counts by which a hand follows it."""

    KEEPS_GLIMPSES = True

    def __init__(self, scene: Scene, worker: Executor, engine: str | None) -> None:
        self.wanted_engine, self.ticks, self.resets = engine, 0, 0
        super().__init__(scene, worker, engine=engine)

    def reset(self, scene: Scene) -> None:
        self.resets += 1
        self.engine = engine_for(self.wanted_engine, len(scene.pieces))
        super().reset(scene)

    def act(self, action: AnyAction) -> None:
        self.engine = engine_for(self.wanted_engine, len(self.last_rest.pieces))
        super().act(action)

    def begin_anew(self, scene: Scene) -> None:
        """Blame that is still being worked out is of no use at another table."""
        self._explaining.clear()
        self.reset(scene)

    def step(self, listening: bool = True) -> None:
        self.ticks += 1
        super().step(listening)

    @property
    def ticks_seen(self) -> int:
        return self.ticks

    @property
    def sight(self) -> tuple[Scene, None]:
        return self.scene, None


class TableState:
    def __init__(self, setup: TableSetup, worker: Executor) -> None:
        require_between("players", len(setup.seats), 1, MOST_SEATS)
        require_names([seat.name for seat in setup.seats])
        self.seats, self.sizes, self.engine = tuple(setup.seats), setup.sizes, choose_engine(setup.engine)
        self.seed = random.Random(setup.seed).randrange(2**31)
        start = setup.scene.with_actions().let_go() if setup.scene else scene_of(setup.sizes, table=setup.table)
        self.table = SharedTable(start, worker, setup.engine)
        self.most_pieces = most_pieces(setup.engine)
        self.builder = Builder(self.table, lambda seat: self.seats[seat].name)
        self.used_ids = {piece.id for piece in start.pieces}
        """An undo may bring any of them back, so no new piece gets one."""
        self.homes: dict[str, Piece] = {}
        """Each piece as it was when it was last lifted."""
        self.build_name = new_build_name()
        self.cleared: list[Build] = []
        """Whoever keeps the builds empties it."""
        self.take_out: TakeOut | None = None
        self.set_aside: Scene | None = None
        """The build, during a take-out game."""
        self.games = 0
        self.absent = frozenset[int]()
        self.collapse: Collapse | None = None
        self.events: tuple[Event, ...] = ()
        self.built_on: set[int | None] = set()
        """The seats that have done so since the last event."""

    def tell(self, event: Event) -> None:
        self.events, self.built_on = (event,), set()

    @property
    def stage(self) -> Stage:
        if not (game := self.take_out):
            return Stage.BUILD
        if game.loss:
            return Stage.RESULT
        return Stage.SETTLE if game.is_ending_turn or self.table.explaining else Stage.LAY if game.held else Stage.DRAW

    @property
    def lifted(self) -> tuple[Piece, ...]:
        """What the hands have taken from the table, where it was."""
        return tuple(self.homes[piece.id] for piece in self.builder.in_hands if piece.id in self.homes)

    @property
    def build(self) -> Build:
        """As a file can hold it, with all that has been lifted."""
        scene = self.set_aside or (eased_scene(self.table.scene) if self.table.moving else self.table.last_rest)
        return Build(self.build_name, with_returned(scene, self.lifted))

    @property
    def moment(self) -> object:
        """It changes with all that is saved. While a tower's fall is explained, the last save leads to it again."""
        if self.take_out and self.table.explaining:
            return None
        return self.seats, self.take_out, self.games, self.builder.changes, self.lifted, self.table.last_rest


def with_returned(scene: Scene, lifted: Sequence[Piece]) -> Scene:
    """Each is where it was, or on a free spot if another is there now."""
    for piece in lifted:
        back = piece if is_clear(piece, scene.tower) else on_a_free_spot(piece, scene.pieces)
        scene = scene.with_pieces((*scene.pieces, back))
    return scene
