"""Who felled which piece: found by replaying an episode with fewer actions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from turmbau.physics.episode import Episode, replay
from turmbau.scene.actions import AnyAction, Carry, LetGo, Place, Throw
from turmbau.scene.model import Scene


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
    for count, action in enumerate(actions, 1):
        felled = fallen - causes.keys()
        if felled and count < len(actions):
            felled &= lost_after(actions[:count])
        others = [earlier for earlier in actions[:count] if earlier.by != action.by]
        if felled and others and isinstance(action, Place | LetGo):
            alone = lost_after([earlier for earlier in actions[:count] if earlier.by == action.by])
            if not alone & (felled | {action.piece.id if isinstance(action, Place) else action.target}):
                action = others[-1]
        causes |= dict.fromkeys(felled, Cause(action.by, action))
    return dict(sorted(causes.items()))
