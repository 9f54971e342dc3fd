"""The boxes of an MP4 file (ISO/IEC 14496-12) that holds one video at a steady rate."""

import struct
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from struct import pack
from typing import BinaryIO

from turmbau.render.studio import Size

Shot = Sequence[bytes]
"""Encoded frames, of which the first needs no other."""

_HEADER = struct.Struct(">I4s")  # a box's length and kind
_ONE = 1 << 16  # in fixed point
_UNTURNED = pack(">9I", _ONE, 0, 0, 0, _ONE, 0, 0, 0, 1 << 30)
_TRACK, _PLAYED, _IN_THIS_FILE, _NO_LANGUAGE, _DPI, _BITS = 1, 3, 1, 0x55C4, 72, 24


def box(kind: bytes, *content: bytes) -> bytes:
    return _HEADER.pack(_HEADER.size + sum(map(len, content)), kind) + b"".join(content)


def content_of(boxes: bytes, kind: bytes, *inner_kinds: bytes) -> bytes:
    length, found = _HEADER.unpack_from(boxes)
    if found != kind:
        return content_of(boxes[length:], kind, *inner_kinds)
    content = boxes[_HEADER.size : length]
    return content_of(content, *inner_kinds) if inner_kinds else content


def write_mp4(file: BinaryIO, codec: bytes, settings: bytes, size: Size, rate: Fraction, shots: Sequence[Shot]) -> None:
    """The index comes before the frames, so that a browser can play while it loads."""
    frames = [frame for shot in shots for frame in shot]
    brands = box(b"ftyp", b"isom", bytes(4), b"isom", b"iso6", b"mp41", codec)
    description = box(codec, pack(">6xH16x2H2I4xH32xHh", 1, *size, _DPI * _ONE, _DPI * _ONE, 1, _BITS, -1), settings)
    frames_header = pack(">I4sQ", 1, b"mdat", 16 + sum(map(len, frames)))  # in the form that may pass 4 GB

    def index(frames_at: int) -> bytes:
        tables = box(
            b"stbl",
            box(b"stsd", pack(">4xI", 1), description),
            _table(b"stts", [(len(frames), rate.denominator)]),
            _table(b"stss", [(first,) for first in accumulate(map(len, shots[:-1]), initial=1)]),
            _table(b"stsc", [(1, len(frames), 1)]),
            box(b"stsz", pack(f">8xI{len(frames)}I", len(frames), *map(len, frames))),
            _table(b"stco", [(frames_at,)]),
        )
        return _movie(tables, size, ticks=len(frames) * rate.denominator, ticks_a_second=rate.numerator)

    file.writelines([brands, index(len(brands + index(0) + frames_header)), frames_header, *frames])


def _table(kind: bytes, rows: Sequence[Sequence[int]]) -> bytes:
    return box(kind, pack(">4xI", len(rows)), *(pack(f">{len(row)}I", *row) for row in rows))


def _movie(tables: bytes, size: Size, ticks: int, ticks_a_second: int) -> bytes:
    clock = pack(">12x2I", ticks_a_second, ticks)
    source = box(b"dinf", box(b"dref", pack(">4xI", 1), box(b"url ", pack(">I", _IN_THIS_FILE))))
    media = box(
        b"mdia",
        box(b"mdhd", clock, pack(">H2x", _NO_LANGUAGE)),
        box(b"hdlr", pack(">8x4s13x", b"vide")),
        box(b"minf", box(b"vmhd", pack(">I8x", 1)), source, tables),
    )
    shown = pack(">2I", *(pixels * _ONE for pixels in size))
    track = box(b"trak", box(b"tkhd", pack(">I8xI4xI16x", _PLAYED, _TRACK, ticks), _UNTURNED, shown), media)
    return box(b"moov", box(b"mvhd", clock, pack(">I12x", _ONE), _UNTURNED, pack(">24xI", _TRACK + 1)), track)
