"""The `turmbau` command."""

import io
import sys
from typing import Annotated

import typer

from turmbau.cli import demo, games, hands, replays, scenes
from turmbau.cli.output import BAD_INPUT, complain
from turmbau.errors import TurmbauError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    scenes.check,
    scenes.simulate,
    scenes.render,
    scenes.export,
    hands.cards,
    hands.solve,
    replays.replay,
    demo.demo,
):
    app.command()(command)
app.command("open")(scenes.open_window)
app.add_typer(games.play, name="play")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"turmbau {version('turmbau')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Stack dice and bricks under true physics. With no command, the window opens.

    Exit 0: what was asked holds. Exit 1: it does not, or is not known. Exit 2: bad input.
    """
    if context.invoked_subcommand is None:
        scenes.open_window()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="turmbau")
    except TurmbauError as error:
        complain(error)
        sys.exit(BAD_INPUT)
