"""Play a saved game back."""

import sys
from pathlib import Path

import click

from turmbau.base.system import has_display
from turmbau.cli import options
from turmbau.cli.output import complain, print_json
from turmbau.games.saving import load_game, replay_line, told_of
from turmbau.physics.simulation import state_hash
from turmbau.window.shell.launch import run


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--headless", is_flag=True, help="List the moves, with no window.")
@options.as_json
def replay(file: Path, headless: bool, as_json: bool) -> None:
    """Play a saved game back, move by move. With no display, the moves are listed."""
    saved = load_game(file)
    if has_display() and not (headless or as_json):
        sys.exit(run(setup=saved))
    if saved.lacks_its_engine:
        complain(replay_line(saved.engine))
    for number, move in enumerate(saved.moves, 1):
        told = str(told_of(saved.moves, number - 1))
        if as_json:
            table = {"pieces": len(move.scene.pieces), "state_hash": state_hash(move.scene)}
            print_json({"move": number, "told": told, **table, "engine": saved.engine})
        else:
            click.echo(f"{number}. {told}")
