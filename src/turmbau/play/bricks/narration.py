"""Puts TowerBrix's results into words, in the reader's language."""

from collections.abc import Sequence

from turmbau.base.language import capitalized, marked, tr
from turmbau.base.message import Message, Text, for_players, joined, named, say
from turmbau.physics.blame import Cause
from turmbau.play.bricks.events import Reason, Result
from turmbau.play.bricks.finales import FEWEST_FELLED, MOST_LEFT_ON_FLOOR
from turmbau.play.bricks.views import BrickView, CardView, Unfinished
from turmbau.play.narration import by_cause, deed, pieces_in
from turmbau.play.table import Collapse
from turmbau.rules.bricks import RATINGS
from turmbau.scene.actions import AnyAction, Shift
from turmbau.scene.pieces import bricks_called

_REASONS: dict[Reason, str] = {
    "met": marked("Every card is met."),
    "unmet": marked("Not met: {about}."),
    "fell": marked("The tower fell while it was being judged."),
    "time_up": marked("The time is up."),
    "fell_for_good": marked("Bricks fell, and none may be moved again."),
    "contradictory": marked("These cards contradict each other, so new ones are drawn at no cost."),
    "gave_up": marked("The team gave up."),
    "skipped": marked("The last step was not done."),
    "slapped": marked("On the floor after the slap: {on_floor}. It needs at least {least}."),
    "pulled": marked("On the floor after the pull: {on_floor}. At most {most} may be."),
    "rode_along": marked("The tower rode along on the paper."),
    "shifted": marked("The rest of the tower did not stay where it was when {about} came out."),
    "stuck": marked("{about} is stuck."),
    "slid_out": marked("{about} is out, and the rest stands."),
    "noted": "{about}",
}
_ABOUT_A_BRICK = ("shifted", "stuck", "slid_out")


def result_line(result: Result, cards: Sequence[CardView] | None = None) -> str:
    """Given the round's cards, it is for players, and names no card or brick by its id."""
    about: object
    if result.reason in _ABOUT_A_BRICK:
        about = bricks_called(*result.about)
    else:
        texts = {card.id: tr("“{text}”", text=card.text.rstrip(".")) for card in cards or ()}
        about = ", ".join(texts.get(id) or id or tr("the challenge") for id in result.about)
    line = say(
        _REASONS[result.reason], about=about, on_floor=result.on_floor, least=FEWEST_FELLED, most=MOST_LEFT_ON_FLOOR
    )
    told = str(line) if cards is None else capitalized(for_players(line))
    if not result.points:
        return told
    summed = marked("{told} {value} for the cards + {bonus} bonus = {points} points.")
    return tr(summed, told=told, value=result.points - result.bonus, bonus=result.bonus, points=result.points)


def blame_lines(collapse: Collapse) -> tuple[Message, ...]:
    """One for each cause, such as "Ben took red away: 2 blues fell"."""
    pieces = pieces_in(collapse)

    def did(action: AnyAction) -> Text:
        if isinstance(action, Shift):
            return say("slid {brick} out", brick=named(pieces[action.target]))
        return deed(action, lambda id: named(pieces[id]))

    def told(cause: Cause | None) -> Text:
        if not cause:
            set_up = collapse.set_up
            return joined([set_up[0], tr(set_up[1])], " ") if set_up else tr("Nobody is to blame")
        actions = [cause.action] if cause.action else [each for each in collapse.actions if each.by == cause.by]
        return joined([cause.by, joined(map(did, actions))], " ")

    return tuple(
        say("{cause}: {ids} fell", cause=told(collapse.causes[ids[0]]), ids=named(*(pieces[id] for id in ids)))
        for ids in by_cause(collapse.causes, lambda cause: str(told(cause))).values()
    )


def unfinished_line(unfinished: Unfinished, bricks: str) -> str:
    if unfinished == "bricks":
        wanted = tr("all eight bricks") if bricks == "green" else tr("a brick of each of the five colours")
        return tr("it must be one tower with {wanted}", wanted=wanted)
    return tr("a brick is still in the hand") if unfinished == "held" else tr("not every thumb is up")


def match_line(view: BrickView) -> str:
    """How a game came out."""
    if view.challenge:
        return tr("The challenge is mastered!") if view.won else tr("The challenge is lost.")
    if not view.won:
        return tr("The game was not finished. Rounds won: {rounds_won}.", rounds_won=view.rounds_won)
    if view.rating is None and len(view.attempts) == view.rounds_won:
        return tr("Three rounds won, each at the first try.")
    if view.rating is None:
        return tr("Three rounds won in {attempts} attempts.", attempts=len(view.attempts))
    rated = marked("{score} points: {title}, rating {rating} of {ratings}.")
    return tr(rated, score=view.score, title=tr(RATINGS[view.rating - 1]), rating=view.rating, ratings=len(RATINGS))
