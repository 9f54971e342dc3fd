"""Play a game in the window, or let bots play it."""

import secrets
import sys
from typing import Any

import click

from turmbau.base.errors import InputError
from turmbau.base.processes import AtOnce
from turmbau.base.sizes import DIE_STYLES, Sizes
from turmbau.base.spelling import word
from turmbau.bots.bricks.levels import LEVELS
from turmbau.cli import options
from turmbau.cli.output import DOES_NOT_HOLD, print_json
from turmbau.games.starting import make_setup, start_game
from turmbau.play.bricks import BrickView, match_line, play_rounds, result_line
from turmbau.play.core import Core
from turmbau.play.dice import DiceView, event_line
from turmbau.window.shell.launch import run

_seats = options.several(
    click.option(
        "--bots", type=click.IntRange(0, 6), help="How many bots. By default 2 beside one person, or 4 headless."
    ),
    click.option("--player", "players", multiple=True, help="A person's name. Repeat it for more people."),
)
dice_choices = options.several(
    click.option("--edition", default="de", help="de, en or fr."),
    click.option(
        "--hand",
        default="normal",
        help="steady, normal, shaky, no-sway; the height at which your towers fall; or SWAY,AIM,RELEASE.",
    ),
    click.option("--dice", metavar="|".join(DIE_STYLES), help="The kind of dice. By default your set's, or casino."),
    click.option("--mischief/--no-mischief", default=True, help="Allow pushing, blowing and shaking."),
)
_LEVELS = " ".join(f"{level.text}." for level in LEVELS.values())
brick_choices = options.several(
    click.option("--bot-level", default="partner", metavar="|".join(LEVELS), help=f"Beside people. {_LEVELS}"),
    click.option("--mode", default="base", help="intro, base or solo."),
    click.option("--challenge", type=int, help="Play the challenge with this number instead."),
    options.deck,
    click.option("--filtered/--no-filtered", default=True, help="Pass over hands that the solver cannot build."),
    click.option("--dice", hidden=True),  # so that the refusal can say why
)
_playing = options.several(
    click.option(
        "--seed",
        type=int,
        default=lambda: secrets.randbelow(10**9),
        show_default=False,
        help="The same seed gives the same game between bots.",
    ),
    click.option("--headless", is_flag=True, help="Let bots play it out, with no window."),
    options.common,
)


@click.group()
def play() -> None:
    """Play a game in the window, or let bots play it headless."""


def _start(game: str, headless: bool, as_json: bool, sizes: Sizes, deck: str | None = None, **given: Any) -> Core[Any]:
    """The game to play headless; otherwise the window is opened, and the command ends with it."""
    people, bots = given["players"], given["bots"]
    if headless and people:
        raise InputError("--player needs the window; with --headless only bots play")
    if as_json and not headless:
        raise InputError("--json needs --headless")
    people = people or ([] if headless or bots == 6 else ["Player 1"])
    if bots is None:
        bots = {0: 4, 1: 2}.get(len(people), 0)
    setup = make_setup(game, given | {"players": list(people), "bots": bots}, deck, sizes)
    started = start_game(setup, AtOnce())  # refuses a bad setup before any window opens
    if not headless:
        sys.exit(run(setup=setup, engine=given["engine"], sizes=sizes))
    return started


@play.command()
@_seats
@dice_choices
@_playing
def dice(**given: Any) -> None:
    """Würfelturm: throw dice and stack them; whoever makes them fall takes them."""
    game: Core[DiceView] = _start("dice", **given)
    game.advance()
    view = game.view(None)
    if given["as_json"]:
        print_json(
            {
                "winner": view.seats[view.winner or 0].name,
                "turns": view.turns,
                "collapses": view.collapses,
                "hands": {seat.name: seat.dice for seat in view.seats},
                "tower": [die.face_up for die in view.tower],
                "edition": view.edition,
                "dice": view.sizes.die_style,
                "seed": given["seed"],
                "engine": view.engine,
            }
        )
    else:
        click.echo("\n".join(event_line(event, view.seats) for event in view.events))
        click.echo(
            f"Turns: {view.turns}. Collapses: {view.collapses}. Dice in the tower: {len(view.tower)}. "
            f"Kind of dice: {view.sizes.die_style}. Engine: {view.engine}. Seed: {given['seed']}."
        )


@play.command()
@_seats
@brick_choices
@click.option(
    "--value", type=click.IntRange(2, 54), default=12, help="The total value that headless bots go for in a round."
)
@_playing
def bricks(bots: int | None, **given: Any) -> None:
    """TowerBrix: together, build one tower that meets everyone's secret cards."""
    if bots is None and word(given["mode"]) == "solo":
        bots = int(given["headless"])
    game: Core[BrickView] = _start("bricks", bots=bots, **given)
    rounds, view = list(play_rounds(game)), game.view(None)
    if given["as_json"]:
        attempts = [
            {
                "cards": each.cards,
                "ending": each.result.ending.value,
                "points": each.result.points,
                "towers": each.towers,
            }
            for each in rounds
        ]
        outcome = {"won": view.won, "score": view.score, "rounds": len(rounds), "rating": view.rating}
        print_json(outcome | {"attempts": attempts, "seed": given["seed"], "engine": view.engine})
    else:
        for each in rounds:
            click.echo(f"{' '.join(each.cards)}: {result_line(each.result)} Towers proposed: {each.towers}.")
        click.echo(f"{match_line(view)} Engine: {view.engine}. Seed: {given['seed']}.")
    sys.exit(0 if view.won else DOES_NOT_HOLD)
