"""Everything that is promised to programs. Use it as `turmbau.NAME`."""

from turmbau.base.errors import IllegalMove, InputError, SetupError, TurmbauError
from turmbau.base.own_set import using_set
from turmbau.cards.decks import Card, Deck, card, load_deck
from turmbau.geometry.loading import load_scene
from turmbau.judge import Report, check
from turmbau.notebook import teach_display
from turmbau.physics.impacts import Impact
from turmbau.physics.simulation import Outcome, Simulation, simulate
from turmbau.physics.trajectory import Trajectory
from turmbau.play.game import Game, new_game
from turmbau.render.camera import Camera
from turmbau.render.model import save_model
from turmbau.render.picture import Picture, draw, save_picture
from turmbau.render.video import save_video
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
from turmbau.studies.what_if import WhatIf, jitter, whatif

__all__ = [
    "Blow",
    "Camera",
    "Card",
    "Deck",
    "Figure",
    "Game",
    "Hint",
    "IllegalMove",
    "Impact",
    "InputError",
    "Outcome",
    "Picture",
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
    "Trajectory",
    "TurmbauError",
    "WhatIf",
    "block",
    "brick",
    "card",
    "check",
    "die",
    "draw",
    "hint",
    "jitter",
    "load_deck",
    "load_scene",
    "new_game",
    "save_model",
    "save_picture",
    "save_scene",
    "save_video",
    "simulate",
    "solve",
    "study",
    "turn",
    "using_set",
    "whatif",
]

teach_display()
