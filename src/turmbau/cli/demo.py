"""A short tour that needs no display."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="Where the picture goes.")] = Path("turmbau-demo.png"),
) -> None:
    """Judge an example tower, fell a dice column with blame, and write a picture."""
    from turmbau.cards.decks import card
    from turmbau.cli.reports import print_outcome, print_report
    from turmbau.judge import check
    from turmbau.physics.simulation import simulate
    from turmbau.render.picture import save_picture
    from turmbau.scene import samples
    from turmbau.scene.actions import Place, Shake
    from turmbau.scene.pieces import die
    from turmbau.sizes import sizes

    tower, hand = samples.buttressed_tower(), [card(id) for id in ("A4", "A15", "A21", "A30", "A33")]
    print_report("A tower for five TowerBrix cards", check(tower, hand, deck="green"), hand)

    typer.echo("\nOn a column of ten dice, Red sets one too far out, and then Blue shakes the table:")
    edge = sizes().die_edge_mm
    outcome = simulate(
        samples.column(10).with_actions(
            Place(by="Red", piece=die("d11", (0.7 * edge, 0, 10.5 * edge + 0.2))),
            Shake(by="Blue", at_s=0.1, amplitude_mm=20, hz=3, seconds=1),
        )
    )
    print_outcome(outcome)

    aside = min(piece.position_mm[0] for piece in outcome.scene.pieces) - 110
    save_picture(
        outcome.scene.with_pieces([*outcome.scene.pieces, *samples.carried(tower.pieces, (aside, 0, 0))]),
        output,
    )
    typer.echo(f"\nWrote a picture of both to {output}")
