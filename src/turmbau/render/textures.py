"""Generated pictures: wood grain, and the six faces of a die."""

import numpy as np
from numpy.typing import NDArray

from turmbau.geometry.boxes import Floats
from turmbau.render.looks import PIP_RADIUS, PIPS

Pixels = NDArray[np.uint8]


def _noise(rng: np.random.Generator, size: int, along: float, across: float) -> Floats:
    """Smooth noise that tiles, with about this many waves along and across the grain."""
    waves = np.fft.fftfreq(size, 1 / size)
    kept = np.exp(-((waves[None, : size // 2 + 1] / along) ** 2) - (waves[:, None] / across) ** 2)
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(size, size))) * kept)
    return np.asarray(field / field.std())


def wood(size: int = 1024) -> Pixels:
    """Brightness around the middle grey; the grain runs along x."""
    rng = np.random.default_rng(7)
    rings = np.arange(size)[:, None] / size * 46 + 0.9 * _noise(rng, size, 1.6, 7)
    late_wood = (0.5 + 0.5 * np.sin(2 * np.pi * rings)) ** 3
    grain = 0.55 - 0.17 * late_wood + 0.05 * _noise(rng, size, 10, 420) + 0.06 * _noise(rng, size, 1.5, 14)
    return np.asarray(np.clip(grain, 0, 1) * 255, dtype=np.uint8)


def die_faces(size: int = 128) -> Pixels:
    """Faces 1 to 6 side by side; white where there is a pip."""
    u, v = np.meshgrid(*[(np.arange(size) + 0.5) / size * 2 - 1] * 2)
    nearest = [np.min([np.hypot(u - x, v - y) for x, y in PIPS[face]], axis=0) for face in range(1, 7)]
    return np.asarray(np.clip((PIP_RADIUS - np.hstack(nearest)) * size / 3 + 0.5, 0, 1) * 255, dtype=np.uint8)
