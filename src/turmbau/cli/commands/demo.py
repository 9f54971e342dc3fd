"""A short tour that needs no display."""

from pathlib import Path

import click

from turmbau.base.files import require_suffix
from turmbau.base.overwriting import Use
from turmbau.base.sizes import ASSUMED
from turmbau.cards.decks import card
from turmbau.cli import options
from turmbau.cli.commands.check import print_report
from turmbau.cli.commands.simulate import print_outcome
from turmbau.cli.protecting import protect
from turmbau.judge import check
from turmbau.physics.simulation import simulate
from turmbau.render.picture import save_picture
from turmbau.scene import samples
from turmbau.scene.actions import Place, Shake
from turmbau.scene.builders import die
from turmbau.scene.pieces import carried


@click.command()
@options.output(default="turmbau-demo.png", help="Where the picture goes.")
@options.engine
def demo(output: Path, engine: str | None) -> None:
    """Judge an example tower, fell a dice column with blame, and write a picture."""
    require_suffix(output, "a picture", ".png", ".jpg", ".jpeg", ".npz")
    protect(Use("-o", output))
    tower, cards = samples.buttressed_tower(), [card(id) for id in ("A4", "A15", "A21", "A30", "A33")]
    print_report("A tower for five TowerBrix cards", check(tower, cards, deck="green", engine=engine), cards)

    click.echo("\nOn a column of ten dice, Red sets one too far out, and then Blue shakes the table:")
    edge = ASSUMED.die_edge_mm
    too_far_out = Place(by="Red", piece=die("d11", (0.7 * edge, 0, 10.5 * edge + 0.2)))
    shake = Shake(by="Blue", at_s=0.1, amplitude_mm=20, hz=3, seconds=1)
    outcome = simulate(samples.column(10).with_actions(too_far_out, shake), engine=engine)
    print_outcome(outcome)

    aside = min(piece.position_mm[0] for piece in outcome.scene.pieces) - 110
    save_picture(outcome.scene.with_pieces([*outcome.scene.pieces, *carried(tower.pieces, (aside, 0, 0))]), output)
    click.echo(f"\nWrote a picture of both to {output}")
