"""What follows a game: the same one again, or another in its place."""

from dataclasses import replace
from typing import Any

from turmbau.base.errors import TurmbauError
from turmbau.play.autosave import game_autosave
from turmbau.play.bricks import Stage
from turmbau.play.bricks.game import BrickGame
from turmbau.play.core import Core
from turmbau.play.dice import DiceSetup
from turmbau.play.dice.game import DiceGame
from turmbau.play.dice.saving import SavedDice
from turmbau.play.saving import load_game
from turmbau.play.starting import Setup


def rematch(game: Core[Any]) -> Setup:
    """The same seats and rules, with new luck."""
    if isinstance(game, BrickGame):
        return replace(game.setup, seed=None)
    assert isinstance(game, DiceGame)
    return DiceSetup(tuple(game.seats), game.state.edition, game.allows_mischief, sizes=game.sizes)


def autosave_is_unfinished(folder: str = "") -> bool:
    """A file that cannot be read counts, so that opening it says what is wrong."""
    if not game_autosave(folder).exists():
        return False
    try:
        saved = load_game(game_autosave(folder)).game
    except TurmbauError:
        return True
    return saved.winner is None if isinstance(saved, SavedDice) else saved.stage != Stage.OVER
