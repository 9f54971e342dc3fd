"""Loads a scene file, refusing pieces that could not be where it says."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_text
from turmbau.base.language import tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.base.spelling import shortened
from turmbau.base.tolerances import OVERLAP_MM, ROUNDING_MM
from turmbau.geometry.overlaps import overlaps
from turmbau.geometry.posing import solids_of
from turmbau.scene.actions import Place, Throw
from turmbau.scene.file import as_scene_json, scene_from_json
from turmbau.scene.model import Scene
from turmbau.scene.pieces import IN_METRES, Piece


def load_scene(path: str | PathLike[str] | Mapping[str, Any], *, sizes: Sizes = ASSUMED) -> Scene:
    """Read a scene file, or a dict with a file's keys. An InputError names the piece and the field at fault."""
    if not isinstance(path, str | PathLike | Mapping):
        raise InputError(f"a scene is loaded from a path or a dict, not from {shortened(path)}")
    text, place = (as_scene_json(path), None) if isinstance(path, Mapping) else (read_text(Path(path)), path)
    with located(place):
        scene = scene_from_json(text, sizes)
        require_clear(scene.tower)
        for number, action in enumerate(scene.actions, 1):
            if isinstance(action, Place | Throw):
                with located(tr("action {number}", number=number)):
                    require_clear([action.piece])
    return scene


def are_clear(pieces: Sequence[Piece], among: Sequence[Piece] = ()) -> bool:
    try:
        require_clear(pieces, among)
    except InputError:
        return False
    return True


def require_clear(pieces: Sequence[Piece], among: Sequence[Piece] = ()) -> None:
    """Refuse a piece that reaches into the table, into another, or into one of those that it comes `among`."""
    tower = [*among, *pieces]
    solids, limit = solids_of(tower), OVERLAP_MM + ROUNDING_MM
    is_new = np.arange(len(tower)) >= len(among)
    for index in np.flatnonzero(is_new & (solids.bottoms < -limit)).tolist():
        in_metres = solids.centres[index, 2] > 0 and np.abs(solids.centres).max() < 2
        hint = tr(IN_METRES) if in_metres else tr("it gives the centre")
        raise InputError(
            tr(
                "piece {id!r}: position_mm puts it {mm:.3g} mm under the table top; {hint}",
                id=tower[index].id,
                mm=-solids.bottoms[index],
                hint=hint,
            )
        )
    if len(tower) < 2:
        return
    for first, second, depths, _ in overlaps(solids, limit, is_new if among else None):
        pair = np.lexsort((second, first))[0]
        raise InputError(
            tr(
                "piece {id!r}: position_mm makes it overlap {other!r} by {mm:.3g} mm; at most {most} mm is allowed",
                id=tower[second[pair]].id,
                other=tower[first[pair]].id,
                mm=depths[pair],
                most=OVERLAP_MM,
            )
        )
