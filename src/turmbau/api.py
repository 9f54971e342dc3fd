"""Everything that is promised to programs. Use it as `turmbau.NAME`."""

from turmbau.base.errors import IllegalMove, InputError, SetupError, TurmbauError
from turmbau.cards.decks import Card, Deck, card, load_deck
from turmbau.geometry.loading import load_scene
from turmbau.judge import Report, check
from turmbau.physics.simulation import Outcome, Simulation, simulate
from turmbau.play.game import Game, new_game
from turmbau.render.model import save_model
from turmbau.render.picture import save_picture
from turmbau.scene.actions import Blow, Place, PullPaper, Push, Remove, Shake, Slap, Throw
from turmbau.scene.file import save_scene
from turmbau.scene.model import Scene, Sheet, Table
from turmbau.scene.pieces import Piece, block, brick, die
from turmbau.scene.rotations import turn
from turmbau.solver.hints import Hint, hint
from turmbau.solver.solving import Solution, solve
from turmbau.studies.design import Figure
from turmbau.studies.result import StudyResult
from turmbau.studies.running import study

__all__ = [
    "Blow",
    "Card",
    "Deck",
    "Figure",
    "Game",
    "Hint",
    "IllegalMove",
    "InputError",
    "Outcome",
    "Piece",
    "Place",
    "PullPaper",
    "Push",
    "Remove",
    "Report",
    "Scene",
    "SetupError",
    "Shake",
    "Sheet",
    "Simulation",
    "Slap",
    "Solution",
    "StudyResult",
    "Table",
    "Throw",
    "TurmbauError",
    "block",
    "brick",
    "card",
    "check",
    "die",
    "hint",
    "load_deck",
    "load_scene",
    "new_game",
    "save_model",
    "save_picture",
    "save_scene",
    "simulate",
    "solve",
    "study",
    "turn",
]
