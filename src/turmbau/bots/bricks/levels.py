"""Which bots play at a table."""

from turmbau.base.records import choice
from turmbau.bots.bricks.experts import Experts
from turmbau.bots.bricks.partners import Partners
from turmbau.play.bricks import Briefing, Crew

LEVELS = {"partner": Partners, "expert": Experts}


def crew_for(briefing: Briefing) -> Crew:
    return LEVELS[choice("bot_level", briefing.level, sorted(LEVELS))](briefing)
