"""Würfelturm. Clients use only the names here; the modules are its insides."""

from turmbau.play.dice import commands
from turmbau.play.dice.column import next_die, sound_aim, standing
from turmbau.play.dice.commands import Stage
from turmbau.play.dice.events import Stacked, Threw, Took
from turmbau.play.dice.giving_way import first_giving_way
from turmbau.play.dice.narration import deed_line, dice_count, event_line, fall_lines, seat_name
from turmbau.play.dice.setup import DiceSeat, DiceSetup
from turmbau.play.dice.stacking import PlayedGame, Stacking, placement, play_quickly
from turmbau.play.dice.steadiness import AIMING_S, FIT_RANGE, STEADINESS_PRESETS, Steadiness, parse_steadiness
from turmbau.play.dice.views import DiceView, Fall
from turmbau.rules.dice import BYSTANDER, DICE, EDITIONS, FEWEST_SEATS, MOST_THROWN

__all__ = [
    "AIMING_S",
    "BYSTANDER",
    "DICE",
    "EDITIONS",
    "FEWEST_SEATS",
    "FIT_RANGE",
    "MOST_THROWN",
    "STEADINESS_PRESETS",
    "DiceSeat",
    "DiceSetup",
    "DiceView",
    "Fall",
    "PlayedGame",
    "Stacked",
    "Stacking",
    "Stage",
    "Steadiness",
    "Threw",
    "Took",
    "commands",
    "deed_line",
    "dice_count",
    "event_line",
    "fall_lines",
    "first_giving_way",
    "next_die",
    "parse_steadiness",
    "placement",
    "play_quickly",
    "seat_name",
    "sound_aim",
    "standing",
]  # fmt: skip
