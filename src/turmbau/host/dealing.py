"""What a guest chooses before dealing a round of TowerBrix."""

from collections.abc import Mapping

from turmbau.base.language import tr
from turmbau.host.choices import Field
from turmbau.play.bricks import BrickView, Mix, commands
from turmbau.presentation.bricks.moves import deal_of

_COUNTS = tuple((str(count), str(count)) for count in range(19))


def picked_mix(view: BrickView, picks: Mapping[str, str]) -> Mix:
    suggested = view.suggested or Mix(0)
    return Mix(int(picks.get("twos", suggested.twos)), int(picks.get("threes", suggested.threes)))


def picked_deal(view: BrickView, picks: Mapping[str, str]) -> commands.Deal:
    return deal_of(view, picked_mix(view, picks), int(picks.get("extra_to", 0)))


def deal_fields(view: BrickView, picks: Mapping[str, str]) -> list[Field]:
    if not view.suggested or view.seat is None:
        return []
    mix, fields = picked_mix(view, picks), []
    if view.mode != "intro":
        for name, value, count in (("twos", 2, mix.twos), ("threes", 3, mix.threes)):
            fields.append(Field(name, tr("Cards of value {value}", value=value), str(count), _COUNTS))
    if mix.cards % len(view.seats):
        names = tuple((str(index), seat.name) for index, seat in enumerate(view.seats))
        fields.append(Field("extra_to", tr("Extra cards go first to"), picks.get("extra_to", "0"), names))
    return fields
