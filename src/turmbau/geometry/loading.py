"""Loads a scene file, refusing pieces that could not be where it says."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_text
from turmbau.base.language import tr
from turmbau.base.tolerances import OVERLAP_MM, ROUNDING_MM
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import separate
from turmbau.scene.actions import Place, Throw
from turmbau.scene.file import scene_from_json
from turmbau.scene.model import Scene
from turmbau.scene.pieces import IN_METRES, Piece


def load_scene(path: str | PathLike[str]) -> Scene:
    """Read a scene file. An InputError names the file, the piece and the field at fault."""
    text = read_text(Path(path))
    with located(path):
        scene = scene_from_json(text)
        require_clear(scene.tower)
        for number, action in enumerate(scene.actions, 1):
            if isinstance(action, Place | Throw):
                with located(tr("action {number}", number=number)):
                    require_clear([action.piece])
    return scene


def require_clear(pieces: Sequence[Piece], among: Sequence[Piece] = ()) -> None:
    """Refuse a piece that reaches into the table, into another, or into one of those that it comes `among`."""
    tower = [*among, *pieces]
    boxes, limit = Boxes.of(tower), OVERLAP_MM + ROUNDING_MM
    is_new = np.arange(len(tower)) >= len(among)
    for index in np.flatnonzero(is_new & (boxes.bottoms < -limit)).tolist():
        in_metres = boxes.centres[index, 2] > 0 and np.abs(boxes.centres).max() < 2
        hint = tr(IN_METRES) if in_metres else tr("it gives the centre")
        raise InputError(
            tr(
                "piece {id!r}: position_mm puts it {mm:.3g} mm under the table top; {hint}",
                id=tower[index].id,
                mm=-boxes.bottoms[index],
                hint=hint,
            )
        )
    first, second = boxes.near_pairs(0)
    first, second = first[is_new[second]], second[is_new[second]]
    if not len(first):
        return
    depths = -separate(boxes[first], boxes[second]).widest
    for pair in np.flatnonzero(depths > limit).tolist():
        raise InputError(
            tr(
                "piece {id!r}: position_mm makes it overlap {other!r} by {mm:.3g} mm; at most {most} mm is allowed",
                id=tower[second[pair]].id,
                other=tower[first[pair]].id,
                mm=depths[pair],
                most=OVERLAP_MM,
            )
        )
