"""Run a scene's actions, and say who felled what."""

from pathlib import Path
from typing import Any

import click

from turmbau.base.errors import InputError, located, require_between
from turmbau.base.files import require_suffix
from turmbau.base.overwriting import Use
from turmbau.base.sizes import Sizes
from turmbau.cli import options
from turmbau.cli.output import print_json
from turmbau.cli.progress import showing_progress
from turmbau.cli.protecting import protect, save_scene_from
from turmbau.geometry.loading import load_scene
from turmbau.physics import simulation
from turmbau.physics.simulation import RECORD_HZ, Outcome
from turmbau.physics.ticks import TICK_HZ
from turmbau.play.narration import outcome_lines


@click.command()
@options.scene_file
@click.option("--seconds", type=float, help="How long. By default, until all is done and at rest.")
@options.output(help="Save the final scene here, with its motion.")
@click.option("--holding/--no-holding", default=True, help="Hold still what statics vouches for.")
@click.option("--trajectory", type=options.PATH, help="Save the motion and the impacts here, as arrays: .npz.")
@click.option("--video", type=options.PATH, help="Film it into this file: .mp4 or .gif.")
@click.option("--speed", default=1.0, help="Of the video; 0.25 is slow motion.")
@click.option("--record-hz", type=float, help="Frames a simulated second. By default 30, or more in slow motion.")
@options.picture(640, 480)
@options.common
def simulate(
    file: Path,
    seconds: float | None,
    output: Path | None,
    holding: bool,
    trajectory: Path | None,
    video: Path | None,
    speed: float,
    record_hz: float | None,
    sizes: Sizes,
    engine: str | None,
    as_json: bool,
    **picture: Any,
) -> None:
    """Run a scene's actions, and say what fell and who is to blame."""
    protect(Use("-o", output, is_scene=True), Use("--trajectory", trajectory), Use("--video", video), scene=file)
    scene = load_scene(file, sizes=sizes)
    require_between("speed", speed, 0.01, 10)
    if trajectory:
        require_suffix(trajectory, "a trajectory", ".npz")
    if picture["xray"] and not video:
        raise InputError("--xray needs --video")
    if video:
        from turmbau.cli.commands.render import shot  # late: only a video needs OpenGL
        from turmbau.render.video import SUFFIXES, save_video

        require_suffix(video, "a video", *SUFFIXES)
        framing = shot(scene, **picture)
    if record_hz is None and (trajectory or video):
        record_hz = min(RECORD_HZ / min(speed, 1), TICK_HZ)
    with showing_progress(unless=as_json):
        with located(file):
            outcome = simulation.simulate(scene, seconds, holding=holding, engine=engine, record_hz=record_hz)
        if output:
            save_scene_from(file, outcome.scene, output)
        if trajectory:
            outcome.trajectory.save(trajectory)
        if video:
            save_video(outcome.trajectory, video, speed=speed, **framing)
    written = {name: str(path) for name, path in (("trajectory", trajectory), ("video", video)) if path}
    if as_json:
        print_json(_record(outcome) | written)
    else:
        click.echo(f"{file}:")
        print_outcome(outcome)
        for path in written.values():
            click.echo(f"Wrote {path}")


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
    for line in outcome_lines(outcome):
        click.echo(f"  {line}")
