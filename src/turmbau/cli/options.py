"""The arguments and options that several commands take."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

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


def several(*options: Callable[[Any], Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


dice_game = several(
    click.option("--edition", default="de", help="de, en or fr."),
    click.option(
        "--hand",
        default="normal",
        help="steady, normal, shaky, no-sway; the height at which your towers fall; or SWAY,AIM,RELEASE.",
    ),
    click.option("--mischief/--no-mischief", default=True, help="Allow pushing, blowing and shaking."),
)
brick_game = several(
    click.option(
        "--bot-level",
        default="partner",
        help="Beside people: a partner makes one change at a time, and an expert builds whole towers.",
    ),
    click.option("--mode", default="base", help="intro, base or solo."),
    click.option("--challenge", type=int, help="Play the challenge with this number instead."),
    deck,
)
filtered = click.option("--filtered/--no-filtered", default=True, help="Pass over hands that the solver cannot build.")
