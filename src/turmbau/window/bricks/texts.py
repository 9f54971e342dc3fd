"""What the TowerBrix screen says, and which cards it may show, at each stage."""

import math

from turmbau.base.language import marked, tr
from turmbau.cards.decks import Card
from turmbau.play.bricks import finales
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.play.bricks.round import SILENT, TIME_LIMIT_S, TIMED
from turmbau.play.narration import match_line
from turmbau.rules.bricks import Ending, Mix, difficulty
from turmbau.window.bricks.card_list import Shown

_FINALE_ADVICE = {
    finales.SLAP: marked("Set the strength, and click the table beside the tower. You have one slap."),
    finales.PULL_BRICK: marked("Click a brick that touches the floor and at least 3 bricks. You have one try."),
    finales.PULL_PAPER: marked("Set the speed, and click the way to pull the paper. You have one try."),
}
_ENDINGS = {
    Ending.WON: marked("The round is won!"),
    Ending.FAILED: marked("The round is lost"),
    Ending.GAVE_UP: marked("The round is lost"),
    Ending.FELL: marked("The round is repeated"),
    Ending.REDRAWN: marked("Nobody could have built this"),
}


def headline(game: BrickGame, mix: Mix) -> tuple[str, str]:
    """A title and a line of advice."""
    match game.stage:
        case Stage.CHOOSE:
            told = tr(
                "Cards: {cards}. Total value: {total}, which is {difficulty}.",
                cards=mix.cards,
                total=mix.total,
                difficulty=tr(difficulty(mix.total)),
            )
            return tr("The next round") if game.setup.mode == "intro" else tr("Choose the cards"), told
        case Stage.DEALING:
            return tr("Dealing…"), ""
        case Stage.BUILD:
            return _build_title(game), _build_advice(game)
        case Stage.JUDGE:
            return tr("Judging"), tr("Card by card. Green bricks meet it, and pink ones break it.")
        case Stage.FINALE:
            return tr("The last step"), tr(_FINALE_ADVICE[game.setup.challenge or 0])
        case Stage.OPEN:
            return tr("Open cards"), _solver_says(game)
        case Stage.RESULT:
            return tr(_ENDINGS[game.ending]), game.result
        case Stage.OVER:
            return match_line(game.match), ""


def _build_title(game: BrickGame) -> str:
    if game.setup.challenge == TIMED:
        minutes, seconds = divmod(math.ceil(TIME_LIMIT_S - game.round.elapsed_s), 60)
        return tr("Time left: {minutes}:{seconds:02}", minutes=minutes, seconds=seconds)
    return tr("Build the tower") if game.round.unfinished else tr("Every thumb is up")


def _build_advice(game: BrickGame) -> str:
    round = game.round
    if round.unread:
        return tr("The clock starts once everyone has looked at their cards.")
    if round.held:
        return tr("A bot is building. Take any brick, and it makes way.")
    if not round.table.last_rest.pieces:
        return tr("Click a brick in the supply, or press N, and then click where it should go.")
    if game.setup.challenge == SILENT:
        return tr("No talking. To point at a brick, move the mouse onto it and press P.")
    if reason := round.unfinished:
        return tr("Not finished yet: {reason}.", reason=reason)
    return (
        tr("The challenge is not met: {why}.", why=round.demand.why)
        if round.demand and not round.demand.holds
        else tr("Finish, or build on.")
    )


def _solver_says(game: BrickGame) -> str:
    if not game.solution:
        return tr("The solver is looking for a tower…")
    return {
        "solved": tr("Try again with open cards, or watch the solver. The round no longer counts as won."),
        "impossible": tr(
            "These cards contradict each other: {conflict}.",
            conflict=", ".join(card.id for card in game.solution.conflict),
        ),
        "unknown": tr("The solver found no tower either."),
    }[game.solution.status]


def visible_cards(game: BrickGame, peeking: int | None) -> tuple[str, list[Shown], str]:
    """A heading, the cards, and a note. This alone decides what a screen may show of the cards."""
    round = game.round

    def hand_of(seat: int) -> list[Shown]:
        judged = seat != round.blind_seat or round.open
        return [
            Shown(card, verdict if judged else None)
            for card, verdict in zip(round.hands[seat], round.verdicts(seat), strict=True)
        ]

    if game.stage in (Stage.CHOOSE, Stage.DEALING):
        return tr("Cards"), [], ""
    if game.stage is Stage.JUDGE or game.rulings:
        rulings = reversed(game.rulings)
        return (
            tr("The judging"),
            [Shown(each.card or Card("", tr("The challenge")), each.verdict) for each in rulings],
            "",
        )
    if game.stage is not Stage.BUILD or (game.cards_are_open and not round.unread):
        return tr("The cards"), [shown for seat in range(len(round.team)) for shown in hand_of(seat)], ""
    if peeking is not None and not round.team[peeking].bot:
        return (
            tr("{name}’s cards", name=round.team[peeking].name),
            hand_of(peeking),
            tr("The pictures are only examples."),
        )
    keys = [
        tr("{name}: key {seat}", name=mate.name, seat=seat + 1) for seat, mate in enumerate(round.team) if not mate.bot
    ]
    return (
        tr("Secret cards"),
        [],
        "\n".join([tr("Hold your key, or your seat’s Cards button, while the others look away.\n"), *keys])
        if keys
        else "",
    )


def guide_step(game: BrickGame, has_peeked: bool) -> str:
    """What a newcomer should do next, in their first round."""
    round = game.round
    if game.match.attempts or game.stage is not Stage.BUILD:
        return ""
    if not has_peeked:
        return tr("You have one secret card. Hold the Cards button, or key 1, to read it.")
    if round.supply and not round.table.last_rest.pieces:
        return tr("Click a brick at the front, and then the table. Use all eight, so that they touch.")
    if round.unfinished:
        return tr("Move bricks until every thumb is up. If you wait a moment, the bot helps.")
    return tr("Every thumb is up. Press Finished!")
