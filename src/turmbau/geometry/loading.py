"""Loads a scene file, refusing pieces that could not be where it says."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from turmbau.errors import InputError, located
from turmbau.files import read_text
from turmbau.geometry.boxes import Boxes
from turmbau.geometry.separation import separate
from turmbau.scene.file import scene_from_json
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.tolerances import OVERLAP_MM, ROUNDING_MM


def load_scene(path: str | PathLike[str]) -> Scene:
    """Read a scene file. An InputError names the file, the piece and the field at fault."""
    text = read_text(Path(path))
    with located(path):
        scene = scene_from_json(text)
        require_clear(scene.tower)
    return scene


def require_clear(tower: Sequence[Piece]) -> None:
    """Refuse a piece that reaches into the table or into another piece."""
    boxes, limit = Boxes.of(tower), OVERLAP_MM + ROUNDING_MM
    for index in np.flatnonzero(boxes.bottoms < -limit).tolist():
        in_metres = boxes.centres[index, 2] > 0 and np.abs(boxes.centres).max() < 2
        hint = "these look like metres, but the unit is millimetres" if in_metres else "it gives the centre"
        raise InputError(
            f"piece {tower[index].id!r}: position_mm puts it {-boxes.bottoms[index]:.3g} mm under the table top; {hint}"
        )
    first, second = boxes.near_pairs(0)
    depths = -separate(boxes[first], boxes[second]).widest
    for pair in np.flatnonzero(depths > limit).tolist():
        raise InputError(
            f"piece {tower[second[pair]].id!r}: position_mm makes it overlap {tower[first[pair]].id!r} "
            f"by {depths[pair]:.3g} mm; at most {OVERLAP_MM} mm is allowed"
        )
