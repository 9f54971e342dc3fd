"""A TowerBrix card from the front, and a seat's cards from the back."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from turmbau.base.language import tr
from turmbau.play.bricks import CardView
from turmbau.presentation.bricks.scenery import DECK_PAINTS, PICTURE_SHAPE
from turmbau.render.looks import IVORY, Rgb
from turmbau.window.widgets.basics import column, label, restyle
from turmbau.window.widgets.verdict_frame import VerdictFrame

_FRAME_PIXELS = 14


def _paint_value(painter: QPainter, place: QRectF, value: int, paint: Rgb, radius: float) -> None:
    painter.setPen(QPen(QColor(*IVORY), 1.5))
    painter.setBrush(QColor(*paint))
    painter.drawRoundedRect(place, radius, radius)
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(round(0.55 * place.height()))
    painter.setFont(font)
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, str(value))


class CardBacks(QWidget):
    _WIDTH, _HEIGHT, _PITCH = 22, 31, 26

    def __init__(self) -> None:
        super().__init__()
        self.values: Sequence[int] = ()
        self._paint = DECK_PAINTS["green"]
        self.setFixedHeight(self._HEIGHT + 2)

    def show_backs(self, values: Sequence[int], bricks: str) -> None:
        if values != self.values:
            self.values, self._paint = values, DECK_PAINTS[bricks]
            self.setAccessibleName(tr("cards: {values}", values=" ".join(map(str, values))))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = min(self._PITCH, (self.width() - self._WIDTH - 2) / max(len(self.values) - 1, 1))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, value in enumerate(self.values):
                _paint_value(painter, QRectF(1 + index * pitch, 1, self._WIDTH, self._HEIGHT), value, self._paint, 3)


class _Picture(QWidget):
    """The middle of a square picture, with the card's value in a corner."""

    def __init__(self, pixmap: QPixmap | None, value: int | None, paint: Rgb, width: int) -> None:
        super().__init__()
        self.pixmap, self.value, self._paint = pixmap, value, paint
        self._badge = 34 if width > 200 else 24
        self.setFixedHeight(round(PICTURE_SHAPE * width) if pixmap else self._badge + 8 if value else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            if self.pixmap:
                outline, side = QPainterPath(), self.width()
                outline.addRoundedRect(self.rect(), 6, 6)
                painter.setClipPath(outline)
                painter.drawPixmap(0, (self.height() - side) // 2, side, side, self.pixmap)
            if self.value:
                _paint_value(painter, QRectF(4, 4, self._badge, self._badge), self.value, self._paint, self._badge / 2)


class CardFace(VerdictFrame):
    def __init__(self, card: CardView, pixmap: QPixmap | None, bricks: str, owner: str, width: int) -> None:
        super().__init__("face")
        self.setFixedWidth(width)
        self.owner, self.line = label(owner, "owner"), label(role="standing")
        self.sentence = label(card.text, "sentence" if width > 200 else "small sentence")
        self.picture = _Picture(pixmap, card.value, DECK_PAINTS[bricks], width - _FRAME_PIXELS)
        whole = column(self.owner, self.picture, self.sentence, None, self.line, margin=5)
        whole.setSpacing(3)
        self.setLayout(whole)
        self.owner.setVisible(bool(owner))
        # A grid does not ask a widget that spans two columns how high its wrapped text is.
        self.sentence.ensurePolished()
        self.sentence.setMinimumHeight(self.sentence.heightForWidth(width - _FRAME_PIXELS))

    def show_card(self, card: CardView) -> None:
        self.verdict = verdict = card.verdict
        self.line.setText(f"{'✓' if verdict.holds else '✗'} {card.progress}" if verdict else card.progress)
        self.line.setVisible(bool(self.line.text()))
        for widget in (self, self.line):
            restyle(widget, "holds", verdict.holds if verdict else "")
