"""Who felled which piece: found by replaying an episode with fewer actions, each known by its place in the record.

A later action may save a piece for a while, so the actions are tried one by one: not at all if one player did them, or
if each had a part of the table to itself; by replays from the start if they are few; and otherwise on branches.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from turmbau.base.errors import InputError
from turmbau.base.language import marked
from turmbau.base.progress import report
from turmbau.geometry.posing import solids_of
from turmbau.physics.bodies import Body, Motion
from turmbau.physics.episode import Episode, Record, run_through
from turmbau.physics.grouping import Reach
from turmbau.physics.ticks import tick_of
from turmbau.scene.actions import AnyAction, Carry, Drag, LetGo, Place, Push, Throw
from turmbau.scene.pieces import Piece

_MOST_WITHOUT_BRANCHES = 24  # actions; up to here it is cheap to make every replay from the start
_MOST_WHOLE_REPLAYS = 20  # of a longer episode, to confirm what its branches show
_LOOKING_TICKS = tick_of(0.05)
_ALIKE_MM, _ALIKE_MM_S = 0.1, 2.0  # at a piece's corners; only a knife's edge tells such tables apart
_MOST_REMEMBERED = 8  # for each look

LostIn = Callable[[Episode], set[str]]
"""Says which pieces an episode has felled."""


@dataclass(frozen=True)
class Cause:
    by: str
    action: AnyAction | None
    """None when one player acted alone, several times: then no replay was needed to name them."""


def fallen_in(episode: Episode) -> set[str]:
    return episode.fallen


def find_causes(record: Record, fallen: set[str], lost_in: LostIn = fallen_in) -> dict[str, Cause | None]:
    """For each piece in `fallen`, who is to blame, or None if it would have fallen anyway."""
    causes = _Inquiry(record, lost_in).causes(fallen) if fallen and record.actions else {}
    return {id: causes.get(id) for id in sorted(fallen)}


def _is_one_deed(actions: Sequence[AnyAction]) -> bool:
    """A handful of dice is one throw, and holding a die and letting it go are one placement."""
    kinds = [type(action) for action in actions]
    return all(starmap(_are_one_drag, pairwise(actions))) or set(kinds) == {Throw} or kinds == [Carry, LetGo]


def _are_one_drag(action: AnyAction, following: AnyAction) -> bool:
    if not (isinstance(action, Drag) and isinstance(following, Drag) and following.grip_mm):
        return False
    return (action.by, action.target, action.grip_mm) == (following.by, following.target, following.grip_mm)


def _are_one_blow(action: AnyAction, following: AnyAction) -> bool:
    """A hand that strikes several pieces at once, or goes on with the piece that it has gripped."""
    at_once = type(action) is type(following) is Push and (action.by, action.at_s) == (following.by, following.at_s)
    return at_once or _are_one_drag(action, following)


def _handled(action: Place | Throw | Carry | LetGo) -> str:
    return action.target if isinstance(action, LetGo) else action.piece.id


def _kept_apart(record: Record) -> bool:
    """Whether each action had pieces and a part of the table to itself, so that it does the same without the others."""
    reached: dict[tuple[int, ...], list[Piece]] = {}
    for piece in record.poses:
        if actions := record.reach.actions_on(piece.id):
            reached.setdefault(actions, []).append(piece)
    if len(reached) < len(record.actions):
        return False
    corners = [solids_of(pieces).corners.reshape(-1, 3)[:, :2] for pieces in reached.values()]
    lows, highs = np.array([each.min(axis=0) for each in corners]), np.array([each.max(axis=0) for each in corners])
    begins_before_end = (lows[:, None] <= highs).all(axis=2)
    return bool((begins_before_end & begins_before_end.T).sum() == len(record.actions))


def _lost_since(id: str, lost: Callable[[int], set[str]], count: int) -> int:
    """It is lost with `count` actions. Go back to a count with which it is lost, and with one fewer is not."""
    stride = 1
    while count > stride and id in lost(count - stride):
        count, stride = count - stride, 2 * stride
    return bisect_left(range(count), True, max(count - stride + 1, 1), key=lambda count: id in lost(count))


class _Inquiry:
    def __init__(self, record: Record, lost_in: LostIn) -> None:
        self._record, self._actions, self._lost_in = record, record.actions, lost_in
        self._last_set_down = {
            _handled(action): number
            for number, action in enumerate(record.actions)
            if isinstance(action, Place | Throw | Carry | LetGo)
        }
        self._reach = Reach(dict(record.reach.linked))
        """In the episode, or in any replay."""
        joined = sum(starmap(_are_one_blow, pairwise(record.actions)))
        self._is_long = len(record.actions) - joined > _MOST_WITHOUT_BRANCHES
        self._actions_to_spend = _MOST_WHOLE_REPLAYS * len(record.actions) if self._is_long else math.inf

    def causes(self, fallen: set[str]) -> dict[str, Cause]:
        record, actions = self._record, self._actions
        if not record.began_at_rest and (untouched := fallen - self._last_set_down.keys()):
            anyway = record.fallen_by_rest[0] if 0 in record.fallen_by_rest else self._replay((), untouched)
            fallen = fallen - (untouched & (anyway or set()))
        alone = len({action.by for action in actions}) == 1
        if alone or (record.began_at_rest and _kept_apart(record)):
            return {id: self._only_actor(near) for id in fallen if (near := self._reach.actions_on(id))}
        numbers = self._first_to_fell(fallen, range(len(actions)))
        for placement, felled in list(self._sound_placements(numbers)):
            own = self._without_others(actions[placement].by, self._last_rest(placement), placement + 1)
            others = sorted(set(range(placement)).difference(own))
            numbers |= self._first_to_fell(felled, others, own)
        return {id: Cause(actions[number].by, actions[number]) for id, number in numbers.items()}

    def _last_rest(self, number: int) -> int:
        """The first of the actions since the table rested, when this one was done."""
        return max((each for each in self._record.fallen_by_rest if each <= number), default=0)

    def _without_others(self, by: str, since: int, end: int) -> list[int]:
        return [number for number in range(end) if number < since or self._actions[number].by == by]

    def _only_actor(self, numbers: Sequence[int]) -> Cause:
        actions = [self._actions[number] for number in numbers]
        return Cause(actions[0].by, actions[-1] if _is_one_deed(actions) else None)

    def _replay(self, numbers: Sequence[int], awaited: set[str]) -> set[str] | None:
        """Those of the `awaited` that are lost with only these actions; None if the last has no room for its piece."""
        self._actions_to_spend -= max(numbers, default=0)
        with suppress(InputError):  # a piece may leave the world
            replay = Replay(self._record, self._reach)
            for _ in replay.playing_out(numbers, awaited):
                report(marked("finding who did it"), replay.world.time_s)
            if replay.last_done == max(numbers, default=None):
                return self._lost_in(replay) & awaited
        return None

    def _first_to_fell(self, pieces: set[str], added: Sequence[int], fixed: Sequence[int] = ()) -> dict[str, int]:
        """For each piece, the first of the `added` actions with which it falls, as it does with them all.

        In a long episode a branch tries each, and a replay from the start has the last word on any fall that it shows.
        """
        counts: dict[str, int] = {}
        on_table_from = {id: self._count_to_set_down(id, added) for id in pieces}
        known = {} if fixed else self._record.fallen_by_rest
        replayed = {count: {id for id in pieces & each if on_table_from[id] <= count} for count, each in known.items()}
        replayed[len(added)] = pieces

        def awaited(count: int) -> set[str]:
            return {id for id in pieces - counts.keys() if on_table_from[id] <= count}

        def is_partial(count: int) -> bool:
            return 0 < count < len(added) and _are_one_blow(
                *(self._actions[each] for each in added[count - 1 : count + 1])
            )

        def lost(count: int) -> set[str]:
            while is_partial(count):
                count -= 1
            if count and count not in replayed and self._actions_to_spend > 0 and awaited(count):
                replayed[count] = self._replay(sorted((*added[:count], *fixed)), awaited(count)) or set()
            return replayed.get(count, set())

        branches = _Branches(self._record, added, fixed, self._lost_in, self._reach)
        for count in range(1, len(added) + 1):
            shown = set() if is_partial(count) else awaited(count)
            if shown and self._is_long and count not in replayed:
                shown = branches.lost(count, shown) or set()
            if shown and self._actions_to_spend <= 0:
                replayed.setdefault(count, shown)
            for id in sorted(lost(count) - counts.keys()) if shown else ():
                counts[id] = _lost_since(id, lost, count)
        return self._within_reach(counts, added)

    def _count_to_set_down(self, id: str, added: Sequence[int]) -> int:
        """A piece that is set down anew is judged from then on."""
        number = self._last_set_down.get(id, -1)
        return added.index(number) + 1 if number in added else 0

    def _within_reach(self, counts: dict[str, int], added: Sequence[int]) -> dict[str, int]:
        """In a heap, the rounding that a far action changes can decide a fall. Then the last near one is to blame."""
        near = {id: set(added[:count]).intersection(self._reach.actions_on(id)) for id, count in counts.items()}
        return {id: max(numbers) for id, numbers in near.items() if numbers}

    def _sound_placements(self, numbers: dict[str, int]) -> Iterator[tuple[int, set[str]]]:
        """Those of the blamed actions that would have stood without the other players', and what they felled."""
        placements: dict[tuple[str, int], dict[int, set[str]]] = {}
        for id, number in numbers.items():
            by, since = self._actions[number].by, self._last_rest(number)
            placements.setdefault((by, since), {}).setdefault(number, set()).add(id)
        for (by, since), felled_by in sorted(placements.items()):
            own = self._without_others(by, since, len(self._actions))
            branches = _Branches(self._record, own, (), self._lost_in, self._reach)
            for number, felled in sorted(felled_by.items()):
                action, count = self._actions[number], own.index(number) + 1
                if count > number or not isinstance(action, Place | Carry | LetGo):
                    continue
                awaited, whole = felled | {_handled(action)}, self._actions_to_spend > 0
                if (self._replay(own[:count], awaited) if whole else branches.lost(count, awaited)) == set():
                    yield number, felled


