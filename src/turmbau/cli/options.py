"""The arguments and options that several commands take."""

from pathlib import Path

import click

from turmbau.physics.engines import ENGINES, choose_engine

# Our own readers say what is wrong with a path.
PATH = click.Path(readable=False, path_type=Path)

scene_file = click.argument("file", type=PATH)
as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON, one object a line.")
cards = click.option("--card", "cards", multiple=True, help="A card's id or its sentence. Repeat it for more cards.")
deck = click.option("--deck", help="green, pink, or a deck file.")
challenge = click.option("--challenge", type=int, help="A challenge's number: also ask for its geometric demand.")


def _usable_engine(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """A wrong one is refused before the command begins. The default is left open, since it depends on the scene."""
    return None if name is None else choose_engine(name.strip().lower())


engine = click.option(
    "--engine",
    metavar="|".join(ENGINES),
    callback=_usable_engine,
    help="What moves the pieces. By default PyBullet if it is installed, and MuJoCo for large scenes.",
)
