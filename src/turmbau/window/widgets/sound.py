"""Knocks. They are handed to whatever player the system has; with none, there is silence."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from turmbau.physics.bodies import Knock
from turmbau.render.sound import Ear, Sound, knock_wav

_PAUSE_S = 0.045
_MOST_AT_ONCE = 6
_PLAYERS = ("pw-play", "paplay", "aplay", "afplay")


class Speaker:
    def __init__(self) -> None:
        self.muted = False
        self._player = next(filter(None, map(shutil.which, _PLAYERS)), None)
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._playing: list[subprocess.Popen[bytes]] = []
        self._last_s = 0.0
        self._ear = Ear()

    def play(self, latest: Sequence[Knock]) -> None:
        """The loudest of those that are new, if the last has had its moment."""
        sounds = self._ear.new_sounds(latest)
        self._playing = [process for process in self._playing if process.poll() is None]
        if (
            self.muted
            or not sounds
            or time.monotonic() - self._last_s < _PAUSE_S
            or len(self._playing) >= _MOST_AT_ONCE
        ):
            return
        self._last_s = time.monotonic()
        with suppress(OSError, RuntimeError):
            self._start(self._file(sounds[0]))

    def _file(self, sound: Sound) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="turmbau-")
        path = Path(self._folder.name, f"{sound.kind}-{sound.loudness}.wav")
        if not path.exists():
            path.write_bytes(knock_wav(*sound))
        return path

    def _start(self, path: Path) -> None:
        if sys.platform == "win32":
            import winsound

            winsound.PlaySound(str(path), winsound.SND_FILENAME | winsound.SND_ASYNC)
        elif self._player:
            quiet = subprocess.DEVNULL
            self._playing.append(subprocess.Popen([self._player, path], stdin=quiet, stdout=quiet, stderr=quiet))
