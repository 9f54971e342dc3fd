"""TowerBrix's table as it is drawn: the supply, the foundations and the box's heights, or words for the blind seat."""

from dataclasses import replace

from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from turmbau.play.bricks import BrickView, tower_lines
from turmbau.play.table import TableView
from turmbau.presentation.bricks import scenery
from turmbau.render.renderer import Overlay
from turmbau.scene.pieces import Piece, block
from turmbau.window.widgets.basics import floating, label
from turmbau.window.widgets.viewport import Viewport


class TableArea(QStackedWidget):
    def __init__(self, viewport: Viewport) -> None:
        super().__init__()
        self._viewport, self._words = viewport, QPlainTextEdit(readOnly=True)
        self._words.setFocusPolicy(self.focusPolicy())
        self._words.setProperty("role", "words")
        self.addWidget(viewport)
        self.addWidget(self._words)
        self._pole_labels = [floating(label(text, "tag"), over=viewport) for text in scenery.POLE_LABELS]

    def describe(self, view: BrickView) -> None:
        self.setCurrentWidget(self._words)
        if (words := "\n\n".join(tower_lines(view.facts, view.sizes))) != self._words.toPlainText():
            self._words.setPlainText(words)

    def draw(self, view: BrickView, table: TableView, held: Piece | None, overlay: Overlay) -> None:
        """The `held` brick is left to the overlay's ghost."""
        self.setCurrentWidget(self._viewport)
        supply = block("supply", (*view.supply_area.size_mm, 1), 1, (*view.supply_area.center_mm, 0))
        self._viewport.keep_in_view(table.resting, supply)
        self._label_poles(scenery.poles(view))
        pieces = (piece for piece in scenery.pieces(view, table) if not (held and piece.id == held.id))
        overlay = replace(overlay, table_offset_mm=table.offset_mm, marks=scenery.marks(view))
        self._viewport.display(table.scene.with_pieces(pieces), overlay)

    def _label_poles(self, poles: list[Piece]) -> None:
        for tag in self._pole_labels:
            tag.setVisible(bool(poles))
        for tag, pole in zip(self._pole_labels, poles, strict=False):
            top = self._viewport.pixel_of((*pole.position_mm[:2], pole.size_mm[2])).toPoint()
            tag.move(top.x() - tag.width() // 2, top.y() - tag.height() - 5)
