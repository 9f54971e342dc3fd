"""The commands that take a scene file."""

from pathlib import Path
from typing import Annotated

import typer

from turmbau.cli.output import BAD_INPUT, DOES_NOT_HOLD, AsJson, Cards, ChallengeNumber, DeckName, complain, print_json
from turmbau.errors import InputError, located

SceneFile = Annotated[Path, typer.Argument(metavar="FILE", help="A scene file.", readable=False)]


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scene files.", readable=False)],
    card: Cards = None,
    deck: DeckName = None,
    challenge: ChallengeNumber = None,
    static: Annotated[bool, typer.Option("--static", help="Use statics alone, with no simulation.")] = False,
    grazing: Annotated[bool, typer.Option("--grazing", help="House rule: bricks that only graze do touch.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say whether each scene stands, and judge cards against it. With --deck it must be one tower of its bricks."""
    from turmbau import judge
    from turmbau.cards import decks, demands
    from turmbau.cli.reports import print_report, report_record
    from turmbau.geometry.loading import load_scene

    chosen = None if deck is None else decks.load_deck(deck)
    cards = decks.as_hand(card or [], chosen)
    if challenge is not None:
        demands.challenge(challenge)  # refuse a wrong number once, before any file
    exit_code = 0
    for file in files:
        try:
            report = judge.check(
                load_scene(file), cards, deck=chosen, challenge=challenge, static=static, grazing_touches=grazing
            )
        except InputError as error:
            complain(error)
            exit_code = BAD_INPUT
            continue
        if as_json:
            print_json({"file": str(file)} | report_record(report, cards, card or []))
        else:
            print_report(str(file), report, cards)
        exit_code = max(exit_code, 0 if report.ok else DOES_NOT_HOLD)
    raise typer.Exit(exit_code)


def simulate(
    file: SceneFile,
    seconds: Annotated[float | None, typer.Option(help="How long. By default, until all is done and at rest.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the final scene here.")] = None,
    holding: Annotated[bool, typer.Option(help="Hold still what statics vouches for.")] = True,
    as_json: AsJson = False,
) -> None:
    """Run a scene's actions, and say what fell and who is to blame."""
    from turmbau.cli.reports import outcome_record, print_outcome
    from turmbau.geometry.loading import load_scene
    from turmbau.physics import simulation
    from turmbau.scene.file import save_scene

    scene = load_scene(file)
    with located(file):
        outcome = simulation.simulate(scene, seconds, holding=holding)
    if output:
        save_scene(outcome.scene, output)
    if as_json:
        print_json(outcome_record(outcome))
    else:
        typer.echo(f"{file}:")
        print_outcome(outcome)


def _report_written(output: Path, as_json: bool) -> None:
    if as_json:
        print_json({"output": str(output)})
    else:
        typer.echo(f"Wrote {output}")


def render(
    file: SceneFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The picture: .png or .jpg.")],
    width: Annotated[int, typer.Option(help="In pixels.")] = 1280,
    height: Annotated[int, typer.Option(help="In pixels.")] = 720,
    as_json: AsJson = False,
) -> None:
    """Draw a scene as it is. No display is needed."""
    from turmbau.geometry.loading import load_scene
    from turmbau.render.picture import save_picture

    save_picture(load_scene(file), output, size=(width, height))
    _report_written(output, as_json)


def export(
    file: SceneFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model: .glb or .gltf.")],
    as_json: AsJson = False,
) -> None:
    """Write a scene as a glTF model."""
    from turmbau.geometry.loading import load_scene
    from turmbau.render.model import save_model

    save_model(load_scene(file), output)
    _report_written(output, as_json)


def open_window(
    file: Annotated[Path | None, typer.Argument(help="A scene file.", readable=False)] = None,
) -> None:
    """Open the window, with a scene on the table if one is given."""
    from turmbau.window.start import run

    raise typer.Exit(run(file))
