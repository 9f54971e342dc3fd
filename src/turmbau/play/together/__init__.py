"""One table for several people: they build at once, or play the take-out game in turns."""

from turmbau.play.together import commands
from turmbau.play.together.commands import Stage
from turmbau.play.together.game import TableGame
from turmbau.play.together.state import Build, TableSetup, require_small_enough
from turmbau.play.together.stock import MOST_PIECES, READY_MADE, palette, ready_made
from turmbau.play.together.take_out import Reach
from turmbau.play.together.views import Did, Fell, Loss, SharedView, TakeOut, Undid

__all__ = [
    "MOST_PIECES",
    "READY_MADE",
    "Build",
    "Did",
    "Fell",
    "Loss",
    "Reach",
    "SharedView",
    "Stage",
    "TableGame",
    "TableSetup",
    "TakeOut",
    "Undid",
    "commands",
    "palette",
    "ready_made",
    "require_small_enough",
]
