"""Reads text as people save it, and writes files whole or not at all."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from turmbau.errors import InputError
from turmbau.language import tr

MAX_FILE_BYTES = 5 * 1024 * 1024


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(tr("{path}: cannot be read: {strerror}", path=path, strerror=error.strerror)) from None
    if len(data) > most_bytes:
        raise InputError(
            tr("{path}: is larger than the limit of {most_bytes} MB", path=path, most_bytes=most_bytes // 2**20)
        )
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise InputError(tr("{path}: is not a text file; save it as UTF-8", path=path))


@contextmanager
def writing(path: Path, make_folder: bool = False) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step at the end, so that a failure leaves the old one as it was."""
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        # A device or a pipe must not be replaced; a folder fails here.
        with path.open("wb") if path.exists() and not path.is_file() else _draft_of(path.resolve()) as file:
            yield file
    except OSError as error:
        raise InputError(tr("{path}: cannot be written: {strerror}", path=path, strerror=error.strerror)) from None


def write_atomically(path: Path, data: bytes, make_folder: bool = False) -> None:
    with writing(path, make_folder) as file:
        file.write(data)


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".turmbau-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
