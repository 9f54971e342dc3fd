"""A film as AV1 in an MP4. Pillow encodes it as an animated AVIF, whose frames are a video's, in the same boxes."""

import io
import struct
from collections.abc import Sequence
from typing import BinaryIO

from PIL import Image, features

from turmbau.base.errors import InputError
from turmbau.render.video.film import Film
from turmbau.render.video.mp4 import Shot, box, content_of, write_mp4

_SETTINGS = {"quality": 85, "speed": 8, "range": "limited"}
_MOST_FRAMES, _MOST_PIXELS = 240, 10**8  # in a shot: a player seeks to its start, and Pillow needs all of it at once
_FRAME_DELIMITER = b"\x12\x00"  # an MP4 does without it
_BEFORE_SETTINGS = 94  # bytes in the box that describes the frames


def write_av1(film: Film, file: BinaryIO) -> None:
    if not features.check("avif"):
        raise InputError('this Pillow was built without AVIF, so an MP4 needs the extra "h264"; a GIF does not')
    step = min(_MOST_FRAMES, _MOST_PIXELS // (film.size[0] * film.size[1]))
    shots = []
    for start in range(0, film.count, step):
        shot, settings = _encoded(list(film.images(range(film.count)[start : start + step])))
        shots.append(shot)
    write_mp4(file, b"av01", settings, film.size, film.frames_a_second, shots)


def _encoded(images: Sequence[Image.Image]) -> tuple[Shot, bytes]:
    """Their frames, and the boxes that tell a player how to decode them and what their colours mean."""
    data = io.BytesIO()
    # One image alone would be encoded as a still, so the last is given twice and kept once.
    images[0].save(data, "AVIF", save_all=True, append_images=[*images[1:], images[-1]], duration=1, **_SETTINGS)
    avif = data.getvalue()
    tables = content_of(avif, b"moov", b"trak", b"mdia", b"minf", b"stbl")
    [start] = struct.unpack_from(">8xI", content_of(tables, b"stco"))
    frames = []
    for length in struct.unpack_from(f">12x{len(images)}I", content_of(tables, b"stsz")):
        frames.append(avif[start : start + length].removeprefix(_FRAME_DELIMITER))
        start += length
    settings = content_of(tables, b"stsd")[_BEFORE_SETTINGS:]
    sequence_header = frames[0][: 2 + frames[0][1]]  # its kind, its length and itself; an AVIF does not repeat it
    decoding = box(b"av1C", content_of(settings, b"av1C")[:4], sequence_header)
    return frames, decoding + box(b"colr", content_of(settings, b"colr"))
