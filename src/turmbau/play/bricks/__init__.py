"""TowerBrix. Clients use only the names here; the modules are its insides."""

from turmbau.play.bricks import commands
from turmbau.play.bricks.events import Did
from turmbau.play.bricks.experts import MOST_PROPOSALS
from turmbau.play.bricks.narration import match_line, result_line, unfinished_line
from turmbau.play.bricks.progress import Progress, load_progress, remember
from turmbau.play.bricks.setup import BOT_LEVELS, BrickSetup
from turmbau.play.bricks.stages import Stage
from turmbau.play.bricks.tower_words import tower_lines
from turmbau.play.bricks.views import BrickView, CardView
from turmbau.play.bricks.watching import play_rounds
from turmbau.rules.bricks import CHALLENGE_TOTALS, RATING_STARTS, RATINGS, ROUNDS, Ending, Mix, difficulty, rating

__all__ = [
    "BOT_LEVELS", "CHALLENGE_TOTALS", "MOST_PROPOSALS", "RATINGS", "RATING_STARTS", "ROUNDS", "BrickSetup",
    "BrickView", "CardView", "Did", "Ending", "Mix", "Progress", "Stage", "commands", "difficulty", "load_progress",
    "match_line", "play_rounds", "rating", "remember", "result_line", "tower_lines", "unfinished_line",
]  # fmt: skip
