"""Würfelturm on the page."""

from functools import partial

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.host.guest import Guest
from turmbau.host.hosted.dice import HostedDice
from turmbau.host.screens.parts import Sections, as_moves, die_face, focus_on, rounded, table_sections
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import BYSTANDER, DiceView, commands, event_line
from turmbau.play.messages import name_of
from turmbau.presentation import dice
from turmbau.presentation.instructions import DEEDS, ON_THE_PAGE
from turmbau.presentation.parts import Allows

_NEWS_LINES = 8


def dice_sections(hosted: HostedDice, guest: Guest, view: DiceView) -> Sections:
    return dice_words(view, partial(hosted.game.allows, view.seat)) | dice_table(view)


def dice_words(view: DiceView, allows: Allows) -> Sections:
    status = dice.status(view, allows, view.seat, ON_THE_PAGE)
    title = tr("Your turn") if view.seat == view.turn and view.stage in ON_THE_PAGE.dice else status.title
    makes_mischief = view.mischief and view.seat is not None
    return {
        "status": replace(status, title=title, offers=as_moves(status.offers)),
        "seats": dice.player_lines(view),
        "dice": {
            "kind": dice.kind_of_dice(view),
            "needed": view.needed,
            "thrown": [] if view.fall else sorted((die.face_up, die.id) for die in view.thrown),
            "tower": [die.id for die in view.tower],
            "most_to_throw": view.most_to_throw if allows(commands.ThrowDice()) else 0,
            "may_stack": allows(commands.PickUp()),
            "aiming": allows(commands.Release()),
            "may_join": view.seat == view.turn == BYSTANDER and len(view.seats) < MOST_SEATS,
            "fallen": view.fall is not None,
            "mischief": [
                {
                    "do": name_of(kind),
                    "text": tr(DEEDS[name_of(kind)]),
                    "aimed": issubclass(kind, commands.AimedMischief),
                    "allowed": allows(kind()),
                }
                for kind in commands.MISCHIEF * makes_mischief
            ],
        },
        "die_face": die_face(view.sizes),
        "news": [event_line(event, view.seats) for event in reversed(view.events[-_NEWS_LINES:])],
    }


def dice_table(view: DiceView) -> Sections:
    scene, held, target = view.table.scene, view.held, dice.close_up_target(view)
    points = [*dice.points_in_view(view), *(die.position_mm for die in view.thrown)]
    close_up = target and {"target": rounded(target), "distance": dice.CLOSE_UP_MM}
    return table_sections(scene, scene.pieces, dice.highlighted(view), offset_mm=view.table.offset_mm) | {
        "held": held and {"id": held.piece.id, "aim": rounded(held.aim_mm[:2]), "breath": round(held.breath, 2)},
        "focus": focus_on(points, dice.HOME, margin_mm=24) | {"close_up": close_up},
    }
