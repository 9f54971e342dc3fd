"""The best build of each puzzle. Each has a file of its own, so that one which is damaged harms no other."""

import json
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_bytes, write_atomically
from turmbau.base.records import load_record, save_record
from turmbau.base.settings import user_file
from turmbau.geometry.loading import load_scene
from turmbau.puzzles.model import Puzzle
from turmbau.scene.file import scene_to_json
from turmbau.scene.model import Scene

FORMAT = "turmbau-puzzle-score"
VERSION = 1


class Best(NamedTuple):
    score: float | None
    """None in a puzzle that is only solved or not."""
    build: Scene


class _Stored(Struct):
    title: str
    score: float | None
    build: dict[str, Any]


def load_best(path: Path) -> Best:
    stored = load_record(path, _Stored, FORMAT, VERSION)
    with located(path), located("build"):
        return Best(stored.score, load_scene(stored.build))


class Bests:
    def __init__(self) -> None:
        self._unwritten: dict[str, tuple[Puzzle, Best]] = {}

    def of(self, puzzle: Puzzle) -> Best | None:
        stored = _stored(puzzle)
        _, unwritten = self._unwritten.get(puzzle.fingerprint, (None, None))
        return unwritten if unwritten and _beats(puzzle, unwritten, stored) else stored

    def stars(self, puzzle: Puzzle) -> int:
        return puzzle.stars(best.score) if (best := self.of(puzzle)) else 0

    def note(self, puzzle: Puzzle, result: Best) -> bool:
        """Whether it is a new best. It counts from now on, and `save` stores it."""
        if is_better := _beats(puzzle, result, self.of(puzzle)):
            self._unwritten[puzzle.fingerprint] = (puzzle, result)
        return is_better

    def save(self) -> None:
        """What cannot be written raises an error, and is tried again the next time."""
        for key, (puzzle, best) in reversed(list(self._unwritten.items())):
            path, stored = _file_of(puzzle), _stored(puzzle)
            if _beats(puzzle, best, stored):  # another window may have done better
                if stored is None and path.is_file():
                    _put_aside(path)
                build = json.loads(scene_to_json(best.build))
                save_record(path, _Stored(str(puzzle.title), best.score, build), FORMAT, VERSION)
            del self._unwritten[key]


def _file_of(puzzle: Puzzle) -> Path:
    return user_file("puzzle-scores") / f"{puzzle.fingerprint}.json"


def _stored(puzzle: Puzzle) -> Best | None:
    try:
        best = load_best(path) if (path := _file_of(puzzle)).is_file() else None
    except (InputError, OSError):
        return None
    return best if best and (best.score is None) == (puzzle.score is None) else None


def _beats(puzzle: Puzzle, new: Best, old: Best | None) -> bool:
    if not (old and puzzle.score) or new.score is None or old.score is None:
        return old is None
    return puzzle.score.beats(new.score, old.score)


def _put_aside(path: Path) -> None:
    """It may be a newer turmbau's, or easy to mend."""
    names = (path.with_stem(f"{path.stem}-unreadable-{number}") for number in count(1))
    write_atomically(next(name for name in names if not name.exists()), read_bytes(path))
