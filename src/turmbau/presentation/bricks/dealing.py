"""What the team chooses before dealing a round of TowerBrix. The game keeps that choice, so every screen has it."""

from turmbau.base.language import tr
from turmbau.play.bricks import BrickView, Mix, commands
from turmbau.presentation.parts import Field

_COUNTS = tuple((str(count), str(count)) for count in range(commands.MOST_OF_A_VALUE + 1))


def picked_deal(view: BrickView) -> commands.Deal:
    """Extra cards go to the seat that was picked, and then to those on its left."""
    mix, seats = view.suggested or Mix(0), len(view.seats)
    return commands.Deal(mix.twos, mix.threes, tuple((view.extra_to + step) % seats for step in range(seats)))


def pick_of(field: str, value: str) -> commands.Pick:
    return commands.Pick(**{field: int(value)})


def deal_fields(view: BrickView, seat: int | None) -> list[Field]:
    if not (mix := view.suggested) or seat is None:
        return []
    fields = []
    if view.mode != "intro":
        for name, value, count in (("twos", 2, mix.twos), ("threes", 3, mix.threes)):
            fields.append(Field(name, tr("Cards of value {value}", value=value), str(count), _COUNTS))
    if mix.cards % len(view.seats):
        names = tuple((str(index), mate.name) for index, mate in enumerate(view.seats))
        fields.append(Field("extra_to", tr("Extra cards go first to"), str(view.extra_to), names))
    return fields
