"""Who felled which piece: found by replaying an episode with fewer actions."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from turmbau.base.errors import InputError
from turmbau.physics.episode import Episode, Record, replay
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Throw

_MOST_IN_TURN = 24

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
    suspect = fallen & record.reached_by.keys()
    if suspect and not record.began_at_rest:
        suspect -= _Inquiry(record, (), suspect, lost_in).lost_after(()) or set()
    by_numbers: dict[tuple[int, ...], set[str]] = {}
    for id in suspect:
        by_numbers.setdefault(record.reached_by[id], set()).add(id)
    causes: dict[str, Cause] = {}
    for numbers, pieces in by_numbers.items():
        causes |= _Inquiry(record, numbers, pieces, lost_in).causes()
    return {id: causes.get(id) for id in sorted(fallen)}


def _is_one_deed(actions: Sequence[AnyAction]) -> bool:
    """A handful of dice is one throw, and holding a die and letting it go are one placement."""
    kinds = [type(action) for action in actions]
    return len(kinds) == 1 or set(kinds) == {Throw} or kinds == [Carry, LetGo]


def _first_that(holds: Callable[[int], bool], first: int, last: int, likely: int = 0) -> int:
    """It is known to hold for `last`. Among many, this takes it that it goes on holding once it does.

    The cause of a fall is mostly among the last actions before it, so after the `likely` one it searches from the end.
    """
    if last <= _MOST_IN_TURN:
        return next(filter(holds, range(first, last)), last)
    if first <= likely < last:
        first, last = (first, likely) if holds(likely) else (likely + 1, last)
    stride = 1
    while last - stride >= first and holds(last - stride):
        last, stride = last - stride, 3 * stride
    return bisect_left(range(last), True, max(last - stride + 1, first), key=holds)


class _Inquiry:
    """Into some fallen pieces, and the actions that can have reached them."""

    def __init__(self, record: Record, numbers: tuple[int, ...], fallen: set[str], lost_in: LostIn) -> None:
        self._record, self._numbers, self._fallen, self._lost_in = record, numbers, fallen, lost_in
        self._actions = [record.actions[number] for number in numbers]
        self._last_set_down = {
            action.piece.id: number for number, action in enumerate(record.actions) if isinstance(action, Place | Throw)
        }
        self.lost_after = cache(self._replay)

    def _replay(self, chosen: tuple[int, ...]) -> set[str] | None:
        """What is lost with only these of the actions; None if one of them then has no room for its piece.

        Pieces that other actions moved are left off the table. One that was later set down anew does not count.
        """
        record = self._record
        if chosen and len(chosen) == len(self._actions):
            return self._fallen
        start = record.start.with_pieces(
            piece
            for piece in record.start.tower
            if not self._numbers or record.reached_by.get(piece.id, self._numbers) == self._numbers
        )
        last = self._numbers[chosen[-1]] if chosen else -1
        later = {id for id, number in self._last_set_down.items() if number > last}
        awaited = self._fallen - later
        try:
            episode = replay(
                start,
                [self._actions[index] for index in chosen],
                holding=record.holding,
                engine=record.engine,
                until=lambda episode: awaited & episode.world.bodies.keys() <= episode.fallen_for_good,
            )
        except InputError:
            return None
        return self._lost_in(episode) - later

    def causes(self) -> dict[str, Cause]:
        """Each piece goes to the first action after which it would have fallen with no further action."""
        actions = self._actions
        if len({action.by for action in actions}) == 1:
            return dict.fromkeys(self._fallen, Cause(actions[0].by, actions[-1] if _is_one_deed(actions) else None))
        causes: dict[str, Cause] = {}
        count = 0
        while unexplained := self._fallen - causes.keys():
            latest = min(map(self._done_before_fall, unexplained))
            calm = (
                done for done, number in enumerate(self._numbers[:latest], 1) if number in self._record.on_calm_table
            )
            likely = max(calm, default=0)  # the action that set things moving
            count = _first_that(lambda count: bool(unexplained & self._lost_by(count)), count + 1, latest, likely)
            causes |= self._behind(count - 1, unexplained & self._lost_by(count))
        return causes

    def _done_before_fall(self, id: str) -> int:
        return max(bisect_left(self._numbers, self._record.down_before.get(id, len(self._record.actions))), 1)

    def _lost_by(self, count: int) -> set[str]:
        already = {id for id in self._fallen if self._done_before_fall(id) <= count}
        return already if already == self._fallen else already | (self.lost_after(tuple(range(count))) or set())

    def _behind(self, index: int, felled: set[str]) -> dict[str, Cause]:
        """A placement that would have stood without the others' actions passes the blame to one of them."""
        actions, action = self._actions, self._actions[index]
        others = [earlier for earlier in range(index) if actions[earlier].by != action.by]
        if not others or not isinstance(action, Place | Carry | LetGo):
            return dict.fromkeys(felled, Cause(action.by, action))

        def lost_with(count: int) -> set[str] | None:
            """With the first few of the others' actions added back."""
            return self.lost_after(tuple(each for each in range(index + 1) if each not in others[count:]))

        alone = lost_with(0)
        if alone is None or alone & (felled | {action.target if isinstance(action, LetGo) else action.piece.id}):
            return dict.fromkeys(felled, Cause(action.by, action))
        causes: dict[str, Cause] = {}
        count = 0
        while unexplained := felled - causes.keys():
            count = _first_that(lambda count: bool(unexplained & (lost_with(count) or set())), count + 1, len(others))
            other = actions[others[count - 1]]
            found = unexplained if count == len(others) else unexplained & (lost_with(count) or set())
            causes |= dict.fromkeys(found, Cause(other.by, other))
        return causes
