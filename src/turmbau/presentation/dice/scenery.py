"""What Würfelturm's table lights up, and what its camera must show."""

import math
from dataclasses import replace

from turmbau.play.dice import DiceView, Stage
from turmbau.presentation.glows import FITS, seat_paint
from turmbau.render.looks import Rgb
from turmbau.render.orbit import Orbit
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.pieces import die
from turmbau.scene.rotations import ZERO, Vector

HOME = Orbit(heading_deg=104, pitch_deg=27)
CLOSE_UP_MM = 270.0


def highlighted(view: DiceView) -> dict[str, Rgb]:
    if view.fall:
        return {id: seat_paint(seat) for id, seat in view.fall.takers.items()}
    return {each.id: FITS for each in view.thrown if view.stage is Stage.STACK and each.face_up == view.needed}


def close_up_target(view: DiceView) -> Vector | None:
    """The top of the tower, while a die is held over it."""
    if not view.held:
        return None
    x, y, _ = view.tower[-1].position_mm if view.tower else ZERO
    return (x, y, view.held.aim_mm[2] - view.sizes.die_edge_mm)


def points_in_view(view: DiceView) -> list[Vector]:
    """The tower and the place of the throw; after a fall, the fallen dice too."""
    x, y, _ = view.safe_throw_mm
    top = view.sizes.die_edge_mm * max(len(view.tower), 3)
    points: list[Vector] = [(x + 45, y + 50, 0), (x, y - 90, 0), (-45, 0, 0), (0, 0, top)]
    if view.fall:
        points += [piece.position_mm for piece in view.table.scene.pieces if math.hypot(*piece.position_mm) < 600]
        points += [piece.position_mm for piece in view.fall.collapse.start.pieces]
    return points


def wanted_camera(view: DiceView, camera: Orbit, aspect: float) -> Orbit:
    """Close to the top of the tower while a die is held over it; else wide enough for the tower and the throw."""
    if target := close_up_target(view):
        return replace(camera, target_mm=target, distance_mm=CLOSE_UP_MM)
    marks = (die(str(number), point) for number, point in enumerate(points_in_view(view)))
    return camera.framing(BARE_TABLE.with_pieces(marks), aspect, room=1.3)
