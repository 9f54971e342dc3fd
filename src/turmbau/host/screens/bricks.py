"""TowerBrix on the page."""

from collections.abc import Callable
from functools import lru_cache

import msgspec

from turmbau.base.language import tr
from turmbau.base.message import for_players
from turmbau.cards.meaning import Verdict
from turmbau.host.dealing import deal_fields, picked_deal, picked_mix
from turmbau.host.grip import Grip
from turmbau.host.guest import Guest
from turmbau.host.messages import Move
from turmbau.host.screens.parts import Offer, Sections, Status, look_of, pose_of, rounded, table_sections
from turmbau.play.bricks import BrickView, CardView, Stage, commands, tower_lines
from turmbau.play.building import Clear, Redo, Take
from turmbau.play.description import shape_line
from turmbau.play.messages import Command
from turmbau.play.table import TableView
from turmbau.presentation.bricks import moves, scenery, texts
from turmbau.presentation.glows import POINTED_AT, STEADIED, WILL_FALL, seat_paint, verdict_glows
from turmbau.render.looks import HINTED
from turmbau.scene.model import BARE_TABLE
from turmbau.scene.pieces import Piece

Allows = Callable[[Command], bool]
_HINT_ID = "hint"
_LEAST_HEADROOM_MM, _HEADROOM_MM = 110, 55


def brick_words(view: BrickView, allows: Allows, guest: Guest) -> Sections:
    heading, cards, note = texts.listed_cards(view, texts.ON_THE_PAGE)
    shape = shape_line(view.facts) if view.facts.pieces and not view.limits.silent else ""
    about = view.challenge.text if view.challenge else ""
    return {
        "status": _status(view, allows, guest),
        "standing": {"line": texts.standing_line(view), "about": about},
        "seats": [_seat(view, seat) for seat in range(len(view.seats))],
        "cards": {
            "heading": heading,
            "note": note,
            "shape": shape,
            "demand": "" if any(card.owner is None for card in cards) else about,
            "paint": scenery.DECK_PAINTS[view.bricks],
            "judging": view.stage is Stage.JUDGE,
            "cards": [_card(view, card) for card in cards],
        },
        "pictures": {card.id: _picture(card.example.tower, card.example.meeting) for card in cards if card.example},
        "blind": None if view.table else tower_lines(view.facts, view.sizes),
        "building": _building(view, allows),
    }


def _status(view: BrickView, allows: Allows, guest: Guest) -> Status:
    title, advice = texts.headline(view, picked_mix(view, guest.picks), view.seat, texts.ON_THE_PAGE)
    if view.seat is None and not view.table:
        advice = tr("So that the blind player cannot peek, watchers do not see the table.")
    here = [] if view.seat is None else [view.seat]
    buttons = moves.buttons(view, allows, picked_deal(view, guest.picks), here)
    offers = [_offer(view, allows, command, text) for command, text in buttons.items()]
    banner = for_players(view.hint.text) if view.hint else title if view.result else ""
    return Status(
        title,
        advice,
        [*offers, *_signals(view, allows), *_waivers(view, allows)],
        banner,
        deal_fields(view, guest.picks),
    )


def _offer(view: BrickView, allows: Allows, command: Command, text: str) -> Offer:
    """A button that stays only to say why not must not beckon."""
    usual = allows(command) and (moves.is_usual(command, view) or command == commands.Ready())
    question = moves.question_before(command, view) if allows(command) else None
    rare = isinstance(command, Clear | commands.GiveUp) and view.stage is not Stage.FINALE
    return Offer(text, Move(command), usual, question=question, rare=rare)


def _signals(view: BrickView, allows: Allows) -> list[Offer]:
    up = view.seat is not None and view.seats[view.seat].thumb
    wanted: list[tuple[str, Command, bool | None]] = [
        (tr("Thumb"), commands.Thumb(not up), up),
        (tr("No!"), commands.SayNo(), None),
        (tr("Redo"), Redo(), None),
        (tr("The bots help out"), commands.Invite(not view.bots_invited), view.bots_invited),
        (tr("The bots wait"), commands.PauseBots(not view.bots_paused), view.bots_paused),
    ]
    building = view.stage is Stage.BUILD
    return [
        Offer(text, Move(command), on=on, rare=isinstance(command, Redo | commands.Invite | commands.PauseBots))
        for text, command, on in wanted
        if building and allows(command)
    ]


def _waivers(view: BrickView, allows: Allows) -> list[Offer]:
    return [
        Offer(
            tr("Waive {name}’s card {index} (value {value})", name=mate.name, index=index + 1, value=value),
            Move(commands.Waive(seat, index)),
            rare=True,
            question=tr("Waive this card of {name}’s? The team may waive only one.", name=mate.name),
        )
        for seat, mate in enumerate(view.seats)
        for index, value in enumerate(mate.backs)
        if view.may_waive and allows(commands.Waive(seat, index))
    ]


def _seat(view: BrickView, seat: int) -> dict[str, object]:
    mate = view.seats[seat]
    reads = tr("reading") if not mate.ready and view.stage is Stage.BUILD else ""
    return {
        "name": mate.name,
        "paint": seat_paint(seat),
        "backs": mate.backs,
        "thumb": mate.thumb if texts.thumb_line(view, seat) else None,
        "note": texts.doing_line(view, seat) or reads,
        "remark": texts.remark_line(view, seat),
    }


