"""Generated pictures: wood grain, pips, and the symbols that tell colours apart without colour."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from turmbau.base.arrays import Floats
from turmbau.render.looks import PIP_RADIUS, PIPS
from turmbau.scene.colors import COLORS
from turmbau.scene.pieces import Piece

Pixels = NDArray[np.uint8]


def _noise(rng: np.random.Generator, size: int, along: float, across: float) -> Floats:
    """Smooth noise that tiles, with about this many waves along and across the grain."""
    waves = np.fft.fftfreq(size, 1 / size)
    kept = np.exp(-((waves[None, : size // 2 + 1] / along) ** 2) - (waves[:, None] / across) ** 2)
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(size, size))) * kept)
    return np.asarray(field / field.std())


@cache
def wood(size: int = 1024) -> Pixels:
    """Brightness around the middle grey; the grain runs along x."""
    rng = np.random.default_rng(7)
    rings = np.arange(size)[:, None] / size * 46 + 0.9 * _noise(rng, size, 1.6, 7)
    late_wood = (0.5 + 0.5 * np.sin(2 * np.pi * rings)) ** 3
    grain = 0.55 - 0.17 * late_wood + 0.05 * _noise(rng, size, 10, 420) + 0.06 * _noise(rng, size, 1.5, 14)
    return np.asarray(np.clip(grain, 0, 1) * 255, dtype=np.uint8)


@cache
def markings(size: int = 128) -> Pixels:
    """Side by side: a die's faces 1 to 6, a symbol for each colour, and a blank. White is marked."""
    u, v = np.meshgrid(*[(np.arange(size) + 0.5) / size * 2 - 1] * 2)
    pips = [np.min([np.hypot(u - x, v - y) for x, y in PIPS[face]], axis=0) - PIP_RADIUS for face in range(1, 7)]
    a, b = np.abs(u), np.abs(v)
    symbols = {
        "yellow": np.hypot(u, v) - 0.33,  # a disc
        "purple": np.maximum(0.866 * a + 0.5 * v, -v) - 0.22,  # a triangle
        "red": np.maximum(np.minimum(a, b) - 0.12, np.maximum(a, b) - 0.38),  # a cross
        "blue": np.abs(np.maximum(a, b) - 0.27) - 0.07,  # a square frame
        "grey": np.maximum(a - 0.4, b - 0.1),  # a bar
    }
    outside = np.hstack([*pips, *(symbols[color] for color in COLORS), np.ones_like(u)])
    return np.asarray(np.clip(0.5 - outside * size / 3, 0, 1) * 255, dtype=np.uint8)


def marking_of(piece: Piece) -> int:
    """Its cell in `markings`; a die takes one for each face."""
    if piece.kind == "die":
        return 0
    has_faces = piece.kind == "brick" or piece.is_sharp_box
    return 6 + (COLORS.index(piece.color) if has_faces and piece.color in COLORS else len(COLORS))
