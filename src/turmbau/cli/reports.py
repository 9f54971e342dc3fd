"""The results of `check` and `simulate`, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict

import typer

from turmbau.cards.decks import Card
from turmbau.cli.output import mark, print_table
from turmbau.judge import Report
from turmbau.physics.simulation import Outcome
from turmbau.physics.statics import Stability
from turmbau.play.narration import blame_lines, shape_line, stability_line


def report_record(report: Report, cards: Sequence[Card], asked: Sequence[str]) -> dict[str, object]:
    facts, joint, margin = report.facts, report.weakest_joint, report.tilt_margin_deg
    return {
        "ok": report.ok,
        "stands": report.stands,
        "tilt_margin_deg": None if margin is None else round(margin, 3),
        "weakest_joint": joint and {"piece": joint.piece, "support": joint.support, "failure": joint.failure},
        "connected": facts.connected,
        "symmetric": facts.symmetric,
        "height_mm": round(facts.height_mm, 3),
        "pieces": {
            id: {
                "orientation": piece.orientation,
                "on_floor": piece.on_floor,
                "topmost": piece.topmost,
                "touches": piece.touches,
            }
            for id, piece in facts.pieces.items()
        },
        "cards": [
            {"card": card.id or name, "text": card.text} | asdict(verdict)
            for name, card, verdict in zip(asked, cards, report.cards, strict=True)
        ],
        "brick_rule": report.brick_rule and asdict(report.brick_rule),
        "challenge": report.challenge and asdict(report.challenge),
    }


def print_report(title: str, report: Report, cards: Sequence[Card]) -> None:
    facts = report.facts
    typer.echo(f"{title}: {'ok' if report.ok else 'not ok'}")
    stability = Stability(report.stands, report.tilt_margin_deg, report.weakest_joint)
    typer.echo(f"  {mark(report.stands)} {stability_line(stability)}.")
    if rule := report.brick_rule:
        said = "It is one tower of the deck's bricks" if rule.holds else f"The deck's brick rule is broken: {rule.why}"
        typer.echo(f"  {mark(rule.holds)} {said}.")
    if report.challenge:
        typer.echo(f"  {mark(report.challenge.holds)} The challenge: {report.challenge.why}.")
    for card, verdict in zip(cards, report.cards, strict=True):
        typer.echo(f"  {mark(verdict.holds)} {card.label}\n      {verdict.why}")
    if facts.pieces:
        typer.echo(f"  {shape_line(facts)}")
        print_table(
            ("piece", "orientation", "level", "touches"),
            (
                (
                    id,
                    piece.orientation,
                    ", ".join(["floor"] * piece.on_floor + ["topmost"] * piece.topmost),
                    ", ".join(piece.touches),
                )
                for id, piece in facts.pieces.items()
            ),
        )


def outcome_record(outcome: Outcome) -> dict[str, object]:
    return {
        "max_drift_mm": round(outcome.max_drift_mm, 4),
        "fallen": outcome.fallen,
        "state_hash": outcome.state_hash,
        "seconds": round(outcome.seconds, 4),
        "at_rest": outcome.at_rest,
    }


def print_outcome(outcome: Outcome) -> None:
    for line in blame_lines(outcome.causes) or ["Nothing fell"]:
        typer.echo(f"  {line}.")
    typer.echo(
        f"  After {outcome.seconds:.2f} s the table {'rests' if outcome.at_rest else 'is still in motion'}. "
        f"The farthest piece moved {outcome.max_drift_mm:.3f} mm. State {outcome.state_hash}."
    )
