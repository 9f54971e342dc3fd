"""What is said and offered at each stage of Würfelturm."""

from collections.abc import Callable

from turmbau.base.language import marked, tr
from turmbau.play.dice import DiceView, Stage, commands, event_line
from turmbau.play.messages import Command
from turmbau.presentation.instructions import Instructions

_BUTTONS: dict[Command, str] = {
    commands.PickUp(): marked("Stack the {needed}"),
    commands.Pass(): marked("Pass"),
    commands.Straighten(): marked("Straighten"),
    commands.Decline(): marked("Decline"),
}


def headline(view: DiceView, seat: int | None, how: Instructions) -> tuple[str, str]:
    """A title and a line. The seat whose turn it is gets advice, and all others get the news."""
    news = event_line(view.events[-1], view.seats)
    if view.fall:
        return tr("The die slips off") if view.fall.slip else tr("Collapse!"), news
    if view.stage is Stage.BYSTANDER:
        may_join = tr("They may join the game with the fallen dice, if a seat is free.")
        return tr("The bystander felled the tower"), may_join
    line = tr(how.dice[view.stage]) if seat == view.turn and view.stage in how.dice else news
    return tr("{name}’s turn", name=view.seats[view.turn].name), line


def buttons(view: DiceView, allows: Callable[[Command], bool]) -> dict[Command, str]:
    """The commands that need nothing but a press, with their texts; the usual one first."""
    return {command: tr(text, needed=view.needed) for command, text in _BUTTONS.items() if allows(command)}
