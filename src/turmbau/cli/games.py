"""`turmbau play`."""

import secrets
import sys
from collections.abc import Sequence

import click

from turmbau.base.errors import InputError
from turmbau.base.processes import AtOnce
from turmbau.cards.decks import load_deck
from turmbau.cli import options
from turmbau.cli.output import DOES_NOT_HOLD, print_json
from turmbau.play.bricks import bots as brick_bots
from turmbau.play.bricks.game import BrickGame, BrickSetup
from turmbau.play.bricks.round import Teammate
from turmbau.play.dice import bots as dice_bots
from turmbau.play.dice.game import DiceGame, DiceSetup, Seat
from turmbau.play.dice.steadiness import parse_hand
from turmbau.play.narration import match_line
from turmbau.rules.bricks import rating
from turmbau.window.shell.launch import run

_bots = click.option(
    "--bots", type=click.IntRange(0, 6), help="How many bots. By default 2 beside one person, or 4 headless."
)
_people = click.option("--player", "people", multiple=True, help="A person's name. Repeat it for more people.")
_seed = click.option(
    "--seed",
    type=int,
    default=lambda: secrets.randbelow(10**9),
    show_default=False,
    help="The same seed gives the same game between bots.",
)
_headless = click.option("--headless", is_flag=True, help="Let bots play it out, with no window.")


@click.group()
def play() -> None:
    """Play a game in the window, or let bots play it headless."""


def _seats(people: Sequence[str], bots: int | None, headless: bool, as_json: bool) -> list[tuple[str, bool]]:
    """Each seat's name, and whether it is a bot."""
    if headless and people:
        raise InputError("--player needs the window; with --headless only bots play")
    if as_json and not headless:
        raise InputError("--json needs --headless")
    people = people or ([] if headless or bots == 6 else ["Player 1"])
    if bots is None:
        bots = {0: 4, 1: 2}.get(len(people), 0)
    return [(name, False) for name in people] + [(f"Bot {number}", True) for number in range(1, bots + 1)]


@play.command()
@_bots
@_people
@click.option("--edition", default="de", help="de, en or fr.")
@click.option(
    "--hand",
    default="normal",
    help="steady, normal, shaky, no-sway; the height at which your towers fall; or SWAY,AIM,RELEASE.",
)
@click.option("--mischief/--no-mischief", default=True, help="Allow pushing, blowing and shaking.")
@_seed
@_headless
@options.engine
@options.as_json
def dice(
    bots: int | None,
    people: Sequence[str],
    edition: str,
    hand: str,
    mischief: bool,
    seed: int,
    headless: bool,
    engine: str | None,
    as_json: bool,
) -> None:
    """Würfelturm: throw dice and stack them; whoever makes them fall takes them."""
    figures = parse_hand(hand)
    seats = [Seat(name, bot, figures) for name, bot in _seats(people, bots, headless, as_json)]
    setup = DiceSetup(seats, edition.strip().lower(), mischief, seed, engine=engine)
    game = DiceGame(setup, AtOnce())  # refuses a bad setup before any window opens
    if not headless:
        sys.exit(run(setup=setup, engine=engine))

    dice_bots.play_out(game)
    state = game.state
    if as_json:
        print_json(
            {
                "winner": state.names[state.turn if state.winner is None else state.winner],
                "turns": state.turns,
                "collapses": state.collapses,
                "hands": dict(zip(state.names, state.hands, strict=True)),
                "tower": state.tower,
                "edition": state.edition,
                "seed": seed,
                "engine": game.engine,
            }
        )
    else:
        click.echo("\n".join(game.news))
        click.echo(
            f"Turns: {state.turns}. Collapses: {state.collapses}. Dice in the tower: {state.height}. "
            f"Engine: {game.engine}. Seed: {seed}."
        )


@play.command()
@_bots
@_people
@click.option("--mode", default="base", help="intro, base or solo.")
@click.option("--challenge", type=int, help="Play this challenge, 1–14, instead.")
@options.deck
@click.option(
    "--value", type=click.IntRange(2, 54), default=12, help="The total value that headless bots go for in a round."
)
@click.option("--filtered/--no-filtered", default=True, help="Pass over hands that the solver cannot build.")
@_seed
@_headless
@options.engine
@options.as_json
def bricks(
    bots: int | None,
    people: Sequence[str],
    mode: str,
    challenge: int | None,
    deck: str | None,
    value: int,
    filtered: bool,
    seed: int,
    headless: bool,
    engine: str | None,
    as_json: bool,
) -> None:
    """TowerBrix: together, build one tower that meets everyone's secret cards."""
    mode = mode.strip().lower()
    if mode == "solo" and bots is None:
        bots = int(headless)
    if challenge is not None and mode in ("base", "solo"):
        mode = "challenge"
    team = [Teammate(*seat) for seat in _seats(people, bots, headless, as_json)]
    setup = BrickSetup(team, mode, load_deck(deck or "green"), challenge, filtered, seed=seed, engine=engine)
    game = BrickGame(setup, AtOnce())  # refuses a bad setup before any window opens
    if not headless:
        sys.exit(run(setup=setup, engine=engine))

    records, match = brick_bots.play_out(game, value), game.match
    if as_json:
        attempts = [
            {"cards": each.cards, "ending": each.ending.value, "points": each.points, "towers": each.proposals}
            for each in records
        ]
        rated = rating(match.score) if match.won and mode in ("base", "solo") else None
        print_json(
            {
                "won": match.won,
                "score": match.score,
                "rounds": len(records),
                "rating": rated,
                "attempts": attempts,
                "seed": seed,
                "engine": game.engine,
            }
        )
    else:
        for each in records:
            click.echo(f"{' '.join(each.cards)}: {each.told} Towers proposed: {each.proposals}.")
        click.echo(f"{match_line(match)} Engine: {game.engine}. Seed: {seed}.")
    sys.exit(0 if match.won else DOES_NOT_HOLD)
