"""Puts Würfelturm's events into words, in the reader's language."""

from collections.abc import Sequence

from turmbau.base.language import marked, tr
from turmbau.physics.blame import Cause
from turmbau.play.dice import events
from turmbau.play.dice.views import SeatView
from turmbau.play.narration import deed
from turmbau.rules.dice import BYSTANDER
from turmbau.scene.actions import AnyAction, Blow, Carry, LetGo, Push, Shake, Shift, Throw

BYSTANDER_NAME = marked("The bystander")
_DEEDS: dict[events.Deed, str] = {
    "begin": marked("{name} begins, by lot."),
    "pass": marked("{name} passes."),
    "straighten": marked("{name} straightens the tower."),
    "push": marked("{name} pushes the tower."),
    "blow": marked("{name} blows."),
    "shake": marked("{name} shakes the table."),
    "slip": marked("{name}'s die slips off."),
    "keep": marked("The tower has moved, so {name}'s die goes back."),
    "join": marked("{name} joins the game."),
    "decline": marked("The bystander declines; the dice are restacked."),
    "win": marked("{name} has no dice left, and wins."),
}
_FELLINGS: dict[type, events.Felling] = {
    Throw: "throw",
    Carry: "bump",
    LetGo: "set_down",
    Shift: "straighten",
    Push: "push",
    Blow: "blow",
    Shake: "shake",
}
_FELLED: dict[events.Felling, str] = {
    "throw": marked("{name} threw the dice: {dice} fell."),
    "bump": marked("{name} bumped the tower: {dice} fell."),
    "set_down": marked("{name} set a die down: {dice} fell."),
    "straighten": marked("{name} tried to straighten the tower: {dice} fell."),
    "push": marked("{name} pushed the tower: {dice} fell."),
    "blow": marked("{name} blew: {dice} fell."),
    "shake": marked("{name} shook the table: {dice} fell."),
    "several": marked("{name} is to blame: {dice} fell."),
}
_TAKES_ALL = marked("{name} takes {dice}: in the English edition, whoever fells dice takes the whole tower.")


def felling_by(cause: Cause | None) -> events.Felling:
    return _FELLINGS.get(type(cause and cause.action), "several")


def seat_name(seat: int, seats: Sequence[SeatView]) -> str:
    return tr(BYSTANDER_NAME) if seat == BYSTANDER else seats[seat].name


def dice_count(count: int) -> str:
    return tr("1 die") if count == 1 else tr("{count} dice", count=count)


def event_line(event: events.DiceEvent, seats: Sequence[SeatView]) -> str:
    if isinstance(event, events.Noted):
        return event.text
    if isinstance(event, events.ThrownAgain):
        return tr("{count} cocked or off the table: thrown again.", count=event.count)
    if isinstance(event, events.Restacked):
        return tr("Nobody is to blame for {dice}: stacked again.", dice=dice_count(event.count))
    name = seat_name(event.seat, seats)
    match event:
        case events.Did():
            return tr(_DEEDS[event.do], name=name)
        case events.Threw():
            miss = "" if event.needed in event.faces else tr(": no {needed}", needed=event.needed)
            return tr("{name} throws {faces}{miss}.", name=name, faces=" ".join(map(str, event.faces)), miss=miss)
        case events.Stacked():
            return tr("{name} stacks the {face}.", name=name, face=event.face)
        case events.Felled():
            return tr(_FELLED[event.how], name=name, dice=dice_count(event.count))
        case events.Took() if event.besides:
            return tr(_TAKES_ALL, name=name, dice=dice_count(event.count))
        case events.Took():
            return tr("{name} takes {dice}.", name=name, dice=dice_count(event.count))


def _actor(by: str) -> str:
    return tr(BYSTANDER_NAME) if by == BYSTANDER_NAME else by


def deed_line(action: AnyAction) -> str:
    does = tr("holds a die") if isinstance(action, Carry) else deed(action)
    return f"{_actor(action.by)} {does}"
