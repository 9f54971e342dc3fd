"""The track of the timeline, with a mark for each move and one for the first piece that moved."""

from html import escape

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from turmbau.base.language import tr
from turmbau.base.message import Message, named, say
from turmbau.play.hindsight.reel import Reel
from turmbau.play.sandbox import by_name
from turmbau.presentation.glows import WILL_FALL
from turmbau.window.widgets.basics import smooth_painter
from turmbau.window.widgets.keys import explain
from turmbau.window.widgets.names import NAME_PAINT

_KNOB_PIXELS, _MARK_PIXELS = 7, 4  # half of their widths
_TRACK, _PLAYED, _INNOCENT = QColor("#4a433c"), QColor("#e0a83c"), QColor("#b5aa9d")


class Scrubber(QWidget):
    moved = Signal(float)
    """To that tick."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(60, 28)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(tr("Timeline"))
        explain(self, tr("Drag to any moment. Triangles are moves, and the dot is the first piece that moved."))
        self._reel: Reel | None = None
        self._tick = 0.0

    def show_moment(self, reel: Reel | None, tick: float) -> None:
        if (reel, tick) != (self._reel, self._tick):
            self._reel, self._tick = reel, tick
            self.update()

    @property
    def _pixels_a_tick(self) -> float:
        return (self.width() - 2 * _KNOB_PIXELS) / max(self._reel.frames.last_tick if self._reel else 0, 1)

    def x_of(self, tick: float) -> float:
        return _KNOB_PIXELS + tick * self._pixels_a_tick

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            middle, knob_x = self.height() / 2, self.x_of(self._tick)
            for colour, end in ((_TRACK, self.width() - _KNOB_PIXELS), (_PLAYED, knob_x)):
                painter.setBrush(colour)
                painter.drawRoundedRect(QRectF(_KNOB_PIXELS, middle - 2, end - _KNOB_PIXELS, 4), 2, 2)
            if not self._reel:
                return
            painter.drawEllipse(QPointF(knob_x, middle), _KNOB_PIXELS - 1, _KNOB_PIXELS - 1)
            for mark in sorted(self._reel.marks, key=lambda mark: mark.is_guilty):
                x, half = self.x_of(mark.tick), _MARK_PIXELS + 2 * mark.is_guilty
                painter.setBrush(QColor(*WILL_FALL) if mark.is_guilty else _INNOCENT)
                painter.drawPolygon([QPointF(x - half, 0), QPointF(x + half, 0), QPointF(x, half + 2)])
            painter.setBrush(QColor(*NAME_PAINT))
            dot = QPointF(self.x_of(self._reel.first.tick), self.height() - _MARK_PIXELS)
            painter.drawEllipse(dot, _MARK_PIXELS - 0.5, _MARK_PIXELS - 0.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._reel and event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit((event.position().x() - _KNOB_PIXELS) / self._pixels_a_tick)

    mouseMoveEvent = mousePressEvent

    def lines_at(self, x: float) -> list[str]:
        """Of the marks there."""
        if not (reel := self._reel):
            return []
        marks: list[tuple[int, Message]] = [(mark.tick, mark.line) for mark in reel.marks]
        marks.append((reel.first.tick, say("{piece} is the first to move", piece=named(reel.first.piece))))
        return [by_name(line) for tick, line in marks if abs(self.x_of(tick) - x) <= _KNOB_PIXELS]

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (lines := self.lines_at(event.x())):
            QToolTip.showText(event.globalPos(), f"<qt>{'<br>'.join(map(escape, lines))}</qt>", self)
            return True
        return super().event(event)
