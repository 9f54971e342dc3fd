"""Says in words what happened on the table."""

from turmbau.geometry.facts import Facts, PieceFacts
from turmbau.physics.blame import Cause
from turmbau.physics.statics import Stability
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


def deed(action: AnyAction | None, named: bool = True) -> str:
    """In the dice game, pieces are not `named`: one die is like another."""
    match action:
        case None:
            return "is to blame"
        case Place():
            return f"placed {action.piece.id}"
        case Carry():
            return "bumped the tower"
        case LetGo():
            return "set a die down"
        case Shift():
            return "tried to straighten the tower"
        case Throw():
            return f"threw {action.piece.id}" if named else "threw the dice"
        case Remove():
            return f"took {action.target} away"
        case Push():
            return f"pushed {action.target if named else 'the tower'}"
        case Shake():
            return "shook the table"
        case Slap():
            return "slapped the table"
        case Blow():
            return "blew"
        case PullPaper():
            return "pulled the paper"


def _by_cause(causes: dict[str, Cause | None], named: bool) -> dict[str, list[str]]:
    felled: dict[str, list[str]] = {}
    for id in sorted(causes, key=lambda id: (len(id), id)):
        cause = causes[id]
        felled.setdefault(f"{cause.by} {deed(cause.action, named)}" if cause else "Nobody is to blame", []).append(id)
    return felled


def blame_lines(causes: dict[str, Cause | None]) -> list[str]:
    """One line for each cause, such as "Ben shook the table: d3, d4 fell"."""
    return [f"{cause}: {', '.join(ids)} fell" for cause, ids in _by_cause(causes, named=True).items()]


def fall_lines(causes: dict[str, Cause | None], slip: bool) -> list[str]:
    """As `blame_lines`, for the dice game."""
    return [
        f"{cause}: {'it slipped off' if slip else '1 die fell' if len(ids) == 1 else f'{len(ids)} dice fell'}."
        for cause, ids in _by_cause(causes, named=False).items()
    ]


def stability_line(found: Stability) -> str:
    if found.stands is None:
        return "Only the simulation can tell whether it stands"
    if not found.stands:
        return f"It falls: {found.weakest_joint}" if found.weakest_joint else "It falls"
    if not found.weakest_joint:
        return "The table is empty"
    return f"It stands up to a tilt of {found.tilt_margin_deg:.1f}°; then {found.weakest_joint}"


def shape_line(facts: Facts) -> str:
    shape = f"{'one tower' if facts.connected else 'not one tower'}, {'' if facts.symmetric else 'not '}symmetric"
    return f"{facts.height_mm:.1f} mm high, {shape}"


def piece_line(piece: PieceFacts) -> str:
    touched = ["the floor"] * piece.on_floor + list(piece.touches)
    return f"{piece.id}: {piece.orientation}{', topmost' * piece.topmost}; touches {', '.join(touched) or 'nothing'}"


def match_line(match: Match) -> str:
    """How a game of TowerBrix came out."""
    if match.mode == "challenge":
        return "The challenge is mastered!" if match.won else "The challenge is lost."
    if not match.won:
        return f"The game was not finished. Rounds won: {match.rounds_won}."
    if match.mode == "intro":
        return f"Three rounds won in {len(match.attempts)} attempts."
    return f"{match.score} points: {RATINGS[rating(match.score) - 1]}, rating {rating(match.score)} of {len(RATINGS)}."


def tower_lines(facts: Facts) -> list[str]:
    """The whole tower in words, from the floor up, for a player who may not look."""
    pieces = sorted(facts.pieces.values(), key=lambda piece: (not piece.on_floor, piece.top_mm, piece.id))
    lines = [f"{piece_line(piece)}; reaches {piece.top_mm:.0f} mm." for piece in pieces]
    return [f"It is {shape_line(facts)}.", *lines] if lines else ["Nothing has been built yet."]
