"""Plays a saved game back."""

from pathlib import Path
from typing import Annotated

import typer

from turmbau.cli.output import AsJson, print_json


def replay(
    file: Annotated[Path, typer.Argument(help="A saved game.", readable=False)],
    headless: Annotated[bool, typer.Option("--headless", help="List the moves, with no window.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play a saved game back, move by move. With no display, the moves are listed."""
    from turmbau.physics.simulation import state_hash
    from turmbau.play.saving import load_game
    from turmbau.system import has_display

    saved = load_game(file)
    if has_display() and not (headless or as_json):
        from turmbau.window.start import run

        raise typer.Exit(run(setup=saved))
    for number, move in enumerate(saved.moves, 1):
        if as_json:
            print_json(
                {
                    "move": number,
                    "told": move.told,
                    "pieces": len(move.scene.pieces),
                    "state_hash": state_hash(move.scene),
                }
            )
        else:
            typer.echo(f"{number}. {move.told}")
