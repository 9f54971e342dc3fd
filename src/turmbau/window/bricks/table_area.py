"""TowerBrix's table as it is drawn: the supply, the foundations and the box's heights, or words for the blind seat."""

from dataclasses import replace

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from turmbau.cards.meaning import Verdict
from turmbau.play.bricks import BrickView, CardView, tower_lines
from turmbau.play.table import TableView
from turmbau.presentation.bricks import scenery
from turmbau.presentation.glows import verdict_glows
from turmbau.render.renderer import Overlay
from turmbau.scene.model import BARE_TABLE, Scene
from turmbau.scene.pieces import Piece, block
from turmbau.window.bricks.card_list import LARGE_PIXELS
from turmbau.window.widgets.basics import label
from turmbau.window.widgets.viewport import Viewport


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
        self._pole_labels = [label(text, "tag") for text in scenery.POLE_LABELS]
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
        in_hands = (piece for hand in view.hands for piece in (hand.held, hand.steadied) if piece and piece != ghosted)
        scene = table.scene.with_pieces((*self._poles(view), *view.supply, *table.scene.pieces, *in_hands))
        self.viewport.display(scene, replace(overlay, table_offset_mm=table.offset_mm, marks=scenery.marks(view)))

    def _poles(self, view: BrickView) -> list[Piece]:
        poles = scenery.poles(view)
        for tag, pole in zip(self._pole_labels, poles, strict=False):
            top = self.viewport.pixel_of((*pole.position_mm[:2], pole.size_mm[2])).toPoint()
            tag.move(top.x() - tag.width() // 2, top.y() - tag.height() - 5)
        for tag in self._pole_labels:
            tag.setVisible(bool(poles))
        return poles

    def picture(self, card: CardView) -> QPixmap | None:
        """A small tower that meets the card, with the bricks that matter lit."""
        if not card.example:
            return None
        if not self._pictures.get(card.example):
            example, glows = (
                BARE_TABLE.with_pieces(card.example.tower),
                verdict_glows(Verdict(True, "", card.example.meeting)),
            )
            camera = scenery.clearest_view(example).zoomed(scenery.PICTURE_SHAPE)  # a card shows the middle band
            self._pictures[card.example] = self.viewport.snapshot(example, camera, Overlay(glows=glows), LARGE_PIXELS)
        return self._pictures[card.example]

    def forget_pictures(self) -> None:
        self._pictures.clear()
