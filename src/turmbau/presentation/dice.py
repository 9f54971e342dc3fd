"""Würfelturm at each stage: what is said, offered and lit up, and what the camera must show."""

import math
from dataclasses import replace

from turmbau.base.language import marked, tr
from turmbau.play.dice import DiceView, Stage, commands, dice_count
from turmbau.play.messages import Command, GoOn
from turmbau.play.throwing import straying_mm
from turmbau.presentation.dice_news import causes_of_fall, latest_news
from turmbau.presentation.glows import FITS, seat_paint
from turmbau.presentation.instructions import Instructions
from turmbau.presentation.parts import Allows, Offer, SeatLine, Status
from turmbau.render.looks import Rgb
from turmbau.render.orbit import Orbit
from turmbau.scene.builders import die
from turmbau.scene.model import BARE_TABLE, Sheet
from turmbau.scene.rotations import ZERO, Vector

_BUTTONS: dict[Command, str] = {
    commands.PickUp(): marked("Stack the {needed}"),
    commands.Pass(): marked("Pass"),
    commands.Straighten(): marked("Straighten"),
    commands.Decline(): marked("Decline"),
    GoOn(): marked("Go on"),
}
_KINDS = {
    "casino": marked("Casino dice"),
    "rounded": marked("Rounded dice"),
    "cut_corners": marked("Dice with cut corners"),
}
HOME = Orbit(heading_deg=104, pitch_deg=27)
CLOSE_UP_MM = 270.0
PATCH_PAINT: Rgb = (74, 128, 88)


class PlayerLine(SeatLine, frozen=True):
    dice: int
    turn: bool


def kind_of_dice(view: DiceView) -> str:
    return tr(_KINDS[view.sizes.die_style])


def player_lines(view: DiceView) -> list[PlayerLine]:
    on_turn = view.turn if view.winner is None else view.winner
    return [
        PlayerLine(seat, player.name, seat_paint(seat), dice_count(player.dice), player.dice, seat == on_turn)
        for seat, player in enumerate(view.seats)
    ]


def status(view: DiceView, allows: Allows, seat: int | None, how: Instructions) -> Status:
    """It offers the commands that need nothing but a press."""
    offers = [
        Offer(tr(text, needed=view.needed), command, usual=command in (commands.PickUp(), GoOn()))
        for command, text in _BUTTONS.items()
        if allows(command)
    ]
    return Status(*_headline(view, seat, how), offers, causes_of_fall(view))


def _headline(view: DiceView, seat: int | None, how: Instructions) -> tuple[str, str]:
    """A title and a line. The seat whose turn it is gets advice under the news."""
    news = latest_news(view)
    if view.fall:
        return tr("The die slips off") if view.fall.slip else tr("Collapse!"), news
    if view.stage is Stage.BYSTANDER:
        may_join = tr("They may join the game with the fallen dice, if a seat is free.")
        return tr("The bystander felled the tower"), may_join
    line = f"{news}\n{tr(how.dice[view.stage])}" if seat == view.turn and view.stage in how.dice else news
    return tr("{name}’s turn", name=view.seats[view.turn].name), line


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


def throwing_patch(view: DiceView) -> Sheet:
    """Where a finger's throw begins, so that a drag anywhere else can look around."""
    x, y, _ = view.safe_throw_mm
    return Sheet(center_mm=(x, y - 35), size_mm=(90, 110))


def points_in_view(view: DiceView) -> list[Vector]:
    """The tower and the place of the throw; after a fall, the fallen dice too."""
    x, y, _ = view.safe_throw_mm
    top = view.sizes.die_edge_mm * max(len(view.tower), 3)
    further_mm = straying_mm(view.sizes)
    points: list[Vector] = [(x + 45 + further_mm, y + 50 + further_mm, 0), (x, y - 90, 0), (-45, 0, 0), (0, 0, top)]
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
