"""TowerBrix on the page."""

from functools import lru_cache, partial

import msgspec
from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.hand.bricks import last_stroke
from turmbau.host.grip import GuestGrip
from turmbau.host.guest import Guest
from turmbau.host.hosted.bricks import HostedBricks
from turmbau.host.screens.hand import hand_sections
from turmbau.host.screens.parts import (
    Sections,
    as_moves,
    focus_on,
    mesh_sections,
    table_sections,
)
from turmbau.play.bricks import AT_WORK, BrickView, CardView, Stage, commands
from turmbau.play.building import Redo
from turmbau.play.table import TableView
from turmbau.presentation.bricks import moves, scenery, seats, texts
from turmbau.presentation.glows import seat_paint, verdict_glows
from turmbau.presentation.instructions import DEEDS, ON_THE_PAGE
from turmbau.presentation.parts import Allows, Status
from turmbau.presentation.plans.plan import Plan
from turmbau.render.for_browsers import look_of, pose_of, rounded
from turmbau.render.looks import HINTED
from turmbau.scene.pieces import Piece

_HINT_ID = "hint"
_LEAST_HEADROOM_MM, _HEADROOM_MM = 110, 55


def brick_sections(hosted: HostedBricks, guest: Guest, view: BrickView) -> Sections:
    words = brick_words(view, partial(hosted.game.allows, view.seat))
    return words | (brick_table(view, view.table, guest.grip) if view.table else {})


def brick_words(view: BrickView, allows: Allows) -> Sections:
    heading, cards, note = texts.listed_cards(view, ON_THE_PAGE)
    cards = view.rulings or cards  # in the order of the judging, so that none moves as the next comes
    plan = scenery.solvers_plan(view)
    about = view.challenge.text if view.challenge else ""
    return {
        "status": _status(view, allows),
        "standing": {"line": texts.standing_line(view), "about": about},
        "seats": seats.mate_lines(view),
        "cards": {
            "heading": heading,
            "note": note,
            "shape": texts.tower_line(view),
            "demand": "" if any(card.owner is None for card in cards) else about,
            "paint": scenery.DECK_PAINTS[view.bricks],
            "judging": view.stage is Stage.JUDGE,
            "cards": [_card(view, card) for card in cards],
        },
        "pictures": {card.id: _picture(card.example.tower, card.example.meeting) for card in cards if card.example},
        **mesh_sections(piece for card in cards if card.example for piece in card.example.tower),
        "blind": None if view.table else texts.blind_lines(view),
        "building": _building(view),
        "plan": plan and _plan(plan),
    }


def _status(view: BrickView, allows: Allows) -> Status:
    """A page has no buttons at the seats, and no keys, so it offers all that here."""
    status = moves.status(view, allows, [] if view.seat is None else [view.seat], ON_THE_PAGE)
    # A button that stays only to say why not must not beckon.
    offers = [
        replace(offer, usual=allows(offer.send) and (offer.usual or offer.send == commands.Ready()))
        for offer in status.offers
    ]
    if view.seat is not None:
        redo = [moves.rewinding_offer(view, Redo, [view.seat])] if allows(Redo()) else []
        offers += [*seats.signals(view, allows, view.seat), *redo, *seats.bot_switches(view, allows)]
    offers += [offer for seat in range(len(view.seats)) for offer in seats.waivers(view, allows, seat)]
    if view.seat is None and not view.table:
        status = replace(status, advice=tr("So that the blind player cannot peek, watchers do not see the table."))
    return replace(status, offers=as_moves(offers))


def _card(view: BrickView, card: CardView) -> dict[str, object]:
    return {
        "id": card.id,
        "text": card.text,
        "value": card.value,
        "owner": texts.owner_line(view, card),
        "paint": None if card.owner is None else seat_paint(card.owner),
        "holds": card.verdict.holds if card.verdict else None,
        "progress": card.progress,
        "reason": texts.reason_line(view, card),
        "glows": verdict_glows(card.verdict) if card.verdict else {},
    }