def _card(view: BrickView, card: CardView) -> dict[str, object]:
    return {
        "id": card.id,
        "text": card.text,
        "value": card.value,
        "owner": texts.owner_line(view, card),
        "holds": card.verdict.holds if card.verdict else None,
        "progress": card.progress,
        "glows": verdict_glows(card.verdict) if card.verdict else {},
    }


@lru_cache(64)
def _picture(tower: tuple[Piece, ...], meeting: tuple[str, ...]) -> msgspec.Raw:
    camera = scenery.clearest_view(BARE_TABLE.with_pieces(tower))
    glows = verdict_glows(Verdict(True, "", meeting))
    picture = {
        "camera": {
            "target": rounded(camera.target_mm),
            "distance": round(camera.distance_mm),
            "heading": camera.heading_deg,
            "pitch": camera.pitch_deg,
        },
        "pieces": [look_of(piece) | {"pose": pose_of(piece), "glow": glows.get(piece.id)} for piece in tower],
    }
    return msgspec.Raw(msgspec.json.encode(picture))


def _building(view: BrickView, allows: Allows) -> dict[str, object]:
    """What a touch of the table can do."""
    placed = view.table.scene.pieces if view.table else ()
    builds = view.seat is not None and view.table is not None and view.stage in (Stage.BUILD, Stage.OPEN)
    step = view.limits.last_step if view.stage is Stage.FINALE and view.seat is not None else None
    return {
        "bricks": [piece.id for piece in (*placed, *view.supply)] if builds else [],
        "may_swap": builds and len(placed) > 1 and allows(Take(placed[0].id)) if placed else False,
        "may_point": builds and len(view.seats) > 1,
        "about": {id: line for id in view.facts.pieces if view.table and (line := texts.brick_line(view, id))},
        "last_step": step and {"do": step, "stroke": tr(texts.STROKES[step]) if step in texts.STROKES else None},
    }


def brick_table(view: BrickView, table: TableView, grip: Grip | None) -> Sections:
    hand = next((hand for hand in view.hands if hand.seat == view.seat), None)
    held, steadied = (hand.held, hand.steadied) if hand else (None, None)
    poles = scenery.poles(view)
    in_hands = [piece for each in view.hands for piece in (each.held, each.steadied) if piece]
    pieces = [*poles, *view.supply, *table.scene.pieces, *in_hands]
    glows = scenery.in_hands_of_others(view, view.seat)
    if steadied:
        glows[steadied.id] = STEADIED
    if held:
        glows[held.id] = WILL_FALL if grip and grip.falls else POINTED_AT
    if grip and (ghost := grip.hint_ghost.piece):
        pieces.append(msgspec.structs.replace(ghost, id=_HINT_ID))
        glows[_HINT_ID] = HINTED
    tags: list[dict[str, object]] = [
        {"on": pole.id, "text": text} for pole, text in zip(poles, scenery.POLE_LABELS, strict=False)
    ]
    tags += [
        {"on": each.held.id, "text": view.seats[each.seat].name, "paint": seat_paint(each.seat)}
        for each in view.hands
        if each.held and each.seat >= 0 and each.seat != view.seat
    ]
    glows = scenery.highlighted(view, None, None, glows)
    return table_sections(table.scene, pieces, glows, scenery.marks(view), table.offset_mm) | {
        "ghosts": [*([held.id] if held else []), _HINT_ID],
        "tags": tags,
        "focus": _focus(view, table),
        "hand": _hand(held, steadied, grip) if grip and hand else None,
    }


def _hand(held: Piece | None, steadied: Piece | None, grip: Grip) -> dict[str, object]:
    advice = tr("Your second hand holds it until you place the next piece.") if steadied else ""
    if grip.leaning and not grip.pose:
        advice = tr("Show the side to lean it on.")
    elif grip.falls:
        advice = tr("This would fall. A second hand can hold it for a counterweight.")
    return {
        "held": held and held.id,
        "aimed": grip.pose is not None,
        "leaning": grip.leaning,
        "steadying": steadied is not None,
        "advice": advice,
    }


def _focus(view: BrickView, table: TableView) -> dict[str, object]:
    """The supply, and room above the tower. It grows in steps, so that the camera seldom moves."""
    (x, y), (length, width) = view.supply_area.center_mm, view.supply_area.size_mm
    top = max(_LEAST_HEADROOM_MM, _HEADROOM_MM * (2 + view.facts.height_mm // _HEADROOM_MM))
    highest = max(table.resting.pieces, key=lambda piece: piece.position_mm[2], default=None)
    behind = _HEADROOM_MM * round(highest.position_mm[1] / _HEADROOM_MM) if highest else 0
    points = [(x - length / 2, y - width / 2, 0), (x + length / 2, y - width / 2, 0), (0, behind, top)]
    home = scenery.HOME
    return {
        "points": [rounded(each) for each in points],
        "margin": 4,
        "heading": home.heading_deg,
        "pitch": home.pitch_deg,
    }
