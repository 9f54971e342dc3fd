"""The states of a running world, kept so that only what moves takes memory."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from turmbau.base.arrays import Floats, Ints
from turmbau.base.errors import require_between
from turmbau.base.language import marked
from turmbau.base.progress import report
from turmbau.physics.bodies import SPIN, VELOCITY, Motion, motions_in
from turmbau.physics.disturbances import Lasting
from turmbau.physics.episode import Episode
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.physics.world import World
from turmbau.scene.actions import AnyAction
from turmbau.scene.model import Scene, Sheet
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector

_NONE_CHANGED, _NO_ROWS = np.zeros(0, int), np.zeros((0, SPIN.stop))
_MOST_POSES = 10**7  # a gigabyte, if all the arrays are asked for


class Motions(NamedTuple):
    """A row for each piece, kept as those that differ from a key frame."""

    pieces: list[Piece]
    key_rows: Floats
    changed: Ints = _NONE_CHANGED
    changed_rows: Floats = _NO_ROWS
    changes_since_key: int = 0

    @property
    def rows(self) -> Floats:
        rows = self.key_rows.copy()
        rows[self.changed] = self.changed_rows
        return rows

    def followed_by(self, pieces: list[Piece], rows: Floats) -> "Motions":
        """A new key frame begins once the changes since the last have taken as much room as one."""
        if pieces != self.pieces:
            return Motions(pieces, rows)
        changed = np.flatnonzero((rows != self.key_rows).any(axis=1))
        if not len(changed):
            return self._replace(changed=_NONE_CHANGED, changed_rows=_NO_ROWS)
        if (changes := self.changes_since_key + len(changed)) >= len(pieces):
            return Motions(self.pieces, rows)
        return Motions(self.pieces, self.key_rows, changed.copy(), rows[changed], changes)


class State(NamedTuple):
    """It is shown from its frame until that of the next."""

    frame: int
    motions: Motions
    offset_mm: Vector
    paper: Sheet | None
    going_on: tuple[Lasting, ...]
    at_rest: bool

    @property
    def tower(self) -> list[Piece]:
        rows = self.motions.rows
        if self.at_rest:  # what is left of a motion then is the solver's creep
            rows[:, VELOCITY] = rows[:, SPIN] = 0
        return list(map(Motion.given_to, motions_in(rows), self.motions.pieces))


class Run(NamedTuple):
    """What it takes to run an episode again."""

    first_tick: int
    ticks: int
    start: Scene
    actions: tuple[AnyAction, ...]
    holding: bool
    engine: str

    def knocks(self) -> Iterator[tuple[int, Motions, set[str]]]:
        """Each with its tick, the motions before it, and the ids of the pieces that felt it."""
        waiting = deque(self.actions)
        with Episode(self.start, holding=self.holding, engine=self.engine) as episode:
            for tick in range(self.ticks):
                report(marked("finding impacts"), tick, self.ticks)
                while waiting and tick_of(waiting[0].at_s) <= tick:
                    episode.act(waiting.popleft())
                before = Motions(*episode.world.rows)
                episode.step()
                if knocks := episode.world.knocks:
                    yield self.first_tick + tick, before, {knock.piece for knock in knocks}


@dataclass
class Recording:
    """It gains a state only while the world runs, so a long rest costs nothing."""

    start: Scene
    hz: float
    refusal: str | None = None
    """Why nobody can ask for its trajectory. Nothing is then kept."""
    frames: int = 0
    ids: dict[str, None] = field(default_factory=dict)
    """Of all the pieces that have been on the table, in order."""
    states: list[State] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    """Impacts need a look at every tick, so they are found by running these again, if anybody asks."""
    _last: Motions = field(default_factory=lambda: Motions([], _NO_ROWS))

    @staticmethod
    def of(start: Scene, hz: float | None) -> "Recording":
        if hz is None:
            return Recording(start, TICK_HZ, refusal="no trajectory was recorded, since record_hz was None")
        require_between("record_hz", hz, 0.001, TICK_HZ)
        return Recording(start, hz, ids=dict.fromkeys(piece.id for piece in start.tower))

    def copy(self) -> "Recording":
        return replace(self, ids=dict(self.ids), states=list(self.states), runs=list(self.runs))

    def tick_of(self, frame: int) -> int:
        return round(frame * TICK_HZ / self.hz)

    def _frames_before(self, tick: int) -> int:
        count = int((tick - 0.5) * self.hz / TICK_HZ) + 1
        return count - (self.tick_of(count - 1) >= tick)

    def step(self, episode: Episode, tick: int) -> None:
        if self.tick_of(round(tick * self.hz / TICK_HZ)) == tick:
            self.note(episode.world, tick)
        episode.step()

    def end(self, episode: Episode, tick: int) -> None:
        world = episode.world
        self.note(world, tick)
        if not self.refusal:
            actions = tuple(episode.actions)
            self.runs.append(Run(tick - world.ticks, world.ticks, episode.start, actions, world.holding, world.engine))

    def note(self, world: World, tick: int) -> None:
        if self.refusal:
            return
        frame, self.frames = self._frames_before(tick), self._frames_before(tick + 1)
        pieces, rows = world.rows
        if pieces != self._last.pieces:
            self.ids |= dict.fromkeys(piece.id for piece in pieces)
        self._last, paper = self._last.followed_by(pieces, rows), world.disturbances.paper
        if self.states and self.states[-1].frame == frame:
            self.states.pop()
        self.states.append(State(frame, self._last, world.table_offset_mm, paper, tuple(world.going_on), world.at_rest))
        if self.frames * max(len(self.ids), 1) > _MOST_POSES:
            self.refusal = f"a trajectory has at most {_MOST_POSES:,} poses; record fewer seconds or frames"
            self.states, self.runs = [], []
