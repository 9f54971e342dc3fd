"""The finished trials of a study's folder, in SQLite. Its primary key is why no trial can be doubled."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from turmbau.base.errors import InputError, SetupError, require_between
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.physics.engines import installed_engines
from turmbau.scene.file import scene_from_json, scene_to_json
from turmbau.scene.model import Scene
from turmbau.studies.design import Values

FILE_NAME = "trials.sqlite"
VERSION = 3
_ENGINE_OF_VERSION_1 = "pybullet"
_PAGE = 1000
# Up to version 2, the last column of `trials` was named `picture` and held a PNG. Nothing reads those.
_TABLES = f"""
CREATE TABLE IF NOT EXISTS trials (
    key TEXT, repeat INTEGER, row TEXT NOT NULL, scene BLOB NOT NULL, files BLOB, PRIMARY KEY (key, repeat));
CREATE TABLE IF NOT EXISTS numbering (key TEXT PRIMARY KEY, first INTEGER NOT NULL, count INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS engines (key TEXT PRIMARY KEY, engine TEXT NOT NULL);
PRAGMA user_version = {VERSION};
"""


class Entry(NamedTuple):
    repeat: int
    row_json: str
    packed_scene: bytes
    packed_files: bytes

    @staticmethod
    def of(repeat: int, row: Values, scene: Scene, files: Values) -> "Entry":
        packed_scene = zlib.compress(scene_to_json(scene).encode(), 1)
        return Entry(repeat, json.dumps(row, allow_nan=False), packed_scene, msgspec.msgpack.encode(files))

    @property
    def files(self) -> Values:
        return dict(msgspec.msgpack.decode(self.packed_files))

    @property
    def row(self) -> Values:
        return dict(json.loads(self.row_json))

    @property
    def scene_json(self) -> str:
        return zlib.decompress(self.packed_scene).decode()


class Journal:
    """A case's `key` stands for all that decides its trials, so what is found under it is always right."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def note_engine(self, keys: Iterable[str], engine: str) -> None:
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO engines VALUES (?, ?)", ((key, engine) for key in keys))

    def engines(self) -> dict[str, str]:
        """By key, for the cases that have trials. Version 1 noted none, and its trials are too old to be resumed."""
        if not self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'engines'").fetchone():
            return {}
        query = "SELECT key, engine FROM engines WHERE EXISTS (SELECT 1 FROM trials WHERE trials.key = engines.key)"
        return dict(self._database.execute(query))

    def add(self, key: str, entries: Iterable[Entry]) -> None:
        with self._database:
            rows = ((key, *entry) for entry in entries)
            self._database.executemany("INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?, ?)", rows)

    def count(self, key: str, trials: int) -> int:
        query = "SELECT count(*) FROM trials WHERE key = ? AND repeat < ?"
        return int(self._database.execute(query, (key, trials)).fetchone()[0])

    def missing(self, key: str, trials: int) -> Iterator[int]:
        for start in range(0, trials, _PAGE):
            query = "SELECT repeat FROM trials WHERE key = ? AND repeat >= ? AND repeat < ?"
            done = {repeat for (repeat,) in self._database.execute(query, (key, start, start + _PAGE))}
            yield from (repeat for repeat in range(start, min(start + _PAGE, trials)) if repeat not in done)

    def entries(self, key: str, trials: int) -> Iterator[Entry]:
        query = "SELECT * FROM trials WHERE key = ? AND repeat < ? ORDER BY repeat"
        return (Entry(*columns) for _, *columns in self._database.execute(query, (key, trials)))

    def number(self, cases: Sequence[tuple[str, int, int]]) -> None:
        """Note which trials the folder's reports mean: each case's key, its first number, and its count."""
        with self._database:
            self._database.execute("DELETE FROM numbering")
            self._database.executemany("INSERT INTO numbering VALUES (?, ?, ?)", cases)

    def scene(self, key: str, repeat: int, sizes: Sizes = ASSUMED) -> Scene:
        query = "SELECT * FROM trials WHERE key = ? AND repeat = ?"
        return scene_from_json(Entry(*self._database.execute(query, (key, repeat)).fetchone()[1:]).scene_json, sizes)

    def numbered_trial(self, number: int, sizes: Sizes = ASSUMED) -> tuple[Scene, str]:
        """Its scene, and the engine that it ran on."""
        cases = self._database.execute("SELECT key, first, count FROM numbering").fetchall()
        if not cases:
            raise InputError("the study was not finished, so its trials have no numbers yet; run it again")
        key, repeat = locate(cases, number)
        return self.scene(key, repeat, sizes), self.engines().get(key, _ENGINE_OF_VERSION_1)


def locate(cases: Sequence[tuple[str, int, int]], number: int) -> tuple[str, int]:
    """The key and the repeat of the trial with this number."""
    require_between("the trial's number", number, 1, sum(count for _, _, count in cases))
    return next((key, number - first) for key, first, count in cases if 0 <= number - first < count)


def _recorded_engine(folder: Path) -> str | None:
    with suppress(OSError):  # a folder that cannot be used is reported when its journal is made
        if (folder / FILE_NAME).is_file():
            with open_journal(folder) as journal:
                return next(iter(journal.engines().values()), None)
    return None


def engine_to_resume(folder: Path, wanted: str | None) -> str | None:
    """The engine of the folder's trials, or `wanted` if it has none. It changes nothing there."""
    if (recorded := _recorded_engine(folder)) is None:
        return wanted
    if recorded not in installed_engines():
        raise SetupError(
            f"{folder}: its trials ran on {recorded}, which is not installed. Install it, or choose another folder"
        )
    if wanted not in (None, recorded):
        raise InputError(
            f"{folder}: its trials ran on {recorded}, and a study never mixes engines. "
            f"Choose another folder for {wanted}"
        )
    return recorded


@contextmanager
def open_journal(folder: Path, create: bool = False) -> Iterator[Journal]:
    path = folder / FILE_NAME
    try:
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not path.is_file():
            raise InputError(f"{folder}: is not a study's folder; it has no {FILE_NAME}")
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder: {error.strerror}") from None
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                raise InputError(f"{path}: version {version} is not known; it needs a newer turmbau")
            if create:
                database.executescript(_TABLES)
            yield Journal(database)
    except (sqlite3.Error, zlib.error) as error:
        raise InputError(f"{path}: cannot be used: {error}") from None
