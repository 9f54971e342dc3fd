"""Keeps files up to date through a failing disk, in a folder that no other process saves into."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock, Timeout

from turmbau.base.errors import InputError, TurmbauError
from turmbau.base.files import copy_atomically, read_text, write_atomically
from turmbau.base.language import tr
from turmbau.base.settings import user_file
from turmbau.cards.decks import Card
from turmbau.games.saving import Recorder, load_game, save_game
from turmbau.play.bricks import Stage, progress_path, remember
from turmbau.play.bricks.saving import SavedBricks
from turmbau.play.dice.saving import SavedDice
from turmbau.play.sandbox import save_with_cards
from turmbau.scene.model import Scene

RETRY_S = 2.0
_Content = TypeVar("_Content")


def game_autosave(folder: str = "") -> Path:
    return user_file(folder) / "autosave.json"


def sandbox_autosave(folder: str = "") -> Path:
    return user_file(folder) / "sandbox.json"


def _puzzle_autosave(folder: str) -> Path:
    return user_file(folder) / "sandbox-puzzle.txt"


def autosaved_puzzle(folder: str = "") -> str:
    """The fingerprint of the puzzle that the sandbox's autosave is an attempt at; empty for free play."""
    try:
        return read_text(_puzzle_autosave(folder))
    except (InputError, OSError):
        return ""


def autosave_is_unfinished(folder: str = "") -> bool:
    """A file that cannot be read counts, so that opening it says what is wrong."""
    if not game_autosave(folder).exists():
        return False
    try:
        saved = load_game(game_autosave(folder)).game
    except TurmbauError:
        return True
    if isinstance(saved, SavedDice):
        return saved.winner is None
    return isinstance(saved, SavedBricks) and saved.stage != Stage.OVER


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


class KeptFile(Generic[_Content]):
    """A full disk must not stop the game, so an error is returned for the caller to tell, each time that it is new."""

    def __init__(self, path: Path, save: Callable[[_Content, Path], object], holds_other_work: bool = False) -> None:
        self.path, self._save = path, save
        self.holds_other_work = holds_other_work
        """Whether to put it aside before it is next written."""
        self.content: _Content | None = None
        """What it is to hold. With None, it stays as it is."""
        self._written: _Content | None = None
        self.failure = ""

    def keep(self, content: _Content | None) -> TurmbauError | None:
        """Only new content is written, so this may be called in every frame, even while the disk fails."""
        if content is None or content == self.content:
            return None
        self.content = content
        return self.write()

    def write(self) -> TurmbauError | None:
        """Unless it has its content already."""
        former_failure, self.failure = self.failure, ""
        try:
            if self.content is not None and (self.content != self._written or not self.path.exists()):
                if self.holds_other_work:
                    put_aside(self.path)
                    self.holds_other_work = False
                self._save(self.content, self.path)
                self._written = self.content
        except (OSError, TurmbauError) as raised:  # even asking whether a file exists can fail
            error = _unwritable(self.path, raised) if isinstance(raised, OSError) else raised
            self.failure = str(error)
            return error if self.failure != former_failure else None
        return None


class Autosave:
    """A window's game, its sandbox, and what its players have achieved. Each method returns an error to tell."""

    def __init__(self, folder: str = "") -> None:
        self.recorder: Recorder | None = None
        self.game_file = KeptFile(game_autosave(folder), save_game)
        self._progress_file = KeptFile(progress_path(), remember)
        self._sandbox_file = KeptFile(sandbox_autosave(folder), _save_sandbox, holds_other_work=True)
        self._puzzle_file = KeptFile(_puzzle_autosave(folder), _save_fingerprint)
        self._files = (self.game_file, self._progress_file, self._sandbox_file, self._puzzle_file)

    @property
    def failing(self) -> bool:
        return any(file.failure for file in self._files)

    def retry(self) -> Exception | None:
        errors = [file.write() for file in self._files]
        return next(filter(None, errors), None)

    def begin(self, recorder: Recorder) -> None:
        self.recorder, self.game_file.holds_other_work = recorder, True

    def let_go(self) -> None:
        """The game is kept elsewhere from now on, so it must not be gone on with from here too."""
        file = self.game_file
        try:
            if file.holds_other_work:
                put_aside(file.path)
            file.path.unlink(missing_ok=True)
        except OSError as error:
            if file.path.is_file():
                raise _unwritable(file.path, error) from None
        self.recorder, file.content, file.failure = None, None, ""

    def keep_game(self) -> Exception | None:
        if not (self.recorder and self.recorder.follow()):
            return None
        unsaved, unremembered = self.game_file.keep(self.recorder.saved), self._progress_file.keep(self.recorder.win)
        return unsaved or unremembered

    def break_off(self) -> Exception | None:
        """The move that is under way cannot be simulated, so the file must not lead into it again."""
        recorder, self.recorder = self.recorder, None
        return self.game_file.keep(recorder.last_move) if recorder else None

    def keep_sandbox(self, scene: Scene, cards: Sequence[Card] = (), puzzle: str = "") -> Exception | None:
        """An empty table must not replace the one that a crash left."""
        return self._keep_sandbox((scene, tuple(cards)), puzzle) if scene.pieces or cards else None

    def keep_encoded_sandbox(self, data: bytes) -> Exception | None:
        return self._keep_sandbox(data, "")

    def _keep_sandbox(self, content: tuple[Scene, Sequence[Card]] | bytes, puzzle: str) -> Exception | None:
        failure = self._sandbox_file.keep(content)
        return failure if self._sandbox_file.failure else self._puzzle_file.keep(puzzle)


def _save_fingerprint(puzzle: str, path: Path) -> None:
    write_atomically(path, puzzle.encode()) if puzzle else path.unlink(missing_ok=True)


def _save_sandbox(content: tuple[Scene, Sequence[Card]] | bytes, path: Path) -> None:
    if isinstance(content, bytes):
        write_atomically(path, content, make_folder=True)
    else:
        save_with_cards(*content, path, make_folder=True)
