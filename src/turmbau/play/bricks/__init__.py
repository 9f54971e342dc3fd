"""TowerBrix. Clients use only the names here; the modules are its insides."""

from turmbau.play.bricks import commands
from turmbau.play.bricks.crew import Briefing, Crew
from turmbau.play.bricks.events import BrickEvent, Dealt, Did, Proposed, towers_proposed
from turmbau.play.bricks.finales import rehearse
from turmbau.play.bricks.narration import match_line, result_line, unfinished_line
from turmbau.play.bricks.progress import Progress, load_progress, remember
from turmbau.play.bricks.round import SOLVER, facts_of
from turmbau.play.bricks.setup import BOT_LEVELS, BrickSetup
from turmbau.play.bricks.stages import AT_WORK, Stage
from turmbau.play.bricks.supply import full_supply
from turmbau.play.bricks.tower_words import tower_lines
from turmbau.play.bricks.views import Awaited, BrickView, CardView, setting_of
from turmbau.play.bricks.watching import play_rounds
from turmbau.rules.bricks import CHALLENGE_TOTALS, RATING_STARTS, RATINGS, ROUNDS, Ending, Mix, difficulty, rating

__all__ = [
    "AT_WORK",
    "BOT_LEVELS",
    "CHALLENGE_TOTALS",
    "RATINGS",
    "RATING_STARTS",
    "ROUNDS",
    "SOLVER",
    "Awaited",
    "BrickEvent",
    "BrickSetup",
    "BrickView",
    "Briefing",
    "CardView",
    "Crew",
    "Dealt",
    "Did",
    "Ending",
    "Mix",
    "Progress",
    "Proposed",
    "Stage",
    "commands",
    "difficulty",
    "facts_of",
    "full_supply",
    "load_progress",
    "match_line",
    "play_rounds",
    "rating",
    "rehearse",
    "remember",
    "result_line",
    "setting_of",
    "tower_lines",
    "towers_proposed",
    "unfinished_line",
]  # fmt: skip
