"""Who felled which piece: found by replaying an episode with fewer actions."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from turmbau.base.errors import InputError
from turmbau.physics.episode import Episode, Record
from turmbau.physics.reach import Reach, kept_apart
from turmbau.physics.replays import Branches, Replay, run_through
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Throw

_MOST_WITHOUT_BRANCHES = 24  # actions; up to here it is cheap to make every replay from the start
_MOST_WHOLE_REPLAYS = 20  # of a longer episode, to confirm what its branches show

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
    return len(kinds) == 1 or set(kinds) == {Throw} or kinds == [Carry, LetGo]


def _handled(action: Place | Throw | Carry | LetGo) -> str:
    return action.target if isinstance(action, LetGo) else action.piece.id


def _lost_since(id: str, lost: Callable[[int], set[str]], count: int) -> int:
    """It is lost with `count` actions. Go back to a count with which it is lost, and with one fewer is not."""
    stride = 1
    while count > stride and id in lost(count - stride):
        count, stride = count - stride, 2 * stride
    return bisect_left(range(count), True, max(count - stride + 1, 1), key=lambda count: id in lost(count))


class _Inquiry:
    """An action is known by its number, which is its place in the record."""

    def __init__(self, record: Record, lost_in: LostIn) -> None:
        self._record, self._actions, self._lost_in = record, record.actions, lost_in
        self._numbers = range(len(record.actions))
        self._last_set_down = {
            _handled(action): number
            for number, action in enumerate(record.actions)
            if isinstance(action, Place | Throw | Carry | LetGo)
        }
        self._reach = Reach()
        """In the episode, or in any replay."""
        self._reach.add(record.reach, self._numbers)
        self._is_long = len(record.actions) > _MOST_WITHOUT_BRANCHES
        self._actions_to_spend = _MOST_WHOLE_REPLAYS * len(record.actions) if self._is_long else math.inf

    def causes(self, fallen: set[str]) -> dict[str, Cause]:
        record, actions = self._record, self._actions
        if not record.began_at_rest and (untouched := fallen - self._last_set_down.keys()):
            anyway = record.fallen_by_rest[0] if 0 in record.fallen_by_rest else self._replay((), untouched)
            fallen = fallen - (untouched & (anyway or set()))
        alone = len({action.by for action in actions}) == 1
        if alone or (record.began_at_rest and kept_apart(record.reach, len(actions), record.poses)):
            reaching = self._reach.actions_by_piece()
            return {id: self._only_actor(reaching[id]) for id in fallen & reaching.keys()}
        numbers = self._first_to_fell(fallen, self._numbers)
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
        with suppress(InputError), Replay(self._record) as replay:  # a piece may leave the world
            run_through(replay.playing_out(numbers, awaited))
            replay.tell(self._reach)
            if replay.done[-1:] == list(numbers[-1:]):
                return self._lost_in(replay.episode) & awaited
        return None

    def _branches(self, added: Sequence[int], fixed: Sequence[int] = ()) -> Branches:
        return Branches(self._record, added, fixed, self._lost_in, self._reach)

    def _first_to_fell(self, pieces: set[str], added: Sequence[int], fixed: Sequence[int] = ()) -> dict[str, int]:
        """For each piece, the first of the `added` actions with which it falls, as it does with them all.

        A later action may save a piece for a while, so every one is tried. In a long episode a branch tries it,
        and a replay from the start has the last word on any fall that this shows.
        """
        counts: dict[str, int] = {}
        on_table_from = {id: self._count_to_set_down(id, added) for id in pieces}
        known = {} if fixed else self._record.fallen_by_rest
        replayed = {count: {id for id in pieces & each if on_table_from[id] <= count} for count, each in known.items()}
        replayed[len(added)] = pieces

        def awaited(count: int) -> set[str]:
            return {id for id in pieces - counts.keys() if on_table_from[id] <= count}

        def lost(count: int) -> set[str]:
            if count not in replayed and self._actions_to_spend > 0 and awaited(count):
                replayed[count] = self._replay(sorted((*added[:count], *fixed)), awaited(count)) or set()
            return replayed.get(count, set())

        with self._branches(added, fixed) as branches:
            for count in range(1, len(added) + 1):
                shown = awaited(count)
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
        reaching = self._reach.actions_by_piece()
        near = {id: set(added[:count]).intersection(reaching.get(id, ())) for id, count in counts.items()}
        return {id: max(numbers) for id, numbers in near.items() if numbers}

    def _sound_placements(self, numbers: dict[str, int]) -> Iterator[tuple[int, set[str]]]:
        """Those of the blamed actions that would have stood without the other players', and what they felled."""
        placements: dict[tuple[str, int], dict[int, set[str]]] = {}
        for id, number in numbers.items():
            by, since = self._actions[number].by, self._last_rest(number)
            placements.setdefault((by, since), {}).setdefault(number, set()).add(id)
        for (by, since), felled_by in sorted(placements.items()):
            own = self._without_others(by, since, len(self._actions))
            with self._branches(own) as branches:
                for number, felled in sorted(felled_by.items()):
                    action, count = self._actions[number], own.index(number) + 1
                    if count > number or not isinstance(action, Place | Carry | LetGo):
                        continue
                    awaited, whole = felled | {_handled(action)}, self._actions_to_spend > 0
                    if (self._replay(own[:count], awaited) if whole else branches.lost(count, awaited)) == set():
                        yield number, felled
