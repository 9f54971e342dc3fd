"""Open the window, with a scene if one is given."""

import sys
from pathlib import Path

import click

from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.window.shell.launch import run


@click.command("open")
@click.argument("file", type=options.PATH, required=False)
@options.own_set
@options.engine
def open_window(file: Path | None, sizes: Sizes, engine: str | None) -> None:
    """Open the window, with a scene on the table if one is given."""
    sys.exit(run(file, engine=engine, sizes=sizes))
