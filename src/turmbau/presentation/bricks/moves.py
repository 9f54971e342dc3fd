"""TowerBrix's status: which commands get a button, and which of them need a second thought."""

from collections.abc import Sequence

from turmbau.base.language import marked, tr
from turmbau.base.message import for_players
from turmbau.play.bricks import BrickView, Ending, Stage, commands
from turmbau.play.building import Clear, Redo, Rewinding, Undo
from turmbau.play.messages import Command, GoOn, name_of
from turmbau.presentation.bricks.dealing import deal_fields, picked_deal
from turmbau.presentation.bricks.texts import blame_text, headline
from turmbau.presentation.instructions import Instructions
from turmbau.presentation.parts import Allows, Offer, Status
from turmbau.presentation.rewinding import question_before

_REWINDINGS: dict[type[Rewinding], str] = {Undo: marked("Undo"), Redo: marked("Redo"), Clear: marked("Clear")}
_OTHERS: dict[Command, str] = {
    commands.ShowSolution(): marked("Watch the solver"),
    commands.AskHint(): marked("Hint"),
    Undo(): _REWINDINGS[Undo],
    Clear(): _REWINDINGS[Clear],
    commands.GiveUp(): marked("Give up"),
}


def status(view: BrickView, allows: Allows, seats_here: Sequence[int], how: Instructions) -> Status:
    """`seats_here` are those that play at this screen."""
    seat = next(iter(seats_here), None)
    title, advice = headline(view, seat, how)
    news = for_players(view.hint.text) if view.hint else title if view.result else ""
    banner = "\n".join(filter(None, [news, blame_text(view)]))
    return Status(title, advice, _offers(view, allows, picked_deal(view), seats_here), banner, deal_fields(view, seat))


def rewinding_offer(view: BrickView, kind: type[Rewinding], seats_here: Sequence[int]) -> Offer:
    """It asks before it removes the work of a person at another screen, and is then meant only for this table."""
    elsewhere = [seat for seat, mate in enumerate(view.seats) if not mate.bot and seat not in seats_here]
    command = kind(view.changes if elsewhere else None)
    names = [view.seats[seat].name for seat in view.at_stake[name_of(kind)] if seat in elsewhere]
    return Offer(tr(_REWINDINGS[kind]), command, question=question_before(command, names), rare=kind is not Undo)


def _offers(view: BrickView, allows: Allows, deal: commands.Deal, seats_here: Sequence[int]) -> list[Offer]:
    alone = sum(not seat.bot for seat in view.seats) == 1
    awaited = len(seats_here) == 1 and (view.limits.time_s or view.seats[seats_here[0]].blind or not alone)
    if awaited and allows(commands.Ready()):
        text = tr("Start the clock") if view.limits.time_s and alone else tr("I have read my cards")
        return [Offer(text, commands.Ready(), usual=not view.limits.time_s)]
    ends = view.won or (view.challenge and view.result and view.result.ending not in (Ending.FELL, Ending.REDRAWN))
    onward: dict[Command, str] = {
        deal: marked("Deal"),
        commands.JudgeNext(): marked("Next card") if view.unjudged else marked("Go on"),
        commands.Finish(): marked("Finished!"),
        GoOn(): marked("See the result") if ends else marked("Go on"),
    }
    # These stay while they would be refused, and say why, so that no other button slides under the pointer.
    changes = () if view.limits.bricks_stay or not view.table else (Undo(), Clear())
    staying = {Stage.CHOOSE: [deal], Stage.BUILD: [commands.Finish(), *changes], Stage.OPEN: [GoOn(), *changes]}
    kept = staying.get(view.stage, []) if seats_here else []
    offers = []
    for command, text in (onward | _OTHERS).items():
        if not ((allowed := allows(command)) or command in kept):
            continue
        if isinstance(command, Rewinding):
            offers.append(rewinding_offer(view, type(command), seats_here))
        else:
            question = _question_before(command, view) if allowed else None
            rare = command == commands.GiveUp() and view.stage is not Stage.FINALE
            offers.append(Offer(tr(text), command, usual=command in onward, question=question, rare=rare))
    return offers


def _question_before(command: Command, view: BrickView) -> str | None:
    """For a command that would lose the round."""
    if command == commands.GiveUp():
        if view.stage is Stage.FINALE:
            return tr("Give up? Without its last step, the challenge is lost.")
        return tr("Give up this round? All the cards are then shown, and it cannot be won any more.")
    if command != commands.Finish():
        return None
    if view.demand and not view.demand.holds:
        return tr("The challenge is not met: {why}. Finish, and lose it?", why=for_players(view.demand.reason))
    if any(card.verdict and not card.verdict.holds for card in view.cards):
        return tr("One of your cards is not met. Finish, and lose the round?")
    return None
