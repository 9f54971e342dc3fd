"""Write a tower, a wall, a pyramid, a dome or a domino run as a scene."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from turmbau.base.errors import InputError, located
from turmbau.base.overwriting import Use
from turmbau.base.spelling import as_number, shortened
from turmbau.cli import options
from turmbau.cli.output import print_json
from turmbau.cli.protecting import protect
from turmbau.scene import buildings
from turmbau.scene.file import write_scene
from turmbau.scene.model import Scene


@click.group()
def build() -> None:
    """Write something to knock down as a scene file, with up to 5,000 pieces."""


def _offer(
    name: str,
    summary: str,
    make: Callable[..., Scene],
    *own_options: Callable[[Any], Any],
    knock_down: Callable[[Scene, str], Scene] = buildings.knocked_down,
) -> None:
    @build.command(name, help=summary)
    @options.several(*own_options)
    @click.option("--knocked-down-by", "by", metavar="NAME", help="Add the pushes with which this player fells it.")
    @options.output(required=True, help="The scene file.")
    @options.own_set
    @options.as_json
    def write(by: str | None, output: Path, as_json: bool, **making: Any) -> None:
        protect(Use("-o", output, is_scene=True))
        scene = make(**making)
        if by is not None:
            with located("--knocked-down-by"):
                scene = knock_down(scene, by)
        write_scene(scene, output)
        if as_json:
            print_json({"output": str(output), "pieces": len(scene.pieces), "actions": len(scene.actions)})
        else:
            click.echo(f"Wrote {output}, with {len(scene.pieces):,} piece{'s' * (len(scene.pieces) > 1)}")


def _domino_run(count: int, through: tuple[str, ...], **making: Any) -> Scene:
    if through and click.get_current_context().get_parameter_source("count") is not ParameterSource.DEFAULT:
        raise InputError("give either --count or --through; a path has as many dominoes as fit on it")
    if len(through) == 1:
        raise InputError("--through: a path needs at least two points")
    return buildings.domino_run([_point(each) for each in through] or count, **making)


def _point(given: str) -> list[float]:
    with located("--through"):
        if given.count(",") != 1:
            raise InputError(f"expected X,Y, such as 300,-50, but got {shortened(given)}")
        return [as_number(part) for part in given.split(",")]


_offer(
    "square-tower",
    "Crossed layers of planks.",
    buildings.square_tower,
    click.option("--layers", default=50),
    click.option("--across", default=2, help="Planks in a layer: 2 to 4."),
)
_offer(
    "round-tower",
    "Rings of planks.",
    buildings.round_tower,
    click.option("--layers", default=60),
    click.option("--around", default=8, help="Planks in a ring: at least 3."),
)
_offer(
    "wall",
    "Planks in a running bond.",
    buildings.wall,
    click.option("--across", default=8, help="Planks in a layer."),
    click.option("--high", default=25, help="Layers."),
)
_offer("pyramid", "Square layers of wooden stones.", buildings.pyramid, click.option("--layers", default=8))
_offer(
    "corbelled-dome",
    "Ever smaller rings of planks, closed by a capstone.",
    buildings.corbelled_dome,
    click.option("--layers", default=40),
)
_offer(
    "domino-run",
    "Dominoes along a spiral or your own curve.",
    _domino_run,
    click.option("--count", default=200, help="Dominoes in the spiral."),
    click.option("--through", metavar="X,Y", multiple=True, help="A point of the curve, in mm. Repeat it."),
    click.option("--spacing-mm", default=buildings.SPACING_MM, help="From one domino's middle to the next: 20 to 40."),
    knock_down=buildings.toppled,
)
