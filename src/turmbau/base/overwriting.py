"""Checks, before any work is done, that each output can be written and would replace no input or other output."""

import os
import stat
import unicodedata
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from turmbau.base.errors import InputError
from turmbau.base.files import require_writable


class Use(NamedTuple):
    """A file that a job reads or writes."""

    role: str
    """As a message names it, such as "--deck"."""
    path: str | PathLike[str] | None
    """None if it was not asked for."""
    is_scene: bool = False
    """A scene may replace the scene that it came from."""


def require_safe_outputs(outputs: Iterable[Use], inputs: Iterable[Use] = ()) -> None:
    """An input that is not there is left for its reader to report."""
    written: dict[object, Use] = {}
    for output in (each for each in outputs if each.path is not None):
        require_writable(path := Path(output.path or ""))
        if key := _existing_file(path) or _future_file(path):
            if key in written:
                raise _clash(output, written[key], "is also written as")
            written[key] = output
    for source in inputs:
        replacing = written.get(source.path and _existing_file(source.path))
        if replacing and not (replacing.is_scene and source.is_scene):
            raise _clash(replacing, source, "would replace")


def is_same_file(first: Path, second: Path) -> bool:
    return (found := _existing_file(first)) is not None and found == _existing_file(second)


def _clash(output: Use, other: Use, how: str) -> InputError:
    spelling = "" if str(other.path) == str(output.path) else f" ({other.path})"
    return InputError(f"{output.path}: {output.role} {how} {other.role}{spelling}; choose another name")


def _existing_file(path: str | PathLike[str]) -> object:
    """The same for all of a file's names. None for a device or a pipe, which any number may share."""
    try:
        found = Path(real := os.path.realpath(path)).stat()
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    return (found.st_dev, found.st_ino) if found.st_ino else real  # some network drives number no files


def _future_file(path: Path) -> object:
    """The same for all the names under which one new file would be made."""
    if path.exists():
        return None
    real = Path(os.path.realpath(path))
    folder = real.parent.stat()
    name = unicodedata.normalize("NFC", real.name).casefold() if _ignores_case(real.parent) else real.name
    return (folder.st_dev, folder.st_ino or real.parent, name)


def _ignores_case(folder: Path) -> bool:
    """That depends on the drive, or even on the folder, so it is tried out."""
    with NamedTemporaryFile(prefix=".turmbau-", dir=folder) as probe:
        return (folder / Path(probe.name).name.upper()).exists()
