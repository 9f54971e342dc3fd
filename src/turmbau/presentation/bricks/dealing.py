"""What a screen chooses before dealing a round of TowerBrix. Its `picks` are the values of the fields it has set."""

from collections.abc import Mapping

from turmbau.base.language import tr
from turmbau.play.bricks import BrickView, Mix, commands
from turmbau.presentation.parts import Field

_COUNTS = tuple((str(count), str(count)) for count in range(19))


def picked_mix(view: BrickView, picks: Mapping[str, str]) -> Mix:
    suggested = view.suggested or Mix(0)
    return Mix(int(picks.get("twos", suggested.twos)), int(picks.get("threes", suggested.threes)))


def picked_deal(view: BrickView, picks: Mapping[str, str]) -> commands.Deal:
    """Extra cards go to the seat that was picked, and then to those on its left."""
    mix, first, seats = picked_mix(view, picks), int(picks.get("extra_to", 0)), len(view.seats)
    return commands.Deal(mix.twos, mix.threes, tuple((first + step) % seats for step in range(seats)))


def deal_fields(view: BrickView, picks: Mapping[str, str], seat: int | None) -> list[Field]:
    if not view.suggested or seat is None:
        return []
    mix, fields = picked_mix(view, picks), []
    if view.mode != "intro":
        for name, value, count in (("twos", 2, mix.twos), ("threes", 3, mix.threes)):
            fields.append(Field(name, tr("Cards of value {value}", value=value), str(count), _COUNTS))
    if mix.cards % len(view.seats):
        names = tuple((str(index), mate.name) for index, mate in enumerate(view.seats))
        fields.append(Field("extra_to", tr("Extra cards go first to"), picks.get("extra_to", "0"), names))
    return fields
