"""Puts Würfelturm's events into words, in the reader's language."""

from collections.abc import Sequence

from turmbau.base.language import marked, tr
from turmbau.play.dice import events
from turmbau.play.dice.views import Fall, SeatView
from turmbau.play.narration import by_cause, deed
from turmbau.rules.dice import BYSTANDER
from turmbau.scene.actions import AnyAction, Carry

BYSTANDER_NAME = marked("The bystander")
_DEEDS: dict[events.Deed, str] = {
    "begin": marked("{name} begins, by lot."),
    "pass": marked("{name} passes."),
    "straighten": marked("{name} straightens the tower."),
    "push": marked("{name} pushes the tower."),
    "blow": marked("{name} blows."),
    "shake": marked("{name} shakes the table."),
    "slip": marked("{name}'s die slips off."),
    "join": marked("{name} joins the game."),
    "decline": marked("The bystander declines; the dice are restacked."),
    "win": marked("{name} has no dice left, and wins."),
}


def seat_name(seat: int, seats: Sequence[SeatView]) -> str:
    return tr(BYSTANDER_NAME) if seat == BYSTANDER else seats[seat].name


def dice_count(count: int) -> str:
    return tr("1 die") if count == 1 else tr("{count} dice", count=count)


def event_line(event: events.DiceEvent, seats: Sequence[SeatView]) -> str:
    if isinstance(event, events.Noted):
        return event.text
    if isinstance(event, events.ThrownAgain):
        return tr("{count} cocked or off the table: thrown again.", count=event.count)
    name = seat_name(event.seat, seats)
    match event:
        case events.Did():
            return tr(_DEEDS[event.do], name=name)
        case events.Threw():
            miss = "" if event.needed in event.faces else tr(": no {needed}", needed=event.needed)
            return tr("{name} throws {faces}{miss}.", name=name, faces=" ".join(map(str, event.faces)), miss=miss)
        case events.Stacked():
            return tr("{name} stacks the {face}.", name=name, face=event.face)
        case events.Took():
            return tr("{name} takes {dice}.", name=name, dice=dice_count(event.count))


def _actor(by: str) -> str:
    return tr(BYSTANDER_NAME) if by == BYSTANDER_NAME else by


def deed_line(action: AnyAction) -> str:
    does = tr("holds a die") if isinstance(action, Carry) else deed(action)
    return f"{_actor(action.by)} {does}"


def fall_lines(fall: Fall) -> list[str]:
    """One line for each cause. Dice are not named, since one is like another."""
    told = marked("{cause}: it slipped off.") if fall.slip else marked("{cause}: {dice} fell.")
    felled = by_cause(fall.collapse.causes, lambda cause: f"{_actor(cause.by)} {deed(cause.action)}")
    return [tr(told, cause=cause, dice=dice_count(len(ids))) for cause, ids in felled.items()]
