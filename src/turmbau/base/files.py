"""Reads text as people save it, and writes files whole or not at all."""

import errno
import io
import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from turmbau.base.errors import InputError, located
from turmbau.base.language import tr

MAX_FILE_BYTES = 16 * 2**20  # 5,000 moving pieces take up to 4 MB, and 10,000 actions up to 6
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def read_bytes(path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(tr("{path}: cannot be read: {strerror}", path=path, strerror=error.strerror)) from None
    if len(data) > most_bytes:
        raise InputError(
            tr("{path}: is larger than the limit of {megabytes} MB", path=path, megabytes=most_bytes // 2**20)
        )
    return data


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    data = read_bytes(path, most_bytes)
    with located(path):
        return decoded(data)


def decoded(data: bytes) -> str:
    # charset-normalizer only guesses: it garbled 23 of 630 small files with a sign such as € or Ä near their start.
    # chardet adds 0.1 s to a check of 0.2 s.
    detected = json.detect_encoding(data)
    for encoding in (detected, "cp1252") if detected == "utf-8" else (detected,):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text
    raise InputError(tr("is not a text file, or is cut off; save it as UTF-8"))


def require_suffix(path: Path, what: str, *suffixes: str) -> str:
    """The one that the name ends in."""
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, (", ".join(suffixes[:-1]), suffixes[-1])))
        raise InputError(f"{path}: {what}'s name must end in {choices}")
    return path.suffix.lower()


def is_folder(path: Path) -> bool:
    """False if nothing has that name yet. Anything else in the way is refused."""
    try:
        if found := _status(path):
            if not stat.S_ISDIR(found.st_mode):
                raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
            return True
    except OSError as error:
        raise InputError(f"{path}: cannot be used as a folder: {error.strerror}") from None
    return False


def require_writable(path: Path) -> None:
    """Refuse now what `writing` would refuse after the work. It leaves no trace."""
    with _failing_to_write(path):
        if target := _file_to_replace(path):
            (draft := _draft_beside(target)).touch()
            draft.unlink()


@contextmanager
def writing(path: Path, make_folder: bool = False) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step at the end, so that a failure leaves the old one as it was."""
    with _failing_to_write(path):
        target = _file_to_replace(path)
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        with _draft_of(target) if target else path.open("wb") as file:
            yield file


def write_atomically(path: Path, data: bytes, make_folder: bool = False) -> None:
    with writing(path, make_folder) as file:
        file.write(data)


def encoded_arrays(**arrays: Any) -> bytes:
    """As an .npz file."""
    import numpy  # late: a command that fails early need not wait for it

    data = io.BytesIO()
    numpy.savez_compressed(data, **arrays)
    return data.getvalue()


def copy_atomically(source: Path, target: Path) -> None:
    with writing(target) as file:
        file.write(source.read_bytes())


@contextmanager
def _failing_to_write(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(tr("{path}: cannot be written: {strerror}", path=path, strerror=cause)) from None


def _status(path: Path) -> os.stat_result | None:
    """None if there is no such file. Unlike `Path.exists`, it does not pass over a loop of links."""
    for spelling in (path, Path(os.path.realpath(path))):  # the second finds "missing/../there"
        with suppress(FileNotFoundError):
            return spelling.stat()
    return None


def _file_to_replace(path: Path) -> Path | None:
    """Where its links lead. None for a device or a pipe, which is written into instead."""
    target = Path(os.path.realpath(path))
    if not (found := _status(path)):
        return target
    if stat.S_ISDIR(found.st_mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not stat.S_ISREG(found.st_mode):
        return None
    # Replacing a file asks only its folder for leave, and root has access even to one that nobody may write.
    if not (found.st_mode & _WRITE_BITS and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, tr("it is read-only"))
    return target


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".turmbau-{os.urandom(6).hex()}.tmp")


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    from boltons.fileutils import atomic_save  # late: most commands write nothing

    draft = _draft_beside(target)
    try:
        with atomic_save(str(target), part_file=draft.name) as file:
            yield file
    finally:
        draft.unlink(missing_ok=True)  # a full disk makes `atomic_save` leave it behind
