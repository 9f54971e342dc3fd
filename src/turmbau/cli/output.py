"""Printing and exit codes. Users' text is never read as markup."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import click

DOES_NOT_HOLD = 1
BAD_INPUT = 2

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


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def complain(problem: object) -> None:
    with suppress(OSError):  # the exit code still tells
        print(f"turmbau: {problem}", file=sys.stderr)


def flush_output() -> None:
    """Left to Python's exit, a failure would give a traceback. A reader that has gone away is no failure."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        if not reader_is_gone(error):
            raise
        drop_output()


def reader_is_gone(error: OSError) -> bool:
    """Windows reports a closed pipe as an invalid argument."""
    closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return closed_on_windows or isinstance(error, BrokenPipeError)


def drop_output() -> None:
    """Send what still waits in the buffer nowhere."""
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def mark(holds: bool | None) -> str:
    sign, color = {True: ("✓", "green"), False: ("✗", "red"), None: ("?", "yellow")}[holds]
    return click.style(sign, fg=color, bold=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.secho("  " + "  ".join(map(str.ljust, line, widths)).rstrip(), bold=line is headings)


def print_written(output: object, as_json: bool) -> None:
    if as_json:
        print_json({"output": str(output)})
    else:
        click.echo(f"Wrote {output}")
