"""What every command that writes files does first, and how it saves a scene."""

from collections.abc import Iterable
from pathlib import Path

import click

from turmbau.base.files import read_text
from turmbau.base.overwriting import Use, is_same_file, require_safe_outputs
from turmbau.cli import options
from turmbau.scene.file import cards_from_json, write_scene
from turmbau.scene.model import Scene


def protect(*outputs: Use, scene: Path | None = None, inputs: Iterable[Use] = ()) -> None:
    """Refuse an output that cannot be written, or would replace another, the scene, a `--set` file or an input."""
    sets = (Use("the --set file", given) for given in click.get_current_context().meta.get(options.SETS_GIVEN, ()))
    require_safe_outputs(outputs, (Use("the scene that is read", scene, is_scene=True), *sets, *inputs))


def save_scene_from(source: Path | None, scene: Scene, output: Path) -> None:
    """Written over the file that it came from, it keeps the cards that are pinned there."""
    cards = cards_from_json(read_text(output)) if source and is_same_file(source, output) else ()
    write_scene(scene, output, cards)
