"""The commands that play a game."""

import secrets
from typing import Annotated

import typer

from turmbau.cli.output import AsJson, print_json
from turmbau.errors import InputError

play = typer.Typer(help="Play a game in the window, or let bots play it headless.", no_args_is_help=True)


@play.command()
def dice(
    bots: Annotated[
        int | None, typer.Option(min=0, max=6, help="How many bots. By default 2, or 4 when headless.")
    ] = None,
    player: Annotated[list[str] | None, typer.Option(help="A person's name. Repeat it for more people.")] = None,
    edition: Annotated[str, typer.Option(help="de, en or fr.")] = "de",
    hand: Annotated[
        str,
        typer.Option(help="steady, normal, shaky, no-sway; the height at which your towers fall; or SWAY,AIM,RELEASE."),
    ] = "normal",
    mischief: Annotated[bool, typer.Option(help="Allow pushing, blowing and shaking.")] = True,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same game between bots.")] = None,
    headless: Annotated[bool, typer.Option("--headless", help="Let bots play it out, with no window.")] = False,
    as_json: AsJson = False,
) -> None:
    """Würfelturm: throw dice and stack them; whoever makes them fall takes them."""
    from turmbau.play.dice_bots import play_out
    from turmbau.play.dice_game import DiceGame, DiceSetup, Seat
    from turmbau.play.hand import parse_hand
    from turmbau.play.table import AtOnce

    if headless and player:
        raise InputError("--player needs the window; with --headless only bots play")
    if as_json and not headless:
        raise InputError("--json needs --headless")
    people = player or ([] if headless or bots == 6 else ["Player 1"])
    bots = bots if bots is not None else 4 if headless else max(3 - len(people), 0) * (len(people) < 2)
    figures, seed = parse_hand(hand), secrets.randbelow(10**9) if seed is None else seed
    seats = [Seat(name, hand=figures) for name in people] + [
        Seat(f"Bot {n}", True, figures) for n in range(1, bots + 1)
    ]
    setup = DiceSetup(seats, edition.strip().lower(), mischief, seed)
    game = DiceGame(setup, AtOnce())  # refuses a bad setup before any window opens
    if not headless:
        from turmbau.window.start import run

        raise typer.Exit(run(dice=setup))

    play_out(game)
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
            }
        )
    else:
        typer.echo("\n".join(game.news))
        typer.echo(
            f"Turns: {state.turns}. Collapses: {state.collapses}. Dice in the tower: {state.height}. Seed: {seed}."
        )
