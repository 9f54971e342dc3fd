"""TowerBrix. Clients and bots use only the names here, none of which leads to the state."""

# All that is imported here is passed on.
# ruff: noqa: F401
# mypy: implicit-reexport
from turmbau.play.bricks import commands
from turmbau.play.bricks.commands import AT_WORK, Stage
from turmbau.play.bricks.crew import Briefing, Crew, play_rounds
from turmbau.play.bricks.events import SOLVER, BrickEvent, Dealt, Did, Proposed, towers_proposed
from turmbau.play.bricks.finales import rehearse
from turmbau.play.bricks.narration import match_line, result_line, unfinished_line
from turmbau.play.bricks.progress import Progress, load_progress, progress_path, remember
from turmbau.play.bricks.setup import BrickSetup, full_supply
from turmbau.play.bricks.tower_words import tower_lines
from turmbau.play.bricks.views import Awaited, BrickView, CardView, facts_of, setting_of
from turmbau.rules.bricks import CHALLENGE_TOTALS, RATING_STARTS, RATINGS, ROUNDS, Ending, Mix, difficulty, rating
