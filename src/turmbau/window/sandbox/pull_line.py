"""What the physical hand feels, drawn over the view: a line from the grip to the hand, and a caption."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from turmbau.window.widgets.basics import smooth_painter, write_bold

_GENTLE, _HARD = (255, 240, 170), (255, 80, 50)
_INK, _WHITE = QColor(28, 25, 23, 230), QColor(255, 255, 255)
_ROOM, _CAPTION_AWAY = 8, 44


class Pull(NamedTuple):
    grip: QPointF
    hand: QPointF
    share: float | None
    """Of the force that the hand may use. None shows no gauge."""
    caption: str
    plumb: QLineF | None = None
    """From the piece down to where it would land."""


class PullLine(QWidget):
    """It is as large as the view that it lies over."""

    pull: Pull | None = None

    def show_pull(self, pull: Pull | None, view: QWidget) -> None:
        if pull != self.pull:
            self.pull = pull
            self.resize(view.size())
            self.setVisible(pull is not None)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (pull := self.pull):
            return
        share = min(pull.share or 0, 1)
        color = QColor(*(round(a + share * (b - a)) for a, b in zip(_GENTLE, _HARD, strict=True)))
        with smooth_painter(self) as painter:
            if pull.plumb:
                painter.setPen(QPen(_WHITE, 2, Qt.PenStyle.DotLine))
                painter.drawLine(pull.plumb)
            for pen in (QPen(_INK, 5 + 3 * share), QPen(color, 2.5 + 3 * share)):
                painter.setPen(pen)
                painter.drawLine(pull.grip, pull.hand)
            painter.setPen(QPen(_INK, 1.5))
            painter.setBrush(color)
            painter.drawEllipse(pull.grip, 5, 5)
            if pull.hand != pull.grip:
                painter.drawEllipse(pull.hand, 3.5, 3.5)
            self._paint_caption(painter, pull, color)

    def _paint_caption(self, painter: QPainter, pull: Pull, color: QColor) -> None:
        """On the side of the hand that the line leaves free, and always inside the view."""
        write_bold(painter, 14)
        plate = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(pull.caption) + 20, 30)
        plate.moveCenter(
            pull.hand + QPointF(0, _CAPTION_AWAY if pull.hand.y() > pull.grip.y() + 2 * _ROOM else -_CAPTION_AWAY)
        )
        plate.moveLeft(min(max(plate.left(), _ROOM), self.width() - plate.width() - _ROOM))
        plate.moveTop(min(max(plate.top(), _ROOM), self.height() - plate.height() - _ROOM))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_INK)
        painter.drawRoundedRect(plate, 6, 6)
        if pull.share is not None:
            gauge = plate.adjusted(10, 23, -10, -4)
            painter.fillRect(gauge, QColor(255, 255, 255, 60))
            painter.fillRect(gauge.adjusted(0, 0, (min(pull.share, 1) - 1) * gauge.width(), 0), color)
            plate.setHeight(24)
        painter.setPen(_WHITE)
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, pull.caption)
