"""What is said at each stage of TowerBrix."""

import math
from collections.abc import Sequence
from itertools import takewhile

from turmbau.base.language import capitalized, listing, marked, tr
from turmbau.base.message import for_players
from turmbau.play.bricks import (
    ROUNDS,
    SOLVER,
    BrickView,
    CardView,
    Ending,
    Stage,
    difficulty,
    match_line,
    result_line,
    tower_lines,
    unfinished_line,
)
from turmbau.play.description import piece_line, shape_line
from turmbau.presentation.instructions import Instructions
from turmbau.presentation.rewinding import rewound_line

_STROKE_ADVICE = {
    "slap": marked("Drag over the table to slap it: the longer, the harder. You have one slap."),
    "pull_paper": marked("Drag the paper out: the longer the drag, the faster. You have one try."),
}
_ENDINGS = {
    Ending.WON: marked("The round is won!"),
    Ending.FAILED: marked("The round is lost"),
    Ending.GAVE_UP: marked("The round is lost"),
    Ending.FELL: marked("The round is repeated"),
    Ending.REDRAWN: marked("Nobody could have built this"),
}


def headline(view: BrickView, builder: int | None, how: Instructions) -> tuple[str, str]:
    """A title and a line of advice."""
    match view.stage:
        case Stage.CHOOSE if mix := view.suggested:
            told = tr(
                "Cards: {cards}. Total value: {total}, which is {difficulty}.",
                cards=mix.cards,
                total=mix.total,
                difficulty=tr(difficulty(mix.total)),
            )
            number = tr("Round {number} of {rounds}", number=view.rounds_won + 1, rounds=ROUNDS)
            return number if view.mode == "intro" else tr("Choose the cards"), told
        case Stage.DEALING:
            return tr("Dealing…"), ""
        case Stage.BUILD:
            return _build_title(view), _build_advice(view, builder, how)
        case Stage.SETTLE | Stage.JUDGE:
            return tr("Judging"), tr("Card by card. Green bricks meet it, and pink ones break it.")
        case Stage.FINALE | Stage.PERFORMING:
            return tr("The last step"), tr(_STROKE_ADVICE.get(view.limits.last_step or "", how.pull_brick))
        case Stage.OPEN:
            return tr("Open cards"), _solver_says(view)
        case Stage.RESULT if view.result:
            return tr(_ENDINGS[view.result.ending]), result_line(view.result, view.open_cards)
    return match_line(view), ""


def _build_title(view: BrickView) -> str:
    if view.time_left_s is not None:
        minutes, seconds = divmod(math.ceil(view.time_left_s), 60)
        return tr("Time left: {minutes}:{seconds:02}", minutes=minutes, seconds=seconds)
    return tr("Build the tower") if view.unfinished else tr("Every thumb is up")


def _build_advice(view: BrickView, builder: int | None, how: Instructions) -> str:
    if view.limits.time_s and not all(seat.ready for seat in view.seats):
        return tr("The clock starts once everyone has looked at their cards.")
    if view.bots_wait_for == "reading" and (view.seat is None or not view.table or view.seats[view.seat].ready):
        return tr("The bots wait until everyone has looked at their cards.")
    if builder_bot := next((seat for seat in view.seats if seat.doing == "building"), None):
        return tr("{name} is building. Take any brick, and it makes way.", name=builder_bot.name)
    if not view.table:
        return tr("Read how the tower stands, and raise your thumb if it meets your cards.")
    if not view.facts.pieces and builder is not None:
        return tr(how.begin)
    if view.unfinished == "thumbs" and builder is not None and not view.limits.silent:
        return _thumb_advice(view)
    if view.limits.silent and builder is not None:
        return tr(how.point)
    if view.unfinished:
        reason = unfinished_line(view.unfinished, view.bricks)
        if view.bots_wait_for == "move" and builder is not None:
            return tr("Your move: {reason}.", reason=reason)
        return tr("Anyone may build on: {reason}.", reason=reason)
    if view.demand and not view.demand.holds:
        return tr("The challenge is not met: {why}.", why=for_players(view.demand.reason))
    return tr("Finish, or build on.")


