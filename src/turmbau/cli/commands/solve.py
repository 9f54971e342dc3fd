"""Build a tower for a hand of cards."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from turmbau.base.errors import InputError
from turmbau.base.language import LANGUAGES, speaking, tr
from turmbau.base.language import language as current_language
from turmbau.base.overwriting import Use
from turmbau.base.records import choice
from turmbau.base.spelling import word
from turmbau.cards import challenges
from turmbau.cards.decks import Card, as_cards, language_of_cards, load_deck, reading, typed_language
from turmbau.cards.demands import BRICK_RULES
from turmbau.cli import options
from turmbau.cli.commands.cards import with_reading
from turmbau.cli.output import DOES_NOT_HOLD, print_json
from turmbau.cli.protecting import protect, save_scene_from
from turmbau.cli.starting import loading
from turmbau.geometry.loading import load_scene
from turmbau.presentation.plans.leaflet import require_leaflet_name, save_leaflet
from turmbau.presentation.plans.plan import Plan
from turmbau.scene.file import scene_to_json
from turmbau.solver import hints, solving
from turmbau.solver.hints import Hint, describe
from turmbau.solver.solving import Solution


@click.command()
@options.cards
@options.deck
@options.challenge
@options.grazing
@click.option("--bonus", is_flag=True, help="Go for the most bonus points.")
@click.option("--hint", type=options.PATH, help="Start from this scene, and change little.")
@click.option("--seconds", default=solving.DEFAULT_SECONDS, help="Give up after this long.")
@options.output(help="Save the tower here.")
@click.option("--plan", type=options.PATH, help="Write building instructions with pictures to this HTML file.")
@click.option("--language", help="en or de. By default, that of the typed cards.")
@options.common
def solve(
    cards: Sequence[str],
    deck: str | None,
    bonus: bool,
    hint: Path | None,
    output: Path | None,
    plan: Path | None,
    language: str | None,
    as_json: bool,
    **task: Any,
) -> None:
    """Build a tower for a hand of cards, or prove that there is none."""
    if hint and bonus:
        raise InputError("--hint changes as little as it can, so it cannot be combined with --bonus")
    if plan:
        require_leaflet_name(plan)
    deck_file = Use("the --deck file", None if word(deck or "") in BRICK_RULES else deck)
    protect(Use("-o", output, is_scene=True), Use("--plan", plan), scene=hint, inputs=[deck_file])
    asked_for = None if language is None else choice("language", language, LANGUAGES)
    chosen = None if deck is None else load_deck(deck)
    with loading(), speaking(asked_for or "en"):
        given = as_cards(cards, chosen)
    challenge, sizes = task["challenge"], task["sizes"]
    advice = hints.hint(load_scene(hint, sizes=sizes), given, deck=chosen, **task) if hint else None
    solution = advice.solution if advice else solving.solve(given, deck=chosen, bonus=bonus, **task)
    foundations = 0 if challenge is None else challenges.challenge(challenge).foundations
    steps = Plan(solution.scene.pieces, solution.order, foundations, sizes) if solution.scene else None
    if output and solution.scene:
        save_scene_from(hint, solution.scene, output)
    spoken = asked_for or language_of_cards(given)
    with speaking(spoken):
        if plan and steps:
            save_leaflet(steps, given, plan)
        lines = [each.line for each in steps.instructions] if steps and as_json else []
    if not as_json:
        # Scripts may look for a hint's English words, whatever the cards' language.
        with speaking((asked_for or "en") if hint else spoken):
            _print(solution, advice, challenge, given, steps)
    else:
        readings = [{"card": card.id or card.text, "text": card.text, "read_as": reading(card)} for card in given]
        with speaking(asked_for or "en"):
            print_json(_record(solution, advice) | {"cards": readings} | ({"steps": lines} if steps else {}))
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
        afters = msgspec.to_builtins([each.after for each in advice.changes], enc_hook=float)
        record["changes"] = [
            {"kind": each.kind, "bricks": each.bricks, "text": str(describe(each)), "after": after}
            for each, after in zip(advice.changes, afters, strict=True)
        ]
    return record


def _print(
    solution: Solution, advice: Hint | None, challenge: int | None, cards: Sequence[Card], plan: Plan | None
) -> None:
    for card in filter(typed_language, cards):
        click.echo(with_reading(card, indent=2, language=current_language()))
    if solution.status == "impossible":
        rules = tr("the {deck} deck's bricks", deck=_deck_name(solution))
        rules = tr("{rules} and challenge {number}", rules=rules, number=challenge) if challenge else rules
        which = tr("this card") if len(solution.conflict) == 1 else tr("these cards together")
        click.echo(tr("Impossible. With {rules}, no tower meets {cards}:", rules=rules, cards=which))
        for card in solution.conflict:
            click.echo(f"  {card.label}")
    elif plan is None:
        unknown = tr("Unknown: no tower was found, and no proof that there is none.")
        advised = solution.advice or tr("--seconds gives more time.")
        click.echo(f"{unknown} {advised}")
    elif advice:
        click.echo(advice.text)
        for change in advice.changes[1:]:
            click.echo("  " + tr("Then: {change}", change=describe(change)))
    else:
        _print_plan(solution, plan)


def _deck_name(solution: Solution) -> str:
    return tr(solution.deck.capitalize()) if current_language() == "de" else solution.deck


def _print_plan(solution: Solution, plan: Plan) -> None:
    solved = tr(
        "Solved with the {deck} deck's bricks, and confirmed on {engine}.",
        deck=_deck_name(solution),
        engine=solution.engine,
    )
    worth = tr(
        "The tower bears a tilt of {tilt:.1f}°. Bonus points: {points}.",
        tilt=solution.tilt_margin_deg,
        points=solution.bonus_points,
    )
    click.echo(f"{solved} {worth}\n{plan.needs} {plan.about_the_grid}")
    for number, step in enumerate(plan.instructions, 1):
        click.echo(f"  {number}. {step.line}\n     {step.place}")
