"""`turmbau solve`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from turmbau.base.errors import InputError
from turmbau.cli import options
from turmbau.cli.output import DOES_NOT_HOLD, print_json
from turmbau.geometry.loading import load_scene
from turmbau.scene.file import save_scene, scene_to_json
from turmbau.solver import hints, solving
from turmbau.solver.hints import Hint, describe, describe_order
from turmbau.solver.solving import Solution


@click.command()
@options.cards
@options.deck
@options.challenge
@click.option("--bonus", is_flag=True, help="Go for the most bonus points.")
@click.option("--hint", type=options.PATH, help="Start from this scene, and change little.")
@click.option("--seconds", default=solving.DEFAULT_SECONDS, help="Give up after this long.")
@click.option("--output", "-o", type=options.PATH, help="Save the tower here.")
@options.own_set
@options.engine
@options.as_json
def solve(
    cards: Sequence[str],
    deck: str | None,
    challenge: int | None,
    bonus: bool,
    hint: Path | None,
    seconds: float,
    output: Path | None,
    engine: str | None,
    as_json: bool,
) -> None:
    """Build a tower for a hand of cards, or prove that there is none."""
    if hint and bonus:
        raise InputError("--hint changes as little as it can, so it cannot be combined with --bonus")
    if hint:
        advice = hints.hint(load_scene(hint), cards, deck=deck, challenge=challenge, seconds=seconds, engine=engine)
        solution = advice.solution
    else:
        advice = None
        solution = solving.solve(cards, deck=deck, challenge=challenge, bonus=bonus, seconds=seconds, engine=engine)
    if output and solution.scene:
        save_scene(solution.scene, output)
    if as_json:
        print_json(_record(solution, advice))
    else:
        _print(solution, advice, challenge)
    sys.exit(0 if solution.status == "solved" else DOES_NOT_HOLD)


def _record(solution: Solution, advice: Hint | None) -> dict[str, object]:

    record: dict[str, object] = {
        "status": solution.status,
        "deck": solution.deck,
        "search_s": round(solution.search_s, 4),
        "engine": solution.engine,
    }
    if solution.status == "impossible":
        record["conflict"] = [card.id or card.text for card in solution.conflict]
    if solution.advice:
        record["advice"] = solution.advice
    if solution.scene:
        record |= {
            "tilt_margin_deg": round(solution.tilt_margin_deg or 0, 3),
            "bonus_points": solution.bonus_points,
            "order": solution.order,
            "scene": json.loads(scene_to_json(solution.scene)),
        }
    if advice:
        record["changes"] = [
            {"kind": each.kind, "bricks": each.bricks, "text": describe(each)} for each in advice.changes
        ]
    return record


def _print(solution: Solution, advice: Hint | None, challenge: int | None) -> None:

    if solution.status == "impossible":
        rules = f"the {solution.deck} deck's bricks{f' and challenge {challenge}' if challenge else ''}"
        cards = "this card" if len(solution.conflict) == 1 else "these cards together"
        click.echo(f"Impossible. With {rules}, no tower meets {cards}:")
        for card in solution.conflict:
            click.echo(f"  {card.label}")
    elif solution.scene is None:
        click.echo("Unknown: no tower was found, and no proof that there is none. ", nl=False)
        click.echo(solution.advice or "--seconds gives more time.")
    elif advice:
        click.echo(advice.text)
        for change in advice.changes[1:]:
            click.echo(f"  Then: {describe(change)}")
    else:
        click.echo(
            f"Solved with the {solution.deck} deck's bricks, and confirmed on {solution.engine}. "
            f"The tower bears a tilt of {solution.tilt_margin_deg:.1f}°. Bonus points: {solution.bonus_points}."
        )
        for number, line in enumerate(describe_order(solution.scene, solution.order), 1):
            click.echo(f"  {number}. {line}")
