"""A table that is played on in real time."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec import Struct

from turmbau.base.arrays import Floats
from turmbau.base.errors import require_between
from turmbau.physics.blame import Cause, LostIn, fallen_in, find_causes
from turmbau.physics.bodies import ROTATION, Knock
from turmbau.physics.dragging import Tug
from turmbau.physics.episode import Episode, Record
from turmbau.physics.ticks import TICK_HZ
from turmbau.physics.world import World
from turmbau.scene.actions import Action, AnyAction, Place
from turmbau.scene.model import Scene, require_possible
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import ZERO, Vector

_FILM_S = 20
GLIMPSE_TICKS = 2
_REACH_MM = 6000.0  # beyond where a pointer can hit the table
_SETTING_DOWN_MM_S = 200.0
_SIGHT_MM = 500.0  # from the nearest piece that rests; nobody waits for a ball that has rolled farther


class Frame(Struct, frozen=True):
    scene: Scene
    offset_mm: Vector


class Collapse(Struct, frozen=True):
    start: Scene
    actions: tuple[AnyAction, ...]
    causes: dict[str, Cause | None]
    set_up: tuple[str, str] | None = None
    """The player who had made the table so that it fell by itself, and the untranslated words for their deed."""


class Glimpse(NamedTuple):
    """Far cheaper than a frame."""

    tick: int
    pieces: Sequence[Piece]
    poses: Floats
    offset_mm: Vector


@dataclass(eq=False)
class Fallen:
    """An episode in which pieces fell. It is enough to run that again, and to find who did it."""

    record: Record
    ids: set[str]
    lost_in: LostIn
    glimpses: tuple[Glimpse, ...] = ()
    """Of its end, if the table has kept them."""
    collapse: Collapse | None = None
    """Once the table has had the blame worked out."""

    def explained(self) -> Collapse:
        record = self.record
        return self.collapse or Collapse(record.start, record.actions, find_causes(record, self.ids, self.lost_in))


class Move(Struct, frozen=True):
    """An episode so far, or a whole one."""

    start: Scene
    actions: tuple[AnyAction, ...]
    ticks: int


class TableView(Struct, frozen=True):
    scene: Scene
    resting: Scene
    """As it was when it last rested."""
    moving: bool
    offset_mm: Vector
    """How far a shake has moved the table in the room."""
    knocks: tuple[Knock, ...]
    """The latest impacts, oldest first."""


def require_within_reach(field: str, point_mm: Sequence[float]) -> None:
    for coordinate in point_mm:
        require_between(field, coordinate, -_REACH_MM, _REACH_MM)


def _has_rolled_out_of_sight(world: World) -> bool:
    if not world.only_rolls:
        return False
    resting = [body.motion.position_mm for body in world.bodies.values() if body not in world.rolling] or [ZERO]
    return all(math.dist(body.motion.position_mm, place) > _SIGHT_MM for body in world.rolling for place in resting)


class LiveTable:
    """Steps one episode after another. Blame is worked out by `worker`, so that nobody waits for it."""

    KEEPS_GLIMPSES = False
    """For a table whose episodes take too long to run again while someone waits."""

    def __init__(
        self, scene: Scene, worker: Executor, blames: bool = True, engine: str | None = None, filming: bool = False
    ) -> None:
        self.engine = engine
        """None leaves each episode to the default for its size."""
        self.lost_in: LostIn = fallen_in
        """It goes to the worker, so it must pickle."""
        self.fell = False
        """Whether anything fell in the last episode."""
        self.last_fall: Fallen | None = None
        """It stays until the next, also through a reset."""
        self.hurries = True
        """Whether a piece that has rolled out of sight gets to its end at once."""
        self._knocks: deque[Knock] = deque(maxlen=16)
        self._filming = filming
        self.film: deque[tuple[int, Frame]] = deque(maxlen=_FILM_S * TICK_HZ)
        """The end of the last episode, by tick, while `filming`."""
        self._glimpses: deque[Glimpse] = deque(maxlen=_FILM_S * TICK_HZ // GLIMPSE_TICKS)
        self._worker, self._blames = worker, blames
        self._episode: Episode | None = None
        self._latest: Episode | None = None
        self._explaining: list[Future[Collapse]] = []
        self.reset(scene)

    def reset(self, scene: Scene) -> None:
        """Start from this scene, dropping whatever is in motion."""
        self.close()
        self.last_rest = scene.with_actions()
        self._episode = Episode(self.last_rest, engine=self.engine)
        self._end_if_over()
        self._latest = self._episode

    def restore(self, scene: Scene) -> None:
        """As `reset`, for a scene that is known to have been at rest: it is taken exactly as it is."""
        self.close()
        self.last_rest = scene

    def close(self) -> None:
        if self._episode:
            self._episode.world.close()
            self._episode = None

    @property
    def moving(self) -> bool:
        return self._episode is not None

    @property
    def explaining(self) -> bool:
        return bool(self._explaining)

    @property
    def scene(self) -> Scene:
        return self._episode.world.scene if self._episode else self.last_rest

    @property
    def going_on(self) -> Sequence[Action]:
        """The actions that have begun and not ended."""
        return self._episode.world.going_on if self._episode else ()

    @property
    def tugs(self) -> tuple[Tug, ...]:
        """What the hands that drag a piece feel."""
        return self._episode.world.tugs if self._episode else ()

    @property
    def actions_since_rest(self) -> tuple[AnyAction, ...] | None:
        """None while it rests."""
        return self._episode.record.actions if self._episode else None

    @property
    def last_move(self) -> Move | None:
        """None if nothing has moved since the table was reset."""
        latest = self._latest
        return Move(latest.start, tuple(latest.actions), latest.world.ticks) if latest else None

    @property
    def action_count(self) -> int:
        return len(self._episode.actions) if self._episode else 0

    @property
    def offset_mm(self) -> Vector:
        return self._episode.world.table_offset_mm if self._episode else ZERO

    @property
    def knocks(self) -> tuple[Knock, ...]:
        """The latest impacts, oldest first."""
        return tuple(self._knocks)

    @property
    def view(self) -> TableView:
        return TableView(self.scene, self.last_rest, self.moving, self.offset_mm, self.knocks)

    def position_of(self, id: str) -> Vector:
        return self._episode.world.position_of(id) if self._episode else self.last_rest.piece(id).position_mm

    def act(self, action: AnyAction) -> None:
        if world := self._episode and self._episode.world:  # its scene takes long to make
            require_possible(action, set(world.bodies), world.disturbances.paper)
        else:
            require_possible(action, {piece.id for piece in self.last_rest.tower}, self.last_rest.paper)
        episode = self._episode or Episode(self.last_rest, engine=self.engine)
        episode.act(action)
        self._episode = self._latest = episode
        if isinstance(action, Place):
            self._knocks.append(Knock(action.piece.kind, _SETTING_DOWN_MM_S, action.piece.id))

    def lead(self, id: str, point_mm: Vector) -> None:
        if self._episode:
            self._episode.lead(id, point_mm)

    def step(self, listening: bool = True) -> None:
        """Listening for knocks takes a look at every piece that moves."""
        if self._episode:
            if not self._episode.world.ticks:
                self.film.clear()
                self._glimpses.clear()
                self._film_frame(self._episode)
            if self.hurries and _has_rolled_out_of_sight(self._episode.world):
                self._episode.hurry()
            else:
                self._episode.step()
            self._knocks += self._episode.world.knocks if listening else ()
            self._film_frame(self._episode)
            self._end_if_over()

    def _film_frame(self, episode: Episode) -> None:
        tick = episode.world.ticks
        if self._filming:
            self.film.append((tick, Frame(self.scene, self.offset_mm)))
        if self.KEEPS_GLIMPSES and (tick % GLIMPSE_TICKS == 0 or episode.over):
            pieces, rows = episode.world.rows
            self._glimpses.append(Glimpse(tick, tuple(pieces), rows[:, : ROTATION.stop].copy(), self.offset_mm))

    def _end_if_over(self) -> None:
        episode = self._episode
        if episode and episode.over:
            self.last_rest = episode.world.scene
            self.fell = bool(fallen := self.lost_in(episode))
            if fallen:
                fall = Fallen(episode.record, fallen, self.lost_in)
                self.last_fall = replace(fall, glimpses=tuple(self._glimpses)) if episode.world.ticks else fall
                if self._blames:
                    self._explaining.append(self._worker.submit(fall.explained))
            self.close()

    def take_collapses(self) -> list[Collapse]:
        """Those whose blame has been worked out since the last call, in order."""
        done = []
        while self._explaining and self._explaining[0].done():
            done.append(self._explaining.pop(0).result())
        if done and self.last_fall and not self._explaining:
            self.last_fall.collapse = done[-1]
        return done
