"""What is told of a change of seats: to everyone, and to the guest whom it hit."""

from typing import Literal

import msgspec

from turmbau.base.language import marked, tr
from turmbau.games.saving import stand_in_line

Happening = Literal[
    "left",
    "freed",
    "missed",
    "to_bot",
    "back",
    "taken",
    "sat_down",
    "renamed",
    "stands_by",
    "stood_down",
    "joined",
    "engine",
]
_LINES: dict[Happening, str] = {
    "left": marked("{name} has left their seat."),
    "freed": marked("The host has freed {name}’s seat."),
    "missed": marked("{name} was away, so {other} has freed their seat."),
    "to_bot": marked("A bot now plays for {name}."),
    "back": marked("{name} has their seat back."),
    "taken": marked("Someone has taken {name}’s seat, under the name {other}."),
    "sat_down": marked("{name} has sat down."),
    "renamed": marked("{name} is now called {other}."),
    "stands_by": marked("A watcher has become the bystander."),
    "stood_down": marked("There is no bystander any more."),
    "joined": marked("The bystander has joined the game as {name}."),
}
Lost = Literal["seat", "to_bot", "bystanding"]
_BY_THE_HOST: dict[Lost, str] = {
    "seat": marked("The host has freed your seat, so you are watching."),
    "to_bot": marked("The host has handed your seat to a bot. You can take it back."),
    "bystanding": marked("The host has ended your part as the bystander."),
}
_BY_ABSENCE: dict[Lost, str] = {
    "seat": marked("Your seat was freed while you were away, so you are watching."),
    "to_bot": marked("A bot took your seat while you were away. You can take it back."),
    "bystanding": marked("You were away, so you are no longer the bystander."),
}


class News(msgspec.Struct, frozen=True, omit_defaults=True):
    """What everyone at a game is told, even if their page was away at the time."""

    what: Happening
    name: str = ""
    """Of the seat, or of the engine that is missing."""
    other: str = ""

    def line(self) -> str:
        if self.what == "engine":
            return stand_in_line(self.name)
        return tr(_LINES[self.what], name=self.name, other=self.other or tr("a watcher"))


class Loss(msgspec.Struct, frozen=True):
    """It is kept for the browser with that key, until its guest has read it or plays again."""

    key: str
    what: Lost
    was_away: bool

    def line(self) -> str:
        return tr((_BY_ABSENCE if self.was_away else _BY_THE_HOST)[self.what])
