"""What knocks sound like, for the window and the page alike."""

import io
import math
import wave
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from turmbau.physics.bodies import Knock

_RATE = 22_050
_PITCHES_HZ = {"die": (2300, 3700, 5200), "brick": (780, 1450, 2500), "block": (420, 900, 1700)}
KINDS = tuple(_PITCHES_HZ)
_LEVELS = 4
_FAINT_MM_S = 60  # each doubling of this speed is one level louder


class Sound(NamedTuple):
    kind: str
    loudness: float
    """One of a few steps, up to 1."""


@cache
def knock_wav(kind: str, loudness: float = 1.0) -> bytes:
    """A few dying partials."""
    t = np.arange(round(0.12 * _RATE)) / _RATE
    ring = np.sum([np.sin(2 * math.pi * hz * t) * np.exp(-t * (45 + hz / 25)) for hz in _PITCHES_HZ[kind]], axis=0)
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, _RATE, 0, "NONE", ""))
        file.writeframes((ring * 8000 * loudness).astype("<i2").tobytes())
    return data.getvalue()


def sounds_of(knocks: Iterable[Knock]) -> list[Sound]:
    """Of knocks that come together, the loudest of each kind is heard. The loudest of all comes first."""
    sounds: dict[str, Sound] = {}
    for knock in sorted(knocks, key=lambda knock: -knock.speed_mm_s):
        level = min(max(round(math.log2(knock.speed_mm_s / _FAINT_MM_S)), 1), _LEVELS)
        sounds.setdefault(knock.kind, Sound(knock.kind, (level / _LEVELS) ** 2))
    return list(sounds.values())


class Ear:
    """A table lists its latest knocks, whether or not they have been heard."""

    def __init__(self) -> None:
        self._heard: Sequence[Knock] = ()

    def new_sounds(self, latest: Sequence[Knock]) -> list[Sound]:
        knocks = [knock for knock in latest if not any(knock is old for old in self._heard)]
        self._heard = latest
        return sounds_of(knocks)
