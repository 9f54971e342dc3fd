"""The commands about cards: listing them, and building a tower for a hand."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turmbau.cli.output import DOES_NOT_HOLD, AsJson, Cards, ChallengeNumber, DeckName, print_json, print_table
from turmbau.errors import InputError

if TYPE_CHECKING:
    from turmbau.solver.hints import Hint
    from turmbau.solver.solving import Solution


def cards(
    deck: DeckName = None,
    language: Annotated[str | None, typer.Option(help="en or de. By default, each card is shown as written.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the cards of both decks, or of one."""
    from turmbau.cards.decks import built_in_decks, load_deck

    records = [
        {
            "id": card.id,
            "deck": card.deck,
            "value": card.value,
            "origin": card.origin,
            "text": card.sentence(language.lower()) if language else card.text,
        }
        for each in (built_in_decks() if deck is None else [load_deck(deck)])
        for card in each.cards
    ]
    if as_json:
        for record in records:
            print_json(record)
    else:
        print_table(list(records[0]), ([str(value or "") for value in record.values()] for record in records))


def solve(
    card: Cards = None,
    deck: DeckName = None,
    challenge: ChallengeNumber = None,
    bonus: Annotated[bool, typer.Option("--bonus", help="Go for the most bonus points.")] = False,
    hint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from this scene, and change little.", readable=False)
    ] = None,
    seconds: Annotated[float, typer.Option(help="Give up after this long.")] = 4.5,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the tower here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Build a tower for a hand of cards, or prove that there is none."""
    from turmbau.geometry.loading import load_scene
    from turmbau.scene.file import save_scene
    from turmbau.solver import hints, solving

    if hint and bonus:
        raise InputError("--hint changes as little as it can, so it cannot be combined with --bonus")
    if hint:
        advice = hints.hint(load_scene(hint), card or [], deck=deck, challenge=challenge, seconds=seconds)
        solution = advice.solution
    else:
        advice, solution = None, solving.solve(card or [], deck=deck, challenge=challenge, bonus=bonus, seconds=seconds)
    if output and solution.scene:
        save_scene(solution.scene, output)
    if as_json:
        print_json(_record(solution, advice))
    else:
        _print(solution, advice, challenge)
    raise typer.Exit(0 if solution.status == "solved" else DOES_NOT_HOLD)


def _record(solution: "Solution", advice: "Hint | None") -> dict[str, object]:
    import json

    from turmbau.scene.file import scene_to_json
    from turmbau.solver.hints import describe

    record: dict[str, object] = {
        "status": solution.status,
        "deck": solution.deck,
        "search_s": round(solution.search_s, 4),
    }
    if solution.status == "impossible":
        record["conflict"] = [card.id or card.text for card in solution.conflict]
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


def _print(solution: "Solution", advice: "Hint | None", challenge: int | None) -> None:
    from turmbau.solver.hints import describe, describe_order

    if solution.status == "impossible":
        rules = f"the {solution.deck} deck's bricks{f' and challenge {challenge}' if challenge else ''}"
        cards = "this card" if len(solution.conflict) == 1 else "these cards together"
        typer.echo(f"Impossible. With {rules}, no tower meets {cards}:")
        for card in solution.conflict:
            typer.echo(f"  {card.label}")
    elif solution.scene is None:
        typer.echo("Unknown: no tower was found, and no proof that there is none. --seconds gives more time.")
    elif advice:
        typer.echo(advice.text)
        for change in advice.changes[1:]:
            typer.echo(f"  Then: {describe(change)}")
    else:
        typer.echo(
            f"Solved with the {solution.deck} deck's bricks. The tower bears a tilt of "
            f"{solution.tilt_margin_deg:.1f}°. Bonus points: {solution.bonus_points}."
        )
        for number, line in enumerate(describe_order(solution.scene, solution.order), 1):
            typer.echo(f"  {number}. {line}")
