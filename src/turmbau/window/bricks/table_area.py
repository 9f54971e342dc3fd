"""TowerBrix's table as it is drawn: the supply, the foundations and the box's heights, or words for the blind seat."""

import math
from dataclasses import replace
from itertools import combinations

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from turmbau.cards.meaning import Verdict
from turmbau.geometry.boxes import Boxes
from turmbau.play.bricks import BrickView, CardView, Did, Stage, tower_lines
from turmbau.play.building import BUILDING
from turmbau.play.messages import name_of
from turmbau.play.table import TableView
from turmbau.render.camera import Camera
from turmbau.render.looks import HINTED, SEAT_PAINTS, Rgb
from turmbau.render.renderer import Overlay
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece, block
from turmbau.window.bricks.card_face import PICTURE_SHAPE
from turmbau.window.bricks.card_list import LARGE_PIXELS
from turmbau.window.widgets.basics import label
from turmbau.window.widgets.building_controls import POINTED_AT, verdict_glows
from turmbau.window.widgets.viewport import Viewport

HOME = Camera(target_mm=(0, -25, 48), distance_mm=740, heading_deg=100, pitch_deg=29)
_PICTURE_HEADINGS_DEG = (115, 65, 155, 25, 205, 335, 245, 295)
_BUILDING = {name_of(kind) for kind in BUILDING}
_TOUCHED: Rgb = (120, 200, 255)
_SUPPLY_PAINT, _CARD_PAINT, _FOUNDATION_PAINT = (74, 62, 52), (236, 230, 214), (120, 124, 130)


def highlighted(view: BrickView, hovered: Verdict | None, pointed: str | None, glows: dict[str, Rgb]) -> dict[str, Rgb]:
    """The hand's glows, with what a card, a hint, a teammate or the mouse points at."""
    if verdict := hovered or (view.rulings[-1].verdict if view.stage is Stage.JUDGE and view.rulings else None):
        glows = verdict_glows(verdict)
    elif view.hint and (change := view.hint.change):
        glows = dict.fromkeys(change.bricks, HINTED) | glows
    else:
        glows = _bots_last_move(view) | glows
    glows |= {seat.points_at: SEAT_PAINTS[index] for index, seat in enumerate(view.seats) if seat.points_at}
    if pointed and view.stage in (Stage.BUILD, Stage.OPEN, Stage.FINALE):
        facts = None if view.limits.silent else view.facts.pieces.get(pointed)
        glows = dict.fromkeys(facts.touches if facts else (), _TOUCHED) | {pointed: POINTED_AT} | glows
    return glows


def _bots_last_move(view: BrickView) -> dict[str, Rgb]:
    """In its seat's colour, until anyone builds on. A swap takes no time, and would otherwise be missed."""
    moves = (event for event in reversed(view.events) if not isinstance(event, Did) or event.do in _BUILDING)
    last = next(moves, None) if view.stage is Stage.BUILD else None
    if isinstance(last, Did) and view.seats[last.seat].bot:
        return dict.fromkeys(last.pieces, SEAT_PAINTS[last.seat])
    return {}


def _clearest_view(example: Scene) -> Camera:
    """The one in which the bricks hide each other least, and show their long sides."""
    lengthwise = Boxes.of(example.pieces).axes[:, 2] * max(example.pieces[0].size_mm)

    def clarity(camera: Camera) -> float:
        seen = [camera.basis[:2] @ piece.position_mm for piece in example.pieces]
        least_gap_mm = min((math.dist(a, b) for a, b in combinations(seen, 2)), default=0)
        return round(least_gap_mm + float(abs(lengthwise @ camera.basis[0]).mean()))

    camera = max((Camera(heading_deg=heading, pitch_deg=22) for heading in _PICTURE_HEADINGS_DEG), key=clarity)
    # A card shows only the middle band of its square picture.
    return camera.framing(example, 1 / PICTURE_SHAPE, room=1.15, nearest_mm=100).zoomed(PICTURE_SHAPE)


class TableArea(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.viewport, self.words = Viewport(), QPlainTextEdit(readOnly=True)
        self.words.setFocusPolicy(self.focusPolicy())
        self.words.setProperty("role", "words")
        self.addWidget(self.viewport)
        self.addWidget(self.words)
        self._rested: Scene | None = None
        self._pictures: dict[object, QPixmap | None] = {}
        self._pole_labels = [label(f"+{points}", "tag") for points in (1, 3)]
        for tag in self._pole_labels:
            tag.setParent(self.viewport)
            tag.adjustSize()

    def describe(self, view: BrickView) -> None:
        self.setCurrentWidget(self.words)
        if (words := "\n\n".join(tower_lines(view.facts, view.sizes))) != self.words.toPlainText():
            self.words.setPlainText(words)

    def draw(self, view: BrickView, table: TableView, ghosted: Piece | None, overlay: Overlay) -> None:
        """Every hand's bricks are drawn, but for the `ghosted` one, which follows the pointer."""
        self.setCurrentWidget(self.viewport)
        if table.resting is not self._rested:
            self._rested, area = table.resting, view.supply_area
            supply = block("supply", (*area.size_mm, 1), 1, (*area.center_mm, 0))
            self.viewport.keep_in_view(table.resting.with_pieces((*table.resting.pieces, supply)), table.resting.pieces)
        marks = [(view.supply_area, _SUPPLY_PAINT)]
        if view.challenge and (layout := view.challenge.foundations):
            marks += [(layout.card, _CARD_PAINT), *((area, _FOUNDATION_PAINT) for area in layout.areas)]
        in_hands = (piece for hand in view.hands for piece in (hand.held, hand.steadied) if piece and piece != ghosted)
        scene = table.scene.with_pieces((*self._poles(view), *view.supply, *table.scene.pieces, *in_hands))
        self.viewport.display(scene, replace(overlay, table_offset_mm=table.offset_mm, marks=tuple(marks)))

    def _poles(self, view: BrickView) -> list[Piece]:
        """As high as the box's sides, in a game that is played for points."""
        poles, scored = [], view.mode in ("base", "solo")
        for tag, height, x in zip(self._pole_labels, view.sizes.box_sides_mm, (-160, -138), strict=True):
            poles.append(block(f"box side {x}", (7, 7, height), 1, (x, 20, height / 2)))
            top = self.viewport.pixel_of((x, 20, height)).toPoint()
            tag.move(top.x() - tag.width() // 2, top.y() - tag.height() - 5)
            tag.setVisible(scored)
        return poles if scored else []

    def picture(self, card: CardView) -> QPixmap | None:
        """A small tower that meets the card, with the bricks that matter lit."""
        if not card.example:
            return None
        if not self._pictures.get(card.example):
            example, glows = Scene(card.example.tower), verdict_glows(Verdict(True, "", card.example.meeting))
            camera = _clearest_view(example)
            self._pictures[card.example] = self.viewport.snapshot(example, camera, Overlay(glows=glows), LARGE_PIXELS)
        return self._pictures[card.example]

    def forget_pictures(self) -> None:
        self._pictures.clear()
