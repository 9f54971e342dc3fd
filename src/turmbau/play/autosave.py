"""Autosaves the game and the sandbox, and records what the players have achieved."""

from collections.abc import Sequence
from pathlib import Path

from turmbau.base.errors import TurmbauError
from turmbau.base.files import copy_atomically
from turmbau.base.settings import user_file
from turmbau.cards.decks import Card
from turmbau.play.bricks import BrickView
from turmbau.play.bricks.progress import remember
from turmbau.play.sandbox import save_with_cards
from turmbau.play.saving import Recorder, save_game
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
        self._pinned: tuple[Card, ...] = ()
        self._sandbox_begun = True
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

    def keep_sandbox(self, scene: Scene, cards: Sequence[Card] = ()) -> Exception | None:
        # An empty table must not replace the one that a crash left.
        if (scene is self._sandbox and tuple(cards) == self._pinned) or not (scene.pieces or cards):
            return None
        self._sandbox, self._pinned = scene, tuple(cards)
        try:
            if self._sandbox_begun and sandbox_autosave().exists():
                copy_atomically(sandbox_autosave(), user_file("sandbox-before.json"))
            self._sandbox_begun = False
            save_with_cards(scene, cards, sandbox_autosave(), make_folder=True)
        except TurmbauError as error:
            return self._once(error)
        return None

    def _once(self, error: Exception) -> Exception | None:
        first = str(error) not in self._complaints
        self._complaints.add(str(error))
        return error if first else None
