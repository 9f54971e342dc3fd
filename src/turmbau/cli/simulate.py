"""`turmbau simulate`."""

from pathlib import Path

import click

from turmbau.base.errors import located
from turmbau.cli import options
from turmbau.cli.output import print_json
from turmbau.geometry.loading import load_scene
from turmbau.physics import simulation
from turmbau.physics.simulation import Outcome
from turmbau.play.narration import blame_lines
from turmbau.scene.file import save_scene


@click.command()
@options.scene_file
@click.option("--seconds", type=float, help="How long. By default, until all is done and at rest.")
@click.option("--output", "-o", type=options.PATH, help="Save the final scene here.")
@click.option("--holding/--no-holding", default=True, help="Hold still what statics vouches for.")
@options.engine
@options.as_json
def simulate(
    file: Path, seconds: float | None, output: Path | None, holding: bool, engine: str | None, as_json: bool
) -> None:
    """Run a scene's actions, and say what fell and who is to blame."""
    scene = load_scene(file)
    with located(file):
        outcome = simulation.simulate(scene, seconds, holding=holding, engine=engine)
    if output:
        save_scene(outcome.scene, output)
    if as_json:
        print_json(_record(outcome))
    else:
        click.echo(f"{file}:")
        print_outcome(outcome)


def _record(outcome: Outcome) -> dict[str, object]:
    return {
        "max_drift_mm": round(outcome.max_drift_mm, 4),
        "fallen": outcome.fallen,
        "state_hash": outcome.state_hash,
        "seconds": round(outcome.seconds, 4),
        "at_rest": outcome.at_rest,
        "engine": outcome.engine,
    }


def print_outcome(outcome: Outcome) -> None:
    for line in blame_lines(outcome.causes) or ["Nothing fell"]:
        click.echo(f"  {line}.")
    click.echo(
        f"  After {outcome.seconds:.2f} s the table {'rests' if outcome.at_rest else 'is still in motion'}. "
        f"The farthest piece moved {outcome.max_drift_mm:.3f} mm. State {outcome.state_hash}, on {outcome.engine}."
    )
