"""The arrow that shows a stroke while it is drawn."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from turmbau.window.widgets.basics import smooth_painter, write_bold

_CANCEL_PIXELS = 14  # a drag that ends this near to its start does nothing
_FULL_SHARE = 0.4  # of the view's shorter side: a drag this long has full strength
_GENTLE, _HARD = (255, 224, 120), (255, 80, 50)
_INK = QColor(28, 25, 23, 230)


class StrokeArrow(QWidget):
    """It is as large as the view that it lies over."""

    def __init__(self) -> None:
        super().__init__()
        self._drag, self.caption = QLineF(), ""

    @property
    def _full_pixels(self) -> float:
        return _FULL_SHARE * min(self.width(), self.height())

    def strength_of(self, drag: QLineF) -> float:
        """In whole percent, as its caption gives it; 0 near the start."""
        share = (drag.length() - _CANCEL_PIXELS) / (self._full_pixels - _CANCEL_PIXELS)
        return min(max(math.ceil(100 * share), 0), 100) / 100

    def show_drag(self, drag: QLineF, caption: str) -> None:
        self._drag, self.caption = drag, caption
        self.show()
        self.raise_()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for pen in (QPen(_INK, 4), QPen(QColor(255, 255, 255), 2)):  # to show on wood and on paper
                painter.setPen(pen)
                painter.drawEllipse(self._drag.p1(), _CANCEL_PIXELS, _CANCEL_PIXELS)
            if strength := self.strength_of(self._drag):
                self._paint_arrow(painter, strength)
            self._paint_caption(painter)

    def _paint_arrow(self, painter: QPainter, strength: float) -> None:
        """It grows wider and redder with the strength, and a dotted line leads on to full strength."""
        start, length = self._drag.p1(), min(self._drag.length(), self._full_pixels)
        along = QTransform().translate(start.x(), start.y()).rotate(-self._drag.angle())
        painter.setPen(QPen(QColor(255, 255, 255, 190), 2, Qt.PenStyle.DotLine))
        painter.drawLine(along.map(QLineF(length, 0, self._full_pixels, 0)))
        shaft = 3 + 5 * strength
        neck, barb = max(length - 4 * shaft, 0), 2.4 * shaft
        half = [(0.0, shaft / 2), (neck, shaft), (neck, barb)]
        outline = [*half, (length, 0.0), *((x, -y) for x, y in reversed(half))]
        painter.setPen(QPen(_INK, 1.5))
        painter.setBrush(QColor(*(round(a + strength * (b - a)) for a, b in zip(_GENTLE, _HARD, strict=True))))
        painter.drawPolygon(along.map(QPolygonF([QPointF(x, y) for x, y in outline])))

    def _paint_caption(self, painter: QPainter) -> None:
        """On the side of the start that the arrow leaves free, and always inside the view."""
        write_bold(painter, 15)
        plate = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(self.caption) + 20, 28)
        plate.moveCenter(self._drag.p1() + QPointF(0, -38 if self._drag.dy() > 0 else 38))
        plate.moveLeft(min(max(plate.left(), 4), self.width() - plate.width() - 4))
        plate.moveTop(min(max(plate.top(), 4), self.height() - plate.height() - 4))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_INK)
        painter.drawRoundedRect(plate, 6, 6)
        painter.setPen(QColor(255, 255, 255))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, self.caption)
