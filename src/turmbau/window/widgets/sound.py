"""Knocks. They are synthesised here and handed to whatever player the system has; with none, there is silence."""

import io
import math
import shutil
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from turmbau.physics.bodies import Knock

_RATE = 22_050
_PITCHES_HZ = {"die": (2300, 3700, 5200), "brick": (780, 1450, 2500), "block": (420, 900, 1700)}
_LEVELS = 4
_PAUSE_S = 0.045
_MOST_AT_ONCE = 6
_PLAYERS = ("pw-play", "paplay", "aplay", "afplay")


def knock_wav(kind: str, level: int) -> bytes:
    """A few dying partials; `level` runs from 1 to 4."""
    t = np.arange(round(0.12 * _RATE)) / _RATE
    ring = np.sum([np.sin(2 * math.pi * hz * t) * np.exp(-t * (45 + hz / 25)) for hz in _PITCHES_HZ[kind]], axis=0)
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, _RATE, 0, "NONE", ""))
        file.writeframes((ring * 8000 * (level / _LEVELS) ** 2).astype("<i2").tobytes())
    return data.getvalue()


class Speaker:
    def __init__(self) -> None:
        self.muted = False
        self._player = next(filter(None, map(shutil.which, _PLAYERS)), None)
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._playing: list[subprocess.Popen[bytes]] = []
        self._last_s = 0.0
        self._heard: Sequence[Knock] = ()

    def play(self, latest: Sequence[Knock]) -> None:
        """The loudest of those that are new, if the last has had its moment."""
        knocks, self._heard = [knock for knock in latest if not any(knock is old for old in self._heard)], latest
        self._playing = [process for process in self._playing if process.poll() is None]
        if (
            self.muted
            or not knocks
            or time.monotonic() - self._last_s < _PAUSE_S
            or len(self._playing) >= _MOST_AT_ONCE
        ):
            return
        self._last_s, loudest = time.monotonic(), max(knocks, key=lambda knock: knock.speed_mm_s)
        level = min(max(round(math.log2(loudest.speed_mm_s / 60)), 1), _LEVELS)
        with suppress(OSError, RuntimeError):
            self._start(self._file(loudest.kind, level))

    def _file(self, kind: str, level: int) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="turmbau-")
        path = Path(self._folder.name, f"{kind}-{level}.wav")
        if not path.exists():
            path.write_bytes(knock_wav(kind, level))
        return path

    def _start(self, path: Path) -> None:
        if sys.platform == "win32":
            import winsound

            winsound.PlaySound(str(path), winsound.SND_FILENAME | winsound.SND_ASYNC)
        elif self._player:
            quiet = subprocess.DEVNULL
            self._playing.append(subprocess.Popen([self._player, path], stdin=quiet, stdout=quiet, stderr=quiet))
