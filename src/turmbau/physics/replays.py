"""What an episode would have felled with fewer actions. An action is known by its place in the record."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from turmbau.base.errors import InputError
from turmbau.physics.bodies import Body, Motion
from turmbau.physics.episode import Episode, Record
from turmbau.physics.reach import Reach
from turmbau.physics.ticks import tick_of
from turmbau.scene.rotations import degrees_between

_LOOKING_TICKS = tick_of(0.05)
_ALIKE_MM, _ALIKE_MM_S = 0.1, 2.0  # at a piece's corners; only a knife's edge tells such tables apart
_MOST_REMEMBERED = 8  # for each look


def run_through(ticks: Iterator[None]) -> None:
    for _ in ticks:
        pass


class Replay:
    """An episode that is given some of the record's actions, each at its time. It is a context manager."""

    def __init__(self, record: Record, episode: Episode | None = None, done: Sequence[int] = ()) -> None:
        self._record = record
        self.episode = episode or Episode(record.start, holding=record.holding, engine=record.engine)
        self.done = list(done)

    def __enter__(self) -> "Replay":
        return self

    def __exit__(self, *_: object) -> None:
        self.episode.world.close()

    def branch(self) -> "Replay":
        return Replay(self._record, self.episode.branch(), self.done)

    def doing(self, numbers: Sequence[int]) -> Iterator[None]:
        """It yields after each tick. An action that now has no room for its piece is left out."""
        for number in numbers:
            action = self._record.actions[number]
            while self.episode.world.ticks < tick_of(action.at_s):
                self.episode.step()
                yield
            with suppress(InputError):
                self.episode.act(action)
                self.done.append(number)

    def playing_out(self, numbers: Sequence[int], awaited: set[str]) -> Iterator[None]:
        """As `doing`, and then on until the table rests or the `awaited` pieces are all down."""
        yield from self.doing(numbers)
        while not (self.episode.over or self.episode.are_down_for_good(awaited)):
            self.episode.step()
            yield

    def tell(self, reach: Reach) -> None:
        reach.add(self.episode.world.reach, self.done)


class _Ending(NamedTuple):
    """A branch at one look, and what it had lost in the end."""

    state: Hashable
    motions: list[Motion]
    lost: set[str]


class Branches:
    """Replays with the `fixed` actions and ever more of the `added` ones. It is a context manager.

    They branch off one trunk, so none repeats their common past. One that becomes like an earlier one takes its
    ending, so none repeats a common future.
    """

    def __init__(
        self,
        record: Record,
        added: Sequence[int],
        fixed: Sequence[int],
        lost_in: Callable[[Episode], set[str]],
        reach: Reach,
    ) -> None:
        self._record, self._added, self._lost_in, self._reach = record, added, lost_in, reach
        self._fixed, self._waiting = fixed, deque(sorted((*added, *fixed)))
        self._trunk: Replay | None = None
        self._endings: dict[int, deque[_Ending]] = {}

    def __enter__(self) -> "Branches":
        return self

    def __exit__(self, *_: object) -> None:
        if self._trunk:
            self._trunk.episode.world.close()

    def lost(self, count: int, awaited: set[str]) -> set[str] | None:
        """Of the `awaited`, with the first `count` added; None if the last had no room. The count may only grow."""
        with suppress(InputError):  # a piece may leave the world
            return self._lost_after(self._added[count - 1], awaited)
        return None

    def _lost_after(self, last: int, awaited: set[str]) -> set[str] | None:
        trunk = self._trunk = self._trunk or Replay(self._record)
        while self._waiting and self._waiting[0] <= last:
            run_through(trunk.doing([self._waiting.popleft()]))
        if trunk.done[-1:] != [last]:
            return None
        self._endings = {tick: each for tick, each in self._endings.items() if tick > trunk.episode.world.ticks}
        with trunk.branch() as branch:
            lost = self._play_out(branch, [number for number in self._fixed if number > last], awaited)
            branch.tell(self._reach)
        return lost & awaited

    def _play_out(self, branch: Replay, numbers: Sequence[int], awaited: set[str]) -> set[str]:
        world = branch.episode.world
        looks: dict[int, tuple[Hashable, list[Motion]]] = {}
        for _ in branch.playing_out(numbers, awaited):
            if world.ticks % _LOOKING_TICKS:
                continue
            state, bodies = _state(branch.episode), list(world.bodies.values())
            for ending in reversed(self._endings.get(world.ticks, ())):
                if ending.state == state and all(map(_moves_like, bodies, ending.motions)):
                    return ending.lost
            looks[world.ticks] = (state, [body.motion for body in bodies])
        lost = self._lost_in(branch.episode)
        for tick, look in looks.items() if branch.episode.over else ():
            self._endings.setdefault(tick, deque(maxlen=_MOST_REMEMBERED)).append(_Ending(*look, lost))
        return lost


def _state(episode: Episode) -> Hashable:
    """All that the ending depends on, but for the motions."""
    world = episode.world
    pieces = tuple((body.piece, body.grip and body.grip.start_tick) for body in world.bodies.values())
    return pieces, tuple(world.going_on), world.paper, frozenset(episode.fallen)


def _moves_like(body: Body, other: Motion) -> bool:
    own, radius_mm = body.motion, body.radius_mm
    turned_mm = radius_mm * math.radians(degrees_between(own.rotation, other.rotation))
    spun_mm_s = radius_mm * math.dist(own.spin_rad_s, other.spin_rad_s)
    return (
        math.dist(own.position_mm, other.position_mm) + turned_mm <= _ALIKE_MM
        and math.dist(own.velocity_mm_s, other.velocity_mm_s) + spun_mm_s <= _ALIKE_MM_S
    )
