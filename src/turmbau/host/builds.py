"""Each build of a shared table is kept as a scene file, so that no clearing, new game or new party wipes it."""

import threading
from pathlib import Path
from typing import Any

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.base.settings import user_file
from turmbau.games.autosave import KeptFile
from turmbau.play.core import Core
from turmbau.play.together import Build, TableGame
from turmbau.scene.file import write_scene
from turmbau.scene.model import Scene


def builds_folder() -> Path:
    return user_file("builds")


def _save(scene: Scene, path: Path) -> None:
    write_scene(scene, path, make_folder=True)


class BuildFiles:
    """A file follows its build until the table is cleared. An empty table replaces none."""

    def __init__(self) -> None:
        self._game: TableGame | None = None
        self._moment: object = None
        self._latest: Build | None = None
        self._files: dict[str, KeptFile[Scene]] = {}
        self._lock = threading.Lock()

    def follow(self, game: Core[Any] | None) -> bool:
        """With the party's lock. Whether there is anything new to write."""
        ended = self._game if self._game is not game else None
        self._game = game if isinstance(game, TableGame) else None
        builds = ended.take_builds() if ended else []
        if self._game and self._moment != (moment := self._game.state.moment):
            self._moment, builds = moment, builds + self._game.take_builds()
        builds = [build for build in builds if build.scene.pieces and build != self._latest]
        self._latest = builds[-1] if builds else self._latest
        with self._lock:
            for name, scene in builds:
                self._files.setdefault(name, KeptFile(builds_folder() / f"{name}.json", _save)).content = scene
        return bool(builds)

    def write(self) -> TurmbauError | None:
        """What could not be written is tried again the next time."""
        with self._lock:
            files = dict(self._files)
        errors = []
        for name, file in files.items():
            content = file.content
            errors.append(file.write())
            with self._lock:
                if not file.failure and file.content is content:
                    del self._files[name]
        error = next(filter(None, errors), None)
        return TurmbauError(tr("The build is not being kept: {error}.", error=error)) if error else None
