"""Würfelturm. Clients and bots use only the names here, none of which leads to the state."""

# All that is imported here is passed on.
# ruff: noqa: F401
# mypy: implicit-reexport
from turmbau.play.dice import commands
from turmbau.play.dice.column import aim_over, next_die, sound_aim, standing
from turmbau.play.dice.commands import Stage
from turmbau.play.dice.events import DiceEvent, Did, Felled, Restacked, Stacked, Threw, Took
from turmbau.play.dice.giving_way import first_giving_way
from turmbau.play.dice.narration import deed_line, dice_count, event_line, seat_name
from turmbau.play.dice.pacing import MOST_LAG_TICKS
from turmbau.play.dice.setup import DiceSeat, DiceSetup
from turmbau.play.dice.stacking import balanced, placement, play_quickly, set_down
from turmbau.play.dice.steadiness import AIMING_S, FIT_RANGE, STEADINESS_PRESETS, Steadiness, parse_steadiness
from turmbau.play.dice.views import DiceView, Fall
from turmbau.rules.dice import BYSTANDER, DICE, EDITIONS, FEWEST_SEATS, MOST_THROWN, Match
