"""What the TowerBrix screen says, and which cards it may show, at each stage."""

import math

from turmbau.cards.decks import Card
from turmbau.play import finales
from turmbau.play.brick_game import BrickGame, Stage
from turmbau.play.brick_round import SILENT, TIME_LIMIT_S, TIMED
from turmbau.play.narration import match_line
from turmbau.rules.bricks import Ending, Mix, difficulty
from turmbau.window.hand_panel import Shown

_FINALE_ADVICE = {
    finales.SLAP: "Set the strength, and click the table beside the tower. You have one slap.",
    finales.PULL_BRICK: "Click a brick that touches the floor and at least 3 bricks. You have one try.",
    finales.PULL_PAPER: "Set the speed, and click the way to pull the paper. You have one try.",
}
_ENDINGS = {
    Ending.WON: "The round is won!",
    Ending.FAILED: "The round is lost",
    Ending.GAVE_UP: "The round is lost",
    Ending.FELL: "The round is repeated",
    Ending.REDRAWN: "Nobody could have built this",
}


def headline(game: BrickGame, mix: Mix) -> tuple[str, str]:
    """A title and a line of advice."""
    match game.stage:
        case Stage.CHOOSE:
            told = f"Cards: {mix.cards}. Total value: {mix.total}, which is {difficulty(mix.total)}."
            return "The next round" if game.setup.mode == "intro" else "Choose the cards", told
        case Stage.DEALING:
            return "Dealing…", ""
        case Stage.BUILD:
            return _build_title(game), _build_advice(game)
        case Stage.JUDGE:
            return "Judging", "Card by card. Green bricks meet it, and pink ones break it."
        case Stage.FINALE:
            return "The last step", _FINALE_ADVICE[game.setup.challenge or 0]
        case Stage.OPEN:
            return "Open cards", _solver_says(game)
        case Stage.RESULT:
            return _ENDINGS[game.ending], game.result
        case Stage.OVER:
            return match_line(game.match), ""


def _build_title(game: BrickGame) -> str:
    if game.setup.challenge == TIMED:
        minutes, seconds = divmod(math.ceil(TIME_LIMIT_S - game.round.elapsed_s), 60)
        return f"Time left: {minutes}:{seconds:02}"
    return "Build the tower" if game.round.unfinished else "Every thumb is up"


def _build_advice(game: BrickGame) -> str:
    round = game.round
    if round.unread:
        return "The clock starts once everyone has looked at their cards."
    if round.held:
        return "A bot is building. Take any brick, and it makes way."
    if not round.table.last_rest.pieces:
        return "Click a brick in the supply, or press N, and then click where it should go."
    if game.setup.challenge == SILENT:
        return "No talking. To point at a brick, move the mouse onto it and press P."
    if reason := round.unfinished:
        return f"Not finished yet: {reason}."
    return (
        f"The challenge is not met: {round.demand.why}."
        if round.demand and not round.demand.holds
        else "Finish, or build on."
    )


def _solver_says(game: BrickGame) -> str:
    if not game.solution:
        return "The solver is looking for a tower…"
    return {
        "solved": "Try again with open cards, or watch the solver. The round no longer counts as won.",
        "impossible": f"These cards contradict each other: {', '.join(card.id for card in game.solution.conflict)}.",
        "unknown": "The solver found no tower either.",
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
        return "Cards", [], ""
    if game.stage is Stage.JUDGE or game.rulings:
        rulings = reversed(game.rulings)
        return "The judging", [Shown(each.card or Card("", "The challenge"), each.verdict) for each in rulings], ""
    if game.stage is not Stage.BUILD or (game.cards_are_open and not round.unread):
        return "The cards", [shown for seat in range(len(round.team)) for shown in hand_of(seat)], ""
    if peeking is not None and not round.team[peeking].bot:
        return f"{round.team[peeking].name}’s cards", hand_of(peeking), "The pictures are only examples."
    keys = [f"{mate.name}: key {seat + 1}" for seat, mate in enumerate(round.team) if not mate.bot]
    return (
        "Secret cards",
        [],
        "\n".join(["Hold your key, or your seat’s Cards button, while the others look away.\n", *keys]) if keys else "",
    )


def guide_step(game: BrickGame, has_peeked: bool) -> str:
    """What a newcomer should do next, in their first round."""
    round = game.round
    if game.match.attempts or game.stage is not Stage.BUILD:
        return ""
    if not has_peeked:
        return "You have one secret card. Hold the Cards button, or key 1, to read it."
    if round.supply and not round.table.last_rest.pieces:
        return "Click a brick at the front, and then the table. Use all eight, so that they touch."
    if round.unfinished:
        return "Move bricks until every thumb is up. If you wait a moment, the bot helps."
    return "Every thumb is up. Press Finished!"
