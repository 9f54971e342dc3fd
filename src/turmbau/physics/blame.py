"""Who felled which piece: found by replaying an episode with fewer actions."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from turmbau.physics.episode import Episode, replay
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Throw
from turmbau.scene.model import Scene

_MOST_IN_TURN = 24


@dataclass(frozen=True)
class Cause:
    by: str
    action: AnyAction | None
    """None when one player acted alone, several times: then no replay was needed to name them."""


def fallen_in(episode: Episode) -> set[str]:
    return episode.fallen


def _is_one_deed(actions: Sequence[AnyAction]) -> bool:
    """A handful of dice is one throw, and holding a die and letting it go are one placement."""
    kinds = [type(action) for action in actions]
    return len(kinds) == 1 or set(kinds) == {Throw} or kinds == [Carry, LetGo]


def _next_felling(fells: Callable[[int], bool], first: int, last: int) -> int:
    """Among very many actions it bisects, which takes a piece that has fallen to stay fallen."""
    if last <= _MOST_IN_TURN:
        return next(filter(fells, range(first, last + 1)))
    return bisect_left(range(last), True, first, key=fells)


def find_causes(
    start: Scene,
    actions: Sequence[AnyAction],
    fallen: set[str],
    *,
    holding: bool = True,
    lost_in: Callable[[Episode], set[str]] = fallen_in,
) -> dict[str, Cause | None]:
    """For each piece in `fallen`, who is to blame, or None if it would have fallen anyway.

    That is the first action after which the piece would have fallen with no further action. A placement
    that would have stood without the other players' actions passes the blame to the latest of those.
    """

    def lost_after(some: Sequence[AnyAction]) -> set[str]:
        return lost_in(replay(start, some, holding=holding))

    if not fallen or not actions:
        return dict.fromkeys(sorted(fallen))
    causes: dict[str, Cause | None] = dict.fromkeys(fallen & lost_after([]))
    if len({action.by for action in actions}) == 1:
        only = Cause(actions[0].by, actions[-1] if _is_one_deed(actions) else None)
        return {id: causes.get(id, only) for id in sorted(fallen)}

    @cache
    def lost_by(count: int) -> set[str]:
        return fallen if count == len(actions) else lost_after(actions[:count])

    count = 0
    while unexplained := fallen - causes.keys():
        count = _next_felling(lambda count: bool(unexplained & lost_by(count)), count + 1, len(actions))
        action, felled = actions[count - 1], unexplained & lost_by(count)
        others = [earlier for earlier in actions[:count] if earlier.by != action.by]
        if others and isinstance(action, Place | LetGo):
            alone = lost_after([earlier for earlier in actions[:count] if earlier.by == action.by])
            if not alone & (felled | {action.piece.id if isinstance(action, Place) else action.target}):
                action = others[-1]
        causes |= dict.fromkeys(felled, Cause(action.by, action))
    return dict(sorted(causes.items()))
