"""The commands that play a game."""

import secrets
from typing import Annotated

import typer

from turmbau.cli.output import DOES_NOT_HOLD, AsJson, DeckName, print_json
from turmbau.errors import InputError

play = typer.Typer(help="Play a game in the window, or let bots play it headless.", no_args_is_help=True)


Bots = Annotated[
    int | None, typer.Option(min=0, max=6, help="How many bots. By default 2 beside one person, or 4 headless.")
]
Players = Annotated[list[str] | None, typer.Option(help="A person's name. Repeat it for more people.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same game between bots.")]
Headless = Annotated[bool, typer.Option("--headless", help="Let bots play it out, with no window.")]


def _seats(people: list[str] | None, bots: int | None, headless: bool, as_json: bool) -> list[tuple[str, bool]]:
    """Each seat's name, and whether it is a bot."""
    if headless and people:
        raise InputError("--player needs the window; with --headless only bots play")
    if as_json and not headless:
        raise InputError("--json needs --headless")
    people = people or ([] if headless or bots == 6 else ["Player 1"])
    if bots is None:
        bots = {0: 4, 1: 2}.get(len(people), 0)
    return [(name, False) for name in people] + [(f"Bot {number}", True) for number in range(1, bots + 1)]


def _seed(given: int | None) -> int:
    return secrets.randbelow(10**9) if given is None else given


@play.command()
def dice(
    bots: Bots = None,
    player: Players = None,
    edition: Annotated[str, typer.Option(help="de, en or fr.")] = "de",
    hand: Annotated[
        str,
        typer.Option(help="steady, normal, shaky, no-sway; the height at which your towers fall; or SWAY,AIM,RELEASE."),
    ] = "normal",
    mischief: Annotated[bool, typer.Option(help="Allow pushing, blowing and shaking.")] = True,
    seed: Seed = None,
    headless: Headless = False,
    as_json: AsJson = False,
) -> None:
    """Würfelturm: throw dice and stack them; whoever makes them fall takes them."""
    from turmbau.play.dice_bots import play_out
    from turmbau.play.dice_game import DiceGame, DiceSetup, Seat
    from turmbau.play.hand import parse_hand
    from turmbau.play.table import AtOnce

    figures, seed = parse_hand(hand), _seed(seed)
    seats = [Seat(name, bot, figures) for name, bot in _seats(player, bots, headless, as_json)]
    setup = DiceSetup(seats, edition.strip().lower(), mischief, seed)
    game = DiceGame(setup, AtOnce())  # refuses a bad setup before any window opens
    if not headless:
        from turmbau.window.start import run

        raise typer.Exit(run(setup=setup))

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


@play.command()
def bricks(
    bots: Bots = None,
    player: Players = None,
    mode: Annotated[str | None, typer.Option(help="intro, base or solo. By default base.")] = None,
    challenge: Annotated[int | None, typer.Option(help="Play this challenge, 1–14, instead.")] = None,
    deck: DeckName = None,
    value: Annotated[
        int, typer.Option(min=2, max=54, help="The total value that headless bots go for in a round.")
    ] = 12,
    filtered: Annotated[bool, typer.Option(help="Pass over hands that the solver cannot build.")] = True,
    seed: Seed = None,
    headless: Headless = False,
    as_json: AsJson = False,
) -> None:
    """TowerBrix: together, build one tower that meets everyone's secret cards."""
    from turmbau.cards.decks import load_deck
    from turmbau.play.brick_bots import play_out
    from turmbau.play.brick_game import BrickGame, BrickSetup
    from turmbau.play.brick_round import Teammate
    from turmbau.play.narration import match_line
    from turmbau.play.table import AtOnce
    from turmbau.rules.bricks import rating

    mode, seed = (mode or "base").strip().lower(), _seed(seed)
    if mode == "solo" and bots is None:
        bots = int(headless)
    if challenge is not None and mode in ("base", "solo"):
        mode = "challenge"
    team = [Teammate(*seat) for seat in _seats(player, bots, headless, as_json)]
    setup = BrickSetup(team, mode, load_deck(deck or "green"), challenge, filtered, seed=seed)
    game = BrickGame(setup, AtOnce())  # refuses a bad setup before any window opens
    if not headless:
        from turmbau.window.start import run

        raise typer.Exit(run(setup=setup))

    records, match = play_out(game, value), game.match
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
            }
        )
    else:
        for each in records:
            typer.echo(f"{' '.join(each.cards)}: {each.told} Towers proposed: {each.proposals}.")
        typer.echo(f"{match_line(match)} Seed: {seed}.")
    raise typer.Exit(0 if match.won else DOES_NOT_HOLD)
