"""Says in words what happened on the table."""

from turmbau.geometry.facts import Facts, PieceFacts
from turmbau.physics.blame import Cause
from turmbau.physics.statics import Stability
from turmbau.scene.actions import Action, Blow, Place, PullPaper, Push, Remove, Shake, Slap, Throw


def deed(action: Action | None) -> str:
    match action:
        case None:
            return "is to blame"
        case Place():
            return f"placed {action.piece.id}"
        case Throw():
            return f"threw {action.piece.id}"
        case Remove():
            return f"took {action.target} away"
        case Push():
            return f"pushed {action.target}"
        case Shake():
            return "shook the table"
        case Slap():
            return "slapped the table"
        case Blow():
            return "blew"
        case PullPaper():
            return "pulled the paper"


def blame_lines(causes: dict[str, Cause | None]) -> list[str]:
    """One line for each cause, such as "Ben shook the table: d3, d4 fell"."""
    felled: dict[str, list[str]] = {}
    for id in sorted(causes, key=lambda id: (len(id), id)):
        cause = causes[id]
        told = f"{cause.by} {deed(cause.action)}" if cause else "Nobody is to blame"
        felled.setdefault(told, []).append(id)
    return [f"{cause}: {', '.join(ids)} fell" for cause, ids in felled.items()]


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
