"""Printing and exit codes. Users' text is never read as markup."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import click

DOES_NOT_HOLD = 1
BAD_INPUT = 2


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
    except BrokenPipeError:
        drop_output()


def drop_output() -> None:
    """Send what still waits in the buffer nowhere."""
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