class Replay(Episode):
    """An episode that is given some of the record's actions, each at its time."""

    def __init__(self, record: Record, reach: Reach) -> None:
        super().__init__(record.start, holding=record.holding, engine=record.engine, reach=reach)
        self._recorded = record.actions
        self.last_done: int | None = None

    def act(self, action: AnyAction, number: int | None = None) -> None:
        """An action that now has no room for its piece is left out."""
        with suppress(InputError):
            super().act(action, number)
            self.last_done = number

    def playing_out(self, numbers: Sequence[int], awaited: Collection[str] = ()) -> Iterator[None]:
        """These actions, and then on until the table rests or the `awaited` pieces are all down."""
        actions = ((number, self._recorded[number]) for number in numbers)
        return self.playing(actions, until=lambda replay: replay.are_down_for_good(awaited))


class _Ending(NamedTuple):
    """A branch at one look, and what it had lost in the end."""

    state: Hashable
    motions: list[Motion]
    lost: set[str]


class _Branches:
    """Replays with the `fixed` actions and ever more of the `added` ones.

    They branch off one trunk, so none repeats their common past. One that becomes like an earlier one takes its
    ending, so none repeats a common future.
    """

    def __init__(
        self, record: Record, added: Sequence[int], fixed: Sequence[int], lost_in: LostIn, reach: Reach
    ) -> None:
        self._record, self._added, self._lost_in, self._reach = record, added, lost_in, reach
        self._fixed, self._waiting = fixed, deque(sorted((*added, *fixed)))
        self._trunk: Replay | None = None
        self._endings: dict[int, deque[_Ending]] = {}

    def lost(self, count: int, awaited: set[str]) -> set[str] | None:
        """Of the `awaited`, with the first `count` added; None if the last had no room. The count may only grow."""
        last = self._added[count - 1]
        trunk = self._trunk = self._trunk or Replay(self._record, Reach())
        with suppress(InputError):  # a piece may leave the world
            while self._waiting and self._waiting[0] <= last:
                run_through(trunk.playing_out([self._waiting.popleft()]))
            if trunk.last_done == last:
                self._endings = {tick: each for tick, each in self._endings.items() if tick > trunk.world.ticks}
                still_to_do = [number for number in self._fixed if number > last]
                return self._play_out(trunk.branch(self._reach), still_to_do, awaited) & awaited
        return None

    def _play_out(self, branch: Replay, numbers: Sequence[int], awaited: set[str]) -> set[str]:
        world = branch.world
        looks: dict[int, tuple[Hashable, list[Motion]]] = {}
        for _ in branch.playing_out(numbers, awaited):
            if world.ticks % _LOOKING_TICKS:
                continue
            state, bodies = _state(branch), list(world.bodies.values())
            for ending in reversed(self._endings.get(world.ticks, ())):
                if ending.state == state and all(map(_moves_like, bodies, ending.motions)):
                    return ending.lost
            looks[world.ticks] = (state, [body.motion for body in bodies])
        lost = self._lost_in(branch)
        for tick, look in looks.items() if branch.over else ():
            self._endings.setdefault(tick, deque(maxlen=_MOST_REMEMBERED)).append(_Ending(*look, lost))
        return lost


def _state(episode: Episode) -> Hashable:
    """All that the ending depends on, but for the motions."""
    world = episode.world
    pieces = tuple((body.piece, body.grip and body.grip.start_tick) for body in world.bodies.values())
    return pieces, tuple(world.going_on), world.disturbances.paper, frozenset(episode.fallen)


def _moves_like(body: Body, other: Motion) -> bool:
    own, radius_mm = body.motion, body.radius_mm
    return own.mm_from(other, radius_mm) <= _ALIKE_MM and own.mm_s_from(other, radius_mm) <= _ALIKE_MM_S
