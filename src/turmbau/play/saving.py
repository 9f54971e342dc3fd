"""A game's record, its file, and the way back from it. docs/files.md describes the format."""

from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import msgspec

from turmbau.base.errors import InputError, located
from turmbau.base.language import tr
from turmbau.base.records import choice, load_record, save_record
from turmbau.base.sizes import Sizes
from turmbau.geometry.loading import require_clear
from turmbau.physics.engines import ENGINES, installed_engines
from turmbau.play.bricks import BrickView, result_line
from turmbau.play.bricks.game import BrickGame
from turmbau.play.bricks.saving import SavedBricks, bricks_moment, restore_bricks, store_bricks
from turmbau.play.core import Core
from turmbau.play.dice import DiceView, event_line
from turmbau.play.dice.game import DiceGame
from turmbau.play.dice.saving import SavedDice, dice_moment, restore_dice, store_dice
from turmbau.scene.model import Scene

FORMAT = "turmbau-game"
VERSION = 4
_MOST_BYTES = 64 * 2**20


class RecordedMove(msgspec.Struct, frozen=True):
    told: str
    scene: Scene
    """At rest after the move. It is stored, not simulated anew, so it is the same on any machine."""


class SavedGame(msgspec.Struct, frozen=True):
    sizes: Sizes
    moves: tuple[RecordedMove, ...]
    game: SavedDice | SavedBricks
    engine: str = "pybullet"
    """The one that it was last played on. Version 1 has no such key, and knew only PyBullet."""


class Recorder:
    """Follows a game, and keeps its latest calm state."""

    def __init__(self, game: Core[Any], moves: tuple[RecordedMove, ...] = ()) -> None:
        self.game = game
        self.saved: SavedGame | None = None
        self._moves = moves
        self._moment: object = None
        self._events_told = len(game.view(None).events) if moves else 0

    def follow(self) -> bool:
        """Whether there is a new state to save."""
        game = self.game
        assert isinstance(game, DiceGame | BrickGame)
        moment = dice_moment(game) if isinstance(game, DiceGame) else bricks_moment(game)
        if moment is None or moment == self._moment:
            return False
        self._moment, view = moment, game.view(None)
        assert view.table
        move = RecordedMove(self._told(view, view.table.resting), view.table.resting)
        self._events_told = len(view.events)
        if not self._moves or move.scene != self._moves[-1].scene or move.told not in ("", self._moves[-1].told):
            self._moves = (*self._moves, move)
        stored = store_dice(game) if isinstance(game, DiceGame) else store_bricks(game)
        self.saved = SavedGame(view.sizes, self._moves, stored, game.engine)
        return True

    def keep_only_last(self, moves: int) -> None:
        """So that a game of any length takes bounded memory. Its replay, undo and bots then reach no further back."""
        self._moves = self._moves[-moves:]
        if isinstance(self.game, BrickGame):
            self.game.round.keep_only_last(moves)

    def _told(self, view: DiceView | BrickView, scene: Scene) -> str:
        if isinstance(view, DiceView):
            return " ".join(event_line(event, view.seats) for event in view.events[self._events_told :])
        if view.result and scene.pieces:
            return result_line(view.result, view.open_cards)
        before = set(self._moves[-1].scene.pieces if self._moves else ())
        moved = sorted({piece.id for piece in before ^ set(scene.pieces)})
        return tr("Moved: {moved}.", moved=", ".join(moved)) if moved else ""


def save_game(saved: SavedGame, path: Path) -> None:
    save_record(path, saved, FORMAT, VERSION)


def load_game(path: Path) -> SavedGame:
    saved = load_record(path, SavedGame, FORMAT, VERSION, _MOST_BYTES)
    if not saved.moves:
        raise InputError(tr("{path}: moves is empty", path=path))
    with located(path), located(f"moves[{len(saved.moves) - 1}]"):
        require_clear(saved.moves[-1].scene.tower)
    with located(path):
        return msgspec.structs.replace(saved, engine=choice("engine", saved.engine, ENGINES))


def resume(path: Path, worker: Executor, watched: bool = False) -> Recorder:
    """The game as it was saved. It is played with its own sizes, and on its own engine if that is installed."""
    saved = load_game(path)
    with located(path):
        return restore(saved, worker, watched)


def restore(saved: SavedGame, worker: Executor, watched: bool = False) -> Recorder:
    engine, scene = saved.engine if saved.engine in installed_engines() else None, saved.moves[-1].scene
    if isinstance(saved.game, SavedDice):
        return Recorder(restore_dice(saved.game, scene, worker, engine, watched, saved.sizes), saved.moves)
    return Recorder(restore_bricks(saved.game, scene, worker, engine, watched, saved.sizes), saved.moves)
