"""Chooses what the dice game's view shows: where the camera goes, and dice changing hands."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from turmbau.physics.ticks import TICK_HZ
from turmbau.play.dice import DiceView, Fall
from turmbau.play.table import Frame
from turmbau.presentation.dice.scenery import CLOSE_UP_MM, close_up_target, points_in_view
from turmbau.render.orbit import Orbit
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import die
from turmbau.scene.rotations import ZERO, Vector, vector

_HANDOVER_TICKS = round(0.7 * TICK_HZ)
_CAMERA_LAG_S = 0.16


def wanted_camera(view: DiceView, camera: Orbit, aspect: float) -> Orbit:
    """Close to the top of the tower while a die is held over it; else wide enough for the tower and the throw."""
    if target := close_up_target(view):
        return replace(camera, target_mm=target, distance_mm=CLOSE_UP_MM)
    marks = (die(str(number), point) for number, point in enumerate(points_in_view(view)))
    return camera.framing(BARE_TABLE.with_pieces(marks), aspect, room=1.3)


def eased(camera: Orbit, wanted: Orbit, seconds: float) -> Orbit:
    left = math.dist((*camera.target_mm, camera.distance_mm), (*wanted.target_mm, wanted.distance_mm))
    return (
        wanted if left < 0.003 * wanted.distance_mm else camera.towards(wanted, 1 - math.exp(-seconds / _CAMERA_LAG_S))
    )


class Handover:
    """The fallen dice fly to the seats that take them. It is only a picture; they have left the table."""

    def __init__(self, fall: Fall, scene: Scene, place_of_seat: Callable[[int], Vector]) -> None:
        self._scene, self._ticks = scene, 0
        self._goals = {id: np.array(place_of_seat(seat)) for id, seat in fall.takers.items()}

    @property
    def over(self) -> bool:
        return self._ticks >= _HANDOVER_TICKS

    def step(self) -> None:
        self._ticks += 1

    @property
    def frame(self) -> Frame:
        share = min(self._ticks / _HANDOVER_TICKS, 1) ** 2
        pieces = (
            piece.moved(vector((1 - share) * np.array(piece.position_mm) + share * self._goals[piece.id]))
            if piece.id in self._goals
            else piece
            for piece in self._scene.pieces
        )
        return Frame(self._scene.with_pieces(pieces), ZERO)
