"""Says in words what happened on the table."""

from turmbau.base.language import marked, tr
from turmbau.cards.reasons import names
from turmbau.physics.blame import Cause
from turmbau.rules.bricks import RATINGS, Match, rating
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


def _by_cause(causes: dict[str, Cause | None], named: bool) -> dict[str, list[str]]:
    felled: dict[str, list[str]] = {}
    for id in sorted(causes, key=lambda id: (len(id), id)):
        cause = causes[id]
        felled.setdefault(f"{cause.by} {deed(cause.action, named)}" if cause else tr("Nobody is to blame"), []).append(
            id
        )
    return felled


def blame_lines(causes: dict[str, Cause | None]) -> list[str]:
    """One line for each cause, such as "Ben shook the table: d3, d4 fell"."""
    return [
        tr("{cause}: {ids} fell", cause=cause, ids=", ".join(ids) if len(ids) <= _MOST_NAMED else names(ids))
        for cause, ids in _by_cause(causes, named=True).items()
    ]


def dice_count(count: int) -> str:
    return tr("1 die") if count == 1 else tr("{count} dice", count=count)


def fall_lines(causes: dict[str, Cause | None], slip: bool) -> list[str]:
    """As `blame_lines`, for the dice game."""
    told = marked("{cause}: it slipped off.") if slip else marked("{cause}: {dice} fell.")
    return [tr(told, cause=cause, dice=dice_count(len(ids))) for cause, ids in _by_cause(causes, named=False).items()]


def match_line(match: Match) -> str:
    """How a game of TowerBrix came out."""
    if match.mode == "challenge":
        return tr("The challenge is mastered!") if match.won else tr("The challenge is lost.")
    if not match.won:
        return tr("The game was not finished. Rounds won: {rounds_won}.", rounds_won=match.rounds_won)
    if match.mode == "intro":
        return tr("Three rounds won in {attempts} attempts.", attempts=len(match.attempts))
    return tr(
        "{score} points: {title}, rating {rating} of {ratings}.",
        score=match.score,
        title=tr(RATINGS[rating(match.score) - 1]),
        rating=rating(match.score),
        ratings=len(RATINGS),
    )
