"""Says in words what happened on the table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from turmbau.base.language import listing, marked, tr
from turmbau.base.message import Message, Text, first_few, joined, named, say
from turmbau.physics.blame import Cause
from turmbau.physics.simulation import Outcome
from turmbau.play.rolling import rolled_ball
from turmbau.play.table import Collapse
from turmbau.scene import actions
from turmbau.scene.actions import AnyAction, Carry, Drag, Place, Push, Remove, Throw
from turmbau.scene.pieces import Piece

_MOST_NAMED = 21
_MOST_CAUSES = 8
_PLAIN_DEEDS = {
    Carry: marked("bumped the tower"),
    actions.LetGo: marked("set a die down"),
    actions.Shift: marked("tried to straighten the tower"),
    actions.Shake: marked("shook the table"),
    actions.Slap: marked("slapped the table"),
    actions.Blow: marked("blew"),
    actions.PullPaper: marked("pulled the paper"),
}


def deed(action: AnyAction | None, name: Callable[[str], object] | None = None) -> Text:
    """`name` gives a piece for its id. The dice game has none: one die is like another."""
    match action:
        case None:
            return tr("is to blame")
        case Place():
            return say("placed {id}", id=named(action.piece))
        case Throw() if rolled_ball(action):
            return tr("rolled a ball")
        case Throw():
            return say("threw {id}", id=name(action.piece.id)) if name else tr("threw the dice")
        case Remove():
            return say("took {target} away", target=name(action.target) if name else tr("1 die"))
        case Push():
            return say("pushed {what}", what=name(action.target) if name else tr("the tower"))
        case Drag():
            return say("drew {what} by hand", what=name(action.target) if name else tr("the tower"))
    return tr(_PLAIN_DEEDS[type(action)])


def by_cause(causes: dict[str, Cause | None], told: Callable[[Cause], str]) -> dict[str, list[str]]:
    """The fallen pieces, under the words for their cause."""
    felled: dict[str, list[str]] = {}
    words: dict[Cause | None, str] = {None: tr("Nobody is to blame")}
    for id in sorted(causes, key=lambda id: (len(id), id)):
        if (cause := causes[id]) and cause not in words:
            words[cause] = told(cause)
        felled.setdefault(words[cause], []).append(id)
    return felled


def pieces_in(collapse: Collapse) -> dict[str, Piece]:
    """All that took part, by id."""
    added = (action.piece for action in collapse.actions if isinstance(action, Place | Throw | Carry))
    return {piece.id: piece for piece in (*collapse.start.pieces, *added)}


def move_line(move: Sequence[AnyAction], pieces: Mapping[str, Piece]) -> Message:
    """Such as "Ben pushed plank-3", for actions that one player does as one."""
    last = move[-1]
    if isinstance(last, Push | Remove):
        targets = named(*(pieces[each.target] for each in move if isinstance(each, Push | Remove)))
        return joined([last.by, deed(last, lambda _: targets)], " ")
    if isinstance(last, Place):
        placed = named(*(each.piece for each in move if isinstance(each, Place)))
        return joined([last.by, say("placed {id}", id=placed)], " ")
    return joined([last.by, deed(last, lambda id: named(pieces[id]))], " ")


def plain_blame(collapse: Collapse) -> list[tuple[Message, list[str]]]:
    """Each line, such as "Ben shook the table: d3 and d4 fell", with the pieces that fell."""
    pieces = pieces_in(collapse)

    def told(cause: Cause) -> Message:
        if cause.action:
            return move_line([cause.action], pieces)
        own = [action for action in collapse.actions if action.by == cause.by]
        kinds = set(map(type, own))
        if kinds <= {Place, Remove} and len({action.at_s for action in own}) == 1:  # a selection, changed at once
            return move_line(own, pieces)
        if kinds == {Push}:
            return joined([cause.by, tr("pushed {what}", what=tr("the tower"))], " ")
        return joined([cause.by, tr("moved pieces by hand") if kinds == {Drag} else deed(None)], " ")

    without_cause: Text = tr("Nobody is to blame")
    if collapse.set_up:
        without_cause = joined([collapse.set_up[0], tr(collapse.set_up[1])], " ")

    def line(ids: list[str]) -> Message:
        culprit = told(cause) if (cause := collapse.causes[ids[0]]) else without_cause
        return say("{cause}: {ids} fell", cause=culprit, ids=named(*(pieces[id] for id in ids)))

    return [(line(ids), ids) for ids in by_cause(collapse.causes, lambda cause: str(told(cause))).values()]


def outcome_lines(outcome: Outcome) -> list[str]:
    """Such as "Ben shook the table: d3, d4 fell". In English, as the command line is."""
    felled = by_cause(outcome.causes, lambda cause: f"{cause.by} {deed(cause.action, str)}")
    falls = [_fall_line(cause, ids) for cause, ids in felled.items()]
    if len(falls) > _MOST_CAUSES:
        falls = _falls_by_player(outcome)
    if len(outcome.causes) > _MOST_NAMED:
        falls.insert(0, f"{len(outcome.causes):,} of {len(outcome.scene.tower):,} pieces fell.")
    state = "rests" if outcome.at_rest else "is still in motion"
    return [
        *(falls or ["Nothing fell."]),
        f"After {outcome.seconds:.2f} s the table {state}. "
        f"The farthest piece moved {outcome.max_drift_mm:.3f} mm. State {outcome.state_hash}, on {outcome.engine}.",
    ]


def _fall_line(cause: str, ids: list[str]) -> str:
    return f"{cause}: {', '.join(ids) if len(ids) <= _MOST_NAMED else listing(first_few(ids))} fell."


def _falls_by_player(outcome: Outcome) -> list[str]:
    """A line for each of those who felled the most, with the worst that they did."""
    deeds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cause in filter(None, outcome.causes.values()):
        deeds[cause.by][str(deed(cause.action, str))] += 1
    told = {
        by: f"{by} {own.most_common(1)[0][0]}" + f", and did {len(own) - 1:,} more" * (len(own) > 1)
        for by, own in deeds.items()
    }
    felled = sorted(by_cause(outcome.causes, lambda cause: told[cause.by]).items(), key=lambda each: -len(each[1]))
    lines = [_fall_line(cause, ids) for cause, ids in felled[:_MOST_CAUSES]]
    others = [id for _, ids in felled[_MOST_CAUSES:] for id in ids]
    return [*lines, _fall_line("Through other causes", others)] if others else lines
