"""What lies on a shared table, what is lit up, and where the camera looks."""

import math

import numpy as np
from msgspec.structs import replace

from turmbau.base.arrays import UP
from turmbau.hand.grip import Grip
from turmbau.play.together import SharedView, Stage
from turmbau.presentation.glows import FITS, grip_glows, seat_paint
from turmbau.render.looks import Rgb
from turmbau.render.orbit import Orbit
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import Vector, vector

HOME = Orbit(target_mm=(0, 0, 60), distance_mm=760, heading_deg=125, pitch_deg=24)
"""From here, the ends of the blocks of both kinds of layer can be seen."""
_TIGHT: Rgb = (255, 170, 30)
_FREE_PLACE: Rgb = (255, 255, 255)
_STEP_MM = 60.0  # by which the view grows, so that the camera seldom moves
_LEAST_SIDE_MM, _STRAY_MM = 120.0, 450.0
_BESIDE_THE_TOWER_MM, _ABOVE_THE_TOWER_MM, _TOWER_STEP_MM = 80.0, 35.0, 30.0


def free_places(view: SharedView) -> list[Piece]:
    """As ghosts, once the block can be laid."""
    shown = () if view.table.moving else view.places
    return [replace(place, id=f"place {number}") for number, place in enumerate(shown)]


def in_hands(view: SharedView) -> list[Piece]:
    return [piece for hand in view.hands for piece in (hand.steadied, hand.held) if piece]


def pieces(view: SharedView) -> list[Piece]:
    return [*view.table.scene.pieces, *in_hands(view)]


def highlighted(view: SharedView, grip: Grip | None) -> dict[str, Rgb]:
    """A piece in a hand has the colour of its seat."""
    glows: dict[str, Rgb] = {}
    if view.take_out and view.stage is Stage.DRAW:
        glows = {id: FITS if is_loose else _TIGHT for id, is_loose in view.take_out.loose.items()}
        glows |= {tug.target: seat_paint(view.take_out.turn) for tug in view.tugs}
    glows |= {place.id: _FREE_PLACE for place in free_places(view)}
    glows |= {piece.id: seat_paint(hand.seat) for hand in view.hands for piece in (hand.held, hand.steadied) if piece}
    return glows | (grip_glows(grip) if grip else {})


def points_in_view(view: SharedView) -> list[Vector]:
    """Without what has rolled far from the rest."""
    resting = view.table.resting.pieces
    if view.take_out:
        top_mm = max(piece.position_mm[2] for piece in resting) + _ABOVE_THE_TOWER_MM
        side_mm = _LEAST_SIDE_MM if view.stage is Stage.RESULT else _BESIDE_THE_TOWER_MM
        return _around((-side_mm, -side_mm), (side_mm, side_mm), _TOWER_STEP_MM * math.ceil(top_mm / _TOWER_STEP_MM))
    if not resting:
        return _around((-_LEAST_SIDE_MM,) * 2, (_LEAST_SIDE_MM,) * 2, _LEAST_SIDE_MM)
    centres = np.array([piece.position_mm for piece in resting])
    apart_mm = np.linalg.norm(centres[:, :2] - np.median(centres[:, :2], axis=0), axis=1)
    near = centres[apart_mm <= max(_STRAY_MM, 2 * np.median(apart_mm))]
    low = _STEP_MM * np.floor(np.minimum(near.min(axis=0), -_LEAST_SIDE_MM) / _STEP_MM)
    high = _STEP_MM * np.ceil(np.maximum(near.max(axis=0) + _STEP_MM * UP, _LEAST_SIDE_MM) / _STEP_MM)
    return _around((low[0], low[1]), (high[0], high[1]), high[2])


def _around(low: tuple[float, ...], high: tuple[float, ...], top_mm: float) -> list[Vector]:
    middle = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2
    return [*(vector((x, y, 0)) for x in (low[0], high[0]) for y in (low[1], high[1])), vector((*middle, top_mm))]
