"""A film as a GIF, frame by frame.

Pillow's `save` would keep them all, which takes 94 MB for 300, and join like ones until their time overflows.
"""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from turmbau.render.video.film import Film

_TICK_MS, _TICKS_A_SECOND = 10, 100
_LEAST_TICKS, _MOST_TICKS = 2, 2**16 - 1  # for a frame; browsers slow shorter ones down
_PAUSE_TICKS = 100  # on the last frame, before all begins again
_SAMPLE_PIXELS = 100_000  # of a frame, for the palette
_SHADES = np.linspace(0.4, 1, 8)  # from a face in the shadow to one in full light
_SETTLED_PIXELS = 1000  # the palette is refined until no more than these change their colour
_UNCHANGED = 255  # the palette's transparent colour
_DRAW_OVER = 1  # what becomes of a frame when the next is due
_END = b";"


def write_gif(film: Film, file: BinaryIO) -> None:
    """All frames share one palette, or the table would flicker."""
    palette, before = _palette(film), None
    for image, ticks in _showings(film):
        indexed = image.quantize(palette=palette, dither=Image.Dither.NONE)
        if before is None:
            indexed.putpalette(bytes(palette.getpalette() or ()).ljust(3 * (_UNCHANGED + 1), b"\0"))
            file.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0})[0])
        now = np.asarray(indexed)
        changes = Image.fromarray(now if before is None else np.where(now == before, _UNCHANGED, now))
        settings = {"duration": ticks * _TICK_MS, "disposal": _DRAW_OVER}
        file.writelines(GifImagePlugin.getdata(changes, (0, 0), transparency=_UNCHANGED, **settings))
        before = now
    file.write(_END)


def _palette(film: Film) -> Image.Image:
    """From the first and the last frame, and shades of each paint, however small its piece is or briefly seen."""
    step = math.ceil(math.sqrt(film.size[0] * film.size[1] / _SAMPLE_PIXELS))
    seen = np.vstack([np.asarray(image)[::step, ::step].reshape(-1, 3) for image in film.images([0, film.count - 1])])
    shades = (_SHADES[:, None, None] * np.reshape(film.paints, (-1, 3))).reshape(-1, 3).astype(np.uint8)
    samples = np.vstack([seen, shades.repeat(len(seen) // (4 * len(shades) + 1) + 1, axis=0)])
    return Image.fromarray(samples[None]).quantize(_UNCHANGED, Image.Quantize.MEDIANCUT, kmeans=_SETTLED_PIXELS)


def _showings(film: Film) -> Iterator[tuple[Image.Image, int]]:
    """Each image with its ticks. Like frames are shown as one, or as few as can last that long."""
    frames, durations = _schedule(film)
    for image, run in groupby(zip(film.images(frames), durations, strict=True), key=lambda shown: shown[0]):
        ticks = sum(duration for _, duration in run)
        parts = math.ceil(ticks / _MOST_TICKS)
        for part in range(parts):
            yield image, (ticks + part) // parts


def _schedule(film: Film) -> tuple[list[int], list[int]]:
    """The frames that there is time for, and the ticks of each. The last is always among them."""
    ticks_a_frame = float(_TICKS_A_SECOND / film.frames_a_second)
    end = round((film.count - 1) * ticks_a_frame)
    step = max(ticks_a_frame, _LEAST_TICKS)
    starts = [start for number in range(film.count) if (start := int(number * step + 0.5)) <= end - _LEAST_TICKS]
    frames = [*(round(start / ticks_a_frame) for start in starts), film.count - 1]
    return frames, np.diff([0, *[*starts, end][1:], end + _PAUSE_TICKS]).tolist()
