"""Autosaves the game and the sandbox, and records what the players have achieved."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.files import copy_atomically
from turmbau.base.language import tr
from turmbau.base.settings import user_file
from turmbau.cards.decks import Card
from turmbau.games.saving import Recorder, SavedGame, load_game, save_game
from turmbau.play.bricks import BrickView, Stage
from turmbau.play.bricks.progress import remember
from turmbau.play.dice.saving import SavedDice
from turmbau.play.sandbox import save_with_cards
from turmbau.scene.model import Scene

RETRY_S = 2.0


def game_autosave(folder: str = "") -> Path:
    return user_file(folder) / "autosave.json"


def sandbox_autosave(folder: str = "") -> Path:
    return user_file(folder) / "sandbox.json"


def autosave_is_unfinished(folder: str = "") -> bool:
    """A file that cannot be read counts, so that opening it says what is wrong."""
    if not game_autosave(folder).exists():
        return False
    try:
        saved = load_game(game_autosave(folder)).game
    except TurmbauError:
        return True
    return saved.winner is None if isinstance(saved, SavedDice) else saved.stage != Stage.OVER


@contextmanager
def own_folder() -> Iterator[str]:
    """The first within the user's that no other window saves into: at first "", which is the user's folder itself."""
    for number in count(1):
        folder = "" if number == 1 else f"window-{number}"
        lock = FileLock(user_file(folder) / "window.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            continue
        except OSError:  # saving will fail too, and say why
            pass
        try:
            yield folder
        finally:
            lock.release()
        return


class Chore:
    """A writing that is kept until it succeeds. Its error is returned each time that it is a new one."""

    def __init__(self) -> None:
        self._undone: Callable[[], object] | None = None
        self._complaint = ""

    @property
    def failing(self) -> bool:
        return bool(self._complaint)

    def do(self, write: Callable[[], object]) -> TurmbauError | None:
        """In place of any that is still undone."""
        self._undone = write
        return self.retry()

    def retry(self) -> TurmbauError | None:
        try:
            if self._undone:
                self._undone()
        except OSError as error:  # even asking whether a file exists can fail
            why = tr("{path}: cannot be written: {strerror}", path=error.filename, strerror=error.strerror)
            return self._if_new(InputError(why))
        except TurmbauError as error:
            return self._if_new(error)
        self._undone, self._complaint = None, ""
        return None

    def _if_new(self, error: TurmbauError) -> TurmbauError | None:
        before, self._complaint = self._complaint, str(error)
        return error if self._complaint != before else None


class Autosave:
    """A full disk must not stop the game, so each method returns an error to show, as a `Chore` does."""

    def __init__(self, folder: str = "") -> None:
        self._game_file, self._sandbox_file = game_autosave(folder), sandbox_autosave(folder)
        self.recorder: Recorder | None = None
        self._begun = False
        self._sandbox: Scene | None = None
        self._pinned: tuple[Card, ...] = ()
        self._sandbox_begun = True
        self._game_chore, self._progress_chore, self._sandbox_chore = Chore(), Chore(), Chore()

    @property
    def _chores(self) -> tuple[Chore, ...]:
        return self._game_chore, self._progress_chore, self._sandbox_chore

    @property
    def failing(self) -> bool:
        return any(chore.failing for chore in self._chores)

    @property
    def game_is_unsaved(self) -> bool:
        return self._game_chore.failing

    def retry(self) -> Exception | None:
        errors = [chore.retry() for chore in self._chores]
        return next(filter(None, errors), None)

    def begin(self, recorder: Recorder) -> None:
        self.recorder, self._begun = recorder, True

    def keep_game(self) -> Exception | None:
        if not (self.recorder and self.recorder.follow() and self.recorder.saved):
            return None
        error = self._game_chore.do(partial(self._write_game, self.recorder.saved))
        if isinstance(view := self.recorder.game.view(None), BrickView) and view.won:
            unremembered = self._progress_chore.do(partial(remember, view))
            return error or unremembered
        return error

    def break_off(self) -> Exception | None:
        """The move that is under way cannot be simulated, so the file must not lead into it again."""
        saved, self.recorder = self.recorder.last_move if self.recorder else None, None
        return self._game_chore.do(partial(self._write_game, saved)) if saved else None

    def _write_game(self, saved: SavedGame) -> None:
        if self._begun and self._game_file.exists():
            copy_atomically(self._game_file, self._game_file.with_stem("autosave-before"))
        self._begun = False
        save_game(saved, self._game_file)

    def keep_sandbox(self, scene: Scene, cards: Sequence[Card] = ()) -> Exception | None:
        # An empty table must not replace the one that a crash left.
        if (scene is self._sandbox and tuple(cards) == self._pinned) or not (scene.pieces or cards):
            return None
        self._sandbox, self._pinned = scene, tuple(cards)
        return self._sandbox_chore.do(partial(self._write_sandbox, scene, self._pinned))

    def _write_sandbox(self, scene: Scene, cards: Sequence[Card]) -> None:
        if self._sandbox_begun and self._sandbox_file.exists():
            copy_atomically(self._sandbox_file, self._sandbox_file.with_stem("sandbox-before"))
        self._sandbox_begun = False
        save_with_cards(scene, cards, self._sandbox_file, make_folder=True)
