"""All that everyone may see of TowerBrix's seats, and what can be signalled from one."""

from collections.abc import Sequence

from turmbau.base.language import marked, tr
from turmbau.play.bricks import BrickView, Stage, commands
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.parts import Allows, Offer, SeatLine

_DOINGS = {"thinking": marked("thinking"), "building": marked("building")}


class MateLine(SeatLine, frozen=True):
    backs: Sequence[int]
    thumb: bool | None
    """None while there is no tower to judge."""
    remark: str


def mate_lines(view: BrickView) -> list[MateLine]:
    return [_mate_line(view, seat) for seat in range(len(view.seats))]


def _mate_line(view: BrickView, seat: int) -> MateLine:
    mate, building = view.seats[seat], view.stage is Stage.BUILD
    reads = tr("reading") if building and not mate.ready else ""
    note = tr(_DOINGS[mate.doing]) if mate.doing else tr("blind") if mate.blind else reads
    thumb = None if view.stage in (Stage.CHOOSE, Stage.DEALING, Stage.RESULT, Stage.OVER) else mate.thumb
    remark = tr("“No!”") if mate.said_no else tr("points") if mate.points_at else ""
    return MateLine(seat, mate.name, seat_paint(seat), note, mate.backs, thumb, remark if building else "")


def signals(view: BrickView, allows: Allows, seat: int) -> list[Offer]:
    up = view.seats[seat].thumb
    offers = (
        Offer(tr("Thumb"), commands.Thumb(not up), on=up, tip=tr("Raise or lower it")),
        Offer(tr("No!"), commands.SayNo(), tip=tr("Object to the last move")),
    )
    return [offer for offer in offers if allows(offer.send)]


def bot_switches(view: BrickView, allows: Allows) -> list[Offer]:
    helps, waits = view.bots_invited, view.bots_paused
    about_help = tr("For this round, they may use any brick, and work on your cards too")
    offers = (
        Offer(tr("The bots help out"), commands.Invite(not helps), on=helps, rare=True, tip=about_help),
        Offer(tr("The bots wait"), commands.PauseBots(not waits), on=waits, rare=True),
    )
    return [offer for offer in offers if view.stage is Stage.BUILD and allows(offer.send)]


def waivers(view: BrickView, allows: Allows, seat: int) -> list[Offer]:
    """One for each card of that seat."""
    name = view.seats[seat].name
    return [
        Offer(
            tr("Waive {name}’s card {index} (value {value})", name=name, index=index + 1, value=value),
            commands.Waive(seat, index),
            rare=True,
            question=tr("Waive this card of {name}’s? The team may waive only one.", name=name),
        )
        for index, value in enumerate(view.seats[seat].backs)
        if view.may_waive and allows(commands.Waive(seat, index))
    ]
