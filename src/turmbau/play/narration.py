"""Says in words what happened on the table."""

from collections import Counter, defaultdict
from collections.abc import Callable

from turmbau.base.language import listing, marked, tr
from turmbau.base.message import Text, first_few, for_players, named, say
from turmbau.physics.blame import Cause
from turmbau.physics.simulation import Outcome
from turmbau.play.rolling import rolled_ball
from turmbau.play.table import Collapse
from turmbau.scene import actions
from turmbau.scene.actions import AnyAction, Carry, Place, Push, Remove, Throw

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


def plain_blame(collapse: Collapse) -> list[tuple[str, list[str]]]:
    """For players: each line, such as "Ben shook the table: 2 dice fell", with the pieces that it speaks of."""
    added = (action.piece for action in collapse.actions if isinstance(action, Place | Throw | Carry))
    pieces = {piece.id: piece for piece in (*collapse.start.pieces, *added)}

    def told(cause: Cause) -> str:
        own = {type(action) for action in collapse.actions if action.by == cause.by}
        if cause.action is None and own == {Push}:
            return " ".join([cause.by, tr("pushed {what}", what=tr("the tower"))])
        return f"{cause.by} {for_players(deed(cause.action, lambda id: named(pieces[id])))}"

    def fallen(ids: list[str]) -> object:
        """Many that have names of their own are only counted."""
        many = named(*(pieces[id] for id in ids))
        is_long = len(ids) > _MOST_NAMED and not all(mention.sort for mention in many.mentions)
        return tr("{count} pieces", count=len(ids)) if is_long else many

    return [
        (for_players(say("{cause}: {ids} fell", cause=cause, ids=fallen(ids))), ids)
        for cause, ids in by_cause(collapse.causes, told).items()
    ]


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
