"""The moves that TowerBrix offers as buttons, at each stage."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from turmbau.base.language import tr
from turmbau.play.bricks.game import BrickGame, Stage
from turmbau.play.bricks.round import NO_MOVING, SILENT
from turmbau.window.widgets.offers import Offer


@dataclass(frozen=True, kw_only=True)
class ScreenMoves:
    """Those that need more than the game itself."""

    again: Callable[[], object]
    leave: Callable[[], object]
    deal: Callable[[], object]
    undo: Callable[[], object]
    clear: Callable[[], object]
    give_up: Callable[[], object]
    watch_solver: Callable[[], object]


def offers_for(game: BrickGame, moves: ScreenMoves, table_covered: bool) -> list[Offer]:
    round = game.round
    if game.stage is Stage.OVER:
        return [(tr("Play again"), moves.again), (tr("Start screen"), moves.leave)]
    if all(mate.bot for mate in round.team):
        return []
    hint: list[Offer] = [(tr("Hint"), game.ask_hint)] * (game.cards_are_open and round.challenge != SILENT)
    match game.stage:
        case Stage.CHOOSE:
            return [(tr("Deal"), moves.deal)]
        case Stage.BUILD if round.unread and game.cards_are_open:
            return [(tr("Show the cards, and start"), partial(round.read, 0))]
        case Stage.BUILD:
            changes: list[Offer] = [(tr("Undo"), moves.undo), (tr("Clear"), moves.clear)]
            may_change = round.challenge != NO_MOVING and not table_covered
            return [(tr("Finished!"), game.declare), *hint, *changes * may_change, (tr("Give up"), moves.give_up)]
        case Stage.JUDGE:
            return [(tr("Next card") if game.cards_left_to_judge else tr("Go on"), game.judge_next)]
        case Stage.FINALE:
            return [] if round.table.moving else [(tr("Give up"), game.give_up)]
        case Stage.OPEN:
            watch: list[Offer] = [(tr("Watch the solver"), moves.watch_solver)]
            return [(tr("Go on"), game.go_on), *watch * bool(game.solution and game.solution.scene), *hint]
        case Stage.RESULT:
            return [(tr("Go on"), game.go_on)]
    return []
