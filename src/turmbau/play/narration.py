"""Says in words what happened on the table."""

from collections.abc import Callable

from turmbau.base.language import tr, without_ids
from turmbau.cards.reasons import names
from turmbau.physics.blame import Cause
from turmbau.physics.simulation import Outcome
from turmbau.scene.actions import (
    AnyAction,
    Blow,
    Carry,
    LetGo,
    Place,
    PullPaper,
    Push,
    Remove,
    Shake,
    Shift,
    Slap,
    Throw,
)

_MOST_NAMED = 21


def deed(action: AnyAction | None, named: bool = True) -> str:
    """In the dice game, pieces are not `named`: one die is like another."""
    match action:
        case None:
            return tr("is to blame")
        case Place():
            return tr("placed {id}", id=action.piece.id)
        case Carry():
            return tr("bumped the tower")
        case LetGo():
            return tr("set a die down")
        case Shift():
            return tr("tried to straighten the tower")
        case Throw():
            return tr("threw {id}", id=action.piece.id) if named else tr("threw the dice")
        case Remove():
            return tr("took {target} away", target=action.target)
        case Push():
            return tr("pushed {what}", what=action.target if named else tr("the tower"))
        case Shake():
            return tr("shook the table")
        case Slap():
            return tr("slapped the table")
        case Blow():
            return tr("blew")
        case PullPaper():
            return tr("pulled the paper")


def by_cause(causes: dict[str, Cause | None], told: Callable[[Cause], str]) -> dict[str, list[str]]:
    """The fallen pieces, under the words for their cause."""
    felled: dict[str, list[str]] = {}
    for id in sorted(causes, key=lambda id: (len(id), id)):
        words = told(cause) if (cause := causes[id]) else tr("Nobody is to blame")
        felled.setdefault(words, []).append(id)
    return felled


def plain_blame(causes: dict[str, Cause | None]) -> list[tuple[str, list[str]]]:
    """For players: each line, such as "Ben shook the table: 2 dice fell", with the pieces that it speaks of."""
    return [
        (tr("{cause}: {ids} fell", cause=cause, ids=without_ids(", ".join(ids))), ids)
        for cause, ids in by_cause(causes, lambda cause: f"{cause.by} {without_ids(deed(cause.action))}").items()
    ]


def blame_lines(causes: dict[str, Cause | None]) -> list[str]:
    """One line for each cause, such as "Ben shook the table: d3, d4 fell"."""
    return [
        tr("{cause}: {ids} fell", cause=cause, ids=", ".join(ids) if len(ids) <= _MOST_NAMED else names(ids))
        for cause, ids in by_cause(causes, lambda cause: f"{cause.by} {deed(cause.action)}").items()
    ]


def outcome_lines(outcome: Outcome) -> list[str]:
    """In English, as the command line is."""
    state = "rests" if outcome.at_rest else "is still in motion"
    return [
        *(f"{line}." for line in blame_lines(outcome.causes) or ["Nothing fell"]),
        f"After {outcome.seconds:.2f} s the table {state}. "
        f"The farthest piece moved {outcome.max_drift_mm:.3f} mm. State {outcome.state_hash}, on {outcome.engine}.",
    ]
