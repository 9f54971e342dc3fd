"""Würfelturm on the page."""

from functools import partial

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.host.guest import Guest
from turmbau.host.hosted.dice import HostedDice
from turmbau.host.screens.parts import Sections, as_moves, die_face, focus_on, table_sections
from turmbau.physics.ticks import tick_of
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import BYSTANDER, MOST_LAG_TICKS, DiceView, commands, event_line
from turmbau.play.messages import name_of
from turmbau.presentation import dice
from turmbau.presentation.dice_news import latest_news, recent_fall
from turmbau.presentation.instructions import DEEDS, ON_THE_PAGE
from turmbau.presentation.parts import Allows
from turmbau.render.for_browsers import rounded

_NEWS_LINES = 12


def dice_sections(hosted: HostedDice, guest: Guest, view: DiceView) -> Sections:
    allows = partial(hosted.game.allows, view.seat)
    return dice_words(view, allows) | dice_table(view, allows)


def dice_words(view: DiceView, allows: Allows) -> Sections:
    status = dice.status(view, allows, view.seat, ON_THE_PAGE)
    title = tr("Your turn") if view.seat == view.turn and view.stage in ON_THE_PAGE.dice else status.title
    makes_mischief = view.mischief and view.seat is not None
    return {
        "status": replace(status, title=title, banner=recent_fall(view), offers=as_moves(status.offers)),
        "seats": dice.player_lines(view),
        "dice": {
            "kind": dice.kind_of_dice(view),
            "on_turn": view.seat == view.turn,
            "latest": latest_news(view),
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


def dice_table(view: DiceView, allows: Allows) -> Sections:
    scene, held, target = view.table.scene, view.held, dice.close_up_target(view)
    points = [*dice.points_in_view(view), *(die.position_mm for die in view.thrown)]
    close_up = target and {"target": rounded(target), "distance": dice.CLOSE_UP_MM}
    patch = dice.throwing_patch(view) if allows(commands.ThrowDice()) else None
    marks = [(patch, dice.PATCH_PAINT)] if patch else []
    return table_sections(scene, scene.pieces, dice.highlighted(view), marks, view.table.offset_mm) | {
        "held": held
        and {
            "id": held.piece.id,
            "aim": rounded(held.aim_mm[:2]),
            "breath": round(held.breath, 2),
            "ticks": [tick_of(held.held_s), tick_of(held.held_s) + MOST_LAG_TICKS],
        },
        "sway": held and held.sway,
        "patch": patch,
        "focus": focus_on(points, dice.HOME, margin_mm=24) | {"close_up": close_up},
    }
