"""Printing and exit codes. Users' text is never read as markup."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import click

from turmbau.base.errors import TurmbauError

DOES_NOT_HOLD = 1
BAD_INPUT = 2
MOST_ROWS = 60  # a longer table of pieces would push the verdict off the screen

_WRITING_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_STAND_INS = {
    "✓": "+",
    "✗": "x",
    "–": "-",
    "−": "-",
    "·": "-",
    "×": "x",
    "’": "'",
    "“": '"',
    "”": '"',
    "„": '"',
    "…": "...",
    "°": " deg",
    "±": "+/-",
    "≤": "<=",
    "√": "sqrt ",
    "μ": "mu",
    "π": "pi",
}


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    return _STAND_INS.get(letter) or letter.encode("ascii", "backslashreplace").decode(), error.start + 1


def prepare_output() -> None:
    """Let no letter fail to print. Windows would write files and pipes in a code page that lacks even ✓."""
    codecs.register_error("turmbau-stand-in", _stand_in)
    chosen_by_user = os.environ.get("PYTHONIOENCODING", "").partition(":")[0]
    encoding = "utf-8" if sys.platform == "win32" and not chosen_by_user else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="turmbau-stand-in")


@contextmanager
def checked_output() -> Iterator[None]:
    """Left to Python's exit, a failure to write would give a traceback. A reader that has gone away is no failure."""
    prepare_output()
    try:
        yield
    except OSError as error:
        _give_up_output(error)
        sys.exit(DOES_NOT_HOLD)  # as click ends on a broken pipe
    finally:
        try:
            print(end="", flush=True)
        except OSError as error:
            _give_up_output(error)


def _give_up_output(error: OSError) -> None:
    """What still waits in the buffer is sent nowhere. Windows reports a closed pipe as an invalid argument."""
    reader_is_gone = isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
    if error.filename or not (reader_is_gone or error.errno in _WRITING_ERRORS):
        raise error
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if not reader_is_gone:
        raise TurmbauError(f"the output could not be written: {error.strerror}")


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def complain(problem: object) -> None:
    with suppress(OSError):  # the exit code still tells
        print(f"turmbau: {problem}", file=sys.stderr)


def mark(holds: bool | None) -> str:
    sign, color = {True: ("✓", "green"), False: ("✗", "red"), None: ("?", "yellow")}[holds]
    return click.style(sign, fg=color, bold=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # With rich, `turmbau check` takes 380 ms of CPU in place of 320.
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.secho("  " + "  ".join(map(str.ljust, line, widths)).rstrip(), bold=line is headings)


def print_written(output: object, as_json: bool = False) -> None:
    if as_json:
        print_json({"output": str(output)})
    else:
        click.echo(f"Wrote {output}")
