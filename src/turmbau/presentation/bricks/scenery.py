"""What lies on TowerBrix's table besides the tower, what is lit up, and where the camera stands."""

import math
from functools import lru_cache
from itertools import combinations

from turmbau.base.language import language
from turmbau.base.sizes import Sizes
from turmbau.cards.meaning import Verdict
from turmbau.geometry.posing import solids_of
from turmbau.hand.bricks import BrickGrip
from turmbau.play.bricks import BrickView, Did, Stage
from turmbau.play.building import BUILDING
from turmbau.play.messages import name_of
from turmbau.play.table import TableView
from turmbau.presentation.glows import POINTED_AT, grip_glows, verdict_glows
from turmbau.presentation.plans.plan import Plan
from turmbau.render.looks import HINTED, SEAT_PAINTS, Rgb
from turmbau.render.orbit import Orbit
from turmbau.scene.builders import block
from turmbau.scene.model import BARE_TABLE, Scene, Sheet
from turmbau.scene.pieces import Piece

HOME = Orbit(target_mm=(0, -25, 48), distance_mm=740, heading_deg=100, pitch_deg=29)
DECK_PAINTS: dict[str, Rgb] = {"green": (58, 140, 84), "pink": (206, 84, 140)}
PICTURE_SHAPE = 0.58
"""The height of a card's picture over its width."""
POLE_LABELS = ("+1", "+3")
_PICTURE_HEADINGS_DEG = (115, 65, 155, 25, 205, 335, 245, 295)
_BUILDING = {name_of(kind) for kind in BUILDING}
_TOUCHED: Rgb = (120, 200, 255)
_SUPPLY_PAINT, _CARD_PAINT, _FOUNDATION_PAINT = (74, 62, 52), (236, 230, 214), (120, 124, 130)


def marks(view: BrickView) -> tuple[tuple[Sheet, Rgb], ...]:
    """The rectangles that are painted on the table."""
    painted = [(view.supply_area, _SUPPLY_PAINT)]
    if view.challenge and (layout := view.challenge.foundations):
        painted += [(layout.card, _CARD_PAINT), *((area, _FOUNDATION_PAINT) for area in layout.areas)]
    return tuple(painted)


def poles(view: BrickView) -> list[Piece]:
    """As high as the box's sides, in a game that is played for points."""
    sides = zip(view.sizes.box_sides_mm, (-160, -138), strict=True) if view.mode in ("base", "solo") else ()
    return [block(f"box side {x}", (7, 7, height), 1, (x, 20, height / 2)) for height, x in sides]


def pieces(view: BrickView, table: TableView) -> list[Piece]:
    """All that is drawn."""
    in_hands = (piece for hand in view.hands for piece in (hand.held, hand.steadied) if piece)
    return [*poles(view), *view.supply, *table.scene.pieces, *in_hands]


def highlighted(
    view: BrickView, grip: BrickGrip | None, hovered: Verdict | None = None, pointed: str | None = None
) -> dict[str, Rgb]:
    """What the hands hold, and what a card, a hint, a teammate or the mouse points at."""
    seats_hands = (hand for hand in view.hands if hand.seat >= 0)  # the solver's has no colour
    glows = {piece.id: SEAT_PAINTS[hand.seat] for hand in seats_hands for piece in (hand.held, hand.steadied) if piece}
    glows |= grip_glows(grip) if grip else {}
    if verdict := hovered or (view.rulings[-1].verdict if view.stage is Stage.JUDGE and view.rulings else None):
        glows = verdict_glows(verdict)
    elif view.hint and (change := view.hint.change):
        glows = dict.fromkeys(change.bricks, HINTED) | glows
    else:
        glows = _bots_last_move(view) | glows
    glows |= {seat.points_at: SEAT_PAINTS[index] for index, seat in enumerate(view.seats) if seat.points_at}
    if pointed and view.stage in (Stage.BUILD, Stage.OPEN, Stage.FINALE):
        glows = touched_by(view, pointed) | {pointed: POINTED_AT} | glows
    return glows


def touched_by(view: BrickView, id: str) -> dict[str, Rgb]:
    """A brick's neighbours, where they may be told."""
    facts = None if view.limits.silent else view.facts.pieces.get(id)
    return dict.fromkeys(facts.touches if facts else (), _TOUCHED)


def solvers_plan(view: BrickView) -> Plan | None:
    """For a team that has given up."""
    if not (view.stage is Stage.OPEN and view.solution and view.solution.tower):
        return None
    foundations = len(view.challenge.foundations.areas) if view.challenge and view.challenge.foundations else 0
    return _plan(view.solution.tower, view.solution.order, foundations, view.sizes, language())


@lru_cache(4)
def _plan(
    tower: tuple[Piece, ...], order: tuple[tuple[str, ...], ...], foundations: int, sizes: Sizes, _language: str
) -> Plan:
    """A plan keeps its words once it has found them."""
    return Plan(tower, order, foundations, sizes)


def _bots_last_move(view: BrickView) -> dict[str, Rgb]:
    """In its seat's colour, until anyone builds on. A swap takes no time, and would otherwise be missed."""
    moves = (event for event in reversed(view.events) if not isinstance(event, Did) or event.do in _BUILDING)
    last = next(moves, None) if view.stage is Stage.BUILD else None
    if isinstance(last, Did) and view.seats[last.seat].bot:
        return dict.fromkeys(last.pieces, SEAT_PAINTS[last.seat])
    return {}


def card_picture(tower: tuple[Piece, ...], meeting: tuple[str, ...]) -> tuple[Scene, Orbit, dict[str, Rgb]]:
    """With the bricks that matter lit, and seen so that they hide each other least and show their long sides."""
    example, glows = BARE_TABLE.with_pieces(tower), verdict_glows(Verdict(True, "", meeting))
    lengthwise = solids_of(example.pieces).axes[:, 2] * max(example.pieces[0].size_mm)

    def clarity(camera: Orbit) -> float:
        seen = [camera.basis[:2] @ piece.position_mm for piece in example.pieces]
        least_gap_mm = min((math.dist(a, b) for a, b in combinations(seen, 2)), default=0)
        return round(least_gap_mm + float(abs(lengthwise @ camera.basis[0]).mean()))

    camera = max((Orbit(heading_deg=heading, pitch_deg=22) for heading in _PICTURE_HEADINGS_DEG), key=clarity)
    return example, camera.framing(example, 1 / PICTURE_SHAPE, room=1.15, nearest_mm=100), glows
