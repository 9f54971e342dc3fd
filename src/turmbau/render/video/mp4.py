"""A film as an MP4 file (ISO/IEC 14496-12).

PyAV writes H.264, but is an extra because its encoder is under the GPL. Without it, Pillow encodes the film as an
animated AVIF, whose frames are AV1 in the same boxes as a video's, and those are packed anew here.
"""

import io
import struct
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import accumulate
from struct import pack
from typing import BinaryIO

import numpy as np
from PIL import Image, features

from turmbau.base.errors import InputError
from turmbau.render.video.film import Film

# A player that is not told what the colours mean guesses it from the picture's size.
_COLOURS = {"color_primaries": "bt709", "color_trc": "iec61966-2-1", "colorspace": "bt709", "color_range": "tv"}
_H264_QUALITY = {"crf": "20", "preset": "fast"}

_AV1_QUALITY = {"quality": 85, "speed": 8, "range": "limited"}
_MOST_FRAMES, _MOST_PIXELS = 240, 10**8  # in a shot: a player seeks to its start, and Pillow needs all of it at once
_FRAME_DELIMITER = b"\x12\x00"  # an MP4 does without it
_BEFORE_SETTINGS = 94  # bytes in the box that describes the frames

_HEADER = struct.Struct(">I4s")  # a box's length and kind
_ONE = 1 << 16  # in fixed point
_UNTURNED = pack(">9I", _ONE, 0, 0, 0, _ONE, 0, 0, 0, 1 << 30)
_TRACK, _PLAYED, _IN_THIS_FILE, _NO_LANGUAGE, _DPI, _BITS = 1, 3, 1, 0x55C4, 72, 24


def write_mp4(film: Film, file: BinaryIO) -> None:
    if find_spec("av"):
        _write_h264(film, file)
    elif features.check("avif"):
        _write_av1(film, file)
    else:
        raise InputError('this Pillow was built without AVIF, so an MP4 needs the extra "h264"; a GIF does not')


def _write_h264(film: Film, file: BinaryIO) -> None:
    import av

    data = io.BytesIO()  # PyAV seeks back, which a pipe cannot
    with av.open(data, "w", format="mp4") as video:
        stream = video.add_stream("libx264", film.frames_a_second, _H264_QUALITY | _COLOURS)
        (stream.width, stream.height), stream.pix_fmt = film.size, "yuv420p"
        for image in film.images(range(film.count)):
            frame = av.VideoFrame.from_ndarray(np.asarray(image), format="rgb24")
            video.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")))
        video.mux(stream.encode())
    file.write(data.getbuffer())


def _write_av1(film: Film, file: BinaryIO) -> None:
    """The index comes before the frames, so that a browser can play while it loads."""
    size, rate, shots = film.size, film.frames_a_second, []
    step = min(_MOST_FRAMES, _MOST_PIXELS // (size[0] * size[1]))
    for start in range(0, film.count, step):
        shot, settings = _encoded(list(film.images(range(film.count)[start : start + step])))
        shots.append(shot)
    frames = [frame for shot in shots for frame in shot]
    brands = _box(b"ftyp", b"isom", bytes(4), b"isom", b"iso6", b"mp41", b"av01")
    description = _box(b"av01", pack(">6xH16x2H2I4xH32xHh", 1, *size, _DPI * _ONE, _DPI * _ONE, 1, _BITS, -1), settings)
    frames_header = pack(">I4sQ", 1, b"mdat", 16 + sum(map(len, frames)))  # in the form that may pass 4 GB

    def index(frames_at: int) -> bytes:
        tables = _box(
            b"stbl",
            _box(b"stsd", pack(">4xI", 1), description),
            _table(b"stts", [(len(frames), rate.denominator)]),
            _table(b"stss", [(first,) for first in accumulate(map(len, shots[:-1]), initial=1)]),
            _table(b"stsc", [(1, len(frames), 1)]),
            _box(b"stsz", pack(f">8xI{len(frames)}I", len(frames), *map(len, frames))),
            _table(b"stco", [(frames_at,)]),
        )
        return _movie(tables, size, ticks=len(frames) * rate.denominator, ticks_a_second=rate.numerator)

    file.writelines([brands, index(len(brands + index(0) + frames_header)), frames_header, *frames])


def _encoded(images: Sequence[Image.Image]) -> tuple[list[bytes], bytes]:
    """A shot, whose first frame needs no other; and the boxes that say how to decode it and what its colours mean."""
    data = io.BytesIO()
    # One image alone would be encoded as a still, so the last is given twice and kept once.
    images[0].save(data, "AVIF", save_all=True, append_images=[*images[1:], images[-1]], duration=1, **_AV1_QUALITY)
    avif = data.getvalue()
    tables = _content_of(avif, b"moov", b"trak", b"mdia", b"minf", b"stbl")
    [start] = struct.unpack_from(">8xI", _content_of(tables, b"stco"))
    frames = []
    for length in struct.unpack_from(f">12x{len(images)}I", _content_of(tables, b"stsz")):
        frames.append(avif[start : start + length].removeprefix(_FRAME_DELIMITER))
        start += length
    settings = _content_of(tables, b"stsd")[_BEFORE_SETTINGS:]
    sequence_header = frames[0][: 2 + frames[0][1]]  # its kind, its length and itself; an AVIF does not repeat it
    decoding = _box(b"av1C", _content_of(settings, b"av1C")[:4], sequence_header)
    return frames, decoding + _box(b"colr", _content_of(settings, b"colr"))


def _box(kind: bytes, *content: bytes) -> bytes:
    return _HEADER.pack(_HEADER.size + sum(map(len, content)), kind) + b"".join(content)


def _content_of(boxes: bytes, kind: bytes, *inner_kinds: bytes) -> bytes:
    length, found = _HEADER.unpack_from(boxes)
    if found != kind:
        return _content_of(boxes[length:], kind, *inner_kinds)
    content = boxes[_HEADER.size : length]
    return _content_of(content, *inner_kinds) if inner_kinds else content


def _table(kind: bytes, rows: Sequence[Sequence[int]]) -> bytes:
    return _box(kind, pack(">4xI", len(rows)), *(pack(f">{len(row)}I", *row) for row in rows))


def _movie(tables: bytes, size: tuple[int, int], ticks: int, ticks_a_second: int) -> bytes:
    clock = pack(">12x2I", ticks_a_second, ticks)
    source = _box(b"dinf", _box(b"dref", pack(">4xI", 1), _box(b"url ", pack(">I", _IN_THIS_FILE))))
    media = _box(
        b"mdia",
        _box(b"mdhd", clock, pack(">H2x", _NO_LANGUAGE)),
        _box(b"hdlr", pack(">8x4s13x", b"vide")),
        _box(b"minf", _box(b"vmhd", pack(">I8x", 1)), source, tables),
    )
    shown = pack(">2I", *(pixels * _ONE for pixels in size))
    track = _box(b"trak", _box(b"tkhd", pack(">I8xI4xI16x", _PLAYED, _TRACK, ticks), _UNTURNED, shown), media)
    return _box(b"moov", _box(b"mvhd", clock, pack(">I12x", _ONE), _UNTURNED, pack(">24xI", _TRACK + 1)), track)
