"""The arguments and options that several commands take."""

from pathlib import Path

import click

# Our own readers say what is wrong with a path.
PATH = click.Path(readable=False, path_type=Path)

scene_file = click.argument("file", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON, one object a line.")
cards = click.option("--card", "cards", multiple=True, help="A card's id or its sentence. Repeat it for more cards.")
deck = click.option("--deck", help="green, pink, or a deck file.")
challenge = click.option("--challenge", type=int, help="1–14: also ask for that challenge's geometric demand.")
