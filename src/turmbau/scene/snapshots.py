"""A scene holds no velocities. This knows the pieces that were caught moving, so that nobody loses them unawares."""

import sys
import traceback
import warnings
from collections.abc import Iterable
from itertools import takewhile
from weakref import WeakValueDictionary

from turmbau.scene.pieces import Piece

_CAUGHT_MOVING: WeakValueDictionary[int, Piece] = WeakValueDictionary()  # by identity, since an equal piece may rest


def note_moving(pieces: Iterable[Piece]) -> None:
    _CAUGHT_MOVING.update((id(piece), piece) for piece in pieces)


def warn_of_lost_motion(pieces: Iterable[Piece]) -> None:
    """The warning names the nearest line outside turmbau."""
    if any(id(piece) in _CAUGHT_MOVING for piece in pieces):
        modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe()))
        warnings.warn(
            "this scene was taken in mid-motion, and velocities are not in a scene: its pieces will start from rest. "
            "To keep them moving, go on with Simulation.step",
            stacklevel=1 + len(list(takewhile(lambda name: name.startswith("turmbau."), modules))),
        )
