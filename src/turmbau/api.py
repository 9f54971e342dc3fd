"""Everything that is promised to programs. Use it as `turmbau.NAME`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from turmbau import judge, notebook  # noqa: F401 (it registers how results look)
from turmbau.base.errors import Cancelled, IllegalMove, InputError, SetupError, SimulationError, TurmbauError
from turmbau.base.progress import watching_progress
from turmbau.base.surroundings import set_in_use, using_set
from turmbau.cards.decks import Card, Deck, card, load_deck
from turmbau.games import game
from turmbau.games.game import Game
from turmbau.geometry import loading
from turmbau.judge import Report
from turmbau.physics.impacts import Impact
from turmbau.physics.simulation import Outcome, Simulation, simulate
from turmbau.physics.trajectory import Trajectory
from turmbau.presentation.exporting import save_model
from turmbau.render.camera import Camera
from turmbau.render.picture import Picture, draw, save_picture
from turmbau.render.video import save_video
from turmbau.scene import builders, buildings
from turmbau.scene.actions import Blow, Drag, Place, PullPaper, Push, Remove, Shake, Slap, Throw
from turmbau.scene.builders import ball, block, compound, convex, cylinder
from turmbau.scene.buildings import knocked_down, toppled
from turmbau.scene.file import save_scene
from turmbau.scene.meshes import mesh
from turmbau.scene.model import Scene, Sheet, Table
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import turn
from turmbau.scene.toys import toy
from turmbau.solver import hints, solving
from turmbau.solver.hints import Hint
from turmbau.solver.solving import Solution
from turmbau.studies import running
from turmbau.studies.design import Figure
from turmbau.studies.result import StudyResult
from turmbau.studies.what_if import WhatIf, jitter, whatif

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")


def _with_set_in_use(function: Callable[_Given, _Result], keyword: str = "sizes") -> Callable[_Given, _Result]:
    """Hands the set of `using_set` on as that keyword, which programs then do not see."""

    @wraps(function)
    def public(*arguments: Any, **keywords: Any) -> Any:
        handed: dict[str, Any] = {keyword: set_in_use()}
        return function(*arguments, **keywords, **handed)

    whole = inspect.signature(function)
    shown = [each for each in whole.parameters.values() if each.name != keyword]
    vars(public)["__signature__"] = whole.replace(parameters=shown)
    public.__module__ = __name__  # where pickle looks for it
    return public


brick = _with_set_in_use(builders.brick)
die = _with_set_in_use(builders.die)
square_tower = _with_set_in_use(buildings.square_tower)
round_tower = _with_set_in_use(buildings.round_tower)
jenga_tower = _with_set_in_use(buildings.jenga_tower)
wall = _with_set_in_use(buildings.wall)
pyramid = _with_set_in_use(buildings.pyramid)
corbelled_dome = _with_set_in_use(buildings.corbelled_dome)
domino_run = _with_set_in_use(buildings.domino_run)
load_scene = _with_set_in_use(loading.load_scene)
check = _with_set_in_use(judge.check)
solve = _with_set_in_use(solving.solve)
hint = _with_set_in_use(hints.hint)
new_game = _with_set_in_use(game.new_game)
study = _with_set_in_use(running.study, "_sizes")

__all__ = [
    "Blow",
    "Camera",
    "Cancelled",
    "Card",
    "Deck",
    "Drag",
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
    "SimulationError",
    "Slap",
    "Solution",
    "StudyResult",
    "Table",
    "Throw",
    "Trajectory",
    "TurmbauError",
    "WhatIf",
    "ball",
    "block",
    "brick",
    "card",
    "check",
    "compound",
    "convex",
    "corbelled_dome",
    "cylinder",
    "die",
    "domino_run",
    "draw",
    "hint",
    "jenga_tower",
    "jitter",
    "knocked_down",
    "load_deck",
    "load_scene",
    "mesh",
    "new_game",
    "pyramid",
    "round_tower",
    "save_model",
    "save_picture",
    "save_scene",
    "save_video",
    "simulate",
    "solve",
    "square_tower",
    "study",
    "toppled",
    "toy",
    "turn",
    "using_set",
    "wall",
    "watching_progress",
    "whatif",
]