@lru_cache(64)
def _picture(tower: tuple[Piece, ...], meeting: tuple[str, ...]) -> msgspec.Raw:
    _, camera, glows = scenery.card_picture(tower, meeting)
    pieces = [look_of(piece) | {"pose": pose_of(piece), "glow": glows.get(piece.id)} for piece in tower]
    place = {"target": rounded(camera.target_mm), "distance": round(camera.distance_mm)}
    way = {"heading": camera.heading_deg, "pitch": camera.pitch_deg}
    return msgspec.Raw(msgspec.json.encode({"camera": place | way, "pieces": pieces}))


@lru_cache(4)
def _plan(plan: Plan) -> msgspec.Raw:
    steps = [
        {"line": instruction.line, "place": instruction.place, "drawings": drawings}
        for instruction, drawings in zip(plan.instructions, plan.drawings, strict=True)
    ]
    about = [plan.needs, f"{plan.about_the_drawings} {plan.about_the_grid}"]
    return msgspec.Raw(msgspec.json.encode({"about": about, "steps": steps}))


def _building(view: BrickView) -> dict[str, object]:
    """What a touch of the table can do."""
    placed = view.table.scene.pieces if view.table else ()
    builds = view.seat is not None and view.table is not None and view.stage in AT_WORK
    step = view.limits.last_step if view.stage is Stage.FINALE and view.seat is not None else None
    about = {id: line for id in view.facts.pieces if view.table and (line := texts.brick_line(view, id))}
    # A tool's button stays while it has nothing to work on, so that no other slides under a finger.
    tools = {
        "point": builds and len(view.seats) > 1,
        "swap": builds and not view.limits.bricks_stay,
        "examine": view.table is not None and view.stage in AT_WORK and not view.limits.silent,
    }
    return {
        "bricks": [piece.id for piece in (*view.supply, *placed)] if builds else [],
        "placed": [piece.id for piece in placed],
        "tools": [tool for tool, is_offered in tools.items() if is_offered],
        "about": about,
        "touching": {id: scenery.touched_by(view, id) for id in about},
        "last_step": step and {"do": step, "stroke": tr(DEEDS[step]) if last_stroke(view) else None},
    }


def brick_table(view: BrickView, table: TableView, grip: GuestGrip | None) -> Sections:
    pieces, glows = scenery.pieces(view, table), scenery.highlighted(view, grip)
    if grip and grip.hinted:
        pieces.append(replace(grip.hinted, id=_HINT_ID))
        glows[_HINT_ID] = HINTED
    poles = zip(scenery.poles(view), scenery.POLE_LABELS, strict=False)
    tags: list[dict[str, object]] = [{"on": pole.id, "text": text} for pole, text in poles]
    tags += [
        {"on": each.held.id, "text": view.seats[each.seat].name, "paint": seat_paint(each.seat)}
        for each in view.hands
        if each.held and each.seat >= 0 and each.seat != view.seat
    ]
    return table_sections(table.scene, pieces, glows, scenery.marks(view), table.offset_mm) | {
        "ghosts": [*([grip.piece.id] if grip and grip.piece else []), _HINT_ID],
        "tags": tags,
        "focus": _focus(view, table),
        **hand_sections(grip),
    }


def _focus(view: BrickView, table: TableView) -> dict[str, object]:
    """The supply, and room above the tower. It grows in steps, so that the camera seldom moves."""
    (x, y), (length, width) = view.supply_area.center_mm, view.supply_area.size_mm
    top = max(_LEAST_HEADROOM_MM, _HEADROOM_MM * (2 + view.facts.height_mm // _HEADROOM_MM))
    highest = max(table.resting.pieces, key=lambda piece: piece.position_mm[2], default=None)
    behind = _HEADROOM_MM * round(highest.position_mm[1] / _HEADROOM_MM) if highest else 0
    points = [(x - length / 2, y - width / 2, 0), (x + length / 2, y - width / 2, 0), (0, behind, top)]
    return focus_on(points, scenery.HOME, margin_mm=4)
