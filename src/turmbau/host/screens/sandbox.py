"""The shared sandbox on the page."""

import math
from functools import lru_cache, partial

import msgspec
from msgspec.structs import replace

from turmbau.base.language import language, tr
from turmbau.base.sizes import Sizes
from turmbau.host.guest import Guest
from turmbau.host.hosted.sandbox import HostedSandbox
from turmbau.host.screens.hand import hand_sections
from turmbau.host.screens.parts import Sections, as_moves, focus_on, mesh_sections, table_sections
from turmbau.play.together import SharedView, Stage, palette
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.together import palette as choices
from turmbau.presentation.together import scenery, texts
from turmbau.render.for_browsers import look_of, pose_of, rounded, tilt_of
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

_PICTURE_RADII = 3.7  # the camera's distance, at which a piece just fills its picture
_SMALL_MM = 25.0  # a piece of a smaller radius looks smaller, so that a marble is told from a ball


def sandbox_sections(hosted: HostedSandbox, guest: Guest, view: SharedView) -> Sections:
    status, result = texts.status(view, partial(hosted.game.allows, view.seat)), texts.result_of(view)
    grip = hosted.grip_of(guest) if view.stage is Stage.BUILD else None
    places = scenery.free_places(view)
    words = {
        "status": replace(status, offers=as_moves(status.offers)),
        "standing": {"line": texts.standing_line(view), "about": ""},
        "seats": texts.seat_lines(view),
        "sandbox": _doings(view, places),
        "result": result and {name: each for name, each in vars(result).items() if name != "tower"},
    }
    return {
        **words,
        **(_stock_sections(view.sizes, view.seat, language()) if view.seat is not None else {}),
        **_table(view.table.scene, (*scenery.in_hands(view), *places)),
        "glows": scenery.highlighted(view, grip),
        "ghosts": [piece.id for piece in (grip.piece if grip else None, *places) if piece],
        "tags": _tags(view),
        "tug": _tug(view),
        "focus": focus_on(scenery.points_in_view(view), scenery.HOME, margin_mm=8)
        | {"tilt": tilt_of(view.table.scene)},
        **hand_sections(grip),
    }


@lru_cache(maxsize=1)
def _table(scene: Scene, over_it: tuple[Piece, ...]) -> Sections:
    """It is the same for all the guests."""
    return table_sections(scene, (*scene.pieces, *over_it), {})


def _doings(view: SharedView, places: list[Piece]) -> dict[str, object]:
    """What a touch of the table can do."""
    builds = view.seat is not None and view.stage is Stage.BUILD
    is_on_turn = view.seat is not None and view.seat == view.turn
    return {
        "game": view.games if view.take_out else 0,
        "builds": builds,
        "draws": is_on_turn and view.stage is Stage.DRAW,
        "pieces": [piece.id for piece in view.table.scene.pieces] if builds else [],
        "blocks": view.drawable if is_on_turn else [],
        "places": [place.id for place in places] if is_on_turn else [],
        "place": view.take_out.place if view.take_out else 0,
    }


@lru_cache(maxsize=16)
def _stock_sections(sizes: Sizes, seat: int, _language: str) -> Sections:
    samples = palette(sizes).values()
    stock = {
        "pieces": [_sample(piece) for piece in samples],
        "colors": [{"text": text, "paint": paint} for text, paint in choices.colors(seat)],
        "buildings": as_moves(choices.buildings(sizes)),
        "towers": as_moves(choices.towers()),
        "rules": tr(texts.TAKE_OUT_RULES),
    }
    of_the_set = mesh_sections(piece for piece in samples if piece.kind != "block")  # a page fetches the toys' meshes
    return {"stock": msgspec.Raw(msgspec.json.encode(stock, enc_hook=float)), **of_the_set}


def _sample(piece: Piece) -> dict[str, object]:
    standing = piece.moved((0, 0, -piece.solid.bounds(piece.rotation)[2]))
    framed_mm = max(radius_mm := piece.solid.radius_mm, math.sqrt(radius_mm * _SMALL_MM))
    way = {"heading": scenery.HOME.heading_deg, "pitch": scenery.HOME.pitch_deg}
    return {
        "name": piece.id,
        "text": choices.title_of(piece),
        "takes_paint": piece.kind != "brick",
        "drawn": look_of(piece) | {"pose": pose_of(standing)},
        "camera": {"target": rounded(standing.position_mm), "distance": _PICTURE_RADII * framed_mm} | way,
    }


def _tags(view: SharedView) -> list[dict[str, object]]:
    held = ((hand.seat, hand.held) for hand in view.hands if hand.seat != view.seat and view.stage is not Stage.RESULT)
    return [{"on": piece.id, "text": view.seats[at].name, "paint": seat_paint(at)} for at, piece in held if piece]


def _tug(view: SharedView) -> dict[str, object] | None:
    if not (view.take_out and view.tugs) or (tug := view.tugs[-1]).target not in view.take_out.drawn:
        return None
    share = round(tug.force_n / (tug.most_n or 1), 2)
    told = tr("{force:.1f} N of at most {most:g} N", force=tug.force_n, most=round(tug.most_n, 1))
    return {"point": rounded(tug.point_mm), "hand": rounded(tug.hand_mm), "share": share, "text": told}
