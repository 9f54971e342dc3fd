"""The slow replay of a fall, and the bar with which one scrubs through it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from turmbau.base.language import tr
from turmbau.physics.ticks import TICK_HZ, tick_of
from turmbau.play.dice import DiceView, Fall, deed_line, first_giving_way
from turmbau.play.table import Frame
from turmbau.presentation.glows import BYSTANDER_PAINT
from turmbau.render.looks import SEAT_PAINTS, Rgb
from turmbau.render.orbit import Orbit
from turmbau.scene.actions import Carry
from turmbau.window.widgets.basics import button, column, label, row

GIVES_WAY: Rgb = (255, 255, 255)
_SPEED = 0.25
_LEAD_IN_TICKS, _RUN_OUT_TICKS = round(0.25 * TICK_HZ), round(1.6 * TICK_HZ)
_CLOSE_IN_EDGES = 13  # the close view's distance; it shows about seven dice


@dataclass(frozen=True)
class Moment:
    tick: int
    told: str
    paint: Rgb


class Replay:
    """A fall again, slowly, from just before its first cause."""

    def __init__(self, fall: Fall, view: DiceView) -> None:
        self._film, self._die_edge_mm = dict(fall.film), view.sizes.die_edge_mm
        self.giving_way = first_giving_way(fall)
        causes = [cause.action for cause in fall.collapse.causes.values() if cause and cause.action]
        # A die may have been held for a long time before it bumped the tower.
        begun = [tick_of(action.at_s) for action in causes if not isinstance(action, Carry)]
        self.first = min([self.giving_way.tick, *begun]) - _LEAD_IN_TICKS
        self._filmed_from = min(self._film)
        if self._filmed_from:  # before tick 0, the table simply stood as it did then
            self.first = max(self.first, self._filmed_from)
        self.last = min(max([self.giving_way.tick, *begun]) + _RUN_OUT_TICKS, max(self._film))
        paints = {seat.name: paint for seat, paint in zip(view.seats, SEAT_PAINTS, strict=False)}
        deeds = (
            Moment(tick_of(action.at_s), deed_line(action), paints.get(action.by, BYSTANDER_PAINT))
            for action in fall.collapse.actions
        )
        gives_way = Moment(self.giving_way.tick, tr("the die outlined in white gives way first"), GIVES_WAY)
        self.moments = sorted(dict.fromkeys([*deeds, gives_way]), key=lambda moment: moment.tick)
        self._at, self.playing = float(self.first), True

    @property
    def tick(self) -> int:
        return int(self._at)

    @property
    def frame(self) -> Frame:
        return self._film[max(self.tick, self._filmed_from)]

    @property
    def caption(self) -> str:
        """The time, and the last things that have happened by then."""
        past = [moment.told for moment in self.moments if moment.tick <= self.tick]
        return " · ".join([tr("{seconds:.2f} s", seconds=(self.tick - self.first) / TICK_HZ), *past[-2:]])

    def step(self) -> None:
        if self.playing:
            self._at = min(self._at + _SPEED, self.last)
            self.playing = self._at < self.last

    def seek(self, tick: int) -> None:
        self._at, self.playing = min(max(tick, self.first), self.last), False

    def play_or_pause(self) -> None:
        if self.tick == self.last:
            self._at = self.first
        self.playing = not self.playing

    def close_view(self, camera: Orbit) -> Orbit:
        return replace(camera, target_mm=self.giving_way.at_mm, distance_mm=_CLOSE_IN_EDGES * self._die_edge_mm)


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
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for moment in (moment for moment in self.moments if moment.tick <= self.maximum()):
                tick = max(moment.tick, self.minimum())
                x = self._END_PIXELS + QStyle.sliderPositionFromValue(self.minimum(), self.maximum(), tick, self._span)
                painter.setBrush(QColor(*moment.paint))
                painter.drawPolygon(QPolygonF([QPointF(x - 6, 0), QPointF(x + 6, 0), QPointF(x, 10)]))


class ReplayBar(QWidget):
    played = Signal()
    sought = Signal(int)
    view_switched = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.caption, self.slider = label(), _Scrubber()
        self.caption.setWordWrap(False)
        self.caption.setMinimumWidth(1)  # a long caption must not widen the window
        self.play_button = button("", self.played.emit, tr("Space; the arrows step"))
        self.play_button.setFixedWidth(96)
        self.close_button = button(f"{tr('Close-up')} (C)", self.view_switched.emit, tr("Where it first gave way"))
        self.close_button.setCheckable(True)
        self.close_button.setChecked(True)
        self.slider.valueChanged.connect(self.sought)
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