def _thumb_advice(view: BrickView) -> str:
    if any(card.verdict and not card.verdict.holds for card in view.cards):
        stuck = view.bots_wait_for == "move" and not view.bots_invited
        mend = tr("Move a brick so that your cards are met.")
        return " ".join([mend, tr("If you are stuck, let the bots help out.")]) if stuck else mend
    if view.seat is not None and not view.seats[view.seat].thumb:
        return tr("Your cards are met. Raise your thumb.")
    return tr("Not content yet: {names}.", names=listing([seat.name for seat in view.seats if not seat.thumb]))


def _solver_says(view: BrickView) -> str:
    if not view.solution:
        return tr("The solver is looking for a tower…")
    return {
        "solved": tr("Try again with open cards, or watch the solver. The round no longer counts as won."),
        "impossible": tr("These cards contradict each other. You get new ones at no cost."),
        "unknown": tr("The solver found no tower either."),
    }[view.solution.status]


def listed_cards(
    view: BrickView, how: Instructions, peekers: Sequence[int] = ()
) -> tuple[str, Sequence[CardView], str]:
    """A heading, the cards, and a note. `peekers` are the seats that must hold a key to see theirs."""
    if view.stage is Stage.JUDGE or view.rulings:
        return tr("The judging"), view.rulings[::-1], ""
    if view.solution and (conflict := [card for card in view.open_cards if card.id in view.solution.conflict]):
        return tr("The contradiction"), conflict, ""
    about_cards = tr(how.light_cards)
    if view.open_cards:
        return tr("The cards"), view.open_cards, about_cards
    if view.stage is not Stage.BUILD:
        return tr("Cards"), (), ""
    if view.seat is not None:
        heading = tr("{name}’s cards", name=view.seats[view.seat].name)
        return heading, view.cards, about_cards if view.table else tr("The pictures are only examples.")
    keys = [tr("{name}: key {seat}", name=view.seats[seat].name, seat=seat + 1) for seat in peekers]
    look_away = tr("Hold your key, or your seat’s Cards button, while the others look away.\n")
    return tr("Secret cards"), (), "\n".join([look_away, *keys]) if keys else tr("Each card is seen only by its owner.")


def owner_line(view: BrickView, card: CardView) -> str:
    """Where several seats' cards lie together."""
    if card.owner is None:
        return tr("The challenge")
    together = len(view.seats) > 1 and (view.rulings or view.open_cards)
    return tr("{name}’s card", name=view.seats[card.owner].name) if together else ""


def reason_line(view: BrickView, card: CardView) -> str:
    """Why the card is met or not. Empty without a verdict, and while nobody may talk."""
    if not card.verdict or card.owner is None or (view.limits.silent and view.stage is Stage.BUILD):
        return ""
    return capitalized(for_players(card.verdict.reason)) + "."


def blame_text(view: BrickView) -> str:
    return "\n".join(f"{for_players(line)}." for line in view.blame)


def blind_lines(view: BrickView) -> list[str]:
    """All that the blind seat gets in place of the table."""
    return [*blame_text(view).splitlines(), *tower_lines(view.facts, view.sizes)]


def rewound_text(view: BrickView) -> str:
    """Of the last undo, redo or clearing. Empty if there is none, or if it was the solver's."""
    if not view.rewound or view.rewound.seat == SOLVER:
        return ""
    return rewound_line(view.rewound, lambda seat: tr("the solver") if seat == SOLVER else view.seats[seat].name)


def standing_line(view: BrickView) -> str:
    if view.challenge:
        return tr("Challenge {number}: {name}", number=view.challenge.number, name=view.challenge.name)
    earlier = view.attempts[:-1] if view.result and view.result.ending is not Ending.REDRAWN else view.attempts
    failures = len(list(takewhile(lambda attempt: attempt.ending is not Ending.WON, reversed(earlier))))
    number = 1 + sum(attempt.ending is Ending.WON for attempt in earlier)
    parts = [
        tr("Round {number} of {rounds}", number=number, rounds=ROUNDS),
        tr("attempt {number}", number=failures + 1) if failures else "",
        tr("{score} points", score=view.score) if view.mode != "intro" else "",
    ]
    return " · ".join(filter(None, parts))


def tower_line(view: BrickView) -> str:
    return shape_line(view.facts) if view.facts.pieces and not view.limits.silent else ""


def brick_line(view: BrickView, id: str) -> str:
    """How a brick of the tower lies, and what it touches; empty where that may not be told."""
    told = view.stage in (Stage.BUILD, Stage.OPEN) and not view.limits.silent
    return capitalized(for_players(piece_line(id, view.facts.pieces))) if told and id in view.facts.pieces else ""
