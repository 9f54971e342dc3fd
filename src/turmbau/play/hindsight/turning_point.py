"""The move with which a collapse became certain, and the table as it would have stayed without it."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from turmbau.base.language import marked
from turmbau.base.progress import report
from turmbau.physics.episode import Episode
from turmbau.play.table import Collapse
from turmbau.scene.actions import AnyAction, Drag, Place, Remove
from turmbau.scene.model import Scene

_WATCHED = 16  # of the fallen pieces; a trial ends as soon as one of them is down


class TurningPoint(NamedTuple):
    move: range
    """Its places among the collapse's actions. None of them, if nobody is to blame."""
    before: Scene
    """At rest after all earlier moves. If nobody is to blame it is the start, which does not stand."""


def moves_in(actions: Sequence[AnyAction]) -> list[range]:
    """The places of the actions that a player does as one, such as a blow to many pieces."""
    firsts = [place for place, action in enumerate(actions) if not (place and _goes_on(actions[place - 1], action))]
    return list(map(range, firsts, [*firsts[1:], len(actions)]))


def _goes_on(action: AnyAction, following: AnyAction) -> bool:
    if action.by != following.by:
        return False
    if isinstance(action, Drag) and isinstance(following, Drag):
        return action.target == following.target
    kinds = {type(action), type(following)}
    return action.at_s == following.at_s and (len(kinds) == 1 or kinds == {Remove, Place})


def turning_point(collapse: Collapse, engine: str | None) -> TurningPoint:
    """Blame names no action of a player who acted alone. Then trials with fewer moves find it."""
    actions, moves = collapse.actions, moves_in(collapse.actions)
    if not (felled := {id for id, cause in collapse.causes.items() if cause}):
        return TurningPoint(range(0), collapse.start)
    blamed = {cause.action for cause in collapse.causes.values() if cause}
    watched = sorted(felled)[:_WATCHED]

    @cache
    def stands_before(number: int) -> Scene | None:
        """The table after the moves before that one; None if these fell any of the pieces already."""
        with Episode(collapse.start, engine=engine) as trial:
            earlier = enumerate(actions[: moves[number].start])
            for _ in trial.playing(earlier, until=lambda trial: _has_lost_any(trial, watched)):
                report(marked("finding who did it"), trial.world.time_s)
            return None if felled & trial.fallen else trial.world.scene

    is_blamed = (any(actions[place] in blamed for place in move) for move in moves)
    guilty = next((number for number, found in enumerate(is_blamed) if found), len(moves) - 1)
    if guilty and not stands_before(guilty):
        guilty = bisect_left(range(guilty), True, 1, key=lambda number: not stands_before(number)) - 1
    # With no earlier move and nothing that fell anyway, the start has rested, and is kept exactly as it was.
    is_start = not guilty and len(felled) == len(collapse.causes)
    return TurningPoint(moves[guilty], collapse.start if is_start else stands_before(guilty) or collapse.start)


def _has_lost_any(trial: Episode, ids: Sequence[str]) -> bool:
    return any(id in trial.world.bodies and trial.are_down_for_good([id]) for id in ids)
