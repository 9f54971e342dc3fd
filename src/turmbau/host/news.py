"""What everyone at a game is told, even if their page was away at the time."""

from typing import Literal

import msgspec

from turmbau.base.language import marked, tr
from turmbau.games.saving import stand_in_line

Happening = Literal["left", "freed", "to_bot", "back", "taken", "stands_by", "stood_down", "joined", "engine"]
_LINES: dict[Happening, str] = {
    "left": marked("{name} has left their seat."),
    "freed": marked("The host has freed {name}’s seat."),
    "to_bot": marked("A bot now plays for {name}."),
    "back": marked("{name} has their seat back."),
    "taken": marked("Someone has taken {name}’s seat, under the name {other}."),
    "stands_by": marked("A watcher has become the bystander."),
    "stood_down": marked("There is no bystander any more."),
    "joined": marked("The bystander has joined the game as {name}."),
}


def unsaved_line() -> str:
    """Without the error, which names the host's folders."""
    return tr("The host cannot save the game. If it stops now, the latest moves are lost.")


class News(msgspec.Struct, frozen=True, omit_defaults=True):
    what: Happening
    name: str = ""
    """Of the seat, or of the engine that is missing."""
    other: str = ""

    def line(self) -> str:
        if self.what == "engine":
            return stand_in_line(self.name)
        return tr(_LINES[self.what], name=self.name, other=self.other)
