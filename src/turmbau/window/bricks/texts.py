"""What the TowerBrix screen says at each stage."""

import math
from collections.abc import Sequence

from turmbau.base.language import marked, tr
from turmbau.play.bricks import (
    BrickView,
    CardView,
    Ending,
    Mix,
    Stage,
    difficulty,
    match_line,
    result_line,
    unfinished_line,
)

_FINALE_ADVICE = {
    "slap": marked("Set the strength, and click the table beside the tower. You have one slap."),
    "pull_brick": marked("Click a brick that touches the floor and at least 3 bricks. You have one try."),
    "pull_paper": marked("Set the speed, and click the way to pull the paper. You have one try."),
}
_ENDINGS = {
    Ending.WON: marked("The round is won!"),
    Ending.FAILED: marked("The round is lost"),
    Ending.GAVE_UP: marked("The round is lost"),
    Ending.FELL: marked("The round is repeated"),
    Ending.REDRAWN: marked("Nobody could have built this"),
}


def headline(view: BrickView, mix: Mix, builder: int | None) -> tuple[str, str]:
    """A title and a line of advice."""
    match view.stage:
        case Stage.CHOOSE:
            told = tr(
                "Cards: {cards}. Total value: {total}, which is {difficulty}.",
                cards=mix.cards,
                total=mix.total,
                difficulty=tr(difficulty(mix.total)),
            )
            return tr("The next round") if view.mode == "intro" else tr("Choose the cards"), told
        case Stage.DEALING:
            return tr("Dealing…"), ""
        case Stage.BUILD:
            return _build_title(view), _build_advice(view, builder)
        case Stage.SETTLE | Stage.JUDGE:
            return tr("Judging"), tr("Card by card. Green bricks meet it, and pink ones break it.")
        case Stage.FINALE | Stage.PERFORMING:
            return tr("The last step"), tr(_FINALE_ADVICE[view.limits.last_step or ""])
        case Stage.OPEN:
            return tr("Open cards"), _solver_says(view)
        case Stage.RESULT if view.result:
            return tr(_ENDINGS[view.result.ending]), result_line(view.result)
    return match_line(view), ""


def _build_title(view: BrickView) -> str:
    if view.time_left_s is not None:
        minutes, seconds = divmod(math.ceil(view.time_left_s), 60)
        return tr("Time left: {minutes}:{seconds:02}", minutes=minutes, seconds=seconds)
    return tr("Build the tower") if view.unfinished else tr("Every thumb is up")


def _build_advice(view: BrickView, builder: int | None) -> str:
    if not all(seat.ready for seat in view.seats):
        return tr("The clock starts once everyone has looked at their cards.")
    if any(seat.doing == "building" for seat in view.seats):
        return tr("A bot is building. Take any brick, and it makes way.")
    if not view.facts.pieces and view.table and builder is not None:
        return tr("Click a brick in the supply, or press N, and then click where it should go.")
    if view.limits.silent:
        return tr("No talking. To point at a brick, move the mouse onto it and press P.")
    if view.unfinished:
        return tr("Not finished yet: {reason}.", reason=unfinished_line(view.unfinished, view.bricks))
    if view.demand and not view.demand.holds:
        return tr("The challenge is not met: {why}.", why=view.demand.why)
    return tr("Finish, or build on.")


def _solver_says(view: BrickView) -> str:
    if not view.solution:
        return tr("The solver is looking for a tower…")
    return {
        "solved": tr("Try again with open cards, or watch the solver. The round no longer counts as won."),
        "impossible": tr(
            "These cards contradict each other: {conflict}.",
            conflict=", ".join(view.solution.conflict),
        ),
        "unknown": tr("The solver found no tower either."),
    }[view.solution.status]


def listed_cards(view: BrickView) -> tuple[str, Sequence[CardView], str]:
    """A heading, the cards, and a note."""
    if view.stage is Stage.JUDGE or view.rulings:
        return tr("The judging"), view.rulings[::-1], ""
    if view.open_cards:
        return tr("The cards"), view.open_cards, ""
    if view.stage is not Stage.BUILD:
        return tr("Cards"), (), ""
    if view.seat is not None:
        return tr("{name}’s cards", name=view.seats[view.seat].name), view.cards, tr("The pictures are only examples.")
    keys = [
        tr("{name}: key {seat}", name=seat.name, seat=key) for key, seat in enumerate(view.seats, 1) if not seat.bot
    ]
    how = tr("Hold your key, or your seat’s Cards button, while the others look away.\n")
    return tr("Secret cards"), (), "\n".join([how, *keys]) if keys else ""


def guide_step(view: BrickView) -> str:
    """What a newcomer should do next, in their first round."""
    if view.attempts or view.stage is not Stage.BUILD:
        return ""
    if not view.facts.pieces:
        return tr("Your secret card is on the right. Click a brick at the front, and then the table. Use all eight.")
    if view.unfinished:
        return tr("Move bricks until every thumb is up. If you wait a moment, the bot helps.")
    return tr("Every thumb is up. Press Finished!")
