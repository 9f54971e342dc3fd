"""Autosaves the game and the sandbox, and records what the players have achieved."""

from pathlib import Path

from turmbau.base.errors import TurmbauError
from turmbau.base.files import copy_atomically, write_atomically
from turmbau.base.settings import user_file
from turmbau.play.bricks import BrickView
from turmbau.play.bricks.progress import remember
from turmbau.play.saving import Recorder, save_game
from turmbau.scene.file import scene_to_json
from turmbau.scene.model import Scene


def game_autosave() -> Path:
    return user_file("autosave.json")


def sandbox_autosave() -> Path:
    return user_file("sandbox.json")


class Autosave:
    """Each method returns an error to show, but the same one only once: a full disk must not stop the game."""

    def __init__(self) -> None:
        self.recorder: Recorder | None = None
        self._begun = False
        self._sandbox: Scene | None = None
        self._complaints: set[str] = set()

    def begin(self, recorder: Recorder) -> None:
        self.recorder, self._begun = recorder, True

    def keep_game(self) -> Exception | None:
        if not (self.recorder and self.recorder.follow() and self.recorder.saved):
            return None
        try:
            if self._begun and game_autosave().exists():
                copy_atomically(game_autosave(), user_file("autosave-before.json"))
            self._begun = False
            save_game(self.recorder.saved, game_autosave())
            if isinstance(view := self.recorder.game.view(None), BrickView):
                remember(view)
        except TurmbauError as error:
            return self._once(error)
        return None

    def keep_sandbox(self, scene: Scene) -> Exception | None:
        # An empty table must not replace the one that a crash left.
        if scene is self._sandbox or not scene.pieces:
            return None
        self._sandbox = scene
        try:
            write_atomically(sandbox_autosave(), scene_to_json(scene).encode(), make_folder=True)
        except TurmbauError as error:
            return self._once(error)
        return None

    def _once(self, error: Exception) -> Exception | None:
        first = str(error) not in self._complaints
        self._complaints.add(str(error))
        return error if first else None
