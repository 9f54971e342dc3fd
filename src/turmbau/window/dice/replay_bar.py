"""The bar with which one scrubs through the slow replay of a fall."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from turmbau.base.language import tr
from turmbau.presentation.aftermath import Moment, Replay
from turmbau.window.widgets.basics import button, column, label, row, smooth_painter
from turmbau.window.widgets.keys import Work


class _Scrubber(QSlider):
    """It jumps to where it is pressed, and has a mark over each moment."""

    _END_PIXELS = 7  # half its handle

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(34)
        self.moments: list[Moment] = []

    @property
    def _span(self) -> int:
        return self.width() - 2 * self._END_PIXELS

    def mousePressEvent(self, event: QMouseEvent) -> None:
        along = round(event.position().x()) - self._END_PIXELS
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, self._span))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with smooth_painter(self) as painter:
            for moment in (moment for moment in self.moments if moment.tick <= self.maximum()):
                tick = max(moment.tick, self.minimum())
                x = self._END_PIXELS + QStyle.sliderPositionFromValue(self.minimum(), self.maximum(), tick, self._span)
                painter.setBrush(QColor(*moment.paint))
                painter.drawPolygon(QPolygonF([QPointF(x - 6, 0), QPointF(x + 6, 0), QPointF(x, 10)]))


class ReplayBar(QWidget):
    def __init__(self, play_or_pause: Work, switch_view: Work) -> None:
        super().__init__()
        self.caption, self.slider = label(wraps=False), _Scrubber()
        self.caption.setMinimumWidth(1)  # a long caption must not widen the window
        self.play_button = button("", play_or_pause, tr("Space; the arrows step"))
        self.play_button.setFixedWidth(96)
        self.close_button = button(tr("Close-up") + " (C)", switch_view, tr("Where it first gave way"), checkable=True)
        self.close_button.setChecked(True)
        self.setLayout(row(self.play_button, column(self.caption, self.slider), self.close_button, margin=10))
        self.setFixedHeight(76)
        self.hide()

    def show_replay(self, replay: Replay | None) -> None:
        self.setVisible(replay is not None)
        if replay:
            self.slider.moments = replay.moments
            with QSignalBlocker(self.slider):
                self.slider.setRange(replay.first, replay.last)
                self.slider.setValue(replay.tick)
            self.caption.setText(replay.caption)
            self.play_button.setText(tr("Pause") if replay.playing else tr("Play"))
