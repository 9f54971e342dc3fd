"""Autosaves the game and the sandbox, and records what the players have achieved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
from turmbau.play.bricks import BrickView, Stage, remember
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
def first_free_folder(folders: Iterable[Path], lock_name: str, insist: bool = True) -> Iterator[Path]:
    """The first that no other process has locked. One that cannot be locked is refused if we `insist`, or else used."""
    for folder in folders:
        lock = FileLock(folder / lock_name, timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            continue
        except OSError as error:
            if insist:
                raise _unwritable(folder, error) from None
        try:
            yield folder
        finally:
            lock.release()
        return


@contextmanager
def own_folder() -> Iterator[str]:
    """The first within the user's that no other window saves into: at first "", which is the user's folder itself."""
    folders = (user_file("" if number == 1 else f"window-{number}") for number in count(1))
    with first_free_folder(folders, "window.lock", insist=False) as folder:  # if saving fails too, it says why
        yield "" if folder == user_file("") else folder.name


def put_aside(file: Path) -> None:
    """Keep a copy of what is about to be replaced by something else."""
    if file.exists():
        copy_atomically(file, file.with_stem(f"{file.stem}-before"))


def _unwritable(path: object, error: OSError) -> InputError:
    return InputError(tr("{path}: cannot be written: {strerror}", path=path, strerror=error.strerror))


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
            return self._if_new(_unwritable(error.filename, error))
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
        self.recorder: Recorder | None = None
        self._game_file, self._sandbox_file = game_autosave(folder), sandbox_autosave(folder)
        self._to_put_aside = {self._sandbox_file}
        self._kept_sandbox: tuple[Scene | None, tuple[Card, ...]] = (None, ())
        self._chores = self._game_chore, self._progress_chore, self._sandbox_chore = Chore(), Chore(), Chore()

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
        self.recorder = recorder
        self._to_put_aside.add(self._game_file)

    def keep_game(self) -> Exception | None:
        if not (self.recorder and self.recorder.follow() and self.recorder.saved):
            return None
        error = self._keep_game(self.recorder.saved)
        if isinstance(view := self.recorder.game.view(None), BrickView) and view.won:
            unremembered = self._progress_chore.do(partial(remember, view))
            return error or unremembered
        return error

    def break_off(self) -> Exception | None:
        """The move that is under way cannot be simulated, so the file must not lead into it again."""
        saved, self.recorder = self.recorder.last_move if self.recorder else None, None
        return self._keep_game(saved) if saved else None

    def keep_sandbox(self, scene: Scene, cards: Sequence[Card] = ()) -> Exception | None:
        kept_scene, kept_cards = self._kept_sandbox
        # An empty table must not replace the one that a crash left.
        if (scene is kept_scene and tuple(cards) == kept_cards) or not (scene.pieces or cards):
            return None
        self._kept_sandbox = (scene, tuple(cards))
        save = partial(save_with_cards, scene, tuple(cards), make_folder=True)
        return self._sandbox_chore.do(partial(self._write, self._sandbox_file, save))

    def _keep_game(self, saved: SavedGame) -> Exception | None:
        return self._game_chore.do(partial(self._write, self._game_file, partial(save_game, saved)))

    def _write(self, file: Path, save: Callable[[Path], None]) -> None:
        if file in self._to_put_aside:
            put_aside(file)
            self._to_put_aside.remove(file)
        save(file)
