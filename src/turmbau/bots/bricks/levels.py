"""Which bots can play at a table. The window, the lobby and the command line all offer those that are listed here."""

from collections.abc import Callable
from typing import NamedTuple

from turmbau.base.language import marked
from turmbau.base.records import choice
from turmbau.bots.bricks.experts import Experts
from turmbau.bots.bricks.partners import Partners
from turmbau.play.bricks import Briefing, Crew


class Level(NamedTuple):
    crew: Callable[[Briefing], Crew]
    text: str


LEVELS = {
    "partner": Level(Partners, marked("Partners: one change at a time, for their own cards")),
    "expert": Level(Experts, marked("Experts: they build whole towers for everyone")),
}


def crew_for(briefing: Briefing) -> Crew:
    return LEVELS[choice("bot_level", briefing.level, sorted(LEVELS))].crew(briefing)
